//! Personality files: lines of `setoption`, which may include other files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::notation::text_file::{self, Warnings};
use crate::notation::words::{is_same_name, name_and_value, split_word};

const DEEPEST_INCLUDE: usize = 8;
/// Files that include each other twice over would otherwise be read a vast number of times.
const MOST_INCLUDES: usize = 64;

/// A line of a file. Whether there is such an option is not known yet.
pub struct Setting {
    pub name: String,
    pub value: String,
    file: PathBuf,
    line: usize,
}

impl Setting {
    /// The file and the line, for a message.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.display(), self.line)
    }

    /// The file that the value names. Such paths are relative to an install folder, which is the
    /// personality's own or one above it.
    pub fn named_file(&self) -> Option<PathBuf> {
        let (relative, own) =
            (self.value.trim_matches('"').replace('\\', "/"), std::path::absolute(&self.file).ok()?);
        own.ancestors().skip(1).map(|folder| folder.join(&relative)).find(|path| path.exists())
    }
}

/// Reads a file and those that it includes.
#[derive(Default)]
pub struct PersonalityFile {
    /// In order, so that a later one wins.
    pub settings: Vec<Setting>,
    pub warnings: Warnings,
    /// The chain of files being read.
    open: Vec<PathBuf>,
    includes: usize,
}

impl PersonalityFile {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut reading = Self::default();
        reading.add_file(path)?;
        Ok(reading)
    }

    pub fn of_text(name: &str, text: &str) -> Self {
        let mut reading = Self::default();
        reading.add_text(Path::new(name), text);
        reading
    }

    fn add_file(&mut self, path: &Path) -> io::Result<()> {
        let (text, identity) = (text_file::read(path)?, fs::canonicalize(path)?);
        if self.open.contains(&identity) {
            return Err(io::Error::other("the files include each other"));
        }
        self.open.push(identity);
        self.add_text(path, &text);
        self.open.pop();
        Ok(())
    }

    fn add_text(&mut self, file: &Path, text: &str) {
        for (line, content) in text_file::lines(text) {
            let (command, arguments) = split_word(content);
            let (name, value) = name_and_value(arguments);
            let setting = Setting { name: name.into(), value: value.into(), file: file.into(), line };
            if !command.eq_ignore_ascii_case("setoption") {
                self.warnings.add(format!("{}: expected setoption, not {command:.40}", setting.place()));
            } else if !is_same_name(name, "PersonalityFile") {
                self.settings.push(setting);
            } else if let Err(cause) = self.include(&setting) {
                self.warnings.add(format!("{}: {value} is not included: {cause}", setting.place()));
            }
        }
    }

    fn include(&mut self, setting: &Setting) -> io::Result<()> {
        self.includes += 1;
        if self.open.len() > DEEPEST_INCLUDE || self.includes > MOST_INCLUDES {
            let limits = format!("at most {MOST_INCLUDES} files can be, {DEEPEST_INCLUDE} deep");
            return Err(io::Error::other(limits));
        }
        self.add_file(&setting.named_file().ok_or(io::ErrorKind::NotFound)?)
    }
}
