//! A UCI engine for the tests. It mates in one, grabs material and otherwise wanders.
//!
//! Its `Fault` option makes it misbehave, and its `Log` option names a file for the commands it gets.
//! With a `futility_margin` below 150 it forfeits, which gives a tuner something to find.
#![allow(clippy::print_stdout)]

use std::collections::HashMap;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::time::Duration;
use std::{process, thread};

use anyhow::{Context, Result};
use rookery::internal::notation::epd::Entry;
use rookery::internal::notation::san;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{ByRole, CastlingMode, Chess, EnPassantMode, Move, Position};

const VALUES: ByRole<i32> = ByRole { pawn: 100, knight: 300, bishop: 300, rook: 500, queen: 900, king: 0 };

fn main() -> Result<()> {
    let mut options = HashMap::<String, String>::new();
    let mut position = Chess::default();
    for line in io::stdin().lines() {
        let line = line?;
        if let Some(path) = options.get("Log") {
            let mut log = OpenOptions::new().create(true).append(true).open(path)?;
            log.write_all(format!("{} {line}\n", process::id()).as_bytes())?;
        }
        match line.split_once(' ').unwrap_or((&line, "")) {
            ("uci", _) => {
                println!("id name {}", std::env::args().nth(1).as_deref().unwrap_or("Mock"));
                for name in [
                    "Fault",
                    "Log",
                    "Hash",
                    "Threads",
                    "UCI_Chess960",
                    "UCI_LimitStrength",
                    "UCI_Elo",
                    "Personality",
                    "futility_margin",
                ] {
                    println!("option name {name} type string default");
                }
                println!("uciok");
            }
            ("isready", _) => println!("readyok"),
            ("setoption", words) => {
                let (name, value) =
                    words.trim_start_matches("name ").split_once(" value ").context("no value")?;
                if name == "Hash" && value == "0" {
                    println!("info string ERROR Hash is too small");
                }
                options.insert(name.into(), value.into());
            }
            ("position", words) => position = set_up(words.trim_start_matches("fen "))?,
            ("go", _) => {
                let mode =
                    CastlingMode::from_chess960(options.get("UCI_Chess960").is_some_and(|on| on == "true"));
                let margin: Option<i32> =
                    options.get("futility_margin").map(|text| text.parse()).transpose()?;
                let fault = options.get("Fault").map_or("", String::as_str);
                answer(
                    &position,
                    mode,
                    if margin.is_some_and(|margin| margin < 150) { "illegal" } else { fault },
                )?;
            }
            ("quit", _) => break,
            _ => {}
        }
    }
    Ok(())
}

fn set_up(words: &str) -> Result<Chess> {
    let (fen, moves) = words.split_once(" moves ").unwrap_or((words, ""));
    let mut position = fen.parse::<Entry>()?.position;
    for text in moves.split_whitespace() {
        position.play_unchecked(san::parse(&position, text).context("illegal move")?);
    }
    Ok(position)
}

fn answer(position: &Chess, mode: CastlingMode, fault: &str) -> Result<()> {
    let best = position.legal_moves().into_iter().max_by_key(|&candidate| merit(position, candidate));
    let best = best.context("the game is over")?;
    let (mates, material, _) = merit(position, best);
    let mut score = if mates { "mate 1".to_owned() } else { format!("cp {material}") };
    let mut best_move = best.to_uci(mode).to_string();
    let mut pv = best_move.clone();
    match fault {
        "crash" => process::exit(1),
        "hang" => thread::sleep(Duration::from_secs(600)),
        "slow" => thread::sleep(Duration::from_millis(30)),
        "illegal" => best_move = "a1a1".into(),
        "bad-pv" => pv += " a1a1",
        "false-mate" => score = "mate 1".into(),
        _ => {}
    }
    println!("info depth 1 score {score} nodes 1000 pv {pv}\nbestmove {best_move}");
    Ok(())
}

/// Whether the move mates, the material lead after it, and a number to break ties.
fn merit(position: &Chess, candidate: Move) -> (bool, i32, u64) {
    let mut after = position.clone();
    after.play_unchecked(candidate);
    let worth = after.board().iter().map(|(_, piece)| {
        if piece.color == position.turn() { *VALUES.get(piece.role) } else { -VALUES.get(piece.role) }
    });
    (after.is_checkmate(), worth.sum(), after.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0)
}
