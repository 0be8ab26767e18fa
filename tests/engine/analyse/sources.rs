//! Where games come from: several files, standard input, archives and other encodings.

use std::io::Write;
use std::process::Stdio;

use assert_cmd::prelude::*;
use serde_json::json;

use super::{SCHOLARS_MATE, column, rows};
use crate::folder::Folder;

const QUICK: &str = "--depth 1 --threads 1 --hash 1";

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text).and_then(|()| encoder.finish()).unwrap()
}

#[test]
fn archives_encodings_and_standard_input_give_the_same_games_to_every_command() {
    let (folder, game) = (Folder::new(), SCHOLARS_MATE.replace("Bob", "Peña"));
    let utf16: Vec<_> = format!("\u{feff}{game}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        ("utf8.pgn", game.clone().into_bytes(), ""),
        ("latin1.pgn", encoding_rs::WINDOWS_1252.encode(&game).0.into(), ""),
        ("mac.pgn", encoding_rs::MACINTOSH.encode(&game).0.into(), " --encoding macintosh"),
        ("bare.pgn", utf16[2..].into(), " --encoding utf-16le"),
        ("utf16.pgn.gz", gzip(&utf16), ""),
        ("misnamed.pgn", zstd::encode_all(game.as_bytes(), 1).unwrap(), ""),
    ];
    let results = forms.map(|(name, contents, flag)| {
        let path = folder.write(name, contents);
        let text = folder.run(&format!("analyse {name} {QUICK}{flag}")).0;
        let mut piped = folder.command(&format!("book build - --min-games 1 --output book.bin{flag}"));
        piped.stdin(std::fs::File::open(path).unwrap()).unwrap();
        folder.run(&format!("learn games {name} --player Peña --nodes 100 --experience lessons{flag}"));
        (text, folder.read("book.bin"))
    });
    assert!(
        results[0].0.starts_with("Game 1: Ann - Peña") && results.iter().all(|result| *result == results[0])
    );

    folder.assert_fails("analyse bare.pgn", "without a byte order mark");
    folder.write("games.zip", b"PK\x03\x04\x14\x00");
    folder.assert_fails("book build games.zip --output book.bin", "compressed with zip");
}

#[test]
fn a_guessed_encoding_is_named_once_and_a_wrong_guess_changes_no_byte() {
    let (folder, encode) =
        (Folder::new(), |text: &str| encoding_rs::WINDOWS_1250.encode(text).0.into_owned());
    let (tag, fen) = ("[White \"Dvořák, Tomáš\"]", "kbK5/pp6/1P6/8/8/8/8/R7 w - -");
    folder
        .write("a.pgn", encode(&format!("[Event \"?\"]\n{tag}\n[FEN \"{fen}\"]\n\n1. Ra6 *\n\n").repeat(2)));
    folder.write("a.epd", encode(&format!("{fen} id \"Dvořák\";\n").repeat(2)));
    for command in [
        &format!("analyse a.pgn {QUICK}"),
        &format!("analyse a.epd {QUICK}"),
        "solve a.pgn --mate 2",
        "solve a.epd --mate 2",
        "book build a.pgn --min-games 1 --output a.bin",
    ] {
        assert_eq!(folder.run(command).1.matches("give --encoding").count(), 1, "{command}");
        assert!(!folder.run(&format!("{command} --encoding cp1250")).1.contains("--encoding"), "{command}");
    }
    assert!(folder.run(&format!("analyse a.pgn {QUICK} --encoding cp1250")).0.contains("Dvořák, Tomáš"));
    folder.run(&format!("analyse a.pgn {QUICK} --output a.pgn"));
    assert_eq!(encoding_rs::WINDOWS_1250.decode(&folder.read("a.pgn")).0.matches(tag).count(), 2);
}

#[test]
fn annotating_in_place_keeps_the_bytes_of_tags_and_comments() {
    let folder = Folder::new();
    let annotated = |game: &[u8]| {
        folder.write("a.pgn", game);
        folder.run(&format!("analyse a.pgn {QUICK} --output a.pgn"));
        folder.read("a.pgn")
    };
    let has = |file: &[u8], part: &[u8]| file.windows(part.len()).any(|window| window == part);
    let encode = |text: &str| encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    for line_end in ["\n", "\r\n", "\n\n"] {
        let game = "[White \"Ли\"]\n[Event \"x\"]\n\n1. e4 {Лучший ход в этой позиции} *\n";
        let file = annotated(&encode(&game.replace('\n', line_end).repeat(2)));
        assert!(["[White \"Ли\"]", "{Лучший ход", "[%eval"].iter().all(|part| has(&file, &encode(part))));
        assert!(!has(&file, "Ëè".as_bytes()));
    }
    for comment in [&b"{caf\xe9}"[..], b"{\xe0 c\xf4t\xe9 du caf\xe9}"] {
        let file = annotated(&["1. e4 e5 2. ♘f3 ♘c6 ".as_bytes(), comment, b" *"].concat());
        assert!(has(&file, b"Nc6 { [%eval") && has(&file, comment));
    }
    let mixed = ["[White \"Dvořák\"]\n\n1. e4 ".as_bytes(), b"{caf\xe9} *\n\n"].concat();
    assert_eq!(annotated(&mixed), mixed);
    let marked = annotated(&annotated("\u{feff}1. e4 {é} *".as_bytes()));
    assert!(marked.starts_with("\u{feff}[Event ".as_bytes()) && has(&marked, "{é}".as_bytes()));
}

