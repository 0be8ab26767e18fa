//! The checkpoint of a file's analysis: a line of JSON for each finished position, in the file's order.
//!
//! The file is append-only, so a kill can damage only its last line, which the next run cuts off.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::PositionResult;
use crate::notation::source;
use crate::platform::{self, Lock};

const VERSION: u32 = 1;
/// The most work that a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);
/// This length is more than a position needs with 256 of the longest PVs.
pub const MAX_LINE_BYTES: u64 = 1 << 20;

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
    _lock: Lock,
    last_synced: Instant,
    /// Another evaluation is only worth a warning, because every new built-in network changes it.
    pub began_with_other_evaluation: bool,
    /// The number of a whole line that could not be read. It has been cut off, with all that followed.
    pub damaged_line: Option<u64>,
}

/// The results of an earlier run, in order.
pub struct Replay(io::Take<BufReader<File>>);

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
                "it was made with other {kind}: {}; use those, or another checkpoint",
                header.settings
            )));
        }

        let (whole_bytes, damaged_line) = check_results(&mut reader)?;
        File::options().write(true).open(path)?.set_len(first_line.len() as u64 + whole_bytes)?;
        let mut reader = BufReader::new(File::open(path)?);
        read_line(&mut reader)?;
        let began_with_other_evaluation = header.evaluation.is_some_and(|first| first != evaluation);
        Ok((
            Self { file, _lock, last_synced: Instant::now(), began_with_other_evaluation, damaged_line },
            Replay(reader.take(whole_bytes)),
        ))
    }

    pub fn add(&mut self, result: &PositionResult) -> io::Result<()> {
        self.file.write_all(&json_line(result)?)?;
        if self.last_synced.elapsed() >= SYNC_INTERVAL {
            self.last_synced = Instant::now();
            platform::sync(&self.file)?;
        }
        Ok(())
    }
}

impl Replay {
    /// The next result, which has to be of `fen`. `None` once all have been used.
    pub fn next_of(&mut self, fen: &str) -> io::Result<Option<PositionResult>> {
        let mut lines = std::iter::from_fn(|| read_line(&mut self.0).transpose());
        let line = lines.find(|line| !line.as_deref().is_ok_and(is_blank)).transpose()?;
        match line.and_then(|line| parse(&line)) {
            Some(result) if result.fen != fen => Err(io::Error::other(
                "the file of --checkpoint was made from another file of games or positions",
            )),
            result => Ok(result),
        }
    }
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

fn parse(line: &[u8]) -> Option<PositionResult> {
    serde_json::from_slice(line).ok().filter(|result: &PositionResult| !result.lines.is_empty())
}
