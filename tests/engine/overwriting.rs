//! The one rule for outputs, through each command that writes: only the same job or `--force` replaces a file.

use rookery::internal::platform::Lock;

use crate::folder::Folder;

/// Each job, with another that writes the same kind of file.
const JOBS: [(&str, &str, &str); 15] = [
    (
        "a.json",
        "analyse a.pgn --depth 2 --threads 1",
        "analyse a.pgn --depth 2 --option Evaluation=Classical",
    ),
    (
        "a.bin",
        "book grow --depth 2 --searches 3 --threads 1",
        "book grow solid --depth 2 --searches 3 --threads 1",
    ),
    ("material", "learn weights --games 0 --start material", "book merge solid"),
    ("a.json", "analyse a.pgn --depth 2 --threads 1", "analyse a.pgn --depth 1 --threads 1 --multipv 2"),
    ("a.bin", "book build a.pgn --min-games 1", "book build b.pgn --min-games 1"),
    ("a.bin", "book merge sharp", "book merge solid"),
    ("a.bin", "book grow --depth 2 --searches 3 --threads 1", "book merge solid"),
    ("w.txt", "learn weights --games 1 --nodes 50", "learn weights --games 0 --start material"),
    ("a.html", "analyse a.pgn --depth 1 --threads 1", "analyse b.pgn --depth 1 --threads 1"),
    ("a.txt", "analyse a.pgn --depth 1 --threads 1", "analyse a.pgn --depth 6 --threads 1"),
    ("a.json", "analyse a.pgn --depth 1 --threads 1", "analyse a.pgn --depth 6 --threads 1"),
    ("a.json", "analyse --moves e4 --depth 3 --hash 1", "analyse --moves d4 --depth 3 --hash 1"),
    ("r.pgn", "repertoire a.pgn --side white --depth 2 --threads 1", "analyse a.pgn --depth 2 --threads 1"),
    ("r.json", "repertoire a.pgn --side white --depth 2", "repertoire b.pgn --side white --depth 2"),
    ("t.pgn", "tree export t", "tree export t --limit 1"),
];

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.pgn", "1. e4 e5 *");
    folder.write("b.pgn", "1. d4 d5 *");
    folder.run("tree import t a.pgn");
    folder
}

#[test]
fn a_file_gives_way_to_its_own_job_and_to_force_but_not_to_another_of_its_kind() {
    for (name, job, other) in JOBS {
        let (folder, [job, other]) =
            (folder(), [job, other].map(|command| format!("{command} --output {name}")));
        folder.run(&other);
        let others = folder.read(name);
        folder.assert_fails(&job, "--force would overwrite it");
        assert!(folder.read(name) == others, "{job}");
        folder.run(&format!("{job} --force"));
        assert!(folder.read(name) != others, "{job}");
        folder.run(&job);
    }
}

#[test]
fn a_file_that_another_run_is_writing_is_refused() {
    let folder = folder();
    for (name, job, _) in JOBS {
        let _lock = Lock::take(&folder.path(name)).unwrap();
        folder.assert_fails(&format!("{job} --output {name} --force"), "another run is using it");
    }
    let _lock = Lock::take(&folder.path("run")).unwrap();
    folder.assert_fails("book grow --output c.bin --checkpoint run", "run: another run is using it");
    folder.assert_fails("analyse a.pgn --checkpoint run", "run: another run is using it");
}

#[test]
fn a_book_with_more_than_moves_is_not_merged_into() {
    let folder = folder();
    folder.run("book merge solid --output a.bin");
    let mut learnt = folder.read("a.bin");
    learnt[15] = 1;
    folder.write("a.bin", &learnt);
    folder.assert_fails("book merge a.bin sharp --output a.bin", "not overwritten");
    assert!(folder.read("a.bin") == learnt);
}

#[cfg(unix)]
#[test]
fn standard_output_gets_the_output_alone_and_keeps_what_it_had() {
    let folder = folder();
    folder.run("book merge solid --output a.bin");
    let log = std::fs::File::options().append(true).open(folder.write("log", "keep")).unwrap();
    assert!(folder.command("book merge solid --output /dev/stdout").stdout(log).status().unwrap().success());
    assert!(folder.read("log") == [&b"keep"[..], &folder.read("a.bin")].concat());
    folder.assert_fails("book grow --output /dev/null", "no checkpoint can go beside it");
}

#[test]
fn an_edited_manual_page_is_kept() {
    let folder = Folder::new();
    folder.run("man --output .");
    folder.run("man --output .");
    folder.write("rookery-play.1", "My notes");
    folder.assert_fails("man --output .", "rookery-play.1 is not overwritten");
    folder.run("man --output . --force");
}

#[test]
fn text_from_a_file_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write("a.epd", "kbK5/pp6/1P6/8/8/8/8/R7 w - - bm X\x1b[2J;\n8/8/8/8/8/8/8/K1k5 w - -\n");
    folder.write("style.txt", "\x1b[2Jsetoption x\nsetoption name OwnAttack value 150\n");
    folder.write("weights.txt", "rookery weights 1\nX\x1b[2J\n1/1\n");
    for command in [
        "tree import t a.epd --skip-errors",
        "explain --option PersonalityFile=style.txt",
        "explain --option WeightsFile=weights.txt",
    ] {
        let (_, warnings) = folder.run(command);
        assert!(warnings.contains("[2J") && !warnings.contains('\x1b'), "{warnings}");
    }
}
