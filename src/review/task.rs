//! A game or a single position, as the tree of positions to search.

use crate::chess::{Color, Game, Move, Position, Variant};
use crate::notation::records::Record;
use crate::notation::source::Encoding;
use crate::notation::token::{self, Kind, Token};
use crate::notation::{self, games};

/// No position repeats across more plies than this, because the fifty-move rule has ended the game by then.
const MAX_HISTORY_PLIES: usize = 150;
/// The search uses the last two moves for move ordering.
const MIN_HISTORY_PLIES: usize = 2;
/// A game with more faulty variations than this is no PGN to speak of, and must not flood the terminal.
const MAX_VARIATION_WARNINGS: usize = 20;

/// What a review includes beyond the main lines.
#[derive(Clone, Default)]
pub struct Options {
    pub variations: bool,
    pub exercises: bool,
    pub player: Option<String>,
}

pub struct ReviewTask {
    /// Its place among the games and positions of the run, from 1.
    pub number: u64,
    /// The name of its file, if the run has several.
    pub file: Option<String>,
    pub variant: Variant,
    /// The start, the main line and then the variations. On the main line, a node's index is its ply.
    pub nodes: Vec<Node>,
    /// How many of the nodes are the start and the main line.
    pub main_line_nodes: usize,
    /// How many of the nodes are searched.
    pub searched_nodes: usize,
    /// The side of `--player`.
    pub player: Option<Color>,
    /// For each side, whether its mistakes become exercises.
    wants_exercises: [bool; 2],
    pub source: Source,
    /// The encoding that was guessed for the game, in which its PGN is written back.
    pub guessed_encoding: Option<&'static Encoding>,
    /// The game as its file has it.
    pub original: Vec<u8>,
    /// Whether PGN output is the `original`, because writing the game anew would lose some of it.
    pub is_copied: bool,
    /// Whether some of the movetext could not be read as moves, and so may be prose.
    pub has_unread_text: bool,
    /// Why the main line ends before the author's does.
    pub fault: Option<String>,
    /// Faults that do not prevent the analysis.
    pub warnings: Vec<String>,
}

pub enum Source {
    Game(Vec<Token>),
    Position { id: Option<String>, operations: Vec<(String, String)> },
}

pub struct Node {
    pub position: Position,
    pub ply: usize,
    /// `None` at the start.
    pub played: Option<Played>,
    /// The first continues this node's line, and the others begin variations.
    pub children: Vec<usize>,
}

/// The move that led to a node.
#[derive(Clone, Copy)]
pub struct Played {
    pub parent: usize,
    /// `None` for a null move.
    pub mv: Option<Move>,
    /// The index of its token.
    pub token: usize,
}

impl Played {
    pub fn to_uci(self, variant: Variant) -> String {
        self.mv.map_or("0000".into(), |mv| mv.to_uci(variant))
    }
}

impl ReviewTask {
    pub fn of_position(number: u64, position: Position, variant: Variant) -> Self {
        Self {
            number,
            file: None,
            variant,
            nodes: vec![Node { position, ply: 0, played: None, children: Vec::new() }],
            main_line_nodes: 1,
            searched_nodes: 1,
            player: None,
            wants_exercises: [false; 2],
            source: Source::Position { id: None, operations: Vec::new() },
            guessed_encoding: None,
            original: Vec::new(),
            is_copied: false,
            has_unread_text: false,
            fault: None,
            warnings: Vec::new(),
        }
    }

    /// Takes the record's tokens, unless none of its moves can be read. `variant` is for a game that names none.
    pub fn of_game(
        number: u64,
        record: &mut Record,
        variant: Variant,
        options: &Options,
    ) -> Result<Self, String> {
        let game = games::ReplayedGame::as_far_as_legal(record, variant)?;
        let mut task = Self::of_position(number, game.start.clone(), game.variant);
        task.add_steps(&game.steps);
        task.searched_nodes = if options.variations { task.nodes.len() } else { task.main_line_nodes };
        task.guessed_encoding = game.guessed_encoding;
        game.fault.iter().for_each(|fault| task.add_fault(fault));
        let words = record.tokens.iter().filter(|token| token.kind == Kind::Move).count();
        task.has_unread_text = match &game.fault {
            Some(fault) => !fault.is_after_game || !game.variation_faults.is_empty(),
            None => words > game.steps.len(),
        };
        let language = game.language;
        task.warnings
            .extend(language.map(|language| format!("its piece letters are read as {}", language.name)));
        task.warnings.extend(
            game.variation_faults
                .iter()
                .take(MAX_VARIATION_WARNINGS)
                .map(|fault| format!("in a variation, {fault}")),
        );
        if let Some(name) = &options.player {
            task.player = side_of(name, shakmaty::Color::ALL.map(|side| game.player(side)));
        }
        task.wants_exercises = Color::ALL
            .map(|side| options.exercises && (options.player.is_none() || task.player == Some(side)));
        language.inspect(|language| language.translate_all(&mut record.tokens));
        task.source = Source::Game(std::mem::take(&mut record.tokens));
        Ok(task)
    }

    fn add_fault(&mut self, games::Fault { message, is_after_game, .. }: &games::Fault) {
        if *is_after_game {
            self.warnings.push(format!("{message}; an electronic board records the result in this way"));
        } else {
            self.warnings.push(format!("{message}; the game is read no further"));
            self.fault = Some(message.replace(char::is_control, " "));
        }
    }

