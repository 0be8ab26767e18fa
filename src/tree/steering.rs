//! The user's orders: moves to exclude, lines to try and threats to analyse.

use super::error::{Problem, Result};
use super::graph::{Graph, Path};
use super::node::{Key, NodePosition};
use super::search::now;
use super::store::{SteeringKind, SteeringRow};
use super::{Tree, TreeError};
use crate::chess::{Color, Game, Move};

/// An order for one position of a [`Tree`]. It is kept in the file, and every process that grows the tree
/// obeys it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Steering {
    /// The move gets no effort and has no part in the minimax. What is known about it is kept.
    Exclude(Move),
    /// The line is searched from its end backwards until it is deep enough to count, however bad it looks.
    Try(Vec<Move>),
    /// Analyses what the opponent would do after a pass. That is never backed up.
    Threat,
    /// Undoes the exclusion of this move, or the tries that begin with these moves.
    Release(Vec<Move>),
    /// Undoes [`Steering::Threat`].
    ReleaseThreat,
    /// Undoes all steering of this position and of those that it leads to.
    ReleaseAll,
    /// Seeks one good move for this side and every defence for the other, in the whole tree. `None` treats
    /// both sides alike.
    Side(Option<Color>),
}

impl Steering {
    /// Checks what can be checked without a tree.
    pub(crate) fn check(&self, game: &Game) -> Result<()> {
        let line = match self {
            Self::Threat if game.position().in_check() => {
                return Err(Problem::Refused(
                    "the side to move is in check, so it cannot pass to show a threat",
                ));
            }
            Self::Try(line) if line.is_empty() => return Err(Problem::Refused("a line to try needs a move")),
            Self::Exclude(mv) => std::slice::from_ref(mv),
            Self::Try(line) | Self::Release(line) => line,
            _ => &[],
        };
        let mut game = game.clone();
        Ok(line.iter().try_for_each(|&mv| game.play(mv))?)
    }
}

impl Tree {
    /// Gives orders for the game's position, which is added to the tree if need be. Either all of them take
    /// effect, or none.
    pub fn steer(&mut self, game: &Game, orders: &[Steering]) -> std::result::Result<(), TreeError> {
        self.write(|graph| {
            graph.offer_root(game)?;
            graph.add_game(game)?;
            let at = NodePosition::of(game.position());
            orders.iter().try_for_each(|order| order.check(game).and_then(|()| graph.steer(&at, order)))
        })
    }
}

impl Graph {
    fn steer(&mut self, at: &NodePosition, order: &Steering) -> Result<()> {
        let row = |kind, line: &[Move]| SteeringRow {
            at: at.clone(),
            kind,
            line: line.to_vec(),
            is_active: true,
            time: 0,
        };
        let is_here = |row: &SteeringRow| row.at.key() == at.key();
        match order {
            Steering::Exclude(mv) => {
                let node = self.node(at.key())?;
                if !node.excluded.contains(mv) && node.excluded.len() + 1 >= node.legal_moves.into() {
                    return Err(Problem::Refused("the last move of a position cannot be excluded"));
                }
                self.put_steering(row(SteeringKind::Exclude, &[*mv]))
            }
            Steering::Try(line) => {
                self.link_line(at, line)?;
                self.put_steering(row(SteeringKind::Try, line))
            }
            Steering::Threat => {
                at.after_pass().map(|passed| self.add_origin(&passed)).transpose()?;
                self.put_steering(row(SteeringKind::Threat, &[]))
            }
            Steering::Release(line) => self.release(|row| is_here(row) && row.line.starts_with(line)),
            Steering::ReleaseThreat => self.release(|row| is_here(row) && row.kind == SteeringKind::Threat),
            Steering::ReleaseAll => {
                let mut rows = self.steering_below(at.key())?.into_iter();
                rows.try_for_each(|(_, row)| self.put_steering(SteeringRow { is_active: false, ..row }))
            }
            Steering::Side(side) => self
                .store
                .set_setting("side", side.map(|side| if side == Color::White { "white" } else { "black" })),
        }
    }

    fn release(&mut self, matches: impl Fn(&SteeringRow) -> bool) -> Result<()> {
        let rows: Vec<_> = self.steering.iter().filter(|row| matches(row)).cloned().collect();
        if rows.is_empty() {
            return Err(Problem::Refused("there is no such steering to release in this position"));
        }
        rows.into_iter().try_for_each(|row| self.put_steering(SteeringRow { is_active: false, ..row }))
    }

    fn put_steering(&mut self, row: SteeringRow) -> Result<()> {
        // A row that was merged from another machine may be dated ahead of this one's clock.
        let latest = self.store.steering()?.iter().map(|row| row.time).max().unwrap_or(0);
        let row = SteeringRow { time: now().max(latest.saturating_add(1)), ..row };
        self.store.put_steering(&row)?;
        self.reload()?;
        if row.kind == SteeringKind::Exclude {
            self.store.add_pending(&row.at, None)?;
            self.back_up([row.at.key()])?;
        }
        Ok(())
    }

    /// The steering of a position and of those that it leads to, each with the path there.
    pub fn steering_below(&self, key: Key) -> Result<Vec<(Path, SteeringRow)>> {
        let with_path =
            |row: &SteeringRow| Ok(self.path_between(key, row.at.key())?.map(|path| (path, row.clone())));
        self.steering.iter().map(with_path).filter_map(Result::transpose).collect()
    }

    pub fn side(&self) -> Result<Option<Color>> {
        let name = self.store.setting::<String>("side")?;
        Ok(name.map(|name| if name == "white" { Color::White } else { Color::Black }))
    }

    /// Changes whenever any process changes the steering.
    pub fn steering_version(&self) -> Result<(Vec<i64>, Option<Color>)> {
        Ok((self.steering.iter().map(|row| row.time).collect(), self.side()?))
    }
}
