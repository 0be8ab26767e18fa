//! Saved work is never lost without a message, and a step that fails changes nothing.

use std::fs;
use std::path::PathBuf;

use crate::driver::{Gui, START, assert_says, count};
use crate::folder::Folder;
use crate::hash_file::HashFile;
use crate::saved_hash::{LOAD, SAVE};

/// A folder whose `a.hash` has an analysis of 1. e4 in 2 MB.
struct Saved {
    folder: Folder,
    file: PathBuf,
}

impl Saved {
    fn new() -> Self {
        let folder = Folder::new();
        let saved = Self { file: folder.path("a.hash"), folder };
        analyse(&mut saved.gui(), "e2e4").ask(SAVE);
        saved
    }

    fn gui(&self) -> Gui {
        let mut gui = Gui::start();
        gui.set("Hash", 2).set("HashFile", self.file.display());
        gui
    }

    fn loaded(&self) -> Gui {
        let mut gui = self.gui();
        assert_says(&gui.ask(LOAD), &["Hash loaded"]);
        gui
    }

    fn read(&self, name: &str) -> HashFile {
        HashFile::read(&self.folder.path(name))
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path("")).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

fn analyse<'a>(gui: &'a mut Gui, mv: &str) -> &'a mut Gui {
    gui.position(START, mv).go("nodes 20000");
    gui
}

#[test]
fn a_resize_carries_the_entries_over() {
    let saved = Saved::new();
    let before = saved.read("a.hash").tags.len();
    let mut gui = saved.loaded();
    gui.set("Threads", 3).go("depth 1");
    gui.set("Hash", 4).ask(SAVE);
    // Each entry has two possible clusters in a table of twice the size.
    assert!(before > 5000 && saved.read("a.hash").tags.len() >= 2 * before);
    assert_eq!(saved.names(), ["a.hash"]);
}

#[test]
fn a_smaller_table_warns_and_does_not_replace_the_larger_file() {
    let resize = "setoption name Hash value 1";
    for (first, searches, last) in [(resize, false, LOAD), (LOAD, false, resize), (LOAD, true, resize)] {
        let saved = Saved::new();
        let (whole, mut gui) = (saved.folder.read("a.hash"), saved.gui());
        gui.ask(first);
        if searches {
            gui.go("depth 1");
        }
        assert_says(&gui.ask(last), &["WARNING", "do not fit in 1 MB"]);
        gui.ask(SAVE);
        assert!(saved.folder.read("a.hash.previous") == whole, "{first}, {last}");
    }
}

#[test]
fn unloaded_analysis_outlives_any_number_of_saves() {
    let saved = Saved::new();
    assert_says(&analyse(&mut saved.gui(), "d2d4").ask(SAVE), &["Hash saved", "kept as", "a.hash.previous"]);
    let mut gui = saved.gui();
    analyse(&mut gui, "c2c4").ask(SAVE);
    analyse(gui.send("ucinewgame"), "g1f3").ask(SAVE);
    let files = ["a.hash.previous.1", "a.hash.previous.2", "a.hash.previous", "a.hash"];
    for (name, mv) in files.into_iter().zip(["e2e4", "d2d4", "c2c4", "g1f3"]) {
        assert!(saved.read(name).has(mv), "{name}");
    }
    assert_eq!(saved.names().len(), 4);
}

#[test]
fn two_engines_keep_each_others_saves_in_one_backup() {
    let saved = Saved::new();
    let mut engines = [saved.loaded(), saved.loaded()];
    let moves = ["d2d4", "c2c4", "g1f3", "b2b3", "g2g3", "f2f4"];
    for (turn, mv) in moves.into_iter().enumerate() {
        analyse(&mut engines[turn % 2], mv).ask(SAVE);
        let files = HashFile::with_backups(&saved.file);
        assert!(moves[..=turn].iter().all(|mv| files.iter().any(|file| file.has(mv))), "{mv}");
    }
    assert_eq!(saved.names(), ["a.hash", "a.hash.previous"]);
}

#[test]
fn a_users_own_file_with_the_backups_name_is_left_alone() {
    let saved = Saved::new();
    saved.folder.write("a.hash.previous", "notes");
    assert_says(&saved.gui().ask(SAVE), &["kept as", "a.hash.previous.2"]);
    assert!(saved.read("a.hash.previous.2").has("e2e4"));
    assert_eq!(saved.folder.read("a.hash.previous"), b"notes");
}

