//! Random sequences of searches, saves, loads, resizes and new games in two processes that share one file,
//! checked against a model after every step.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::driver::{Gui, START, assert_says};
use crate::folder::Folder;
use crate::hash_file::{HashFile, key_after};
use crate::saved_hash::{LOAD, SAVE};

const MOVES: [&str; 12] =
    ["e2e4", "d2d4", "c2c4", "g1f3", "b1c3", "g2g3", "b2b3", "f2f4", "e2e3", "d2d3", "c2c3", "a2a3"];

#[derive(Clone, Copy, Debug)]
enum Step {
    Search,
    Save,
    Load,
    Resize,
    NewGame,
    /// Quits with autosave on, and starts again.
    Restart,
    Kill,
    /// A save, a load and a resize, which all fail.
    Fail,
}

const STEPS: [Step; 13] = {
    use Step::*;
    [Search, Search, Search, Search, Save, Save, Save, Load, Resize, NewGame, Restart, Kill, Fail]
};

/// An engine, and what it should hold.
struct Process {
    gui: Gui,
    positions: HashSet<u64>,
    survives_new_game: bool,
    has_unsaved_work: bool,
    is_empty: bool,
    /// Whether the next search may load the file, as the first one with autosave on does.
    may_load: bool,
}

impl Process {
    fn start(folder: &Folder) -> Self {
        let mut gui = Gui::start();
        gui.set("Hash", 1).set("HashFile", folder.path("a.hash").display()).set("Autosave Minutes", 30);
        Self {
            gui,
            positions: HashSet::new(),
            survives_new_game: false,
            has_unsaved_work: false,
            is_empty: true,
            may_load: true,
        }
    }

    /// Returns whether the step saved.
    fn take(&mut self, step: Step, folder: &Folder, random: &mut Xoshiro256PlusPlus) -> bool {
        match step {
            Step::Search => self.search(MOVES.choose(random).unwrap(), folder),
            Step::Save => {
                assert_says(&self.gui.ask(SAVE), &["Hash saved"]);
                self.check_save(folder);
                return true;
            }
            Step::Load if !folder.path("a.hash").exists() => assert_says(&self.gui.ask(LOAD), &["ERROR"]),
            Step::Load => {
                assert_says(&self.gui.ask(LOAD), &["Hash loaded"]);
                self.positions = HashFile::read(&folder.path("a.hash")).positions;
                (self.survives_new_game, self.has_unsaved_work) = (true, false);
                (self.is_empty, self.may_load) = (false, false);
            }
            Step::Resize => {
                let said = self.gui.ask(format!("setoption name Hash value {}", random.random_range(1..=3)));
                self.survives_new_game |= said.iter().any(|line| line.contains("Hash loaded"));
            }
            Step::NewGame => {
                let clears = !std::mem::take(&mut self.survives_new_game);
                let saves = clears && self.has_unsaved_work;
                assert_eq!(messages(&self.gui.ask("ucinewgame")), usize::from(saves));
                if saves {
                    self.check_save(folder);
                }
                if clears {
                    self.positions.clear();
                    self.is_empty = true;
                }
                return saves;
            }
            Step::Restart => {
                let saves = self.has_unsaved_work;
                assert_eq!(messages(&self.gui.send("quit").exit()), usize::from(saves));
                if saves {
                    self.check_save(folder);
                }
                *self = Self::start(folder);
                return saves;
            }
            Step::Kill => *self = Self::start(folder),
            Step::Fail => self.fail(folder),
        }
        false
    }

    fn search(&mut self, mv: &str, folder: &Folder) {
        if self.is_empty && self.may_load && folder.path("a.hash").exists() {
            self.positions = HashFile::read(&folder.path("a.hash")).positions;
        }
        (self.is_empty, self.may_load) = (false, false);
        let is_new = self.positions.insert(key_after(mv));
        let answer = self.gui.position(START, mv).go("depth 5");
        assert_eq!(answer.number("nodes") > 0, is_new, "{mv}");
        self.has_unsaved_work |= is_new;
    }

    fn check_save(&mut self, folder: &Folder) {
        assert_eq!(HashFile::read(&folder.path("a.hash")).positions, self.positions);
        (self.has_unsaved_work, self.may_load) = (false, false);
    }

    fn fail(&mut self, folder: &Folder) {
        self.gui.set("HashFile", folder.path("games.pgn").display());
        for command in [SAVE, LOAD, "setoption name Hash value 33554432"] {
            assert_says(&self.gui.ask(command), &["ERROR"]);
        }
        self.gui.set("HashFile", folder.path("a.hash").display());
        self.may_load = true;
    }
}

/// Any save may add the warning of many backups.
fn messages(said: &[String]) -> usize {
    said.iter().filter(|line| !line.contains("backups named")).count()
}

fn checksums(folder: &Folder) -> BTreeMap<std::path::PathBuf, u32> {
    let paths = fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().path());
    // Past the first byte, since every file that ends in its own CRC has the same CRC.
    paths.map(|path| (path.clone(), crc32fast::hash(&fs::read(path).unwrap()[1..]))).collect()
}

/// Whether `later` has all the lines of `earlier` and its entries, but for the few that searches replace.
fn supersedes(later: &HashFile, earlier: &HashFile) -> bool {
    let tags: HashSet<_> = later.tags.iter().collect();
    let lost = earlier.tags.iter().filter(|tag| !tags.contains(tag)).count();
    later.positions.is_superset(&earlier.positions) && lost <= earlier.tags.len() / 100
}

#[test]
fn no_sequence_of_steps_loses_saved_work() {
    for seed in 0..6 {
        let (folder, mut random) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(seed));
        folder.write("games.pgn", "1. e4 *");
        let mut processes = [Process::start(&folder), Process::start(&folder)];
        let (mut saves, mut history) = (Vec::new(), Vec::new());
        for _ in 0..50 {
            let (process, step) = (random.random_range(0..2), *STEPS.choose(&mut random).unwrap());
            history.push((process, step));
            let before = checksums(&folder);
            if !processes[process].take(step, &folder, &mut random) {
                assert_eq!(checksums(&folder), before, "seed {seed}: {history:?}");
                continue;
            }
            saves.push(HashFile::read(&folder.path("a.hash")));
            let files = HashFile::with_backups(&folder.path("a.hash"));
            for save in &saves {
                assert!(files.iter().any(|file| supersedes(file, save)), "seed {seed}: {history:?}");
            }
        }
        assert!(saves.len() > 3);
    }
}
