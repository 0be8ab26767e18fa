//! Where the analysis goes, and which earlier file it may replace.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};

use super::Arguments;
use crate::engine::Engine;
use crate::notation::source;
use crate::platform::{self, Existing, Output, is_same_file, is_stream};
use crate::review::{Ending, Format, InputFile, Writer, checksum};

/// Standard output, or `--output`.
pub struct Destination<'a> {
    arguments: &'a Arguments,
    output: Option<Output>,
    /// Whether the output replaces the file that is being analysed.
    pub is_in_place: bool,
    /// Names the job in the output's checksum. Games that are annotated in place or come from a pipe have no other
    /// copy, so their output gets no checksum.
    job: Option<u32>,
}

impl<'a> Destination<'a> {
    pub fn claim(arguments: &'a Arguments, engine: &Engine) -> Result<Self> {
        let Some(path) = &arguments.output else {
            return Ok(Self { arguments, output: None, is_in_place: false, job: None });
        };
        let is_checkpoint =
            arguments.checkpoint.as_ref().is_some_and(|checkpoint| is_same_file(path, checkpoint));
        ensure!(!is_checkpoint, "--output and --checkpoint are the same file");
        let is_archive = path
            .extension()
            .is_some_and(|found| ["gz", "zst"].iter().any(|kind| found.eq_ignore_ascii_case(kind)));
        ensure!(
            !is_archive,
            "{} is not written, because the output is not compressed; choose another name",
            path.display()
        );

        let is_in_place = arguments.files.iter().any(|input| !is_pipe(input) && is_same_file(input, path));
        let is_repeatable =
            !is_in_place && !is_stream(path) && !arguments.files.iter().any(|input| is_pipe(input));
        let job = is_repeatable.then(|| job(arguments, engine)).transpose()?;
        let output = Output::claim(path, "analysis", arguments.force.is_given, |path| match job {
            Some(job) => {
                checksum::judge(&mut File::open(path)?, arguments.format(), job, arguments.time.is_some())
            }
            None if is_in_place => check_in_place(arguments, path).map(|()| Existing::Own),
            None => Ok(Existing::Foreign),
        })?;
        Ok(Self { arguments, output: Some(output), is_in_place, job })
    }

    /// Whether a file that holds something would be replaced.
    pub fn replaces_file(&self) -> bool {
        self.output.as_ref().is_some_and(Output::replaces_file)
    }

    /// Lets `write` produce the analysis. A file is put in place only if that succeeds, and a search that was cut
    /// short does not replace a finished one.
    pub fn write(self, write: impl FnOnce(&mut Writer) -> Result<Ending>) -> Result<()> {
        let Self { arguments, job, .. } = self;
        let write_all = |output: &mut dyn Write| {
            let mut output = BufWriter::new(output);
            let mut writer =
                Writer::start(arguments.format(), &arguments.review(), job.is_some(), &mut output)?;
            let ending = write(&mut writer)?;
            anyhow::Ok(writer.finish().map(|()| ending)?)
        };
        let Some(mut output) = self.output else { return write_all(&mut io::stdout()).map(drop) };
        let path = path::absolute(output.path())?;
        let not_written = || format!("{} was not written", output.path().display());
        if is_stream(&path) {
            return write_all(&mut File::options().append(true).open(path)?)
                .map(drop)
                .with_context(not_written);
        }
        // The draft has no name, so a kill leaves nothing behind.
        let mut draft = tempfile::tempfile_in(path.parent().unwrap_or(&path)).with_context(not_written)?;
        let ending = write_all(&mut draft).with_context(not_written)?;
        job.map(|job| checksum::fill_in(&mut draft, job)).transpose().with_context(not_written)?;
        if ending == Ending::Interrupted && !arguments.force.is_given {
            output.spare_existing();
        }
        Ok(output.write_from(&mut draft)?)
    }
}

/// A checksum of the settings, and of the position or the files' contents.
fn job(arguments: &Arguments, engine: &Engine) -> io::Result<u32> {
    let Arguments { position, moves, searchmoves, .. } = arguments;
    let subject = format!("{:?} {moves:?} {searchmoves:?} {:?}", position.fen, arguments.review().player);
    let settings = platform::crc32(arguments.settings_checksum(engine), subject.as_bytes())?;
    arguments.files.iter().try_fold(settings, |checksum, path| {
        File::open(path).and_then(|file| platform::crc32(checksum, file)).map_err(platform::named(path))
    })
}

/// Only annotated PGN holds all that its input did.
fn check_in_place(arguments: &Arguments, path: &Path) -> io::Result<()> {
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
        Some((_, cause)) => Err(io::Error::other(format!("it is not overwritten, because {cause}"))),
        None => Ok(()),
    }
}

/// Whether an input can be read only once.
pub fn is_pipe(path: &Path) -> bool {
    source::is_standard_input(path) || is_stream(path)
}
