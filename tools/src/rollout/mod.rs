//! Rollouts: games that take milliseconds, played only for their positions.
//!
//! A network learns more from many games than from good ones. And a player that goes by the network steers
//! into the positions that the network overrates, which are the ones that it has most to learn from.

mod player;

pub use player::Effort;

use std::collections::HashSet;

use clap::{Args, value_parser};
use rand::prelude::*;
use serde::{Deserialize, Serialize};

use self::player::Player;
use rookery::internal::eval::{Evaluation, Evaluator};
use rookery::internal::platform::{Backend, Cpu, CpuTask};
use rookery::{Move, Position};

use crate::share::parse_share;

/// The share of random moves, since a search also evaluates the positions after bad moves.
const RANDOM_MOVE_SHARE: f64 = 0.03;
/// A move is a blunder if, within this many plies, the evaluation is `BLUNDER_SWING` further from level.
const BLUNDER_HORIZON: usize = 4;
const BLUNDER_SWING: i32 = 150;
/// Blunders are taken back up to this often in a game, or most games would be decided long before the ending.
const MAX_TAKEBACKS: u32 = 24;
/// Unless a game is played out, it ends at this lead.
const RESIGNING_LEAD: i32 = 600;
/// After this many plies without a capture or a pawn move, positions bring little that is new.
const MAX_HALFMOVE_CLOCK: u16 = 16;
/// The most moves chosen in a branch, those taken back included. The narrow player is cheap but weak, so the longer
/// it plays, the less its positions resemble those of a real game.
const BRANCH_MOVES: usize = 48;
/// Nearly all of the Elo that a network loses to its teacher is lost with at least this many pieces on the board.
const MIDDLEGAME_PIECES: i32 = 19;

/// How rollouts are played.
#[derive(Clone, Copy, Debug, PartialEq, Args, Serialize, Deserialize)]
pub struct RolloutOptions {
    /// The search behind each move of the games that a teacher labels
    #[arg(long, value_enum, default_value = "two-ply", requires = "teacher")]
    pub effort: Effort,
    /// The short, narrow games that branch off from each position of such a game
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(..=16), requires = "teacher")]
    pub branches: u8,
    /// Also keep the positions whose best move is a capture or a promotion
    #[arg(long, requires = "teacher")]
    #[serde(default)]
    pub noisy: bool,
    /// Also keep this share of the positions that the games' searches evaluate
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = parse_share, requires = "teacher")]
    #[serde(default)]
    pub leaf_share: f64,
    /// The share of the positions with fewer than 19 pieces that get branches
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = parse_share, requires = "teacher")]
    #[serde(default = "all")]
    pub ending_share: f64,
}

fn all() -> f64 {
    1.0
}

impl RolloutOptions {
    /// Whether a position is one to learn from. The search never evaluates one in check.
    fn keeps(self, position: &Position, best: Move) -> bool {
        !position.in_check() && (self.noisy || !best.is_noisy())
    }
}

pub struct RolloutMaker {
    evaluator: Evaluator,
    options: RolloutOptions,
}

impl RolloutMaker {
    pub fn new(evaluation: &Evaluation, options: RolloutOptions) -> Self {
        Self { evaluator: Evaluator::new(evaluation), options }
    }

    /// The distinct positions to keep from one game, those of its branches and of the lines that were taken back included.
    pub fn play(&mut self, start: Position, plays_out: bool, rng: &mut impl Rng) -> Vec<Position> {
        Backend::fastest().run(RolloutTask { maker: self, start, plays_out, rng })
    }
}

struct RolloutTask<'a, R> {
    maker: &'a mut RolloutMaker,
    start: Position,
    plays_out: bool,
    rng: &'a mut R,
}

