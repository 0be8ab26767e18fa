//! Too little memory, no room on the disk, and no right to write.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Output};

use crate::folder::Folder;

const GAME: &str = "[White \"Rookery\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n";
/// Room for the stacks and the tables of one thread, and not for 300 MB of input.
const MEMORY_CAP: &str = "ulimit -d 200000";
const FLOOD: &str = "head -c 300000000 /dev/zero | tr '\\0'";

/// Each writes the file `out`.
const WRITERS: [&str; 6] = [
    "analyse a.pgn --depth 1 --threads 1 --output out",
    "book build a.pgn --min-games 1 --output out",
    "book merge main sharp --output out",
    "book grow none --searches 3 --depth 1 --output out",
    "learn games a.pgn --nodes 1000 --experience out",
    "learn weights --games 0 --output out",
];

/// In the script, `$0` is the engine.
fn shell(folder: &Folder, script: &str) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_rookery")]).current_dir(folder.path("")).output().unwrap()
}

#[track_caller]
fn assert_ends(output: &Output, status: i32, cause: &str) {
    let said = String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    assert!(output.status.code() == Some(status) && said.contains(cause), "{}: {said}", output.status);
}

#[test]
fn input_past_a_limit_is_refused_under_a_memory_cap() {
    let folder = Folder::new();
    let capped = |script: &str| shell(&folder, &format!("{MEMORY_CAP}; {script}"));
    let output = capped(&format!("({FLOOD} a; printf '\\ngo depth 3\\n') | \"$0\""));
    assert_ends(&output, 0, "a line of more than 1048576 bytes");
    assert_ends(&output, 0, "bestmove");
    assert_ends(
        &capped("printf 'setoption name Hash value 1000\\ngo depth 3\\n' | \"$0\""),
        0,
        "Hash is unchanged",
    );

    folder.write("self.txt", "setoption name PersonalityFile value self.txt\n".repeat(1000));
    assert_ends(&capped("\"$0\" explain --option PersonalityFile=self.txt"), 1, "include each other");

    for (closing, cause) in [(")".repeat(400_000), "1000"), (String::new(), "not closed")] {
        folder.write("deep.pgn", format!("1. e4 {}{closing}*\n\n{GAME}", "(1. d4 ".repeat(400_000)));
        assert_ends(&capped("\"$0\" book build deep.pgn --variations --output out"), 0, cause);
    }

    fs::File::create(folder.path("huge")).unwrap().set_len(300_000_000).unwrap();
    for option in ["PersonalityFile", "WeightsFile", "EvalFile"] {
        assert_ends(&capped(&format!("\"$0\" explain --option {option}=huge")), 1, "huge");
    }
}

#[test]
fn a_network_that_does_not_fit_the_memory_is_refused_and_the_engine_plays_on() {
    let input =
        format!("setoption name EvalFile value {}\\ngo depth 3\\n", crate::stockfish_network::network());
    let output = shell(&Folder::new(), &format!("ulimit -d 150000; printf '{input}' | \"$0\""));
    assert_ends(&output, 0, "Cannot allocate memory");
    assert_ends(&output, 0, "bestmove");
}

/// A limit on the size of files stands in for the full disk.
#[test]
fn a_full_disk_is_an_error_that_leaves_the_old_file_and_no_other() {
    for arguments in WRITERS {
        let folder = Folder::new();
        folder.write("a.pgn", GAME);
        folder.run(arguments);
        let files = || fs::read_dir(folder.path("")).unwrap().count();
        let before = (folder.read("out"), files());
        assert_ends(&shell(&folder, &format!("trap '' XFSZ; ulimit -f 0; \"$0\" {arguments}")), 1, "out");
        assert!((folder.read("out"), files()) == before, "{arguments}");
    }
    assert_ends(&shell(&Folder::new(), "\"$0\" perft 1 >/dev/full"), 1, "No space left");
}

#[test]
fn in_a_read_only_folder_writing_is_an_error_and_playing_goes_on() {
    const NOBODY: u32 = 65_534;
    let folder = Folder::new();
    folder.write("a.pgn", GAME);
    let options = ["Debug Log File value log", "HashFile value hash", "Save Hash", "Learning value true"];
    folder
        .write("input", options.map(|option| format!("setoption name {option}\n")).concat() + "go depth 3\n");
    fs::copy(env!("CARGO_BIN_EXE_rookery"), folder.path("rookery")).unwrap();
    fs::set_permissions(folder.path(""), Permissions::from_mode(0o555)).unwrap();
    // Root may write anywhere.
    let owner = fs::metadata(folder.path("")).unwrap().uid();
    let run = |arguments: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("./rookery {arguments}")]).current_dir(folder.path(""));
        shell.uid(if owner == 0 { NOBODY } else { owner }).output().unwrap()
    };
    let (written, played) = (WRITERS.map(run), run("<input"));
    fs::set_permissions(folder.path(""), Permissions::from_mode(0o755)).unwrap();
    written.iter().for_each(|output| assert_ends(output, 1, "ermission denied"));
    for words in ["ERROR cannot write the log", "ERROR hash: ", "bestmove"] {
        assert_ends(&played, 0, words);
    }
}
