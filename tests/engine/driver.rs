//! Plays the GUI, and holds every search to the rules of the protocol.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rookery::Score;
use rookery::internal::client::{self, Info, RefereedGame};
use rookery::internal::notation::epd::Entry;

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1";

/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Gui {
    child: Child,
    input: Option<ChildStdin>,
    output: Receiver<String>,
    /// The game that the engine's lines are checked against.
    game: RefereedGame,
}

/// The output of one search.
#[derive(Debug)]
pub struct Answer {
    pub best_move: String,
    pub text: Vec<String>,
    /// The lines with a PV, in their MultiPV blocks. A block that only precedes the same lines under their own depths is left out.
    pub blocks: Vec<Vec<Info>>,
}

impl Answer {
    pub fn last_block(&self) -> &[Info] {
        self.blocks.last().unwrap()
    }

    pub fn score(&self) -> Score {
        self.last_block()[0].score.unwrap()
    }

    /// A number from the last main line.
    pub fn number(&self, field: &str) -> u64 {
        number(&self.last_block()[0].text, field)
    }
}

pub fn number(line: &str, field: &str) -> u64 {
    line.split(' ').skip_while(|word| *word != field).nth(1).unwrap().parse().unwrap()
}

fn game_after(fen: &str, moves: &str) -> RefereedGame {
    let mut game = RefereedGame::new(fen.parse::<Entry>().unwrap().position);
    moves.split_whitespace().for_each(|mv| game.play(game.legal_move(mv).unwrap()));
    game
}

/// Every block of several depths has to follow a block of the same lines at the least of those depths.
fn remove_level_blocks(blocks: &mut Vec<Vec<Info>>) {
    for block in std::mem::take(blocks) {
        let least = block.iter().map(|info| info.depth).min().unwrap();
        if block.iter().any(|info| info.depth != least) {
            let level = blocks.pop().unwrap();
            let is_level = |(level, own): (&Info, &Info)| {
                (level.depth, level.score, &level.pv) == (least, own.score, &own.pv)
            };
            assert!(level.iter().zip(&block).all(is_level), "{level:#?} {block:#?}");
        }
        blocks.push(block);
    }
}

impl Gui {
    pub fn start() -> Self {
        Self::of(env!("CARGO_BIN_EXE_rookery"))
    }

    pub fn of(program: impl AsRef<std::ffi::OsStr>) -> Self {
        Self::of_command(&mut Command::new(program))
    }

    pub fn of_command(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { input: child.stdin.take(), child, output, game: game_after(START, "") }
    }

    #[cfg(unix)]
    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Sends lines in one write.
    pub fn send(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.input.as_mut().unwrap().write_all(&[text.as_ref(), b"\n"].concat()).unwrap();
        self
    }

    /// Sets an option that must be accepted without comment, but for the name of a new evaluation.
    pub fn set(&mut self, name: &str, value: impl std::fmt::Display) -> &mut Self {
        let mut said = self.ask(format!("setoption name {name} value {value}"));
        // These depend on the machine.
        said.retain(|line| !line.contains("Threads are bound to") && !line.contains("Hash uses"));
        said.pop_if(|line| line.starts_with("info string Using the "));
        assert_eq!(said, [""; 0]);
        self
    }

    pub fn position(&mut self, fen: &str, moves: &str) -> &mut Self {
        self.expect_position(fen, moves).send(format!("position fen {fen} moves {moves}"))
    }

    /// Sets the position that answers are checked against, without sending it to the engine.
    pub fn expect_position(&mut self, fen: &str, moves: &str) -> &mut Self {
        self.game = game_after(fen, moves);
        self
    }

    pub fn is_game_over(&self) -> bool {
        self.game.ending().is_some()
    }

