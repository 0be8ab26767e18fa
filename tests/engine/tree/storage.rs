//! The file: its versions, other files in its place, damage, kills and a full disk.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use super::Trees;

const VERBS: [&str; 7] = [
    "grow bad --nodes 9000",
    "show bad",
    "changes bad",
    "audit bad",
    "export bad",
    "merge good bad",
    "import bad line.pgn",
];

fn assert_refused_untouched(trees: &Trees, cause: &str) {
    let before = ["bad", "good"].map(|file| trees.0.read(file));
    VERBS.iter().for_each(|verb| trees.assert_fails(verb, &format!("bad: {cause}")));
    assert!(["bad", "good"].map(|file| trees.0.read(file)) == before);
}

fn with_good_tree() -> Trees {
    let trees = Trees::new();
    trees.0.write("line.pgn", "1. h4 *");
    trees.json("grow good --nodes 50000 --search-nodes 500");
    trees
}

#[test]
fn foreign_and_newer_files_are_refused_untouched() {
    let trees = with_good_tree();
    for contents in ["[Event \"Mine\"]\n\n1. e4 *\n".repeat(40), "x".into()] {
        trees.0.write("bad", contents);
        assert_refused_untouched(&trees, "not a Rookery tree");
    }
    trees.0.write("bad", "");
    trees.sql("bad").execute_batch("CREATE TABLE games (pgn)").unwrap();
    assert_refused_untouched(&trees, "not a Rookery tree");
    trees.copy("good", "bad");
    trees.sql("bad").execute_batch("PRAGMA user_version = 3").unwrap();
    assert_refused_untouched(&trees, "format version 3 is newer");
    trees.assert_fails("show missing", "missing: ");
    trees.assert_fails("grow no/folder", "its folder does not exist");
    assert!(!trees.0.path("missing").exists());
}

#[test]
fn a_damaged_file_is_refused_untouched() {
    let trees = with_good_tree();
    let whole = trees.0.read("good");
    trees.0.write("bad", &whole[..whole.len() / 2]);
    assert_refused_untouched(&trees, "the file is damaged");
    trees.0.write("bad", [&whole[..4096], &vec![0xAB; whole.len() - 4096]].concat());
    assert_refused_untouched(&trees, "the file is damaged");
    trees.copy("good", "bad");
    trees.sql("bad").execute_batch("UPDATE search SET score = score + 1").unwrap();
    assert_refused_untouched(&trees, "the file is damaged: a search does not match its checksum");
}

#[test]
fn audit_finds_wrong_records_and_repairs_wrong_values() {
    let trees = with_good_tree();
    for (damage, cause) in [
        ("UPDATE edge SET child = parent", "leads to the wrong position"),
        ("UPDATE edge SET move = move + 512", "illegal move"),
        ("UPDATE position SET legal_moves = 3", "the record of"),
        ("DELETE FROM position WHERE key = (SELECT min(child) FROM edge)", "a position is missing"),
        ("DELETE FROM edge WHERE parent IN (SELECT position FROM origin)", "cannot be reached"),
        ("UPDATE position SET score = 77", "do not follow from the searches"),
    ] {
        trees.copy("good", "bad");
        trees.sql("bad").execute_batch(damage).unwrap();
        trees.assert_fails("audit bad", cause);
    }
    trees.json("audit bad --repair --nodes 0");
    assert_eq!(trees.text("export bad"), trees.text("export good"));
}

