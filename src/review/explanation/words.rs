//! Puts the facts about a marked move into words, the worst first.

use super::capture::Capture;
use super::difference::Material;
use super::facts::Facts;
use super::geometry::value;
use super::idea::{Contrast, Idea};
use super::outcome::{Draw, Outcome};
use super::plan::Plan;
use super::positional::{Concession, quiet_end};
use super::tactics::{Pattern, Tactic};
use crate::chess::PieceKind::Pawn;
use crate::chess::{Bitboard, Color, Square};
use crate::eval::score::Score;
use crate::notation::move_name;
use crate::review::judgement::expected_score;
use crate::review::line::{Ending, Line};
use crate::review::material::{Gain, piece_name};
use crate::review::wording::{enumeration, line_text};

/// How a side stands, by the least expected score of each description, and what a move does that stays there.
const STANDINGS: [(f64, &str, &str); 7] = [
    (0.80, "winning", "keeps a winning position"),
    (0.65, "clearly better", "keeps the advantage"),
    (0.56, "slightly better", "keeps an edge"),
    (0.44, "about equal", "keeps the balance"),
    (0.35, "slightly worse", "stays close to equal"),
    (0.20, "clearly worse", "limits the damage"),
    (0.0, "losing", "puts up more resistance"),
];

/// Above this score, what the better line gives up is offered and not lost.
const LOSING_A_PAWN: i32 = -100;

/// What went wrong. An exercise shows it, so it never names an exercise's solution.
pub fn why(facts: &Facts) -> String {
    let (played, better) = (&facts.played, &facts.better);
    let worst = allowed_mate(played)
        .or_else(|| allowed_draw(facts))
        .or_else(|| material(facts))
        .or_else(|| fork(played));
    let missed_mate = match (better.score, played.score) {
        (Score::Mate(moves @ 1..), Score::Mate(now @ 1..)) => {
            Some(format!("mate in {moves}: it now takes {now}"))
        }
        (Score::Mate(moves @ 1..), _) => Some(format!("{} in {moves}", mate_name(better))),
        _ => None,
    };
    match (worst, missed_mate.or_else(|| missed_draw(facts))) {
        (Some(worst), Some(missed)) => format!("{worst} It also misses {missed}."),
        (None, Some(missed)) if matches!(better.score, Score::Mate(_)) => format!("Misses {missed}."),
        (None, Some(missed)) => format!("Misses {missed}. {}", consequence(facts)),
        (Some(worst), None) if matches!(played.score, Score::Mate(_)) => worst,
        (worst, None) => {
            let reason = worst.or_else(|| concession(facts)).or_else(|| without_concession(facts));
            reason.into_iter().chain([consequence(facts)]).collect::<Vec<_>>().join(" ")
        }
    }
}

pub fn better(facts: &Facts) -> String {
    let outcome = &facts.better;
    let merit = match (outcome.score, facts.material) {
        (Score::Mate(1), _) => None,
        (Score::Mate(moves @ 2..), _) => Some(format!("mates in {moves}")),
        (_, Some(material)) if material.better.points() > 0 => Some(winning(outcome, material)),
        (_, Some(Material { missed_recapture: Some(square), .. }))
            if outcome.line.moves[0].to() == square =>
        {
            Some("takes back".into())
        }
        (Score::Centipawns(..LOSING_A_PAWN), Some(Material { better, includes_debt: false, .. }))
            if better.points() < 0 && better == better.captures() =>
        {
            Some(format!("loses only {}", (-better).describe()))
        }
        (score, _) => Some(standing(score).2.into()),
    };
    let merit = merit.map(|merit| format!(", which {merit}")).unwrap_or_default();
    format!("Better was {}{merit}.", moves(&outcome.line, 0, 1))
}

fn allowed_mate(played: &Outcome) -> Option<String> {
    let (mate, reply) = (mate_name(played), moves(&played.line, 1, 2));
    match played.score {
        Score::Mate(-1) => Some(format!("Allows {mate} with {reply}.")),
        Score::Mate(moves @ ..0) => Some(format!("Allows {mate} in {}, starting with {reply}.", -moves)),
        _ => None,
    }
}

fn mate_name(outcome: &Outcome) -> &'static str {
    if outcome.back_rank_mate().is_some() { "a back-rank mate" } else { "mate" }
}

fn allowed_draw(facts: &Facts) -> Option<String> {
    let line = &facts.played.line;
    let draw = draw_name(facts.played.draw?);
    Some(match (line.moves.len(), line.ending) {
        (1, Some(Ending::Stalemate)) => "Gives stalemate.".into(),
        (1, _) => format!("Ends the game in {draw}."),
        (plies, _) => format!("Allows {draw} after {}.", moves(line, 1, plies)),
    })
}

