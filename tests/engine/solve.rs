//! `rookery solve`, checked against brute force on shakmaty's move generator.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use shakmaty::{CastlingMode, Chess, Color, Move, Position, Role, Setup, Square};

use crate::cli::printed;
use crate::folder::Folder;

const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
const COOKED: &str = "8/5k1b/P2K4/4QB2/6Np/8/8/8 w - - 0 1";

fn solve(fen: &str, flags: &str) -> String {
    printed(&[&["solve", "--fen", fen], &flags.split(' ').collect::<Vec<_>>()[..]].concat())
}

fn rows(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn after(position: &Chess, mv: Move) -> Chess {
    position.clone().play(mv).unwrap()
}

fn name(mv: Move) -> String {
    mv.to_uci(CastlingMode::Standard).to_string()
}

fn named(position: &Chess, uci: &Value) -> Move {
    uci.as_str().unwrap().parse::<shakmaty::uci::UciMove>().unwrap().to_move(position).unwrap()
}

fn mates(position: &Chess, moves: u64) -> bool {
    moves > 0 && position.legal_moves().into_iter().any(|mv| is_key(position, mv, moves))
}

fn is_key(position: &Chess, mv: Move, moves: u64) -> bool {
    let next = after(position, mv);
    if moves == 1 || next.legal_moves().is_empty() {
        return next.is_checkmate();
    }
    next.legal_moves().into_iter().all(|reply| mates(&after(&next, reply), moves - 1))
}

fn keys(position: &Chess, moves: u64) -> BTreeSet<String> {
    position.legal_moves().into_iter().filter(|&mv| is_key(position, mv, moves)).map(name).collect()
}

fn quickest_mates(position: &Chess, limit: u64) -> BTreeSet<String> {
    (1..=limit).map(|moves| keys(position, moves)).find(|keys| !keys.is_empty()).unwrap_or_default()
}

fn threats(position: &Chess, limit: u64) -> BTreeSet<String> {
    position.clone().swap_turn().map(|passed| quickest_mates(&passed, limit)).unwrap_or_default()
}

/// The moves of a JSON list of moves, or of objects that have one.
fn moves_of(list: &Value) -> BTreeSet<String> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.get("move").unwrap_or(item).as_str().unwrap().into())
        .collect()
}

/// Checks a key or a continuation with all below it, and returns its duals.
fn check_attack(position: &Chess, attack: &Value) -> usize {
    let (mv, moves) = (named(position, &attack["move"]), attack["mate"].as_u64().unwrap());
    assert_eq!((1..).find(|&moves| is_key(position, mv, moves)), Some(moves));
    let pv = attack["pv"].as_array().unwrap();
    let end = pv.iter().fold(position.clone(), |now, mv| after(&now, named(&now, mv)));
    assert!(end.is_checkmate() && pv.len() as u64 == 2 * moves - 1);

    let next = after(position, mv);
    let threats = threats(&next, moves - 1);
    assert_eq!(moves_of(&attack["threats"]), threats);
    let parries = |&reply: &Move| {
        keys(&after(&next, reply), attack["threats"][0]["mate"].as_u64().unwrap_or(1)).is_disjoint(&threats)
    };
    assert_eq!(
        moves_of(&attack["defences"]),
        next.legal_moves().into_iter().filter(parries).map(name).collect()
    );
    let check_all = |position: &Chess, list: &Value| {
        list.as_array().unwrap().iter().map(|attack| check_attack(position, attack)).sum::<usize>()
    };
    let mut duals = next.clone().swap_turn().map_or(0, |passed| check_all(&passed, &attack["threats"]));
    for defence in attack["defences"].as_array().unwrap() {
        let defended = after(&next, named(&next, &defence["move"]));
        let continuations = quickest_mates(&defended, moves - 1);
        assert_eq!(moves_of(&defence["continuations"]), continuations);
        duals += usize::from(continuations.len() > 1) + check_all(&defended, &defence["continuations"]);
    }
    duals
}

fn check_tries(position: &Chess, moves: u64, tries: &Value) {
    let with_one_refutation = position.legal_moves().into_iter().filter(|_| moves > 1).filter_map(|mv| {
        let next = after(position, mv);
        let refutations =
            next.legal_moves().into_iter().filter(|&reply| !mates(&after(&next, reply), moves - 1));
        let refutations: BTreeSet<_> = refutations.take(2).map(name).collect();
        (refutations.len() == 1).then(|| (name(mv), refutations, threats(&next, moves - 1)))
    });
    let listed = tries.as_array().unwrap().iter().map(|tried| {
        (
            tried["move"].as_str().unwrap().to_owned(),
            moves_of(&tried["refutations"]),
            moves_of(&tried["threats"]),
        )
    });
    assert_eq!(listed.collect::<BTreeSet<_>>(), with_one_refutation.collect());
}