    fn add_steps(&mut self, steps: &[games::Step]) {
        let (main_line, variations): (Vec<_>, Vec<_>) =
            (0..steps.len()).partition(|&step| steps[step].is_main_line);
        self.main_line_nodes += main_line.len();
        let mut node_of_step = vec![0; steps.len()];
        for index in main_line.into_iter().chain(variations) {
            let (step, node) = (&steps[index], self.nodes.len());
            let parent = step.parent.map_or(0, |parent| node_of_step[parent]);
            let before = &self.nodes[parent].position;
            let mv = step.chess_move.and_then(|mv| notation::from_shakmaty_move(before, mv));
            let position = mv.map_or_else(|| before.after_null_move(), |mv| before.after(mv));
            let played = Some(Played { parent, mv, token: step.token });
            self.nodes.push(Node { position, ply: step.ply + 1, played, children: Vec::new() });
            self.nodes[parent].children.push(node);
            node_of_step[index] = node;
        }
    }

    pub fn is_main_line(&self, node: usize) -> bool {
        node < self.main_line_nodes
    }

    /// The moves that led to a node, the last one first.
    pub fn moves_back_from(&self, node: usize) -> impl Iterator<Item = Played> {
        std::iter::successors(self.nodes[node].played, |played| self.nodes[played.parent].played)
    }

    /// A node's position, with the history that repetitions depend on.
    pub fn game_at(&self, node: usize) -> Game {
        let plies = usize::from(self.nodes[node].position.halfmove_clock())
            .clamp(MIN_HISTORY_PLIES, MAX_HISTORY_PLIES);
        let history: Vec<_> = self.moves_back_from(node).take(plies).collect();
        let mut game =
            Game::new(self.nodes[history.last().map_or(node, |first| first.parent)].position.clone());
        for played in history.iter().rev() {
            game.play_uci(&played.to_uci(Variant::Chess960)).expect("the move was legal when it was read");
        }
        game
    }

    /// Whether a mistake on the way to this node could become an exercise.
    pub fn wants_exercise(&self, node: usize) -> bool {
        self.wants_exercises[(!self.nodes[node].position.turn()).index()] && self.is_main_line(node)
    }

    pub fn tokens(&self) -> &[Token] {
        match &self.source {
            Source::Game(tokens) => tokens,
            Source::Position { .. } => &[],
        }
    }

    /// For each token, the node that it is about: a move's own, or that of the move which a comment or a glyph
    /// follows. `None` before the first move of a variation, and where a line could not be read.
    pub fn token_nodes(&self) -> Vec<Option<usize>> {
        let mut nodes = vec![None; self.tokens().len()];
        for (index, node) in self.nodes.iter().enumerate() {
            node.played.inspect(|played| nodes[played.token] = Some(index));
        }
        let (mut current, mut outer) = (Some(0), Vec::new());
        for (token, node) in self.tokens().iter().zip(&mut nodes) {
            match token.kind {
                Kind::Move => current = *node,
                Kind::StartOfVariation => outer.push(current.take()),
                Kind::EndOfVariation => current = outer.pop().flatten(),
                _ => {}
            }
            *node = current;
        }
        nodes
    }

    /// A tag's value, unless it is missing or unknown.
    pub fn tag(&self, name: &str) -> Option<String> {
        token::tag(self.tokens(), name).filter(|value| !["", "?"].contains(&value.trim()))
    }

    pub fn player_name(&self, side: Color) -> String {
        self.tag(&side.to_string()).unwrap_or(side.to_string())
    }

    /// The players, or the position's `id`.
    pub fn name(&self) -> Option<String> {
        match &self.source {
            Source::Game(_) => Some(Color::ALL.map(|side| self.player_name(side)).join(" - ")),
            Source::Position { id, .. } => id.clone(),
        }
    }

    /// Such as `Game 3: Ann - Bob`.
    pub fn title(&self) -> String {
        let kind = if matches!(self.source, Source::Game(_)) { "Game" } else { "Position" };
        format!("{kind} {}{}", self.number, self.name().map(|name| format!(": {name}")).unwrap_or_default())
    }
}

/// The side whose name has all the words of `wanted`, in any order and case. If both have, the shorter name.
pub fn side_of(wanted: &str, names: [String; 2]) -> Option<Color> {
    let words = |name: &str| -> std::collections::BTreeSet<String> {
        name.split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let (wanted, names) = (words(wanted), names.map(|name| words(&name)));
    let matches =
        Color::ALL.into_iter().filter(|side| !wanted.is_empty() && wanted.is_subset(&names[side.index()]));
    matches.min_by_key(|side| names[side.index()].len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_matches_by_whole_words() {
        let side = |wanted, white: &str, black: &str| side_of(wanted, [white.into(), black.into()]);
        assert_eq!(side("ute GRÜN", "Joanna", "Grün, Ute"), Some(Color::Black));
        assert_eq!(side("Ann", "Joanna", "Anna"), None);
        assert_eq!(side("Ann Lee", "Ann Lee Jr", "Lee, Ann"), Some(Color::Black));
        assert_eq!(side("?", "?", "Bob"), None);
    }
}