impl<R: Rng> CpuTask for RolloutTask<'_, R> {
    type Output = Vec<Position>;

    fn run<C: Cpu>(self, cpu: C) -> Vec<Position> {
        let Self { maker: RolloutMaker { evaluator, options }, start, plays_out, rng } = self;
        let player = Player::new(cpu, evaluator, options.effort, options.leaf_share);
        let mut game =
            Rollout { player, options: *options, plays_out, kept: Vec::new(), taken: HashSet::new() };
        let trunk = game.play_line(start, usize::MAX, rng);
        game.player.effort = Effort::Narrow;
        for position in trunk {
            let is_ending = position.occupied().count() < MIDDLEGAME_PIECES;
            for _ in 0..options.branches {
                if !is_ending || rng.random_bool(options.ending_share) {
                    game.play_line(position.clone(), BRANCH_MOVES, rng);
                }
            }
        }
        game.kept
    }
}

struct Rollout<'a, C> {
    player: Player<'a, C>,
    options: RolloutOptions,
    plays_out: bool,
    kept: Vec<Position>,
    /// The keys of the kept positions.
    taken: HashSet<u64>,
}

struct Turn {
    position: Position,
    /// The value for the side to move.
    value: i32,
    /// The moves that have been played here, the current one last.
    played: Vec<Move>,
}

impl<C: Cpu> Rollout<'_, C> {
    /// Plays on from `start`, and chooses at most `max_moves` moves. Returns those of the line's own positions that are to be kept.
    fn play_line(&mut self, start: Position, max_moves: usize, rng: &mut impl Rng) -> Vec<Position> {
        let mut line = Vec::new();
        let mut takebacks = rng.random_range(0..=MAX_TAKEBACKS);
        let (mut position, mut played, mut turns) = (start, Vec::new(), Vec::<Turn>::new());
        for _ in 0..max_moves {
            let Some((best, value)) = self.player.best_move(&position, &played, rng) else { break };
            let is_wanted = played.is_empty() && self.options.keeps(&position, best);
            let own = turns.last().filter(|_| is_wanted).and_then(Turn::child);
            line.extend(own.clone());
            // The leaves stay next to their root, from which the teacher's accumulators are updated cheaply.
            let found = own.into_iter().chain(self.player.leaves.drain(..));
            self.kept.extend(found.filter(|position| self.taken.insert(position.key())));
            if let Some(place) = blunder(&turns, value).filter(|_| takebacks > 0) {
                takebacks -= 1;
                turns.truncate(place + 1);
                Turn { position, played, .. } = turns.remove(place);
                continue;
            }
            let is_over =
                position.halfmove_clock() >= MAX_HALFMOVE_CLOCK || position.has_insufficient_material();
            if is_over || (value.abs() >= RESIGNING_LEAD && !self.plays_out) {
                break;
            }
            let random =
                rng.random_bool(RANDOM_MOVE_SHARE).then(|| position.legal_moves().choose(rng).copied());
            let mv = random.flatten().unwrap_or(best);
            played.push(mv);
            let next = position.after(mv);
            turns.push(Turn { position, value, played });
            (position, played) = (next, Vec::new());
        }
        line
    }
}

impl Turn {
    /// The position after the current move. Its halfmove clock starts anew, since the search makes its own allowance for that.
    fn child(&self) -> Option<Position> {
        Some(self.position.with_halfmove_clock_reset().after(*self.played.last()?))
    }
}