/// The defender's king is on the edge, with the attacker's nearby, so that about half have a mate.
fn random_position(random: &mut Xoshiro256PlusPlus) -> Option<Chess> {
    let attacker = Color::from_white(random.random());
    let mut setup = Setup { turn: attacker, ..Setup::empty() };
    let mut squares = Square::ALL.to_vec();
    squares.shuffle(random);
    let cornered = *squares.iter().find(|square| matches!(square.rank() as u8, 0 | 7))?;
    let near = *squares.iter().find(|square| square.distance(cornered) == 2)?;
    let mut pieces = vec![Role::Rook.of(attacker)];
    for color in [attacker, attacker, !attacker, !attacker] {
        pieces.extend(Role::ALL[..5].get(random.random_range(0..6)).map(|role| role.of(color)));
    }
    let kings = [(cornered, Role::King.of(!attacker)), (near, Role::King.of(attacker))];
    squares
        .into_iter()
        .rev()
        .zip(pieces)
        .chain(kings)
        .for_each(|(square, piece)| setup.board.set_piece_at(square, piece));
    setup.position(CastlingMode::Standard).ok()
}

#[test]
fn keys_threats_duals_and_tries_agree_with_brute_force() {
    let (folder, mut random) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    let (mut unsolvable, mut sound, mut cooked, mut duals, mut tries) = (0, 0, 0, 0, 0);
    for (moves, count) in [(1, 40), (2, 150), (3, 12)] {
        let positions: Vec<_> =
            std::iter::repeat_with(|| random_position(&mut random)).flatten().take(count).collect();
        folder.write(
            "a.epd",
            positions
                .iter()
                .map(|position| rookery::internal::notation::fen(position) + "\n")
                .collect::<String>(),
        );
        let output = folder
            .command(&format!("solve a.epd --mate {moves} --format json --threads 2"))
            .output()
            .unwrap();
        let rows = rows(&String::from_utf8(output.stdout).unwrap());
        assert_eq!(rows.len(), count);
        for (position, row) in positions.iter().zip(&rows) {
            println!("{row}");
            assert_eq!(moves_of(&row["keys"]), keys(position, moves));
            assert_eq!(row["shortest"].as_u64(), (1..=moves).find(|&moves| mates(position, moves)));
            assert!(row["proven"] == true && row["complete"] == true);
            let solutions = row["solutions"].as_array().unwrap();
            let own_duals: usize = solutions.iter().map(|key| check_attack(position, key)).sum();
            assert_eq!(row["duals"].as_array().unwrap().len(), own_duals);
            check_tries(position, moves, &row["tries"]);
            *[&mut unsolvable, &mut sound, &mut cooked][solutions.len().min(2)] += 1;
            (duals, tries) = (duals + own_duals, tries + row["tries"].as_array().unwrap().len());
        }
    }
    assert!([unsolvable, sound, cooked, duals, tries].iter().all(|&count| count >= 10));
}

#[test]
fn castling_en_passant_and_underpromotion_are_keys() {
    for (fen, moves, key) in [
        ("8/8/8/8/8/8/7R/k3K2R w K - 0 1", 1, "e1g1"),
        ("5K2/8/2qk4/2nPp3/3r4/6B1/B7/3R4 w - e6 0 1", 1, "d5e6"),
        ("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", 2, "f7f8r"),
    ] {
        let row = rows(&solve(fen, &format!("--mate {moves} --format json"))).remove(0);
        assert_eq!((&row["keys"], &row["shortest"]), (&json!([key]), &json!(moves)));
    }
}

#[test]
fn the_text_has_the_verdict_the_variations_and_the_tries() {
    let text = solve(MORPHY, "--mate 2");
    for line in ["Mate in 2: 1 key.", "1. Ra6! zugzwang", "    1... bxa6 2. b7#", "    1... Bc7 2. Rxa7#"] {
        assert!(text.lines().any(|printed| printed == line), "{line} in {text}");
    }
    assert!(solve(COOKED, "--mate 2").contains("Mate in 2: cooked, 3 keys"));
    assert!(solve(MORPHY, "--mate 1").contains("Mate in 1: no solution."));
    let text = solve("7k/8/5K2/8/8/8/8/R7 w - - 0 1", "--mate 3");
    assert!(text.contains("a short mate in 2") && text.contains("\nTries:\n1. "), "{text}");
}

