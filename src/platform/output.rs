//! The one rule for a file that a command writes: without `--force` it replaces only the same job's earlier output.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::files::{for_each_block, is_stream, not_written};
use super::lock::Lock;
use super::replace_file::{check_writable, replace_file};

/// What a format says about the file that is at an output's path already.
#[derive(Clone, Copy)]
pub enum Existing {
    Foreign,
    /// It is this job's earlier output.
    Own,
    /// The format has no room to name its job, but the job writes the same bytes each time.
    OwnIfEqual,
}

impl Existing {
    pub fn own_if(is_own: bool) -> Self {
        if is_own { Self::Own } else { Self::Foreign }
    }
}

/// A file that is locked for one job, and that the job may write any number of times.
pub struct Output {
    path: PathBuf,
    /// What the job makes, such as "book".
    kind: &'static str,
    /// The file as it was last seen, unless it was missing or empty.
    seen: Option<Fingerprint>,
    existing: Existing,
    _lock: Option<Lock>,
}

/// A SHA-256. A CRC-32 would not do: it is the same for all files that end with their own, as our binary ones do.
type Fingerprint = [u8; 32];

impl Output {
    /// Fails now, and not after the work, if the file cannot or must not be written. `judge` is asked only about a
    /// file that holds something.
    pub fn claim(
        path: &Path,
        kind: &'static str,
        force: bool,
        judge: impl FnOnce(&Path) -> io::Result<Existing>,
    ) -> io::Result<Self> {
        let inspect = || {
            check_writable(path)?;
            let (lock, seen) =
                ((!is_stream(path)).then(|| Lock::take(path)).transpose()?, contents_of(path)?);
            Ok((lock, seen, if seen.is_none() || force { Existing::Own } else { judge(path)? }))
        };
        let (_lock, seen, existing) = inspect().map_err(not_written(path))?;
        if let Existing::Foreign = existing {
            return Err(not_own(path, kind));
        }
        Ok(Self { path: path.into(), kind, seen, existing, _lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a write would replace a file that holds something.
    pub fn replaces_file(&self) -> bool {
        self.seen.is_some()
    }

    /// Keeps the existing file after all, for a job that has been cut short and so is not the one that wrote it.
    pub fn spare_existing(&mut self) {
        self.existing = Existing::own_if(self.seen.is_none());
    }

    pub fn write(&mut self, contents: impl AsRef<[u8]>) -> io::Result<()> {
        self.write_from(&mut Cursor::new(contents))
    }

    /// Replaces the file atomically. If that cannot or must not be done, the work is not lost: it goes to a new file,
    /// which the error names.
    pub fn write_from(&mut self, contents: &mut (impl Read + Seek)) -> io::Result<()> {
        let replaced = match self.is_same_job(contents) {
            Ok(false) => Err(not_own(&self.path, self.kind)),
            checked => checked.and_then(|_| self.replace(contents)).map_err(not_written(&self.path)),
        };
        let Err(cause) = replaced else { return Ok(()) };
        let other = self.unused_name();
        if is_stream(&self.path) || replace_file(&other, |file| copy(contents, file)).is_err() {
            return Err(cause);
        }
        Err(io::Error::other(format!("{cause}; see {} for the new {}", other.display(), self.kind)))
    }

    fn is_same_job(&self, contents: &mut (impl Read + Seek)) -> io::Result<bool> {
        match self.existing {
            Existing::Foreign if self.path.exists() => Ok(false),
            Existing::OwnIfEqual if self.path.exists() => {
                contents.rewind()?;
                Ok(fingerprint(&mut File::open(&self.path)?)? == fingerprint(contents)?)
            }
            _ => Ok(true),
        }
    }

    fn replace(&mut self, contents: &mut (impl Read + Seek)) -> io::Result<()> {
        replace_file(&self.path, |file| {
            copy(contents, file)?;
            // The check comes after the copy, so that little time passes between it and the rename.
            match contents_of(&self.path)? {
                Some(now) if Some(now) != self.seen => {
                    Err(io::Error::other("it changed during the run and is kept"))
                }
                _ => Ok(()),
            }
        })?;
        contents.rewind()?;
        (self.seen, self.existing) = (Some(fingerprint(contents)?), Existing::Own);
        Ok(())
    }

    /// Such as `games.analysis-1.pgn` for `games.pgn`.
    fn unused_name(&self) -> PathBuf {
        let extension = self.path.extension().unwrap_or_default();
        let name = |number| {
            self.path.with_extension(format!("{}-{number}", self.kind)).with_added_extension(extension)
        };
        (1_u64..).map(name).find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
    }
}

fn not_own(path: &Path, kind: &str) -> io::Error {
    let name = path.display();
    io::Error::other(format!(
        "{name} is not overwritten: it is not this job's earlier {kind}; --force would overwrite it"
    ))
}

fn contents_of(path: &Path) -> io::Result<Option<Fingerprint>> {
    let has_contents =
        !is_stream(path) && fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
    has_contents.then(|| fingerprint(&mut File::open(path)?)).transpose()
}

fn fingerprint(contents: &mut dyn Read) -> io::Result<Fingerprint> {
    let mut hasher = Sha256::new();
    for_each_block(contents, |block| hasher.update(block))?;
    Ok(hasher.finalize().into())
}

fn copy(from: &mut (impl Read + Seek), to: &mut File) -> io::Result<()> {
    from.rewind().and_then(|()| io::copy(from, to)).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gives_way_only_to_its_own_job_or_to_force_and_no_work_is_lost() {
        let folder = tempfile::tempdir().unwrap();
        let (path, read) =
            (&folder.path().join("a.bin"), |name| fs::read_to_string(folder.path().join(name)).unwrap());
        let write = |text, force, existing| Output::claim(path, "book", force, |_| Ok(existing))?.write(text);
        write("first", false, Existing::Foreign).unwrap();
        write("first", false, Existing::OwnIfEqual).unwrap();
        assert!(write("second", false, Existing::Foreign).unwrap_err().to_string().contains("--force"));
        assert!(
            write("third", false, Existing::OwnIfEqual).unwrap_err().to_string().contains("a.book-1.bin")
        );
        assert_eq!([read("a.bin"), read("a.book-1.bin")], ["first", "third"]);
        let mut cut_short = Output::claim(path, "part", false, |_| Ok(Existing::Own)).unwrap();
        cut_short.spare_existing();
        assert!(cut_short.write("1").is_err() && cut_short.write("2").is_err() && read("a.bin") == "first");
        drop(cut_short);
        write("fourth", false, Existing::Own).unwrap();

        let mut output = Output::claim(path, "book", true, |_| Ok(Existing::Foreign)).unwrap();
        assert!(write("fifth", true, Existing::Own).unwrap_err().to_string().contains("another run"));
        output.write("sixth").and_then(|()| output.write("seventh")).unwrap();
        fs::write(path, "edited").unwrap();
        assert!(output.write("eighth").unwrap_err().to_string().contains("changed during the run"));
        assert_eq!([read("a.bin"), read("a.book-2.bin")], ["edited", "eighth"]);
    }

    #[test]
    fn files_that_end_with_their_own_crc_are_told_apart() {
        let format = crate::platform::FileFormat { magic: *b"ROOKTEST", version: 1, name: "test" };
        let [one, two] = [b"one", b"two"].map(|contents| format.encode(&[contents]));
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("a");
        fs::write(path, &one).unwrap();
        let mut output = Output::claim(path, "test", false, |_| Ok(Existing::OwnIfEqual)).unwrap();
        assert!(output.write(two).is_err());
        assert_eq!(fs::read(path).unwrap(), one);
    }
}