/// Any level line may end in a repetition, so only a drawing trick counts as missed.
fn missed_draw(facts: &Facts) -> Option<String> {
    facts.better.motif_of_draw().and(facts.better.draw).map(|draw| draw_name(draw).into())
}

fn draw_name(draw: Draw) -> &'static str {
    match draw {
        Draw::PerpetualCheck => "a perpetual check",
        Draw::ByRule(Ending::Stalemate) => "a stalemate",
        Draw::ByRule(Ending::FiftyMoves) => "a draw by the fifty-move rule",
        Draw::ByRule(Ending::InsufficientMaterial) => "a draw by insufficient material",
        Draw::ByRule(_) => "a draw by repetition",
    }
}

fn material(facts: &Facts) -> Option<String> {
    let (material, played) = (facts.material?, &facts.played);
    let lost = -material.played;
    if let Some(square) = material.missed_recapture {
        let verb = if Gain::of_line(&played.line, played.plies).points() < 0 { "loses" } else { "has lost" };
        return Some(format!("Does not take back on {square}, and {verb} {}.", lost.describe()));
    }
    if material.is_sacrifice {
        let line = moves(&played.line, 1, played.plies_of_exchanges());
        return Some(format!("Gives up {} after {line}, without enough compensation.", lost.describe()));
    }
    let loss = (lost.points() > 0).then(|| losing(played, lost));
    let missed = material.is_mainly_missed().then(|| missing(material));
    Some(missed.into_iter().chain(loss).collect::<Vec<_>>().join(" "))
}

/// Without material to name, the only tactic is a fork that stands.
fn fork(played: &Outcome) -> Option<String> {
    (!played.tactics.is_empty()).then(|| format!("Walks into a fork{}.", means(played, 1)))
}

fn missing(material: Material) -> String {
    let besides = if material.shares_gain { " as well" } else { "" };
    let misses = match material.shared_capture {
        Some(kind) => format!("Takes the {}, but misses", piece_name(kind)),
        None => "Misses".into(),
    };
    if material.played.points() > 0 {
        format!("Wins only {}{besides}.", material.played.describe())
    } else if material.better.promotions() > 0 {
        format!("{misses} the chance to promote a pawn.")
    } else {
        format!("{misses} the chance to win {}{besides}.", material.better.describe())
    }
}

fn losing(played: &Outcome, lost: Gain) -> String {
    let line = &played.line;
    if Gain::of_line(line, played.plies).points() >= 0 && played.plies_of_exchanges() <= 1 {
        return format!("Does not win back {}.", lost.describe());
    }
    if let Some(kind) = line.moves.get(1).and_then(|&reply| line.positions[1].captured_kind(reply))
        && Gain::of_piece(kind) == lost
        && !line.moves[0].is_capture()
        && match played.tactics[..] {
            [] => {
                kind == Pawn && played.plies_of_exchanges() == 2 && line.positions[1].see_ge(line.moves[1], 1)
            }
            [Tactic { pattern: Pattern::HangingPiece, .. }] => true,
            _ => false,
        }
    {
        return format!("Leaves the {} hanging: {} takes it.", piece_name(kind), moves(line, 1, 2));
    }
    let claim = match (lost.promotions(), lost.captures().points()) {
        (1.., 1..) => format!("Lets a pawn promote and loses {}", lost.captures().describe()),
        (1.., _) => "Lets a pawn promote".into(),
        _ => format!("Loses {}", lost.describe()),
    };
    format!("{claim}{}.", means(played, 1))
}

fn winning(better: &Outcome, material: Material) -> String {
    let won = material.better;
    let claim = match won.promotions() {
        1.. => "promotes a pawn".into(),
        _ => format!("wins {}{}", won.describe(), if material.shares_gain { " as well" } else { "" }),
    };
    if better.plies_of_exchanges() <= 1 { claim } else { claim + &means(better, 0) }
}

/// How a line wins material from its ply `first` on: `: 5. Nc7+ forks king and rook`, or ` after` and its moves.
fn means(outcome: &Outcome, first: usize) -> String {
    let line = &outcome.line;
    let clauses: Vec<_> =
        outcome.tactics.iter().filter_map(|tactic| Some((tactic.ply, deed(line, tactic)?))).collect();
    let is_immediate = outcome.tactics.iter().all(|tactic| tactic.ply == first);
    let mut text = match clauses[..] {
        [_, ..] if is_immediate => String::new(),
        _ => format!(" after {}", moves(line, first, outcome.plies_of_exchanges())),
    };
    for (index, same_move) in clauses.chunk_by(|one, other| one.0 == other.0).enumerate() {
        let ply = same_move[0].0;
        let subject = match (is_immediate, ply) {
            (true, 0) => "it".into(),
            (true, _) => moves(line, ply, ply + 1),
            (false, _) => move_name(&line.positions[ply], line.moves[ply]),
        };
        let deeds: Vec<_> = same_move.iter().map(|(_, deed)| deed.as_str()).collect();
        text += &format!("{} {subject} {}", if index == 0 { ":" } else { ", and" }, deeds.join(" and "));
    }
    text
}

