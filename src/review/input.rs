//! PGN, EPD and FEN files as one stream of tasks.

use std::io;
use std::path::{Path, PathBuf};

use shakmaty::Position as _;

use super::task::Source;
use super::{Options, ReviewTask, own_annotations};
use crate::chess::Variant;
use crate::notation::decoder::Text;
use crate::notation::records::{Record, RecordKind, RecordReader};
use crate::notation::source::{self, Encoding};
use crate::notation::token::Token;
use crate::notation::{self, epd, games};
use crate::platform;

pub enum Item {
    Task(Box<ReviewTask>),
    /// A game, a line or the rest of a file that cannot be read.
    Broken {
        number: u64,
        message: String,
        bytes: Vec<u8>,
    },
    /// A title or a comment between games, with the number of the game before it.
    Text {
        number: u64,
        bytes: Vec<u8>,
    },
}

impl Item {
    pub fn task(&self) -> Option<&ReviewTask> {
        if let Self::Task(task) = self { Some(task) } else { None }
    }

    /// Whether some or all of it cannot be analysed.
    pub fn has_fault(&self) -> bool {
        matches!(self, Self::Broken { .. }) || self.task().is_some_and(|task| task.fault.is_some())
    }

    /// What is wrong with it, with the file and the place.
    pub fn warnings(&self) -> &[String] {
        match self {
            Self::Task(task) => &task.warnings,
            Self::Broken { message, .. } => std::slice::from_ref(message),
            Self::Text { .. } => &[],
        }
    }

    /// The number that decides its shard.
    pub fn number(&self) -> u64 {
        match self {
            Self::Task(task) => task.number,
            Self::Broken { number, .. } | Self::Text { number, .. } => *number,
        }
    }
}

/// The files of a run, in order. Their games and positions are numbered through.
pub struct Input {
    paths: std::vec::IntoIter<PathBuf>,
    has_several_files: bool,
    file: Option<InputFile>,
    encoding: Option<&'static Encoding>,
    /// For games and positions that do not name their own.
    variant: Variant,
    options: Options,
    /// The games and positions so far, in all files.
    count: u64,
    /// Whether the output replaces the file. A file that cannot be read to its end is then an error, and not just a
    /// broken item.
    pub is_in_place: bool,
    /// Whether the annotations of an earlier review stay, because no new ones will replace them.
    pub keeps_annotations: bool,
}

pub struct InputFile {
    name: String,
    buffer: Text<source::Source>,
    /// `None` for a file of positions.
    pgn: Option<RecordReader>,
    /// The games or positions so far.
    count: u64,
    lines: u64,
    /// Words the warning about a guessed encoding. `None` once that has been given.
    guess_warning: Option<fn(&'static Encoding) -> String>,
}

impl InputFile {
    pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Self> {
        let name = source::name(path);
        let text = source::open(path, encoding);
        text.and_then(|text| Self::of_text(name.clone(), text)).map_err(platform::named(name.as_ref()))
    }

    fn of_text(name: String, text: source::Source) -> io::Result<Self> {
        let mut buffer = Text::decoding(text);
        let is_pgn = !source::holds_positions(&name, buffer.peek(source::SAMPLE_BYTES)?);
        Ok(Self {
            name,
            buffer,
            pgn: is_pgn.then(RecordReader::default),
            count: 0,
            lines: 0,
            guess_warning: Some(source::guess_warning),
        })
    }

    pub fn is_pgn(&self) -> bool {
        self.pgn.is_some()
    }

    /// The warning about the file's first guessed encoding, and nothing for the later ones.
    fn warn_once(&mut self, guess: Option<&'static Encoding>) -> Option<String> {
        guess.and_then(|encoding| Some(self.guess_warning.take()?(encoding)))
    }
}

impl Input {
    pub fn new(
        paths: Vec<PathBuf>,
        encoding: Option<&'static Encoding>,
        variant: Variant,
        options: Options,
    ) -> Self {
        let (has_several_files, paths) = (paths.len() > 1, paths.into_iter());
        Self {
            paths,
            has_several_files,
            file: None,
            encoding,
            variant,
            options,
            count: 0,
            is_in_place: false,
            keeps_annotations: false,
        }
    }

    /// The games or positions of a text in memory. `name` is for messages.
    pub fn of_text(name: &str, text: Vec<u8>) -> io::Result<Self> {
        let file = InputFile::of_text(name.into(), Box::new(io::Cursor::new(text)))?;
        let file = Some(InputFile { guess_warning: Some(source::guess_notice), ..file });
        let input = Self::new(Vec::new(), None, Variant::Standard, Options::default());
        Ok(Self { file, ..input })
    }

