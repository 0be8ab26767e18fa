//! Personalities, their files and layers, and `basic.ini`.

use std::fs;
use std::path::Path;

use rookery::internal::personality::built_in;

use crate::driver::{Gui, assert_says, count};
use crate::folder::Folder;
use crate::test_data;

fn load(gui: &mut Gui, path: &Path) -> Vec<String> {
    gui.ask(format!("setoption name PersonalityFile value {}", path.display()))
}

/// The evaluation with options that the user has set.
fn evaluation_with(options: &[(&str, i32)]) -> Vec<String> {
    let mut gui = Gui::start();
    options.iter().for_each(|(name, value)| _ = gui.set(name, value));
    gui.ask("eval")
}

/// A book whose one move is 1. a4.
fn book() -> [u8; 16] {
    (0x463b_9618_1691_fc9c_u128 << 64 | (8 * 64 + 24) << 48 | 1 << 32).to_be_bytes()
}

#[test]
fn every_built_in_personality_is_offered_loads_cleanly_and_plays() {
    let mut gui = Gui::start();
    let offer =
        format!("option name Personality type combo default Default var {}", built_in::NAMES.join(" var "));
    assert!(gui.ask("uci").contains(&offer) && built_in::ALL.len() >= 24);
    for name in built_in::NAMES {
        assert_ne!(gui.set("Personality", name.to_lowercase()).go("depth 3").best_move, "(none)");
    }
    assert_says(&gui.ask("setoption name Personality value Dodo"), &["ERROR", "one of Default, "]);
    assert_eq!(gui.set("Personality", "Default").ask("eval"), evaluation_with(&[]));
}

#[test]
fn a_file_overrides_the_personality_and_the_users_options_override_both() {
    let (mut gui, folder) = (Gui::start(), Folder::new());
    let file = folder.write(
        "mine.txt",
        "setoption name KeepRook value 5\nsetoption name KeepRook value 20\nsetoption name KeepPawn value 3",
    );
    gui.set("KeepPawn", 9)
        .set("KeepRook", 0)
        .set("PersonalityFile", file.display())
        .set("Personality", "Capablanca");
    assert_eq!(gui.ask("eval"), evaluation_with(&[("KeepQueen", -35), ("KeepRook", 20), ("KeepPawn", 9)]));
    assert_eq!(
        gui.set("KeepPawn", 0).ask("eval"),
        evaluation_with(&[("KeepQueen", -35), ("KeepRook", 20), ("KeepPawn", 3)])
    );
    fs::write(&file, "setoption name KeepQueen value 0").unwrap();
    assert_eq!(gui.set("PersonalityFile", file.display()).ask("eval"), evaluation_with(&[("KeepRook", -8)]));
    assert_eq!(
        gui.set("PersonalityFile", "<empty>").set("Personality", "Default").ask("eval"),
        evaluation_with(&[])
    );
}

