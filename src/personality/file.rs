//! Personality files: lines of `setoption`, which may include other files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::notation::text_file::{self, Warnings};
use crate::notation::words::{is_same_name, name_and_value, split_word};

const MAX_INCLUDE_DEPTH: usize = 8;
/// Bounds the total work: files that each include the next twice would be read exponentially often.
const MAX_INCLUDES: usize = 64;

/// One `setoption` line. The option's name has not been checked yet.
pub struct Setting {
    pub name: String,
    pub value: String,
    file: PathBuf,
    line: usize,
}

impl Setting {
    /// `FILE:LINE`, for messages.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.display(), self.line)
    }

    /// Resolves the value as a path. Rodent II's paths are relative to its install folder, so the personality
    /// file's own folder is tried first, and then each folder above it.
    pub fn named_file(&self) -> Option<PathBuf> {
        let (relative, own) =
            (self.value.trim_matches('"').replace('\\', "/"), std::path::absolute(&self.file).ok()?);
        own.ancestors().skip(1).map(|folder| folder.join(&relative)).find(|path| path.exists())
    }
}

/// The settings of a personality file and of the files that it includes.
#[derive(Default)]
pub struct PersonalityFile {
    /// The settings, in the file's order. A later setting overrides an earlier one.
    pub settings: Vec<Setting>,
    pub warnings: Warnings,
    /// The stack of files being read, to detect include cycles.
    open: Vec<PathBuf>,
    includes: usize,
}

impl PersonalityFile {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut parsed = Self::default();
        parsed.add_file(path)?;
        Ok(parsed)
    }

    pub fn of_text(name: &str, text: &str) -> Self {
        let mut parsed = Self::default();
        parsed.add_text(Path::new(name), text);
        parsed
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
        if self.open.len() > MAX_INCLUDE_DEPTH || self.includes > MAX_INCLUDES {
            let limits = format!("at most {MAX_INCLUDES} files can be, {MAX_INCLUDE_DEPTH} deep");
            return Err(io::Error::other(limits));
        }
        self.add_file(&setting.named_file().ok_or(io::ErrorKind::NotFound)?)
    }
}