    /// `None` at the end of the last file.
    fn next_item(&mut self) -> io::Result<Option<Item>> {
        loop {
            let mut file = match self.file.take() {
                Some(file) => file,
                None => match self.paths.next() {
                    Some(path) => InputFile::open(&path, self.encoding)?,
                    None => return Ok(None),
                },
            };
            let item = if file.is_pgn() { self.next_game(&mut file) } else { self.next_position(&mut file) };
            let fault = |cause: String| io::Error::other(format!("{}: {cause}", file.name));
            match item {
                Ok(Some(item)) => {
                    self.file = Some(file);
                    return Ok(Some(item));
                }
                Ok(None) if file.count == 0 => {
                    return Err(fault("the file holds no games or positions".into()));
                }
                Ok(None) => {}
                Err(error) if file.is_pgn() => {
                    return Err(fault(format!("after game {}: {error}", file.count)));
                }
                Err(error) => return Err(fault(format!("after line {}: {error}", file.lines))),
            }
        }
    }

    fn next_game(&mut self, file: &mut InputFile) -> io::Result<Option<Item>> {
        let record = file.pgn.as_mut().map(|pgn| pgn.next_record(&mut file.buffer)).transpose()?.flatten();
        let Some(mut record) = record else { return Ok(None) };
        if record.kind == RecordKind::Text {
            return Ok(Some(Item::Text { number: self.count.max(1), bytes: record.bytes }));
        }
        (self.count, file.count) = (self.count + 1, file.count + 1);
        let obstacle = obstacle_to_rewriting(&record);
        if !self.keeps_annotations {
            record.tokens = own_annotations::remove(record.tokens);
        }
        let place = games::label(file.count, &record.tokens);
        let task =
            ReviewTask::of_game(self.count, &mut record, self.variant, &self.options).map(|mut task| {
                let is_at_risk = self.is_in_place && task.has_unread_text;
                let obstacle = obstacle.or(is_at_risk.then_some("some of it cannot be read"));
                task.warnings.extend(
                    obstacle.map(|cause| format!("as PGN it is copied without analysis, because {cause}")),
                );
                (task.original, task.is_copied) = (std::mem::take(&mut record.bytes), obstacle.is_some());
                task
            });
        let guess = file.warn_once(record.guessed_encoding);
        Ok(Some(self.item(file, task, &place, guess, record.bytes)))
    }

    fn next_position(&mut self, file: &mut InputFile) -> io::Result<Option<Item>> {
        while let Some(line) = file.buffer.read_line(epd::MAX_LINE_BYTES + 1)? {
            file.lines += 1;
            if let Some(content) = epd::content(&String::from_utf8_lossy(&line), file.count == 0) {
                (self.count, file.count) = (self.count + 1, file.count + 1);
                let place = format!("line {}", file.lines);
                let guess = file.buffer.take_guess();
                let guess = file.warn_once(guess);
                return Ok(Some(self.item(file, self.position_task(content), &place, guess, Vec::new())));
            }
        }
        Ok(None)
    }

    fn position_task(&self, line: &str) -> Result<ReviewTask, String> {
        let (entry, bad_operation) = epd::Entry::parse_leniently(line).map_err(|error| error.to_string())?;
        let variant =
            if entry.position.castles().mode().is_chess960() { Variant::Chess960 } else { self.variant };
        let position = notation::from_shakmaty(&entry.position).map_err(|error| error.to_string())?;
        let mut task = ReviewTask::of_position(self.count, position, variant);
        task.source = Source::Position { id: entry.id, operations: entry.operations };
        task.warnings
            .extend(bad_operation.map(|fault| format!("{fault}; the position is analysed all the same")));
        Ok(task)
    }

    /// Adds the file and the place in it to the task's fault or warnings.
    fn item(
        &self,
        file: &InputFile,
        task: Result<ReviewTask, String>,
        place: &str,
        guess: Option<String>,
        bytes: Vec<u8>,
    ) -> Item {
        let message = |cause: &str| format!("{}: {place}: {cause}", file.name).replace(char::is_control, " ");
        match task {
            Ok(mut task) => {
                task.file = self.has_several_files.then(|| file.name.clone());
                task.warnings.extend(guess);
                task.warnings.iter_mut().for_each(|warning| *warning = message(warning));
                Item::Task(task.into())
            }
            Err(cause) => {
                let causes: Vec<_> = [cause].into_iter().chain(guess).collect();
                Item::Broken { number: self.count, message: message(&causes.join("; ")), bytes }
            }
        }
    }
}

/// Why a game cannot be written anew without changing what its author wrote.
fn obstacle_to_rewriting(record: &Record) -> Option<&'static str> {
    if record.tokens.iter().any(Token::is_unclosed_comment) {
        return Some("the end of its last comment is unknown");
    }
    (!record.can_be_written_back()).then_some("no one encoding gives its text back exactly")
}

impl Iterator for Input {
    type Item = io::Result<Item>;

    /// A file that breaks off, as a cut download does, does not cost the analysis of what came before.
    fn next(&mut self) -> Option<io::Result<Item>> {
        match self.next_item() {
            Err(error) if (self.count > 0 || self.paths.len() > 0) && !self.is_in_place => {
                self.count += 1;
                Some(Ok(Item::Broken { number: self.count, message: error.to_string(), bytes: Vec::new() }))
            }
            item => item.transpose(),
        }
    }
}