#[test]
fn several_files_are_numbered_through_and_a_cut_one_costs_only_itself() {
    let folder = Folder::new();
    folder.write("a.pgn", "1. e4 *");
    folder.write("cut.pgn.gz", &gzip(b"1. d4 *\n\n")[..26]);
    let piped = std::fs::File::open(folder.write("b.txt", "7k/8/8/8/8/8/8/K6r w - - bm Sf3;")).unwrap();
    let output = folder
        .command(&format!("analyse a.pgn cut.pgn.gz - a.pgn --format json {QUICK}"))
        .stdin(piped)
        .output()
        .unwrap();
    let (rows, said) = (rows(&output.stdout), String::from_utf8(output.stderr).unwrap());
    let files: Vec<_> =
        rows.iter().map(|row| row["file"].as_str().unwrap()).filter(|&file| file != "cut.pgn.gz").collect();
    assert_eq!(files, ["a.pgn", "a.pgn", "standard input", "a.pgn", "a.pgn"]);
    assert!(rows.last().unwrap()["game"].as_u64() > Some(3) && !output.status.success());
    assert!(
        said.contains("warning: cut.pgn.gz: ") && said.contains("standard input: line 1: `Sf3`"),
        "{said}"
    );
    folder.assert_fails("analyse a.pgn missing.pgn", "error: missing.pgn");
}

#[cfg(unix)]
#[test]
fn games_on_standard_input_are_not_passed_over_in_silence() {
    let folder = Folder::new();
    let games = std::fs::File::open(folder.write("a.pgn", SCHOLARS_MATE)).unwrap();
    let said = [games.into(), Stdio::null()]
        .map(|input: Stdio| folder.command(&format!("analyse {QUICK}")).stdin(input).unwrap().stderr);
    assert!(String::from_utf8_lossy(&said[0]).contains("give - as the file") && said[1].is_empty());
}

#[test]
fn an_oversized_game_is_reported_and_kept_whole() {
    let (folder, long) = (Folder::new(), format!("1. e4 {{{}}} e5 *\n\n", "x ".repeat(4_500_000)));
    folder.write("big.pgn", [SCHOLARS_MATE, "\n", &long, SCHOLARS_MATE].concat());
    assert!(
        folder.run("book build big.pgn --min-games 2 --output book.bin").1.contains("game 2: it is longer")
    );
    folder.assert_fails(&format!("analyse big.pgn {QUICK} --output big.pgn"), "game 2: it is longer");
    let written = String::from_utf8(folder.read("big.pgn")).unwrap();
    assert!(written.contains(&long) && written.matches("[RookeryAnalysis").count() == 2);
}

#[test]
fn moves_lead_to_the_position_and_searchmoves_limit_the_search() {
    let folder = Folder::new();
    let analyse = |flags: &str| {
        rows(&folder.command(&format!("analyse --depth 4 --hash 1 --format json {flags}")).unwrap().stdout)
    };
    assert_eq!(analyse("--moves 1.f3 e7e5 2.g4")[0]["lines"][0]["pv"], json!(["d8h4"]));
    let limited = analyse("--moves f3 e5 g4 --searchmoves a6,h7h6 --multipv 5");
    let mut first: Vec<_> =
        limited[0]["lines"].as_array().unwrap().iter().map(|line| line["pv"][0].as_str()).collect();
    first.sort();
    assert_eq!(first, [Some("a7a6"), Some("h7h6")]);
    // Only the history makes the retreat a draw by repetition.
    let mut repeating = folder.command("analyse --depth 4 --hash 1 --format json --searchmoves Kg8 --fen");
    repeating.args(["6k1/8/8/8/8/8/8/KQ6 w - - 0 1", "--moves", "Qc1 Kh8 Qb1 Kg8 Qc1 Kh8 Qb1"]);
    assert_eq!(
        column(rows(&repeating.unwrap().stdout)[0]["lines"].as_array().unwrap(), "score"),
        json!([{"cp": 0}])
    );
    folder.assert_fails("analyse --moves e4 --searchmoves e4", "--searchmoves: \"e4\" is not a legal move");
}