    /// The lines up to and including the first that contains `marker`.
    pub fn read_until(&mut self, marker: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.contains(marker)) {
            lines.push(
                self.output
                    .recv_timeout(TIMEOUT)
                    .unwrap_or_else(|_| panic!("no {marker:?} after {lines:#?}")),
            );
        }
        lines
    }

    /// What the engine says to `text` before it is ready again.
    pub fn ask(&mut self, text: impl AsRef<[u8]>) -> Vec<String> {
        let mut lines = self.send(text).send("isready").read_until("readyok");
        lines.pop();
        lines
    }

    pub fn fen(&mut self) -> String {
        self.ask("d").last().unwrap().strip_prefix("Fen: ").unwrap().into()
    }

    pub fn go(&mut self, limits: &str) -> Answer {
        self.send(format!("go {limits}")).answer()
    }

    pub fn answer(&mut self) -> Answer {
        self.answer_after(Vec::new())
    }

    /// Reads and checks the rest of a search, of which `text` has been read.
    pub fn answer_after(&mut self, mut text: Vec<String>) -> Answer {
        text.extend(self.read_until("bestmove"));
        let infos: Vec<_> =
            text.iter().filter(|line| line.contains(" multipv ")).map(|line| Info::parse(line)).collect();
        let mut blocks: Vec<_> =
            infos.chunk_by(|_, next| next.is_alternative).map(<[Info]>::to_vec).collect();
        for block in &blocks {
            assert_eq!(block.len(), blocks[0].len(), "{text:#?}");
            self.check_block(block);
        }
        remove_level_blocks(&mut blocks);
        let expected = match blocks.last().map(|block| &block[0].pv[..]) {
            None => "bestmove (none)".into(),
            Some([only]) => format!("bestmove {only}"),
            Some(pv) => format!("bestmove {} ponder {}", pv[0], pv[1]),
        };
        assert_eq!(text.last(), Some(&expected), "{text:#?}");
        Answer { best_move: expected.split(' ').nth(1).unwrap().into(), text, blocks }
    }

    fn check_block(&self, block: &[Info]) {
        for (rank, info) in (1..).zip(block) {
            let line = &info.text;
            assert_eq!(
                client::check_line(&self.game, info),
                Ok(()),
                "{line} after {}",
                self.game.position_command()
            );
            let (fields, _) = line.split_once(" pv ").unwrap();
            let names: Vec<_> = fields.split(' ').filter(|word| word.parse::<i64>().is_err()).collect();
            let names = names
                .join(" ")
                .replace(" wdl", "")
                .replace(" mate", " cp")
                .replace(" lowerbound", "")
                .replace(" upperbound", "");
            assert_eq!(names, "info depth seldepth multipv score cp nodes nps hashfull tbhits time");
            assert_eq!(number(line, "multipv"), rank, "{line}");
        }
        let order = |info: &Info| match info.score.unwrap() {
            Score::Mate(moves) => moves - moves.signum() * 100_000,
            Score::Centipawns(centipawns) => -centipawns,
        };
        assert!(block.is_sorted_by_key(order), "{block:#?}");
        assert_eq!(
            block.iter().map(|info| &info.pv[0]).collect::<HashSet<_>>().len(),
            block.len(),
            "{block:#?}"
        );
    }

    pub fn close_input(&mut self) -> &mut Self {
        self.input = None;
        self
    }

    /// Waits for a successful exit, and returns what was said until then.
    pub fn exit(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        loop {
            match self.output.recv_timeout(TIMEOUT) {
                Ok(line) => lines.push(line),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("the engine has not exited after {lines:#?}"),
            }
        }
        assert!(self.child.wait().unwrap().success(), "{lines:#?}");
        lines
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
pub fn assert_says(lines: &[String], words: &[&str]) {
    assert!(
        lines.iter().any(|line| words.iter().all(|word| line.contains(word))),
        "no {words:?} in {lines:#?}"
    );
}

pub fn count(lines: &[String], start: &str) -> usize {
    lines.iter().filter(|line| line.starts_with(start)).count()
}
