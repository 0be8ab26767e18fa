//! Where a review goes, and which earlier file it may replace.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use super::arguments::Force;
use super::game_files::EncodingFlag;
use crate::notation::source;
use crate::platform::{self, Existing, Output, is_same_file, is_stream};
use crate::review::{Ending, Format, InputFile, Options, Writer, checksum};
use crate::tree::refuse_as_output;

#[derive(Args)]
pub struct OutputFlags {
    /// [default: by the extension of --output, or text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file, once all is done, instead of standard output
    #[arg(long = "output", value_name = "FILE")]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl OutputFlags {
    pub fn format(&self) -> Format {
        let by_extension = || Format::from_str(self.path.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).unwrap_or(Format::Text)
    }
}

/// What an output is made from.
pub struct Job<'a> {
    /// The files that are reviewed.
    pub files: &'a [PathBuf],
    /// Other files that the output depends on.
    pub other_files: &'a [PathBuf],
    pub encoding: &'a EncodingFlag,
    pub options: Options,
    /// A checksum of all else that the output depends on.
    pub settings: u32,
    /// Whether PGN output leaves out some of the games.
    pub is_partial: bool,
}

/// Standard output, or `--output`.
pub struct Destination<'a> {
    flags: &'a OutputFlags,
    options: Options,
    output: Option<Output>,
    /// Whether the output replaces the file that is being analysed.
    pub is_in_place: bool,
    /// Names the job in the output's checksum. Games that are annotated in place or come from a pipe have no other
    /// copy, so their output gets no checksum.
    job: Option<u32>,
}

impl<'a> Destination<'a> {
    pub fn claim(flags: &'a OutputFlags, job: &Job) -> Result<Self> {
        let options = job.options.clone();
        let Some(path) = &flags.path else {
            return Ok(Self { flags, options, output: None, is_in_place: false, job: None });
        };
        refuse_as_output(path)?;
        let is_archive = path
            .extension()
            .is_some_and(|found| ["gz", "zst"].iter().any(|kind| found.eq_ignore_ascii_case(kind)));
        ensure!(
            !is_archive,
            "{} is not written, because the output is not compressed; choose another name",
            path.display()
        );

        let is_in_place = job.files.iter().any(|input| !is_pipe(input) && is_same_file(input, path));
        let is_repeatable = !is_in_place && !is_stream(path) && !job.inputs().any(|input| is_pipe(input));
        let checksum = is_repeatable.then(|| job.checksum()).transpose()?;
        let output = Output::claim(path, "analysis", flags.force.is_given, |path| match checksum {
            Some(checksum) => checksum::judge(&mut File::open(path)?, checksum),
            None if is_in_place => job.check_in_place(flags.format(), path).map(|()| Existing::Own),
            None => Ok(Existing::Foreign),
        })?;
        Ok(Self { flags, options, output: Some(output), is_in_place, job: checksum })
    }

    /// Whether a file that holds something would be replaced.
    pub fn replaces_file(&self) -> bool {
        self.output.as_ref().is_some_and(Output::replaces_file)
    }

    /// Lets `write` produce the analysis. A file is put in place only if that succeeds, and a search that was cut
    /// short does not replace a finished one.
    pub fn write(self, write: impl FnOnce(&mut Writer) -> Result<Ending>) -> Result<()> {
        let Self { flags, options, job, is_in_place, .. } = self;
        let write_all = |output: &mut dyn Write| {
            let mut output = BufWriter::new(output);
            let mut writer = Writer::start(flags.format(), &options, job.is_some(), &mut output)?;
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
        if is_in_place {
            copy_byte_order_mark(&path, &mut draft).with_context(not_written)?;
        }
        let ending = write_all(&mut draft).with_context(not_written)?;
        job.map(|job| checksum::fill_in(&mut draft, job)).transpose().with_context(not_written)?;
        if ending == Ending::Interrupted && !flags.force.is_given {
            output.spare_existing();
        }
        Ok(output.write_from(&mut draft)?)
    }
}

impl Job<'_> {
    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(self.other_files)
    }

    /// A checksum of the settings and of the files' contents.
    fn checksum(&self) -> io::Result<u32> {
        self.inputs().try_fold(self.settings, |checksum, path| {
            File::open(path).and_then(|file| platform::crc32(checksum, file)).map_err(platform::named(path))
        })
    }

    /// Only annotated PGN holds all that its input did.
    fn check_in_place(&self, format: Format, path: &Path) -> io::Result<()> {
        let obstacles = [
            (
                format != Format::Pgn || !InputFile::open(path, None)?.is_pgn(),
                "only PGN is annotated in place",
            ),
            (self.files.len() > 1, "the games of the other files would be added to it"),
            (self.is_partial, "it would hold less than it does"),
            (source::is_compressed(path)?, "it is compressed"),
            (
                self.encoding.encoding.is_some(),
                "it would be converted to UTF-8, which a wrong --encoding makes lossy",
            ),
        ];
        match obstacles.iter().find(|(applies, _)| *applies) {
            Some((_, cause)) => Err(io::Error::other(format!("it is not overwritten, because {cause}"))),
            None => Ok(()),
        }
    }
}

/// Some programs take a file for UTF-8 only if it has the mark.
fn copy_byte_order_mark(from: &Path, to: &mut File) -> io::Result<()> {
    let mut start = Vec::new();
    File::open(from)?.take(source::BYTE_ORDER_MARK.len() as u64).read_to_end(&mut start)?;
    if start == source::BYTE_ORDER_MARK { to.write_all(&start) } else { Ok(()) }
}

/// Whether an input can be read only once.
pub fn is_pipe(path: &Path) -> bool {
    source::is_standard_input(path) || is_stream(path)
}
