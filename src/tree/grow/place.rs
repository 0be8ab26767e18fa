//! A position of the tree, with the way by which the worker came to it.

use std::rc::Rc;

use crate::chess::Move;
use crate::tree::error::Result;
use crate::tree::graph::Path;
use crate::tree::node::{Key, NodePosition};

#[derive(Clone)]
pub struct Place(Rc<(NodePosition, Option<(Place, Move)>)>);

impl Place {
    pub fn start(at: NodePosition) -> Self {
        Self(Rc::new((at, None)))
    }

    pub fn after(&self, mv: Move) -> Result<Self> {
        Ok(Self(Rc::new((self.at().after(mv)?, Some((self.clone(), mv))))))
    }

    pub fn at(&self) -> &NodePosition {
        &self.0.0
    }

    /// Whether it is the very same place, and not the same position by another way.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn key(&self) -> Key {
        self.at().key()
    }

    /// The place before this one, and the move from there.
    pub fn arrival(&self) -> Option<&(Self, Move)> {
        self.0.1.as_ref()
    }

    /// This place, and those before it back to the start.
    pub fn way_back(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |place| place.arrival().map(|(parent, _)| parent))
    }

    /// The moves from the start.
    pub fn path(&self) -> Path {
        let mut path: Path =
            self.way_back().filter_map(Self::arrival).map(|(parent, mv)| (parent.key(), *mv)).collect();
        path.reverse();
        path
    }
}
