//! What a new search takes from the kept lines: its own earlier lines, the results of other positions,
//! and proven mates.

use super::kept_lines::{AnalysisKey, KeptLines};
use crate::chess::{Move, Position, Variant};
use crate::engine::Event;
use crate::eval::score::Score;
use crate::eval::wdl::WdlModel;
use crate::search::{Iteration, KeptPositions, Line, Request};

const OF_OTHER_OPTIONS: &str = "this position was analysed with another evaluation, style or tablebases; set those again to resume that analysis";

/// Gives `request` the proven mates of its root and of other positions.
pub fn add_mates(kept_lines: &KeptLines, key: AnalysisKey, request: &mut Request) {
    let root = request.parameters.game.position();
    for (other, found) in kept_lines.iter() {
        let is_root = (other.position, other.halfmove_clock) == (key.position, key.halfmove_clock);
        // Once a position has repeated, the defender may have a draw that a proof under another history missed.
        if key.has_repeated() && !(is_root && other.history == key.history) {
            continue;
        }
        if is_root {
            for (child, mate) in found.lines.iter().filter_map(|line| after_first_move(root, line)) {
                if mate.is_exact_mate() {
                    request.resources.kept_positions.add_mate(child.key(), child.halfmove_clock(), &mate);
                }
            }
        } else if found.best().is_exact_mate() && (found.best().value > 0 || other.has_all_moves()) {
            request.resources.kept_positions.add_mate(other.position, other.halfmove_clock, found.best());
        }
    }
}

/// Gives `request` the results of other positions and the lines to resume from. Drops the lines of its own
/// that newer analysis contradicts. Returns notices and warnings.
pub fn add_analysis(
    kept_lines: &mut KeptLines,
    key: AnalysisKey,
    request: &mut Request,
    variant: Variant,
) -> Vec<Event> {
    let (root, root_moves) = (request.parameters.game.position().clone(), request.root_moves());
    let (mut notices, mut kept) = (Vec::new(), Vec::new());
    let warning = kept_lines.has_only_other_scorings(key).then(|| Event::Warning(OF_OTHER_OPTIONS.into()));
    for (own_key, found, additions) in add_other_positions(kept_lines, key, request) {
        let Some(path) =
            request.resources.kept_positions.contradiction(&root, &root_moves, &found, additions)
        else {
            kept.push(found);
            continue;
        };
        kept_lines.remove(own_key);
        notices.push(format!(
            "The lines of depth {} are searched again: later analysis after {} contradicts them",
            found.depth,
            move_list(&path, variant)
        ));
    }
    let wanted = usize::from(key.multi_pv);
    let kept_root = kept.iter().filter(|found| found.lines.len() >= wanted).max_by_key(|found| found.depth);
    request.resources.kept_root =
        kept_root.map(|found| Iteration { depth: found.depth, lines: found.lines[..wanted].to_vec() });
    for deeper in kept.iter().filter(|found| kept_root.is_none_or(|kept_root| found.depth > kept_root.depth))
    {
        add_first_moves(deeper, &root, &mut request.resources.kept_positions);
        let model = request.resources.evaluation.wdl_model();
        let lines: Vec<_> = deeper.lines.iter().map(|line| summary(line, model, variant)).collect();
        notices.push(format!(
            "Kept from depth {} while the other lines catch up: {}",
            deeper.depth,
            lines.join(", ")
        ));
    }
    warning.into_iter().chain(notices.into_iter().map(Event::Notice)).collect()
}

/// Returns the analyses of the request's own position, under any `MultiPV`. Each comes with the number of
/// other positions' analyses that are older.
fn add_other_positions(
    kept_lines: &KeptLines,
    key: AnalysisKey,
    request: &mut Request,
) -> Vec<(AnalysisKey, Iteration, usize)> {
    let mut own = Vec::new();
    for (other, found) in kept_lines.iter().filter(|(other, _)| other.scoring == key.scoring) {
        if other.is_same_but_for_multi_pv(key) && is_playable(found, request) {
            own.push((*other, found.clone(), request.resources.kept_positions.additions()));
        }
        // After a repetition, a score may rest on a draw that no other path to the position offers.
        if other.position != key.position && other.has_all_moves() && !other.has_repeated() {
            request.resources.kept_positions.add(other.position, other.halfmove_clock, found);
        }
    }
    own
}

/// Makes each line an analysis of the position after its first move. A search for more lines then has
/// these at no cost until it reaches their depth.
fn add_first_moves(found: &Iteration, root: &Position, kept_positions: &mut KeptPositions) {
    for (child, line) in found.lines.iter().filter_map(|line| after_first_move(root, line)) {
        let iteration = Iteration { depth: found.depth.saturating_sub(1), lines: vec![line] };
        kept_positions.add(child.key(), child.halfmove_clock(), &iteration);
    }
}

fn after_first_move(root: &Position, line: &Line) -> Option<(Position, Line)> {
    // A line of one move may be from a stopped MultiPV block, whose capped value is only an upper bound.
    let rest = line.without_first_move().filter(|rest| !rest.moves.is_empty())?;
    root.is_legal(line.moves[0]).then(|| (root.after(line.moves[0]), rest))
}

/// Kept lines may come from a file, and keys can collide, so the moves are checked before use.
fn is_playable(found: &Iteration, request: &Request) -> bool {
    let mut unused = request.root_moves();
    found.lines.iter().all(|line| {
        let mut game = request.parameters.game.clone();
        let first = unused.iter().position(|mv| line.moves.first() == Some(mv));
        first.map(|index| unused.swap_remove(index)).is_some()
            && line.moves.iter().all(|&mv| game.play(mv).is_ok())
    })
}

fn move_list(moves: &[Move], variant: Variant) -> String {
    moves.iter().map(|mv| mv.to_uci(variant)).collect::<Vec<_>>().join(" ")
}

fn summary(line: &Line, model: WdlModel, variant: Variant) -> String {
    let first = line.moves[0].to_uci(variant);
    match model.score(line.value) {
        Score::Centipawns(centipawns) => format!("{first} ({:+.2})", f64::from(centipawns) / 100.0),
        Score::Mate(moves) => format!("{first} (#{moves})"),
    }
}
