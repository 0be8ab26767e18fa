//! Loads the board's games from PGN, EPD or FEN, and saves them as PGN with all that their author wrote.

use std::io::{Cursor, Read};

use anyhow::{Result, anyhow, bail, ensure};

use super::game::{LiveGame, Loaded, Node};
use super::pasted_position;
use crate::notation::movetext::Movetext;
use crate::notation::source;
use crate::notation::tags::{self, Tags};
use crate::notation::token::{Kind, Token};
use crate::review::{AuthorNotes, Format, Input, Item, Options, ReviewTask, Writer};
use crate::server::socket::MAX_MESSAGE_BYTES;

const MAX_GAMES_IN_FILE: usize = 1000;
const NAME: &str = "the text";

/// Reads a file's bytes as `rookery analyse` would.
pub fn load(bytes: Vec<u8>) -> Result<Loaded> {
    let mut text = Vec::new();
    source::text_of(Box::new(Cursor::new(bytes)), None)?
        .take(MAX_MESSAGE_BYTES as u64 + 1)
        .read_to_end(&mut text)?;
    ensure!(
        text.len() <= MAX_MESSAGE_BYTES,
        "a file may have {} MiB when it is unpacked",
        MAX_MESSAGE_BYTES >> 20
    );
    if let Some(position) = str::from_utf8(&text).ok().and_then(pasted_position::read) {
        return position;
    }
    let (mut input, mut games, mut warnings) = (Input::of_text(NAME, text)?, Vec::new(), Vec::new());
    input.keeps_annotations = true;
    for item in input {
        let item = item.map_err(|cause| anyhow!(unnamed(&cause.to_string())))?;
        if item.number() > MAX_GAMES_IN_FILE as u64 {
            warnings.insert(0, format!("only the first {MAX_GAMES_IN_FILE} games or positions are loaded"));
            break;
        }
        warnings.extend(item.warnings().iter().map(|warning| unnamed(warning)));
        match item.task().map(LiveGame::of_task) {
            Some(Ok(game)) => games.push(game),
            Some(Err(cause)) => warnings.push(format!("game {}: {cause}", item.number())),
            None => {}
        }
    }
    if games.is_empty() {
        bail!(warnings.into_iter().next().unwrap_or("the text holds no games or positions".into()));
    }
    Ok(Loaded { games, warnings })
}

/// The server is not told a file's name, so its messages leave that out.
fn unnamed(message: &str) -> String {
    message.trim_start_matches(NAME).trim_start_matches(": ").into()
}

/// What is left to write of a game.
enum Step {
    /// The moves that follow a node.
    After(usize),
    Variation(usize),
    EndOfVariation,
}

impl LiveGame {
    /// The task's nodes keep their numbers.
    fn of_task(task: &ReviewTask) -> Result<Self> {
        let mut game = Self::new(task.nodes[0].position.clone());
        (game.variant, game.last_played) = (task.variant, task.main_line_nodes - 1);
        ensure!(game.has_room_for(task.nodes.len() - 1), "it has too many moves for the board");
        for played in task.nodes.iter().filter_map(|node| node.played) {
            game.add_node(played.parent, played.mv);
        }
        game.nodes.values_mut().zip(AuthorNotes::of(task)).for_each(|(node, notes)| node.notes = notes);
        game.keep_annotations(task);
        let tags = task.tokens().iter().filter_map(Token::as_tag);
        game.tags = tags.map(|(name, value)| (tags::standard_spelling(name), value)).collect();
        if task.tokens().is_empty() {
            game.tags.extend(task.name().map(|id| ("Event".into(), id)));
        }
        let result = task.tokens().iter().rfind(|token| token.kind == Kind::Result);
        if let Some(result) = result.filter(|_| game.tag("Result").is_none()) {
            game.tags.push(("Result".into(), result.text().into()));
        }
        Ok(game)
    }

