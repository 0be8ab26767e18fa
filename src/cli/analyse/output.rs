//! Where the analysis goes. No file of the user's is lost to it, and no analysis is lost to a file in the way.

use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Arguments;
use crate::chess::Game;
use crate::notation::{PgnError, PgnReader, source};
use crate::platform::{self, is_same_file};
use crate::review::checksum::{self, Contents};
use crate::review::{Format, InputFile, Writer};

pub struct Output<'a> {
    arguments: &'a Arguments,
    /// Whether the output replaces the file that is being analysed.
    pub is_in_place: bool,
    /// What the file held when the run began.
    contents: Option<Fingerprint>,
    /// Whether the file is annotated PGN, whose games the new output must have too.
    must_keep_games: bool,
}

/// A file's length and CRC-32.
type Fingerprint = (u64, u32);

impl<'a> Output<'a> {
    /// Fails now, and not after the work, if `--output` may not or cannot be written.
    pub fn prepare(arguments: &'a Arguments) -> Result<Self> {
        let Some(path) = &arguments.output else {
            return Ok(Self { arguments, is_in_place: false, contents: None, must_keep_games: false });
        };
        let name = path.display();
        let is_checkpoint =
            arguments.checkpoint.as_ref().is_some_and(|checkpoint| is_same_file(path, checkpoint));
        ensure!(!is_checkpoint, "--output and --checkpoint are the same file");
        let is_archive = path
            .extension()
            .is_some_and(|found| ["gz", "zst"].iter().any(|kind| found.eq_ignore_ascii_case(kind)));
        ensure!(
            !is_archive,
            "{name} is not written, because the output is not compressed; choose another name"
        );

        let is_in_place = arguments
            .files
            .iter()
            .any(|input| !source::is_standard_input(input) && is_same_file(input, path));
        let contents = fingerprint(path).with_context(|| name.to_string())?;
        let mut must_keep_games = false;
        if contents.is_some_and(|(length, _)| length > 0) && !arguments.force {
            if is_in_place {
                check_in_place(arguments, path)?
            } else {
                must_keep_games = matches!(check_is_own(arguments, path)?, Contents::Games);
            }
        }
        if !is_stream(path) {
            platform::check_writable(path).with_context(|| format!("{name} cannot be written"))?;
        }
        Ok(Self { arguments, is_in_place, contents, must_keep_games })
    }

    /// Lets `write` produce the output. A file is put in place only if that succeeds.
    pub fn write(&self, write: impl FnOnce(&mut Writer) -> Result<()>) -> Result<()> {
        let write_all = |output: &mut dyn Write, has_checksum| {
            let mut output = BufWriter::new(output);
            let mut writer =
                Writer::start(self.arguments.format(), &self.arguments.review(), has_checksum, &mut output)?;
            write(&mut writer)?;
            anyhow::Ok(writer.finish()?)
        };
        let Some(path) = &self.arguments.output else { return write_all(&mut io::stdout(), false) };
        let not_written = || format!("{} was not written", path.display());
        if is_stream(path) {
            return write_all(&mut File::options().write(true).open(path)?, false).with_context(not_written);
        }
        let mut analysis = tempfile::tempfile_in(path::absolute(path)?.parent().unwrap_or(path))
            .with_context(not_written)?;
        let contents = self.checksummed_contents();
        write_all(&mut analysis, contents.is_some()).with_context(not_written)?;
        contents
            .map(|contents| checksum::fill_in(&mut analysis, contents))
            .transpose()
            .with_context(not_written)?;
        let Err(cause) = self.replace(path, &mut analysis) else { return Ok(()) };
        let other = unused_name(path);
        platform::replace_file(&other, |file| copy(&mut analysis, file)).with_context(not_written)?;
        bail!("{}: {cause}; the analysis is in {}", not_written(), other.display())
    }

    /// Whether a file that holds something would be replaced.
    pub fn replaces_file(&self) -> bool {
        self.contents.is_some_and(|(length, _)| length > 0)
    }

