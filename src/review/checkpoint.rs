//! The checkpoint of a file's analysis: a line of JSON for each finished job.
//!
//! The lines of the passes are mixed, but those of each pass are in the order of the file that is analysed. Version 1 has
//! only the first pass.
//!
//! The file is append-only, so a kill can damage only its last line, which the next run cuts off. The one exception
//! is the digit of an older version, which is raised before the first line is added.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::PositionResult;
use super::schedule::Pass;
use crate::notation::source;
use crate::platform::{self, Lock};

const VERSION: u32 = 2;
/// The most work that a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);
/// This length is more than a job needs with 256 of the longest PVs for each of its positions.
const MAX_LINE_BYTES: u64 = 4 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    rookery_checkpoint: u32,
    settings: String,
    /// The checksum of the settings, in which a file counts by its contents. Older checkpoints go by the text.
    checksum: Option<u32>,
    /// A checksum of the network, the style and the tablebases.
    evaluation: Option<u32>,
}

pub struct Checkpoint {
    file: File,
    /// The file, at the digit of its version, while that is an older one.
    old_version: Option<File>,
    _lock: Lock,
    last_synced: Instant,
    /// Another evaluation is only worth a warning, because every new built-in network changes it.
    pub began_with_other_evaluation: bool,
    /// The number of a whole line that could not be read. It has been cut off, with all that followed.
    pub damaged_line: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Entry {
    First(PositionResult),
    Later { pass: Pass, results: Vec<PositionResult> },
}

/// The results of an earlier run, for each of [`Pass::ALL`].
pub struct Replay(pub Vec<PassReplay>);

pub struct PassReplay {
    pass: Pass,
    lines: io::Take<BufReader<File>>,
}

impl Checkpoint {
    /// Opens or starts the checkpoint of a run whose settings, given in words and as a checksum, have to be the same
    /// each time.
    pub fn open(
        path: &Path,
        (settings, checksum): (&str, u32),
        evaluation: u32,
    ) -> io::Result<(Self, Replay)> {
        let (_lock, mut file) = (Lock::take(path)?, File::options().create(true).append(true).open(path)?);
        if file.metadata()?.len() == 0 {
            let header = Header {
                rookery_checkpoint: VERSION,
                settings: settings.into(),
                checksum: Some(checksum),
                evaluation: Some(evaluation),
            };
            file.write_all(&json_line(&header)?)?;
        }
        let mut reader = BufReader::new(File::open(path)?);
        let first_line = read_line(&mut reader)?.unwrap_or_default();
        let header: Header = serde_json::from_str(&source::decode(&first_line))
            .map_err(|_| io::Error::other("not a checkpoint of a file's analysis"))?;
        platform::check_version(header.rookery_checkpoint, VERSION)?;
        if header.checksum.map_or(header.settings != settings, |stored| stored != checksum) {
            let kind = if header.settings == settings { "files under the same names" } else { "settings" };
            return Err(io::Error::other(format!(
                "it was made with other {kind}: {}; use only those, or another checkpoint",
                header.settings
            )));
        }

        let (whole_bytes, damaged_line) = check_results(&mut reader)?;
        File::options().write(true).open(path)?.set_len(first_line.len() as u64 + whole_bytes)?;
        let replay = |pass| {
            let mut reader = BufReader::new(File::open(path)?);
            read_line(&mut reader).map(|_| PassReplay { pass, lines: reader.take(whole_bytes) })
        };
        let began_with_other_evaluation = header.evaluation.is_some_and(|first| first != evaluation);
        let old_version =
            (header.rookery_checkpoint < VERSION).then(|| open_at_version(path, &first_line)).transpose()?;
        Ok((
            Self {
                file,
                old_version,
                _lock,
                last_synced: Instant::now(),
                began_with_other_evaluation,
                damaged_line,
            },
            Replay(Pass::ALL.into_iter().map(replay).collect::<io::Result<_>>()?),
        ))
    }

    pub fn add(&mut self, pass: Pass, results: &[PositionResult]) -> io::Result<()> {
        let entry = match (pass, results) {
            (Pass::First, [result]) => Entry::First(result.clone()),
            _ => Entry::Later { pass, results: results.into() },
        };
        // An older release would take the new lines for damage, and cut them off.
        if let Some(file) = &mut self.old_version {
            file.write_all(VERSION.to_string().as_bytes())?;
            platform::sync(file)?;
            self.old_version = None;
        }
        self.file.write_all(&json_line(&entry)?)?;
        if self.last_synced.elapsed() >= SYNC_INTERVAL {
            self.last_synced = Instant::now();
            platform::sync(&self.file)?;
        }
        Ok(())
    }
}

impl PassReplay {
    /// The results of the next job, which has to be on the positions `fens`. `None` once all have been used.
    pub fn next_of(&mut self, fens: impl Iterator<Item = String>) -> io::Result<Option<Vec<PositionResult>>> {
        while let Some(line) = read_line(&mut self.lines)? {
            let Some((_, results)) = parse(&line).filter(|(pass, _)| *pass == self.pass) else { continue };
            if fens.eq(results.iter().map(|result| result.fen.clone())) {
                return Ok(Some(results));
            } else if self.pass == Pass::First {
                return Err(io::Error::other(
                    "the file of --checkpoint was made from another file of games or positions",
                ));
            }
            // Another release may choose other positions for the later passes, which are then searched again.
            break;
        }
        self.lines.set_limit(0);
        Ok(None)
    }
}

/// Opens the file for writing at the version in its `header`. A kill cannot tear the write of one digit.
fn open_at_version(path: &Path, header: &[u8]) -> io::Result<File> {
    let offset = (0..header.len())
        .skip_while(|&index| !header[index..].starts_with(b"\"rookery_checkpoint\""))
        .find(|&index| header[index].is_ascii_digit())
        .ok_or_else(|| io::Error::other("its first line has no version"))?;
    let mut file = File::options().write(true).open(path)?;
    file.seek(SeekFrom::Start(offset as u64))?;
    Ok(file)
}

/// The length in bytes of the results that are sound, and the number of any damaged line that follows them.
fn check_results(reader: &mut impl BufRead) -> io::Result<(u64, Option<u64>)> {
    let (mut bytes, mut number) = (0, 1);
    while let Some(line) = read_line(reader)? {
        number += 1;
        if !is_blank(&line) && parse(&line).is_none() {
            return Ok((bytes, Some(number)));
        }
        bytes += line.len() as u64;
    }
    Ok((bytes, None))
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

fn json_line(value: &impl Serialize) -> io::Result<Vec<u8>> {
    Ok((serde_json::to_string(value)? + "\n").into_bytes())
}

/// `None` unless a whole line is left.
fn read_line(reader: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    reader.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    Ok(line.ends_with(b"\n").then_some(line))
}

fn parse(line: &[u8]) -> Option<(Pass, Vec<PositionResult>)> {
    let (pass, results) = match serde_json::from_slice(line).ok()? {
        Entry::First(result) => (Pass::First, vec![result]),
        Entry::Later { pass, results } => (pass, results),
    };
    results.iter().all(|result| !result.lines.is_empty()).then_some((pass, results))
}