    /// A move that could not be read is kept too, and is saved as a comment.
    fn keep_annotations(&mut self, task: &ReviewTask) {
        let (mut nodes, mut unattached): (Vec<&mut Node>, _) =
            (self.nodes.values_mut().collect(), Vec::new());
        for (token, node) in task.tokens().iter().zip(task.token_nodes()) {
            match (token.kind, node) {
                (Kind::Move, Some(node)) => nodes[node].before.append(&mut unattached),
                (Kind::EndOfVariation, Some(node)) => nodes[node].after.append(&mut unattached),
                (Kind::Comment | Kind::LineComment | Kind::Glyph, Some(node)) => {
                    nodes[node].after.push(token.clone())
                }
                (Kind::Comment | Kind::LineComment | Kind::Glyph | Kind::Move, None) => {
                    unattached.push(token.clone())
                }
                _ => {}
            }
        }
        nodes[task.main_line_nodes - 1].after.append(&mut unattached);
    }

    /// With a review of the main line as it is now, the game is annotated as `rookery analyse` would.
    pub fn to_pgn(&self) -> String {
        let plain = self.plain_pgn();
        let review = self
            .review
            .as_ref()
            .filter(|review| !review.results.is_empty() && review.nodes == self.main_line());
        let annotated = review.and_then(|review| {
            let (item, mut text) = (read_back(plain.clone()).ok()?, Vec::new());
            Writer::start(Format::Pgn, &Options::default(), false, &mut text)
                .ok()?
                .write(&item, &review.results)
                .ok()?;
            Some(text)
        });
        String::from_utf8_lossy(&annotated.unwrap_or(plain)).into()
    }

    fn plain_pgn(&self) -> Vec<u8> {
        let mut text = Movetext::default();
        write_annotations(&mut text, &self.nodes[&0].after);
        let mut steps = vec![Step::After(0)];
        while let Some(step) = steps.pop() {
            match step {
                Step::After(node) => {
                    let Some((&first, others)) = self.nodes[&node].children.split_first() else { continue };
                    self.write_move(&mut text, first);
                    steps.push(Step::After(first));
                    steps.extend(
                        others.iter().rev().flat_map(|&other| [Step::EndOfVariation, Step::Variation(other)]),
                    );
                }
                Step::Variation(node) => {
                    text.start_variation();
                    self.write_move(&mut text, node);
                    steps.push(Step::After(node));
                }
                Step::EndOfVariation => text.end_variation(),
            }
        }
        self.with_tags(text)
    }

    /// The main line alone, whose plies are the task's nodes.
    pub fn review_item(&self) -> Result<Item> {
        let mut text = Movetext::default();
        for pair in self.main_line().windows(2) {
            text.play(&self.nodes[&pair[0]].position, self.nodes[&pair[1]].mv);
        }
        read_back(self.with_tags(text))
    }

    fn write_move(&self, text: &mut Movetext, node: usize) {
        let Node { parent, mv, before, after, .. } = &self.nodes[&node];
        write_annotations(text, before);
        text.play(&self.nodes[&parent.unwrap_or(0)].position, *mv);
        write_annotations(text, after);
    }

    /// What the tags say of the game's end holds only while the main line still leads there.
    fn with_tags(&self, text: Movetext) -> Vec<u8> {
        let main_line = self.main_line();
        let has_ending = main_line.contains(&self.last_played);
        let result =
            self.tag("Result").filter(|result| has_ending && ["1-0", "0-1", "1/2-1/2"].contains(result));
        let mut tags = Tags::default();
        for (name, value) in &self.tags {
            match name.as_str() {
                "PlyCount" => tags.set(name, &(main_line.len() - 1).to_string()),
                "Result" | "Termination" if !has_ending => {}
                _ => tags.set(name, value),
            }
        }
        tags.set_start(self.start(), self.variant);
        [tags.finish(), text.finish(result.unwrap_or("*"))].concat()
    }
}

fn read_back(pgn: Vec<u8>) -> Result<Item> {
    match Input::of_text(NAME, pgn)?.next().transpose()? {
        Some(item) if !item.has_fault() => Ok(item),
        _ => bail!("this game cannot be reviewed"),
    }
}

fn write_annotations(text: &mut Movetext, tokens: &[Token]) {
    for token in tokens {
        match token.nag() {
            Some(nag) => text.nag(nag),
            None => text.comment(token.comment().unwrap_or(&token.bytes)),
        }
    }
}