#[test]
fn everyday_variants_of_a_file_give_the_same_style() {
    let folder = Folder::new();
    let clean = "; Mine\nsetoption name KeepQueen value 70\nsetoption name Material value 80\n";
    let expected = evaluation_with(&[("KeepQueen", 70), ("Material", 80)]);
    for text in [
        format!("\u{feff}{}", clean.replace("; Mine\n", "")).into_bytes(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace('\n', " ; why\n\n\t").into(),
        clean.to_uppercase().trim().into(),
        clean.replace("KeepQueen", "keep  queen").replace("Material", "MaterialWeight").into(),
        [b";Pawe\xb3\n", clean.as_bytes()].concat(),
    ] {
        let mut gui = Gui::start();
        assert_eq!(
            gui.set("PersonalityFile", folder.write("style.ini", &text).display()).ask("eval"),
            expected
        );
    }
}

#[test]
fn a_bad_line_is_a_warning_with_its_place_and_the_rest_loads() {
    let (mut gui, folder) = (Gui::start(), Folder::new());
    let lines = [
        ("steoption name Lines value 0", "steoption"),
        ("setoption name Strength value 2766", "Strength"),
        ("setoption name Material value 9000", "from 0 to 500"),
        ("setoption name Hash value 1", "cannot set Hash"),
        ("setoption name Debug Log File value log", "cannot set Debug Log File"),
        ("setoption name MainBookFile value books/gone.bin", "books/gone.bin"),
        ("setoption name PersonalityFile value gone.txt", "gone.txt"),
        ("setoption name PersonalityFile value bad.txt", "include each other"),
    ];
    let said = load(
        &mut gui,
        &folder
            .write("bad.txt", lines.map(|(line, _)| line).join("\n") + "\nsetoption name KeepQueen value 70"),
    );
    for (number, (_, cause)) in (1..).zip(lines) {
        assert_says(&said, &["info string WARNING", &format!("bad.txt:{number}: "), cause]);
    }
    assert_eq!(gui.ask("eval"), evaluation_with(&[("KeepQueen", 70)]));
}

#[test]
fn an_unreadable_file_is_an_error_that_leaves_the_style() {
    let (mut gui, folder) = (Gui::start(), Folder::new());
    load(&mut gui, &folder.write("good.txt", "setoption name KeepQueen value 70"));
    let files = [("book.bin", book().to_vec()), ("huge.txt", vec![b'\n'; 2 << 20])]
        .map(|(name, bytes)| folder.write(name, bytes));
    for path in files.into_iter().chain([folder.path("gone.txt"), folder.path("")]) {
        assert_says(&load(&mut gui, &path), &["info string ERROR", &path.display().to_string()]);
        assert_eq!(gui.ask("eval"), evaluation_with(&[("KeepQueen", 70)]));
    }
}

#[test]
fn includes_and_books_are_found_above_the_file() {
    let (mut gui, folder) = (Gui::start(), Folder::new());
    folder.write("books/odd.bin", book());
    folder.write(
        "people/base.txt",
        "setoption name KeepQueen value 70\nsetoption name GuideBookFile value books\\odd.bin",
    );
    let file = folder.write(
        "people/club/me.txt",
        "setoption name PersonalityFile value people/base.txt\nsetoption name UseBook value true",
    );
    assert_eq!(gui.set("PersonalityFile", file.display()).ask("eval"), evaluation_with(&[("KeepQueen", 70)]));
    assert_eq!(gui.go("depth 3").best_move, "a2a4");
}

#[test]
fn includes_and_warnings_are_bounded() {
    let folder = Folder::new();
    let include = |level: u32| {
        format!("setoption name PersonalityFile value {}.txt\n", level + 1).repeat(50)
            + "setoption name Lines value 1"
    };
    let files: Vec<_> = (0..30).map(|level| folder.write(&format!("{level}.txt"), include(level))).collect();
    let said = load(&mut Gui::start(), &files[0]);
    assert_says(&said, &["WARNING", "8 deep"]);
    assert_eq!(said.len(), 21);
}

#[test]
fn basic_ini_decides_what_is_listed_and_whose_books_count() {
    let folder = Folder::beside_the_binary();
    let program = folder.path("rookery.exe");
    fs::hard_link(env!("CARGO_BIN_EXE_rookery"), &program).unwrap();
    for (text, expected) in [
        ("", "Contempt UCI_Elo"),
        ("\u{feff}show_options\r\n; FULL_OPTIONS\r\n", "Contempt UCI_Elo OwnAttack StartDepth"),
        ("FULL_OPTIONS", "Contempt UCI_Elo OwnAttack StartDepth PawnStorm EvalBlur"),
        ("HIDE_OPTIONS\nNPS_BLUR", "Contempt EvalBlur"),
    ] {
        folder.write("basic.ini", text);
        let said = Gui::of(&program).ask("uci");
        let names = ["Contempt", "UCI_Elo", "OwnAttack", "StartDepth", "PawnStorm", "EvalBlur"];
        let listed: Vec<_> =
            names.into_iter().filter(|name| count(&said, &format!("option name {name} ")) == 1).collect();
        assert_eq!((listed.join(" ").as_str(), count(&said, "info string WARNING")), (expected, 0));
    }

    folder.write("odd.bin", book());
    folder.write("basic.ini", "GENERAL_BOOKS\nLOUD");
    let file = folder.write("me.txt", "setoption name GuideBookFile value odd.bin");
    let mut gui = Gui::of(&program);
    assert_says(&gui.ask("uci"), &["WARNING", "basic.ini:2", "LOUD"]);
    assert_ne!(
        gui.set("OwnBook", true).set("PersonalityFile", file.display()).go("depth 3").best_move,
        "a2a4"
    );
}

#[test]
fn learning_needs_no_listed_elo() {
    let folder = Folder::beside_the_binary();
    folder.write("basic.ini", "NPS_BLUR");
    std::fs::hard_link(env!("CARGO_BIN_EXE_rookery"), folder.path("rookery")).unwrap();
    let mut learn = std::process::Command::new(folder.path("rookery"));
    learn.args("learn weights --games 1 --nodes 100 --output".split(' ')).arg(folder.path("a.txt"));
    assert!(learn.output().unwrap().stdout.starts_with(b"1 games: "));
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn rodents_files_load_as_they_are() {
    for (name, warnings) in [
        ("school/amy.txt", 0),
        ("club/mark.txt", 2),
        ("club/leader.ini", 0),
        ("fun/drunk.txt", 0),
        ("fun/kinghunter.txt", 0),
        ("famous/petrosian.txt", 3),
        ("masters/victor.txt", 3),
    ] {
        let mut gui = Gui::start();
        let mut said = load(&mut gui, &test_data("personalities/personalities").join(name));
        said.pop_if(|line| line.starts_with("info string Using the classical evaluation"));
        assert_eq!((count(&said, "info string WARNING"), said.len()), (warnings, warnings), "{said:?}");
        assert_ne!(gui.go("movetime 20").best_move, "(none)");
    }
}

#[test]
fn uci_elo_replaces_a_personalitys_level_only_with_its_box_ticked() {
    let mut gui = Gui::start();
    gui.set("UCI_LimitStrength", false).set("UCI_Elo", 2400).set("Personality", "Duckling");
    assert_says(&gui.send("go infinite\nstop").answer().text, &["limited to 650 Elo"]);
    gui.set("UCI_LimitStrength", true);
    assert_says(&gui.send("go infinite\nstop").answer().text, &["limited to 2400 Elo"]);
}

#[test]
fn a_personality_files_book_without_own_book_draws_one_notice() {
    let (folder, mut gui) = (Folder::new(), Gui::start());
    gui.set(
        "PersonalityFile",
        folder.write("style.txt", "setoption name GuideBookFile value sharp").display(),
    );
    let notices =
        [(); 2].map(|()| gui.go("depth 2").text.iter().filter(|line| line.contains("OwnBook")).count());
    assert_eq!(notices, [1, 0]);
}
