//! Confirms the lines that an explanation rests on.
//!
//! Each move of a PV has had one ply less of search than the one before, so its tail may miss the best defence. Where
//! material is won or fought over in that tail, the position before it is searched again.

use super::PositionResult;
use super::line::{Line, SHORT_PLIES};
use super::material::{Gain, settled_length};
use super::result::ConfirmedLine;
use super::searcher::Searcher;
use crate::chess::PieceKind::Queen;
use crate::chess::{Game, Move};
use crate::eval::score::Score;
use crate::search::Limits;

/// A move is trusted if it was chosen with this many plies of search left, or with as many as the review itself had.
const TRUSTED_DEPTH: u32 = 9;
/// A search along a line is this much deeper than a move needs, and so adds three trusted plies.
const EXTRA_DEPTH: u32 = 2;
/// A defence is about as good as the best if it is worse by no more than the score divided by this.
const TOLERANCE_DIVISOR: i32 = 5;

/// A line with the score of the last search along it, for the side that begins it.
struct Followed {
    line: Line,
    centipawns: i32,
}

/// The line that begins with `played`, if any, and goes on with `result`, which is of the position that follows.
pub fn confirm(
    searcher: &mut Searcher,
    game: &Game,
    played: Option<Move>,
    result: &PositionResult,
) -> ConfirmedLine {
    let mut follower = Follower { searcher, game, trusted_depth: result.depth.min(TRUSTED_DEPTH) };
    let first = follower.follow(played.into_iter().collect(), result.clone());
    let Followed { line, centipawns } = played.and_then(|_| follower.save_queen(&first)).unwrap_or(first);
    ConfirmedLine { centipawns, pv: line.moves.iter().map(|mv| mv.to_uci(searcher.variant)).collect() }
}

struct Follower<'a, 'b> {
    searcher: &'a mut Searcher<'b>,
    /// The lines begin at this game's position.
    game: &'a Game,
    trusted_depth: u32,
}

impl Follower<'_, '_> {
    /// `result` is of the position after `moves`.
    fn follow(&mut self, mut moves: Vec<Move>, mut result: PositionResult) -> Followed {
        loop {
            let (ply, pv) = (moves.len(), result.best().moves(after(self.game, &moves).position()));
            let trusted = ply + pv.len().min(1 + result.depth.saturating_sub(self.trusted_depth) as usize);
            let line = Line::new(self.game, &[moves, pv].concat());
            let is_confirmed = matches!(result.best().score, Score::Mate(_))
                || relied_on(&line).is_some_and(|end| (trusted..end).all(|ply| !line.is_forcing(ply)));
            if is_confirmed || trusted == ply || self.searcher.control.is_stopped() {
                let sign = if ply % 2 == 0 { 1 } else { -1 };
                return Followed { line, centipawns: sign * result.best().score.centipawns() };
            }
            moves = line.moves[..trusted.min(line.moves.len())].to_vec();
            result = self.search(&moves, Vec::new());
        }
    }

    /// A lost side's engine may give its queen for two pieces, where a player would move it and lose a rook. This is
    /// the line in which the queen moves, if that saves it and is about as good.
    fn save_queen(&mut self, first: &Followed) -> Option<Followed> {
        let loses_queen = |line: &Line| {
            settled_length(line).is_none_or(|end| Gain::of_piece(Queen).is_part_of(-Gain::of_line(line, end)))
        };
        let line = Some(&first.line).filter(|line| loses_queen(line))?;
        let leaves_queen = |&ply: &usize| {
            let (mv, reply) = (line.moves[ply], line.moves[ply + 1]);
            line.positions[ply + 1].captured_kind(reply) == Some(Queen) && reply.to() != mv.to()
        };
        let ply = (2..settled_length(line)?.saturating_sub(1)).step_by(2).find(leaves_queen)?;
        let mut escapes = line.positions[ply].legal_moves();
        escapes.retain(|mv| mv.from() == line.moves[ply + 1].to());
        let result = (!escapes.is_empty()).then(|| self.search(&line.moves[..ply], escapes))?;
        let saved = self.follow(line.moves[..ply].to_vec(), result);
        let is_as_good = saved.centipawns >= first.centipawns - first.centipawns.abs() / TOLERANCE_DIVISOR;
        (is_as_good && !loses_queen(&saved.line)).then_some(saved)
    }

    fn search(&mut self, moves: &[Move], search_moves: Vec<Move>) -> PositionResult {
        let limits = Limits { search_moves, ..Limits::depth(self.trusted_depth + EXTRA_DEPTH) };
        self.searcher.search(&after(self.game, moves), &limits)
    }
}

/// The plies that an explanation would rest on: those that win material, or a long fight that ends level.
fn relied_on(line: &Line) -> Option<usize> {
    let (settled, quiet) = (settled_length(line)?, line.quiet_length()?);
    Some(match Gain::of_line(line, settled).points() {
        0 if quiet <= SHORT_PLIES => 0,
        0 => quiet,
        _ => settled,
    })
}

fn after(game: &Game, moves: &[Move]) -> Game {
    let mut game = game.clone();
    moves.iter().for_each(|&mv| game.play(mv).expect("the line is legal"));
    game
}
