//! An endless stream of labelled positions, and the shuffle buffer that batches are drawn from.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use bytemuck::Zeroable;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use rookery::internal::platform::HugeSlice;

use crate::data::{self, Record};
use crate::teacher::{Generator, POSITIONS_AT_ONCE, TeacherRecipe};

/// A source that gives nothing this many times running never will.
const MAX_EMPTY_ROUNDS: usize = 100;
/// A game with its branches has thousands of positions, so in short rounds the threads would mostly wait for each other.
const ROUNDS_PER_BUFFER: usize = 32;

pub enum Source<'a> {
    /// Fresh games, from a generator for each thread. Each makes `portions` before it waits for the others.
    Games { generators: Vec<(Generator<'a>, Xoshiro256PlusPlus)>, portions: usize },
    /// Passes over folders of chunks. Chunks that are added meanwhile join the next pass.
    Folders { folders: &'a [PathBuf], unread: VecDeque<PathBuf>, to_skip: usize },
}

impl<'a> Source<'a> {
    pub fn games(recipe: &'a TeacherRecipe, buffer: usize, rng: &mut Xoshiro256PlusPlus) -> Self {
        let generator = |_| (Generator::new(recipe), Xoshiro256PlusPlus::from_rng(rng));
        let generators: Vec<_> = (0..rayon::current_num_threads()).map(generator).collect();
        let portions = (buffer / (ROUNDS_PER_BUFFER * generators.len() * POSITIONS_AT_ONCE)).max(1);
        Self::Games { generators, portions }
    }

    /// Starts after the first `taken` positions, so that a resumed run keeps its place in the pass.
    pub fn folders(folders: &'a [PathBuf], taken: u64) -> Result<Self> {
        let mut unread = chunks_in_order(folders)?;
        let counts = unread.iter().map(|path| Ok(data::read_summary(path)?.1)).collect::<Result<Vec<_>>>()?;
        let mut to_skip =
            taken.checked_rem(counts.iter().sum()).context("there are no positions in --data")?;
        for count in counts {
            let Some(rest) = to_skip.checked_sub(count) else { break };
            to_skip = rest;
            unread.pop_front();
        }
        Ok(Self::Folders { folders, unread, to_skip: to_skip as usize })
    }

    pub fn next_records(&mut self) -> Result<Vec<Record>> {
        match self {
            Self::Games { generators, portions } => {
                let games = generators.par_iter_mut().map(|(generator, rng)| {
                    (0..*portions).map(|_| generator.next_records(rng)).collect::<Result<Vec<_>>>()
                });
                Ok(games.collect::<Result<Vec<_>>>()?.into_iter().flatten().flatten().collect())
            }
            Self::Folders { folders, unread, to_skip } => {
                if unread.is_empty() {
                    *unread = chunks_in_order(folders)?;
                }
                let path = unread.pop_front().context("the chunks of --data are gone")?;
                Ok(data::read_chunk(&path)?.records.into_iter().skip(std::mem::take(to_skip)).collect())
            }
        }
    }
}

/// The names of all who labelled the folders' chunks.
pub fn labellers(folders: &[PathBuf]) -> Result<String> {
    let name = |path: &PathBuf| Ok(data::read_summary(path)?.0.labeller.name);
    let names = chunks_in_order(folders)?.iter().map(name).collect::<Result<BTreeSet<_>>>()?;
    Ok(Vec::from_iter(names).join(" and "))
}

/// By name, which mixes the folders, since names are random seeds.
fn chunks_in_order(folders: &[PathBuf]) -> Result<VecDeque<PathBuf>> {
    let mut paths =
        folders.iter().map(|folder| data::list_chunks(folder)).collect::<Result<Vec<_>>>()?.concat();
    paths.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    Ok(paths.into())
}

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    record: Record,
    uses: u8,
}

/// Positions arrive game by game, and a batch should mix many games. So each waits in a large
/// buffer, until it has been drawn `reuse` times and the next takes its slot.
pub struct ShuffleBuffer<'a> {
    source: Source<'a>,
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
            slots: HugeSlice::zeroed(capacity)
                .with_context(|| format!("a --buffer of {capacity} positions"))?,
            filled: 0,
            reuse,
            rng,
        })
    }

    /// Fills up to `count` more slots, and returns how many are filled.
    pub fn fill(&mut self, count: usize) -> Result<usize> {
        for _ in 0..count.min(self.slots.len() - self.filled) {
            // The counts of uses are staggered, so that new positions flow in at an even rate from the start.
            self.slots[self.filled] =
                Slot { record: self.next_record()?, uses: self.rng.random_range(0..self.reuse) };
            self.filled += 1;
        }
        Ok(self.filled)
    }

    pub fn draw(&mut self, count: usize) -> Result<Vec<Record>> {
        let places: Vec<_> = (0..count).map(|_| self.rng.random_range(0..self.filled)).collect();
        // The records are fetched in a loop of their own, so that the cache misses overlap.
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
            self.waiting = self.source.next_records()?.into();
        }
        bail!("the games give no positions to keep: check --openings")
    }
}
