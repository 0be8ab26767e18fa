//! The author's game in PGN's export format, with evaluations, marks and better lines added.

use shakmaty::Outcome;

use super::pgn_lines;
use crate::chess::Variant;
use crate::notation::movetext::Movetext;
use crate::notation::tags::Tags;
use crate::notation::token::{Kind, Token};
use crate::notation::{games, nag, source};
use crate::review::explanation::Explanation;
use crate::review::own_annotations::{self, LINE_COMMAND};
use crate::review::reviewed::{Review, ReviewedMove};
use crate::review::task::Source;
use crate::review::wording::SHORT_LINE_PLIES;

pub fn render(review: &Review, has_checksum: bool) -> Vec<u8> {
    let task = review.task;
    if let Source::Position { id, .. } = &task.source {
        return pgn_lines::position(task, id.as_deref(), &review.results[0], has_checksum);
    }
    let (tokens, outcome) = (task.tokens(), games::outcome(task.tokens()));
    let mut annotator =
        Annotator { review, tokens, nodes: task.token_nodes(), outcome, text: Movetext::default() };
    let mut index = 0;
    while index < tokens.len() {
        index += annotator.write_from(index);
    }
    let tags = pgn_lines::finish_tags(tags(review, outcome), has_checksum);
    let text = [tags, annotator.text.finish(outcome.as_str())].concat();
    source::encode(&text, task.guessed_encoding).unwrap_or_else(|| task.original.clone())
}

fn tags(review: &Review, outcome: Outcome) -> Tags {
    let (task, mut tags) = (review.task, Tags::default());
    task.tokens().iter().for_each(|token| tags.copy(token));
    // A result that the standard lacks, such as a double forfeit, stays as the author wrote it.
    if outcome != Outcome::Unknown || task.tag("Result").is_none() {
        tags.set("Result", outcome.as_str());
    }
    if task.tag("FEN").is_some() {
        tags.set("SetUp", "1");
    }
    if task.variant == Variant::Chess960 && task.tag("Variant").is_none() {
        tags.set("Variant", "Chess960");
    }
    tags
}

struct Annotator<'a> {
    review: &'a Review<'a>,
    tokens: &'a [Token],
    /// For each token, the node that it is about.
    nodes: Vec<Option<usize>>,
    outcome: Outcome,
    text: Movetext,
}

impl Annotator<'_> {
    /// Writes the token at `index` and any that belong with it. Returns how many that was.
    fn write_from(&mut self, index: usize) -> usize {
        let token = &self.tokens[index];
        let next = self.tokens.get(index + 1).map(|next| (next.kind, self.nodes[index + 1]));
        match (token.kind, self.nodes[index]) {
            (Kind::Move, Some(node)) => return 1 + self.write_move(node, index),
            // A line that could not be read is copied, with its move numbers.
            (Kind::Move, None) => self.text.word(&token.bytes),
            (Kind::Number, _) if next == Some((Kind::Move, None)) => self.text.word(&token.bytes),
            (Kind::StartOfVariation, _) if matches!(next, Some((Kind::EndOfVariation, _))) => return 2,
            (Kind::StartOfVariation, _) => self.text.start_variation(),
            (Kind::EndOfVariation, _) => self.text.end_variation(),
            (Kind::Glyph | Kind::Comment | Kind::LineComment, _) => self.write_note(index),
            (Kind::Tag, _) if token.as_tag().is_none() => self.text.comment(&token.bytes),
            // Such as a result at the end of a variation, or one that contradicts the tag.
            (Kind::Result, _) if self.is_extra_result(index) => self.text.comment(&token.bytes),
            (Kind::Tag | Kind::Number | Kind::Result, _) => {}
        }
        1
    }

    fn is_extra_result(&self, index: usize) -> bool {
        let is_last = self.tokens[index + 1..].iter().all(|token| token.comment().is_some());
        games::parse_result(&self.tokens[index].text())
            .is_some_and(|result| !is_last || Outcome::Known(result) != self.outcome)
    }

    /// Writes a move, the author's notes on it and ours. Returns the number of the author's notes.
    fn write_move(&mut self, node: usize, index: usize) -> usize {
        let task = self.review.task;
        if let Some(played) = task.nodes[node].played {
            self.text.play(&task.nodes[played.parent].position, played.mv);
        }
        let is_note = |token: &&Token| token.kind == Kind::Glyph || token.comment().is_some();
        let notes = index + 1..index + 1 + self.tokens[index + 1..].iter().take_while(is_note).count();
        let nags: Vec<_> = self.tokens[notes.clone()].iter().filter_map(Token::nag).collect();

        let reviewed = self.review.move_to(node);
        // The author's own judgement of a move stands.
        let has_mark = nags.iter().copied().any(nag::judges_move);
        let own_nag = reviewed
            .as_ref()
            .and_then(|mv| mv.judgement())
            .filter(|_| !has_mark)
            .map(|judgement| judgement.nag());
        own_nag.iter().chain(&nags).for_each(|&nag| self.text.nag(nag));
        if let Some(mv) = &reviewed {
            let command = own_nag.map(own_annotations::nag_command);
            let turn = mv.position_after.turn();
            pgn_lines::write_eval(&mut self.text, mv.after, mv.after.best(), turn, command.as_deref());
            Explanation::of(mv).inspect(|words| self.text.comment(own_annotations::sealed(&words.text())));
        }
        for note in notes.clone() {
            if self.tokens[note].nag().is_none() {
                self.write_note(note);
            }
        }
        if let Some(fault) = task.fault.as_ref().filter(|_| node + 1 == task.main_line_nodes) {
            self.text.comment(own_annotations::fault_command(fault));
        }
        reviewed.inspect(|mv| self.write_alternatives(mv));
        notes.len()
    }

    fn write_note(&mut self, index: usize) {
        let token = &self.tokens[index];
        let has_own_eval = self.nodes[index].is_some_and(|node| self.review.move_to(node).is_some());
        let renamed =
            |text: &[u8]| if has_own_eval { own_annotations::rename_author_evals(text) } else { text.into() };
        match (token.nag(), token.comment()) {
            (Some(nag), _) => self.text.nag(nag),
            _ if token.kind == Kind::LineComment => self.text.line_comment(&renamed(&token.bytes)),
            (_, Some(comment)) => self.text.comment(renamed(comment)),
            // A symbol that has no NAG.
            _ => self.text.comment(&token.bytes),
        }
    }

    /// Adds the engine's other lines, but not for a move that the author has a line for.
    fn write_alternatives(&mut self, mv: &ReviewedMove) {
        let nodes = &self.review.task.nodes;
        let siblings = &nodes[mv.played.parent].children;
        // Several of the author's moves here would otherwise each be followed by the same lines.
        let is_first_with_lines = |sibling: &&usize| {
            self.review.move_to(**sibling).is_some_and(|other| other.alternatives().next().is_some())
        };
        if siblings.iter().find(is_first_with_lines) != Some(&mv.node) {
            return;
        }
        for line in mv.alternatives() {
            let moves = line.moves(mv.position_before);
            let has_move = |&sibling: &usize| {
                nodes[sibling].played.and_then(|played| played.mv) == moves.first().copied()
            };
            if !moves.is_empty() && !siblings.iter().any(has_move) {
                self.text.start_variation();
                pgn_lines::write_line(&mut self.text, mv.position_before, mv.before, line, SHORT_LINE_PLIES);
                self.text.comment(format!(" {LINE_COMMAND} "));
                self.text.end_variation();
            }
        }
    }
}