#[test]
fn dropping_an_engine_with_autosave_saves() {
    let folder = Folder::new();
    let mut engine = rookery::Engine::new().unwrap();
    for (name, value) in
        [("Hash", "1"), ("HashFile", folder.path("a").to_str().unwrap()), ("Autosave Minutes", "30")]
    {
        engine.set_option(name, value).unwrap();
    }
    engine.search(&rookery::Game::default(), &rookery::Limits::depth(4), &rookery::Control::new(), drop);
    drop(engine);
    assert_eq!(HashFile::read(&folder.path("a")).positions.len(), 1);
}

#[test]
fn with_autosave_analysis_is_saved_before_it_is_cleared_and_play_is_not() {
    for clear in ["ucinewgame", "setoption name Clear Hash"] {
        let (folder, mut gui) = (Folder::new(), Gui::start());
        gui.set("Hash", 1).set("HashFile", folder.path("a").display()).set("Autosave Minutes", 30);
        let play = |gui: &mut Gui| _ = gui.position(START, "d2d4").go("wtime 60000 btime 60000 depth 3");
        play(&mut gui);
        assert_eq!(gui.ask(clear), [""; 0]);
        assert!(!folder.path("a").exists());

        play(analyse(&mut gui, "e2e4"));
        assert_says(&gui.ask(clear), &["Hash saved"]);
        assert_eq!(gui.send("quit").exit(), [""; 0]);
        assert!(HashFile::read(&folder.path("a")).has("e2e4"), "{clear}");
    }
}

#[test]
fn analysis_that_cannot_be_autosaved_is_not_cleared() {
    let (folder, mut gui) = (Folder::new(), Gui::start());
    gui.set("Hash", 1).set("HashFile", folder.path("no/such").display());
    analyse(&mut gui, "e2e4").set("Autosave Minutes", 30);
    assert_says(&gui.ask("ucinewgame"), &["WARNING", "not cleared"]);
    assert_says(&gui.set("HashFile", folder.path("a").display()).ask("ucinewgame"), &["Hash saved"]);
    assert!(HashFile::read(&folder.path("a")).has("e2e4"));
}

#[test]
fn many_backups_are_a_warning_with_their_number_and_size() {
    let saved = Saved::new();
    saved.folder.write("a.hash.previous.txt", "notes");
    for mv in ["d2d4", "c2c4", "g1f3"] {
        assert_eq!(analyse(&mut saved.gui(), mv).ask(SAVE).len(), 1, "{mv}");
    }
    let mut gui = saved.gui();
    assert_says(&analyse(&mut gui, "b2b3").ask(SAVE), &["WARNING", "4 backups", "take 8 MB"]);
    assert_eq!(analyse(&mut gui, "g2g3").ask(SAVE).len(), 1);
}

#[test]
fn an_exit_with_nothing_new_leaves_the_file_alone() {
    let saved = Saved::new();
    assert_eq!(saved.gui().set("Autosave Minutes", 30).send("quit").exit(), [""; 0]);
    let mut gui = saved.loaded();
    analyse(gui.set("Autosave Minutes", 30), "d2d4").ask(SAVE);
    assert_eq!(gui.send("quit").exit(), [""; 0]);
    assert_eq!(saved.names(), ["a.hash"]);
}