#[test]
fn the_pgn_reads_back_with_every_variation_legal() {
    let folder = Folder::new();
    folder.write(
        "a.epd",
        format!(
            "\u{feff}Problems\r\n{} dm 2; id \"a \\\"b\\\"\";\r\n\r\n{} bm #3;\r\n",
            &MORPHY[..MORPHY.len() - 4],
            &COOKED[..COOKED.len() - 4]
        ),
    );
    let pgn = String::from_utf8(folder.command("solve a.epd --format pgn").output().unwrap().stdout).unwrap();
    assert!(
        pgn.starts_with(r#"[Event "a \"b\""]"#)
            && pgn.contains("1. Ra6 $1 {zugzwang}")
            && pgn.contains("{cook"),
        "{pgn}"
    );
    folder.write("a.pgn", pgn);
    let (_, warnings) = folder.run("book build a.pgn --variations --min-games 1 --output a.bin");
    assert!(!warnings.contains("warning"), "{warnings}");
    // The games' starting positions are problems again.
    assert_eq!(folder.run("solve a.pgn").0.matches("Mate in ").count(), 2);
}

#[test]
fn several_files_are_read_in_the_given_encoding() {
    let folder = Folder::new();
    // 0xE8 is a Cyrillic letter in Windows-1251.
    folder.write("a.epd", [MORPHY.as_bytes(), b" dm 2; id \"\xE8\";\n"].concat());
    folder.write("b.pgn", [b"[Event \"\xE8\"]\n[FEN \"", COOKED.as_bytes(), b"\"]\n\n*\n"].concat());
    let output =
        folder.command("solve a.epd b.pgn --mate 2 --encoding windows-1251 --format json").output().unwrap();
    let rows = rows(&String::from_utf8(output.stdout).unwrap());
    let read: Vec<_> = rows.iter().map(|row| json!([row["fen"], row["id"]])).collect();
    assert_eq!(read, [json!([MORPHY, "и"]), json!([COOKED, "и"])]);
    folder.assert_fails("solve --mate 2", "required");
    folder.assert_fails("solve a.epd --fen 8/8 --mate 2", "cannot be used with");
}

#[test]
fn a_fault_in_the_published_solution_is_ignored() {
    let folder = Folder::new();
    folder.write("a.pgn", format!("[FEN \"{MORPHY}\"]\n[Stipulation \"#2\"]\n\n1. Rb6 bxa6 2. b7# 1-0\n"));
    folder.write("a.epd", format!("{MORPHY} bm Rb6; dm 2;\n"));
    assert_eq!(folder.run("solve a.pgn a.epd").0.matches("Mate in 2: 1 key.").count(), 2);
}

#[test]
fn a_helpmate_is_refused_by_name_and_the_other_problems_are_solved() {
    let folder = Folder::new();
    let helpmate = "[FEN \"8/8/8/8/8/1k6/1r6/K6R b - - 0 1\"]\n[Stipulation \"h#2\"]\n\n*\n\n";
    folder.write("a.pgn", format!("{helpmate}[FEN \"{MORPHY}\"]\n[Stipulation \"#2\"]\n\n*\n"));
    for command in ["solve a.pgn", "solve a.pgn --mate 2"] {
        folder.assert_fails(command, "game 1: \"h#2\" is a helpmate, and solve checks only directmates");
        assert!(folder.command(command).output().unwrap().stdout.starts_with(MORPHY.as_bytes()));
    }
}

#[test]
fn the_halfmove_clock_does_not_spoil_a_problem() {
    assert_eq!(
        solve(&MORPHY.replace(" 0 1", " 99 1"), "--mate 2 --threads 1"),
        solve(MORPHY, "--mate 2 --threads 1")
    );
}

#[test]
fn a_problem_that_runs_out_of_time_is_not_proven() {
    let row = rows(&solve(crate::driver::START, "--mate 30 --time 0.05 --hash 1 --format json")).remove(0);
    assert_eq!((&row["proven"], &row["keys"], &row["shortest"]), (&json!(false), &json!([]), &Value::Null));
}

#[test]
fn bad_input_is_an_error_that_names_its_place() {
    let folder = Folder::new();
    folder.write("bare.epd", format!("# A comment\n{MORPHY}\n"));
    folder.write("broken.epd", format!("{MORPHY}\n8/8/8/8/8/8/8/8 w - -\n"));
    folder.assert_fails("solve bare.epd", "bare.epd: line 2: no stipulation");
    folder.assert_fails("solve broken.epd --mate 2", "broken.epd: line 2");
    assert!(
        folder.command("solve broken.epd --mate 2").output().unwrap().stdout.starts_with(MORPHY.as_bytes())
    );
    folder.assert_fails("solve bare.epd --mate 0", "--mate");
    folder.assert_fails("solve missing.epd --mate 2", "missing.epd");
    folder.assert_fails("solve --fen 8/8 --mate 2", "--fen");
}