    /// Games that are annotated in place or come from a pipe have no other copy, so they get no checksum.
    fn checksummed_contents(&self) -> Option<Contents> {
        let Arguments { files, .. } = self.arguments;
        if self.arguments.format() != Format::Pgn || files.is_empty() {
            return Some(Contents::Analysis);
        }
        (!self.is_in_place && !files.iter().any(|path| is_pipe(path))).then_some(Contents::Games)
    }

    fn replace(&self, path: &Path, analysis: &mut File) -> io::Result<()> {
        analysis.rewind()?;
        if self.must_keep_games && !main_lines(File::open(path)?)?.is_subset(&main_lines(&*analysis)?) {
            return Err(io::Error::other(
                "it holds games that this run does not, and is kept without --force",
            ));
        }
        platform::replace_file(path, |file| {
            copy(analysis, file)?;
            match fingerprint(path)? {
                Some(now) if Some(now) != self.contents => {
                    Err(io::Error::other("it changed during the run and is kept"))
                }
                _ => Ok(()),
            }
        })
    }
}

/// A hash of each game's start and main line. Games that cannot be read all count as `None`.
fn main_lines(pgn: impl Read) -> io::Result<HashSet<Option<u64>>> {
    let hash =
        |game: &Game| BuildHasherDefault::<DefaultHasher>::new().hash_one((game.start().key(), game.moves()));
    let games = PgnReader::new(pgn).map(|game| match game {
        Ok(game) => Ok(Some(hash(&game.main_line()))),
        Err(PgnError::Game(_)) => Ok(None),
        Err(PgnError::Io(error)) => Err(error),
    });
    games.collect()
}

/// Fails unless the file is our own unchanged output, and says of which kind.
fn check_is_own(arguments: &Arguments, path: &Path) -> Result<Contents> {
    let is_own = |contents| checksum::is_unchanged_output(&mut File::open(path)?, contents);
    if is_own(Contents::Games)? && !is_own(Contents::Analysis)? {
        let reads_files = !arguments.files.is_empty() && !arguments.files.iter().any(|path| is_pipe(path));
        ensure!(
            reads_files,
            "{} holds games, so it is not overwritten; --force would do that",
            path.display()
        );
        return Ok(Contents::Games);
    }
    ensure!(
        is_own(Contents::Analysis)?,
        "{} is not an unchanged analysis by Rookery, so it is not overwritten; --force would do that",
        path.display()
    );
    Ok(Contents::Analysis)
}

/// Only annotated PGN holds all that its input did.
fn check_in_place(arguments: &Arguments, path: &Path) -> Result<()> {
    let obstacles = [
        (
            arguments.format() != Format::Pgn || !InputFile::open(path, None)?.is_pgn(),
            "only PGN is annotated in place",
        ),
        (arguments.files.len() > 1, "the games of the other files would be added to it"),
        (!arguments.shard.is_whole() || arguments.review().exercises, "it would hold less than it does"),
        (source::is_compressed(path)?, "it is compressed"),
        (
            arguments.encoding.encoding.is_some(),
            "it would be converted to UTF-8, which a wrong --encoding makes lossy",
        ),
    ];
    match obstacles.iter().find(|(applies, _)| *applies) {
        Some((_, cause)) => bail!("{} is not overwritten: {cause}", path.display()),
        None => Ok(()),
    }
}

/// Whether an input can be read only once.
pub fn is_pipe(path: &Path) -> bool {
    source::is_standard_input(path) || is_stream(path)
}

/// Whether it is a device or a pipe, which has no contents to keep.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// `None` unless there is a regular file.
fn fingerprint(path: &Path) -> io::Result<Option<Fingerprint>> {
    let Some(metadata) = fs::metadata(path).ok().filter(|file| file.is_file()) else { return Ok(None) };
    Ok(Some((metadata.len(), platform::crc32(0, File::open(path)?)?)))
}

fn copy(from: &mut File, to: &mut File) -> io::Result<()> {
    from.rewind().and_then(|()| io::copy(from, to)).map(drop)
}

/// `games.analysis-1.pgn` for `games.pgn`, or a higher number.
fn unused_name(path: &Path) -> PathBuf {
    let name = |number| {
        path.with_extension(format!("analysis-{number}"))
            .with_added_extension(path.extension().unwrap_or_default())
    };
    (1_u64..).map(name).find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