#[test]
fn any_search_begins_with_a_warning_if_it_cannot_be_autosaved() {
    let (folder, mut gui) = (Folder::new(), Gui::start());
    let read_only = folder.write("read-only.hash", "");
    let mut permissions = fs::metadata(&read_only).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&read_only, permissions).unwrap();
    let warnings = |gui: &mut Gui, limits: &str| {
        let mut said = gui.send(format!("go {limits}\nstop")).answer().text;
        said.retain(|line| line.contains("WARNING this search cannot be autosaved"));
        said
    };
    assert_eq!(warnings(&mut gui, "infinite"), [""; 0]);
    gui.set("Autosave Minutes", 30);
    for (path, cause) in [
        (PathBuf::new(), "set HashFile"),
        (folder.path("no/such"), "folder does not exist"),
        (folder.path(""), "not a Rookery hash file"),
        (folder.write("games.pgn", "1. e4 *"), "not a Rookery hash file"),
        (read_only, "permission denied"),
    ] {
        for limits in ["infinite", "depth 2", "wtime 100"] {
            assert_says(&warnings(gui.set("HashFile", path.display()), limits), &[cause]);
        }
    }
    assert_eq!(count(&warnings(gui.set("HashFile", folder.path("a.hash").display()), "infinite"), "info"), 0);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;

    /// An engine that a shell starts after running `setup`.
    fn gui_after(setup: &str) -> Gui {
        Gui::of_command(Command::new("sh").args([
            "-c",
            &format!("{setup}; exec \"$0\""),
            env!("CARGO_BIN_EXE_rookery"),
        ]))
    }

    fn signal(gui: &Gui, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", gui.process_id())])
                .status()
                .unwrap()
                .success()
        );
    }

    #[test]
    fn a_link_stays_a_link_and_the_backup_has_the_contents() {
        let saved = Saved::new();
        for (link, target) in [("link", "a.hash"), ("dangling", "new.hash")] {
            symlink(target, saved.folder.path(link)).unwrap();
            analyse(saved.gui().set("HashFile", saved.folder.path(link).display()), "d2d4").ask(SAVE);
            assert!(saved.folder.path(link).is_symlink() && saved.read(target).has("d2d4"), "{link}");
        }
        assert!(saved.read("a.hash.previous").has("e2e4"));
    }

    /// A limit on the size of files stands in for a small disk.
    #[test]
    fn a_full_disk_is_foreseen_and_changes_neither_the_file_nor_its_backup() {
        let saved = Saved::new();
        analyse(&mut saved.gui(), "d2d4").ask(SAVE);
        let files = || saved.names().iter().map(|name| saved.folder.read(name)).collect::<Vec<_>>();
        let (before, mut gui) = (files(), gui_after("trap '' XFSZ; ulimit -f 100"));
        gui.set("HashFile", saved.file.display()).set("Autosave Minutes", 30);
        assert_says(&gui.go("depth 2").text, &["cannot be autosaved", "needs 16 MB"]);
        assert_says(&gui.ask(SAVE), &["ERROR", "a.hash"]);
        assert_says(&gui.send("quit").read_until("ERROR"), &["a.hash"]);
        assert!(before.len() == 2 && files() == before);
    }

    #[test]
    fn with_autosave_every_orderly_end_saves() {
        for end in ["quit", "end of input", "TERM", "INT", "HUP"] {
            let (folder, mut gui) = (Folder::new(), Gui::start());
            gui.set("Hash", 1).set("HashFile", folder.path("a").display()).set("Autosave Minutes", 30);
            gui.position(START, "e2e4").send("go infinite").read_until("info depth 5 ");
            match end {
                "quit" => _ = gui.send("quit"),
                "end of input" => _ = gui.close_input(),
                // Under `nohup`, the engine inherits an ignored SIGHUP and rightly goes on.
                "HUP" if Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success() => {
                    continue;
                }
                name => signal(&gui, name),
            }
            assert_says(&gui.exit(), &["Hash saved"]);
            assert!(HashFile::read(&folder.path("a")).has("e2e4"), "{end}");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_resize_that_fails_keeps_the_entries_and_one_without_room_for_both_tables_carries_them() {
        let (saved, mut gui) = (Saved::new(), gui_after("ulimit -v 409600"));
        let entries = saved.read("a.hash").tags.len();
        gui.set("Hash", 2).set("HashFile", saved.file.display()).ask(LOAD);
        gui.go("depth 1");
        assert_says(&gui.ask("setoption name Hash value 2048"), &["ERROR Hash is unchanged"]);
        gui.ask(SAVE);
        assert!(saved.read("a.hash").tags.len() >= entries);
        gui.set("Hash", 160).set("Hash", 192).ask(format!("setoption name Hash value 2\n{SAVE}"));
        assert!(saved.read("a.hash").tags.len() >= entries);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn threads_without_address_space_are_refused_and_the_engine_still_searches() {
        for kilobytes in [300_000, 450_000, 614_400] {
            let mut gui = gui_after(&format!("ulimit -v {kilobytes}"));
            assert_says(&gui.ask("setoption name Threads value 16"), &["ERROR Threads is unchanged"]);
            gui.set("Threads", 2).go("mate 2");
            assert_eq!(gui.go("depth 5").number("depth"), 5);
            let script =
                format!("ulimit -v {kilobytes}; exec \"$0\" analyse --hash 1 --depth 2 --threads 16");
            let output =
                Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_rookery")]).output().unwrap();
            assert_eq!(output.status.code(), Some(1), "{output:?}");
        }
    }
}