#[test]
fn a_kill_loses_no_finished_search() {
    let trees = Trees::new();
    let mut reported = 0;
    for lines in [1, 2, 7, 30, 11] {
        let mut worker =
            trees.command("grow t --search-nodes 200 --verbose").stderr(Stdio::piped()).spawn().unwrap();
        let (mut progress, mut text) = (BufReader::new(worker.stderr.take().unwrap()), String::new());
        (0..lines).for_each(|_| assert_ne!(progress.read_line(&mut text).unwrap(), 0));
        worker.kill().and_then(|()| worker.wait()).and_then(|_| progress.read_to_string(&mut text)).unwrap();
        reported += text.lines().last().unwrap().split(' ').next().unwrap().parse::<i64>().unwrap();
        trees.assert_sound("t");
        assert!(trees.number("t", "SELECT count(*) FROM search WHERE source = 0") >= reported);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_run_cleanly() {
    let trees = Trees::new();
    let mut worker = trees.command("grow t").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(worker.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    rustix::process::kill_process(rustix::process::Pid::from_child(&worker), rustix::process::Signal::INT)
        .unwrap();
    let output = worker.wait_with_output().unwrap();
    assert!(output.status.success() && String::from_utf8(output.stdout).unwrap() == trees.text("show t"));
    assert!(!trees.0.path("t-wal").exists());
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_is_an_error_and_leaves_the_file_sound() {
    let trees = with_good_tree();
    let searches = || trees.number("good", "SELECT count(*) FROM search");
    let before = searches();
    let script =
        "trap '' XFSZ; ulimit -f 400; exec \"$0\" tree grow good --search-nodes 200 --threads 1 --hash 1";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_rookery")]).current_dir(trees.0.path(""));
    super::assert_failure(&shell.output().unwrap(), "disk");
    trees.assert_sound("good");
    assert!(searches() >= before);
}

/// Root may write anywhere, so it runs the command as another user.
#[cfg(unix)]
#[test]
fn a_tree_that_cannot_be_written_is_read_whole_and_gets_no_new_file() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;

    let (trees, programs) = (with_good_tree(), crate::folder::Folder::new());
    // An open connection keeps the next run's searches in the log.
    let reader = trees.sql("good");
    reader.query_row("SELECT count(*) FROM position", [], |row| row.get::<_, i64>(0)).unwrap();
    trees.json("grow good --nodes 5000 --search-nodes 500");
    trees.copy("good", "logged");
    trees.copy("good-wal", "logged-wal");
    drop(reader);
    let (expected, files) =
        (trees.text("export good"), || std::fs::read_dir(trees.0.path("")).unwrap().count());
    let set_mode =
        |path, mode| std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode)).unwrap();
    std::fs::copy(env!("CARGO_BIN_EXE_rookery"), programs.path("rookery")).unwrap();
    set_mode(programs.path(""), 0o777);
    ["good", "logged", "logged-wal"].iter().for_each(|file| set_mode(trees.0.path(file), 0o444));
    let run = |arguments: &[&str]| {
        let mut command = std::process::Command::new(programs.path("rookery"));
        command.arg("tree").args(arguments).current_dir(trees.0.path(""));
        if rustix::process::geteuid().is_root() {
            command.uid(65_534).gid(65_534);
        }
        command.output().unwrap()
    };
    let before = files();
    for (folder_mode, file) in [(0o555, "good"), (0o555, "logged"), (0o777, "good"), (0o777, "logged")] {
        set_mode(trees.0.path(""), folder_mode);
        assert_eq!(String::from_utf8(run(&["export", file]).stdout).unwrap(), expected, "{file}");
        assert!(run(&["merge", programs.path("copy").to_str().unwrap(), file]).status.success());
        super::assert_failure(&run(&["grow", file, "--nodes", "1000"]), "cannot be written");
        assert_eq!(files(), before, "{file}");
    }
}

#[cfg(unix)]
#[test]
fn a_tree_on_a_full_disk_is_read() {
    let trees = with_good_tree();
    let mut shell = std::process::Command::new("sh");
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" tree export good";
    shell.args(["-c", script, env!("CARGO_BIN_EXE_rookery")]).current_dir(trees.0.path(""));
    assert_eq!(String::from_utf8(shell.output().unwrap().stdout).unwrap(), trees.text("export good"));
}

#[test]
fn the_log_of_a_tree_that_is_gone_is_neither_taken_over_nor_deleted() {
    let trees = Trees::new();
    trees.0.write("t-wal", "the latest searches");
    trees.assert_fails("grow t --nodes 1000", "t-wal holds the latest searches of a tree that is gone");
    assert!(!trees.0.path("t").exists() && trees.0.read("t-wal") == b"the latest searches");
}

#[test]
fn a_users_file_with_the_name_of_a_journal_is_not_deleted() {
    let trees = with_good_tree();
    for command in ["grow new --nodes 1000", "show good"] {
        let name = format!("{}-journal", command.split(' ').nth(1).unwrap());
        trees.0.write(&name, "my notes");
        trees.assert_fails(command, &format!("{name} for its own and delete it"));
        assert_eq!(trees.0.read(&name), b"my notes");
    }
}

#[test]
fn the_time_limit_ends_the_wait_for_another_process() {
    let trees = with_good_tree();
    let writer = trees.sql("good");
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    trees.assert_fails("grow good --time 0.1", "another process keeps the file locked");
}

#[test]
fn the_log_shrinks_after_a_long_read() {
    let (trees, grow) = (with_good_tree(), "grow good --search-nodes 200 --nodes");
    let (reader, log_bytes) = (trees.sql("good"), || trees.0.path("good-wal").metadata().unwrap().len());
    reader.execute_batch("BEGIN; SELECT count(*) FROM position").unwrap();
    trees.json(&format!("{grow} 50000"));
    let peak = log_bytes();
    reader.execute_batch("COMMIT").unwrap();
    trees.json(&format!("{grow} 2000"));
    assert!(log_bytes() < peak, "{peak}");
}