/// What a tactic's move does, such as `forks king and rook`. A promotion that stands is the claim itself.
fn deed(line: &Line, tactic: &Tactic) -> Option<String> {
    let (before, after) = (&line.positions[tactic.ply], &line.positions[tactic.ply + 1]);
    let name = |square: Square| after.kind_on(square).map_or("piece", piece_name);
    Some(match tactic.pattern {
        Pattern::HangingPiece => {
            format!("takes the {}", piece_name(before.captured_kind(line.moves[tactic.ply])?))
        }
        Pattern::Fork { targets } => {
            let mut squares: Vec<_> = targets.into_iter().collect();
            squares.sort_by_key(|&square| std::cmp::Reverse((value(after, square), after.kind_on(square))));
            match &squares.iter().map(|&square| name(square).into()).collect::<Vec<String>>()[..] {
                [first, second] if first == second => format!("forks two {first}s"),
                names => format!("forks {}", enumeration(names)),
            }
        }
        Pattern::Pin(pin) => format!("pins the {} to the {}", name(pin.front), name(pin.back)),
        Pattern::ExploitedPin(pin) => {
            format!("exploits the pin of the {} to the {}", name(pin.front), name(pin.back))
        }
        Pattern::Skewer(skewer) if name(skewer.front) == name(skewer.back) => {
            format!("skewers two {}s", name(skewer.front))
        }
        Pattern::Skewer(skewer) => format!("skewers {} and {}", name(skewer.front), name(skewer.back)),
        Pattern::DiscoveredAttack { target, .. } => format!("discovers an attack on the {}", name(target)),
        Pattern::DiscoveredCheck { .. } => "gives a discovered check".into(),
        Pattern::TrappedPiece { target } => format!("leaves the {} on {target} trapped", name(target)),
        Pattern::CapturingDefender { target } => {
            format!("removes the defender of the {} on {target}", name(target))
        }
        Pattern::Deflection { defender, target } => {
            format!("draws the {} away from the {} on {target}", name(defender), name(target))
        }
        Pattern::Promotion => {
            let square = line.moves[tactic.ply].to();
            let captures = line.moves[tactic.ply + 1..].iter().take_while(|mv| mv.to() == square).count();
            let taker = (captures == 2).then(|| line.positions[tactic.ply + 2].kind_on(square))??;
            format!("promotes a pawn, which costs {} the {}", after.turn(), piece_name(taker))
        }
    })
}

fn concession(facts: &Facts) -> Option<String> {
    let (concession, plies) = facts.concession?;
    let baseline = if facts.is_exercise { "the best move".into() } else { moves(&facts.better.line, 0, 1) };
    let clause = conceded(concession, facts.side, &baseline);
    Some(match moves(&facts.played.line, 1, plies).as_str() {
        "" => format!("Now {clause}."),
        line => format!("After {line}, {clause}."),
    })
}

/// These sentences only say what the moves do. That a capture does not pay follows from the scores.
fn without_concession(facts: &Facts) -> Option<String> {
    let line = &facts.played.line;
    if line.ending == Some(Ending::Checkmate) && line.last().turn() == facts.side {
        // The score is no mate, so the line is only an example.
        return Some(format!("Allows a mating attack, such as {}.", moves(line, 1, line.moves.len())));
    }
    let refutation = (line.moves.len() > 1).then(|| moves(line, 1, quiet_end(line).max(2)));
    let capture = facts.capture.map(capture_name);
    // A player does not call it positional if something is taken at once, even where both lines end level.
    let starts_with_capture =
        line.moves.iter().take(2).chain(&facts.better.line.moves[..1]).any(|mv| mv.is_capture());
    Some(match (facts.contrast, capture, refutation) {
        (Some(Contrast { idea, is_missed: false }), capture, Some(moves)) => {
            let allows = capture.map_or("Allows".into(), |capture| format!("{capture} allows"));
            format!("{allows} {}: {moves}.", idea_name(idea))
        }
        (Some(Contrast { idea, .. }), _, Some(moves)) if !facts.is_positional => {
            format!("Misses {}, and allows {moves}.", idea_name(idea))
        }
        (Some(Contrast { idea, .. }), ..) => format!("Misses {}.", idea_name(idea)),
        (None, Some(capture), Some(moves)) => format!("{capture} does not pay: {moves}."),
        (None, ..) if facts.is_positional && !starts_with_capture => "The reason is positional.".into(),
        (None, _, moves) => format!("Allows {}.", moves?),
    })
}

