//! An endless stream of labelled positions, and the shuffle buffer that batches are drawn from.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use bytemuck::Zeroable;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use rookery::platform::HugeSlice;

use crate::data::{self, Record};
use crate::teacher::{Generator, TeacherRecipe};

/// A source that gives nothing this many times running never will.
const MAX_EMPTY_ROUNDS: usize = 100;

pub enum Source<'a> {
    /// Fresh games, from a generator for each thread.
    Games { recipe: &'a TeacherRecipe, generators: Vec<(Generator<'a>, Xoshiro256PlusPlus)> },
    /// Passes over folders of chunks, each in a new order. Chunks that are added meanwhile join the next pass.
    Folders { folders: &'a [PathBuf], unread: Vec<PathBuf>, labellers: BTreeSet<String>, positions: u64 },
}

impl<'a> Source<'a> {
    pub fn games(recipe: &'a TeacherRecipe, rng: &mut Xoshiro256PlusPlus) -> Self {
        let generator = |_| (Generator::new(recipe), Xoshiro256PlusPlus::from_rng(rng));
        Self::Games { recipe, generators: (0..rayon::current_num_threads()).map(generator).collect() }
    }

    pub fn folders(folders: &'a [PathBuf]) -> Self {
        Self::Folders { folders, unread: Vec::new(), labellers: BTreeSet::new(), positions: 0 }
    }

    fn next_records(&mut self, rng: &mut impl Rng) -> Result<Vec<Record>> {
        match self {
            Self::Games { generators, .. } => {
                let games = generators.par_iter_mut().map(|(generator, rng)| generator.next_records(rng));
                Ok(games.collect::<Result<Vec<_>>>()?.concat())
            }
            Self::Folders { folders, unread, labellers, positions } => {
                if unread.is_empty() {
                    *positions =
                        folders.iter().map(|folder| data::count_records(folder)).sum::<Result<_>>()?;
                    ensure!(*positions > 0, "there are no positions in --data");
                    *unread = folders
                        .iter()
                        .map(|folder| data::list_chunks(folder))
                        .collect::<Result<Vec<_>>>()?
                        .concat();
                    unread.shuffle(rng);
                }
                let chunk = data::read_chunk(&unread.swap_remove(0))?;
                labellers.insert(chunk.provenance.labeller.name);
                Ok(chunk.records)
            }
        }
    }

    /// What a network has been trained on, once it has taken in `taken` positions from here.
    pub fn describe(&self, taken: u64) -> String {
        let (positions, labellers) = match self {
            Self::Games { recipe, .. } => (taken, recipe.teacher.origin.clone()),
            Self::Folders { labellers, positions, .. } => {
                (taken.min(*positions), Vec::from_iter(labellers.iter().cloned()).join(", "))
            }
        };
        format!("{positions} positions labelled by {labellers}")
    }
}

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    record: Record,
    uses: u8,
}

/// Positions arrive game by game, and a batch should mix many games. So each waits in a large
/// buffer, until it has been drawn `reuse` times and the next takes its slot.
pub struct ShuffleBuffer<'a> {
    pub source: Source<'a>,
    waiting: VecDeque<Record>,
    slots: HugeSlice<Slot>,
    filled: usize,
    reuse: u8,
    rng: Xoshiro256PlusPlus,
}

impl<'a> ShuffleBuffer<'a> {
    pub fn new(source: Source<'a>, capacity: usize, reuse: u8, rng: Xoshiro256PlusPlus) -> Result<Self> {
        Ok(Self {
            source,
            waiting: VecDeque::new(),
            slots: HugeSlice::zeroed(capacity)?,
            filled: 0,
            reuse,
            rng,
        })
    }

    /// Fills up to `count` more slots, and returns how many are filled.
    pub fn fill(&mut self, count: usize) -> Result<usize> {
        for _ in 0..count.min(self.slots.len() - self.filled) {
            // Staggered, so that new positions flow in at an even rate from the start.
            self.slots[self.filled] =
                Slot { record: self.next_record()?, uses: self.rng.random_range(0..self.reuse) };
            self.filled += 1;
        }
        Ok(self.filled)
    }

    pub fn draw(&mut self, count: usize) -> Result<Vec<Record>> {
        let places: Vec<_> = (0..count).map(|_| self.rng.random_range(0..self.filled)).collect();
        // Fetched in a loop of their own, so that the cache misses overlap.
        let records = places.iter().map(|&place| self.slots[place].record).collect();
        for place in places {
            self.slots[place].uses += 1;
            if self.slots[place].uses == self.reuse {
                self.slots[place] = Slot { record: self.next_record()?, uses: 0 };
            }
        }
        Ok(records)
    }

    fn next_record(&mut self) -> Result<Record> {
        for _ in 0..MAX_EMPTY_ROUNDS {
            if let Some(record) = self.waiting.pop_front() {
                return Ok(record);
            }
            self.waiting = self.source.next_records(&mut self.rng)?.into();
        }
        bail!("the games give no quiet positions: check --openings")
    }
}