/// The earliest recent turn of the side that is behind at `value`, if it stood much better then.
fn blunder(turns: &[Turn], value: i32) -> Option<usize> {
    (turns.len().saturating_sub(BLUNDER_HORIZON)..turns.len()).find(|&place| {
        let is_same_side = (turns.len() - place).is_multiple_of(2);
        is_same_side == (value < 0) && value.abs() >= turns[place].value.abs() + BLUNDER_SWING
    })
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use rookery::internal::platform::Portable;

    /// One game without branches, and only its quiet positions.
    fn plain(effort: Effort) -> RolloutOptions {
        RolloutOptions { effort, branches: 0, noisy: false, leaf_share: 0.0, ending_share: 1.0 }
    }

    #[test]
    fn two_plies_see_a_mate_and_the_threat_of_one() {
        let (mut evaluator, mut rng) =
            (Evaluator::new(&Evaluation::default()), Xoshiro256PlusPlus::seed_from_u64(1));
        let mut best = |fen: &str| {
            let found = Player::new(Portable, &mut evaluator, Effort::TwoPly, 0.0).best_move(
                &fen.parse().unwrap(),
                &[],
                &mut rng,
            );
            found.map(|(mv, _)| mv.to_uci(rookery::Variant::Standard))
        };
        assert_eq!(best("6k1/5ppp/8/8/8/8/8/R5K1 w - -").unwrap(), "a1a8");
        assert_ne!(best("4r1k1/5ppp/8/n7/8/8/5PPP/R5K1 w - -").unwrap(), "a1a5");
        assert_eq!(best("R5k1/5ppp/8/8/8/8/8/6K1 b - -"), None);
    }

    #[test]
    fn games_reach_endings_through_legal_positions_without_check() {
        let (mut maker, mut rng) = (
            RolloutMaker::new(&Evaluation::default(), plain(Effort::Narrow)),
            Xoshiro256PlusPlus::seed_from_u64(1),
        );
        let kept: Vec<_> = (0..20).flat_map(|_| maker.play(Position::default(), false, &mut rng)).collect();
        let is_legal = |position: &Position| {
            Position::from_fen(&position.to_string(), rookery::Variant::Standard).is_ok()
        };
        assert!(kept.iter().all(|position| is_legal(position) && !position.in_check()));
        assert!(kept.iter().any(|position| position.occupied().count() < 12));
    }

    #[test]
    fn noisy_positions_are_kept_only_on_request_and_never_in_check() {
        let [quiet, all] = [false, true].map(|noisy| {
            let options = RolloutOptions { noisy, ..plain(Effort::TwoPly) };
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
            let kept =
                RolloutMaker::new(&Evaluation::default(), options).play(Position::default(), true, &mut rng);
            assert!(kept.iter().all(|position| !position.in_check()));
            kept.iter().map(Position::key).collect::<HashSet<_>>()
        });
        assert!(all.is_superset(&quiet) && all.len() > quiet.len(), "{} {}", quiet.len(), all.len());
    }

    #[test]
    fn leaves_add_distinct_positions_and_endings_can_go_without_branches() {
        let play = |options| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
            let mut maker = RolloutMaker::new(&Evaluation::default(), options);
            (0..4).map(|_| maker.play(Position::default(), true, &mut rng)).collect::<Vec<_>>()
        };
        let [lines, with_leaves] = [0.0, 0.5]
            .map(|leaf_share| play(RolloutOptions { leaf_share, ..plain(Effort::Narrow) }).remove(0));
        assert!(with_leaves.len() > 2 * lines.len() && with_leaves.iter().all(|leaf| !leaf.in_check()));
        assert_eq!(HashSet::<_>::from_iter(with_leaves.iter().map(Position::key)).len(), with_leaves.len());

        let [all, none] = [1.0, 0.0].map(|ending_share| {
            let kept = play(RolloutOptions { branches: 1, ending_share, ..plain(Effort::Narrow) }).concat();
            kept.iter().filter(|position| position.occupied().count() < 12).count() as f64 / kept.len() as f64
        });
        assert!(none < all / 2.0, "{none} {all}");
    }

    #[test]
    fn branches_add_distinct_positions_to_the_same_game() {
        let [plain, branched] = [0, 1].map(|branches| {
            let mut maker = RolloutMaker::new(
                &Evaluation::default(),
                RolloutOptions { branches, ..plain(Effort::TwoPly) },
            );
            let kept = maker.play(Position::default(), false, &mut Xoshiro256PlusPlus::seed_from_u64(1));
            kept.iter().map(Position::key).collect::<Vec<_>>()
        });
        assert!(branched.starts_with(&plain));
        assert!((5 * plain.len()..=(BRANCH_MOVES + 1) * plain.len()).contains(&branched.len()));
        assert_eq!(HashSet::<_>::from_iter(&branched).len(), branched.len());
    }
}
