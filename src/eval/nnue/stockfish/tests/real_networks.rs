//! The real networks against the `eval` command of the real engines.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;

use super::{Terms, terms};
use crate::chess::{PieceKind, Position, random_games};
use crate::eval::Evaluation;
use crate::eval::nnue::Network;
use crate::eval::nnue::tests::RandomWalk;
use crate::platform::Backend;

struct Stockfish {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Stockfish {
    /// Starts the program that `variable` names, and reads the network that it names with `_NETWORK` added.
    fn with_network(variable: &str) -> (Self, Network) {
        let [program, file] =
            ["", "_NETWORK"].map(|suffix| std::env::var(format!("{variable}{suffix}")).unwrap());
        let mut process = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        writeln!(process.stdin.as_mut().unwrap(), "setoption name UCI_Chess960 value true").unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        (Self { process, lines }, Network::read(file.as_ref()).unwrap())
    }

    /// The number in the first line of `eval` that gives the network's value.
    fn eval(&mut self, position: &Position) -> f64 {
        writeln!(self.process.stdin.as_mut().unwrap(), "position fen {position}\neval").unwrap();
        let lines =
            self.lines.by_ref().map(Result::unwrap).take_while(|line| !line.starts_with("Final evaluation"));
        let lines: Vec<_> = lines.filter(|line| line.starts_with("NNUE evaluation")).collect();
        lines[0].split_whitespace().nth(2).unwrap().parse().unwrap()
    }
}

impl Drop for Stockfish {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// Every second game is of Chess960.
#[test]
#[ignore = "needs Stockfish 19 in STOCKFISH_19, and its network in STOCKFISH_19_NETWORK"]
fn the_network_of_stockfish_19_gives_the_values_that_it_prints() {
    let (mut stockfish, network) = Stockfish::with_network("STOCKFISH_19");
    let (mut checked, mut with_promoted_pieces) = (0, 0);
    random_games::for_each_position(40, |position, oracle| {
        if !position.in_check() {
            let Terms { psqt, positional } = terms(&network, position);
            assert_eq!((psqt + positional) as f64, stockfish.eval(position), "{position}");
            let material = shakmaty::Position::board(oracle).material();
            let has_promoted =
                material.iter().any(|side| side.queen > 1 || side.rook.max(side.bishop).max(side.knight) > 2);
            (checked, with_promoted_pieces) = (checked + 1, with_promoted_pieces + usize::from(has_promoted));
        }
    });
    assert!(checked > 5000 && with_promoted_pieces > 100, "{checked} {with_promoted_pieces}");
    let evaluation = Evaluation { network: Some(Arc::new(network)), ..Evaluation::default() };
    Backend::available().into_iter().for_each(|backend| backend.run(RandomWalk(&evaluation)));
}

/// `eval` prints pawns: the value over a divisor that depends only on the material. So for each amount of
/// material there has to be one divisor that explains every printed value, to its last digit.
#[test]
#[ignore = "needs Stockfish 17.1 in STOCKFISH_17, and its large network in STOCKFISH_17_NETWORK"]
fn the_network_of_stockfish_17_gives_the_values_that_it_prints() {
    let (mut stockfish, network) = Stockfish::with_network("STOCKFISH_17");
    let (mut divisors, mut checked) = ([(0.0_f64, f64::MAX); 256], 0);
    random_games::for_each_position(40, |position, _| {
        if position.in_check() || position.castling_rooks().any() {
            return;
        }
        let pawns = stockfish.eval(position);
        let Terms { psqt, positional } = terms(&network, position);
        let value = ((psqt + positional) * i64::from(position.turn().sign())) as f64;
        let material = PieceKind::ALL
            .into_iter()
            .zip([1, 3, 3, 5, 9])
            .map(|(kind, value)| position.all(kind).count() * value);
        let (low, high) = &mut divisors[material.sum::<i32>() as usize];
        *low = low.max(value.abs() / (pawns.abs() + 0.005_001));
        *high = high.min(
            value.abs() / (pawns.abs() - 0.005_001).max(f64::MIN_POSITIVE) + f64::from(pawns == 0.0) * 1e9,
        );
        assert!(value * pawns >= 0.0 && low <= high, "{position}: {value} against {pawns}");
        checked += 1;
    });
    assert!(checked > 3000, "{checked}");
}