fn idea_name(idea: Idea) -> String {
    match idea {
        Idea::Sacrifice => "a sacrifice".into(),
        Idea::Checks => "a series of checks".into(),
        Idea::MateThreat => "a threat of mate".into(),
        Idea::PassedPawn => "the advance of a passed pawn".into(),
        Idea::QueenTrade => "an exchange of queens".into(),
        Idea::PawnBreak => "a pawn break".into(),
        Idea::Plan(Plan::Pin { front, back }) => {
            format!("a pin of the {} to the {}", piece_name(front), piece_name(back))
        }
        Idea::Plan(Plan::Attack(kind, square)) => {
            format!("an attack on the {} on {square}", piece_name(kind))
        }
        Idea::Plan(Plan::Outpost(square)) => format!("a knight's outpost on {square}"),
        Idea::Plan(Plan::SeventhRank) => "a rook on the seventh rank".into(),
        Idea::Plan(Plan::KingWalk) => "the advance of the king".into(),
    }
}

fn capture_name(capture: Capture) -> String {
    match capture {
        Capture::WithWrongPiece(kind) => format!("Taking with the {}", piece_name(kind)),
        Capture::IntoPawnEnding => "Going into a pawn ending".into(),
        Capture::Exchange(given, taken) if given == taken => format!("Exchanging {}s", piece_name(given)),
        Capture::Exchange(given, taken) => {
            format!("Exchanging {} for {}", piece_name(given), piece_name(taken))
        }
        Capture::Grab(kind) => format!("Taking the {}", piece_name(kind)),
    }
}

/// `baseline` names the move that comparatives are against.
fn conceded(concession: Concession, side: Color, baseline: &str) -> String {
    let other = !side;
    let foremost = |pawns: Bitboard, owner: Color| pawns.rearmost(!owner);
    match concession {
        Concession::KingSafety { own: true } => format!("{side}'s king is less safe than after {baseline}"),
        Concession::KingSafety { own: false } => {
            format!("{other}'s king is under less pressure than after {baseline}")
        }
        Concession::Castling => format!("{side}'s king is in the centre and cannot castle"),
        Concession::KingActivity { own: true } => {
            format!("{side}'s king is less active than after {baseline}")
        }
        Concession::KingActivity { own: false } => {
            format!("{other}'s king is more active than after {baseline}")
        }
        Concession::PassedPawn { own: true, pawns, in_both_lines: true } => {
            format!("{side}'s passed pawn on {} counts for less than after {baseline}", foremost(pawns, side))
        }
        Concession::PassedPawn { own: true, .. } => {
            format!("{side} has no passed pawn, and could have had one")
        }
        Concession::PassedPawn { pawns, in_both_lines: true, .. } => {
            format!(
                "{other}'s passed pawn on {} is more dangerous than after {baseline}",
                foremost(pawns, other)
            )
        }
        Concession::PassedPawn { pawns, .. } => {
            format!("{other} has a passed pawn on {}", foremost(pawns, other))
        }
        Concession::DoubledPawns(pawns) => {
            format!("{side} has doubled pawns on the {}-file", pawns.first().file_letter())
        }
        Concession::IsolatedPawn(pawns) => format!("{side} has an isolated pawn on {}", pawns.first()),
        Concession::Structure { own: true } => {
            format!("{side}'s pawn structure is weaker than after {baseline}")
        }
        Concession::Structure { own: false } => {
            format!("{other}'s pawn structure is sounder than after {baseline}")
        }
        Concession::BishopPair { own: true } => format!("{side} has given up the bishop pair"),
        Concession::BishopPair { own: false } => format!("{other} keeps the bishop pair"),
        Concession::Tempo(kind, square) => {
            format!("{other} gains time by attacking the {} on {square}", piece_name(kind))
        }
        Concession::Activity { own: true } => {
            format!("{side}'s pieces are less active than after {baseline}")
        }
        Concession::Activity { own: false } => {
            format!("{other}'s pieces are more active than after {baseline}")
        }
    }
}

fn consequence(facts: &Facts) -> String {
    let (side, before, after) = (facts.side, facts.better.score, facts.played.score);
    if standing(before) == standing(after) {
        let [before, after] = [before, after].map(|score| 100.0 * expected_score(score));
        format!("{side}'s expected score falls from {before:.0}% to {after:.0}%.")
    } else {
        format!("{side} goes from {} to {}.", standing(before).1, standing(after).1)
    }
}

fn standing(score: Score) -> (f64, &'static str, &'static str) {
    let [.., lowest] = STANDINGS;
    STANDINGS.into_iter().find(|&(least, ..)| expected_score(score) >= least).unwrap_or(lowest)
}

/// The moves of a line from ply `start` to before ply `end`.
fn moves(line: &Line, start: usize, end: usize) -> String {
    line_text(&line.positions[start], &line.moves[start..], end.saturating_sub(start))
}
