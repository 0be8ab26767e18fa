//! A scratch folder to run the tools in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub struct Lab(TempDir);

pub struct Run {
    pub stdout: String,
    pub stderr: String,
}

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Empty if the file is not there yet.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The arguments are split at spaces, and `MOCK` stands for the mock engine.
    pub fn command(&self, arguments: &str) -> Command {
        let arguments =
            arguments.split(' ').map(|word| word.replace("MOCK", env!("CARGO_BIN_EXE_mock-engine")));
        let mut command = Command::new(env!("CARGO_BIN_EXE_rookery-tools"));
        command.args(arguments).current_dir(&self.0).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::successful(self.command(arguments).output().unwrap())
    }

    /// Asserts that the command fails, and that its last word is a line that mentions the cause.
    pub fn assert_fails(&self, arguments: &str, cause: &str) {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{stderr}");
        let last_line = stderr.lines().last().unwrap();
        assert!(last_line.starts_with("error: ") && last_line.contains(cause), "{stderr}");
    }
}

impl Run {
    pub fn successful(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{stderr}");
        Self { stdout, stderr }
    }

    /// The other cells of each table row that has this first cell.
    pub fn rows(&self, title: &str) -> Vec<Vec<&str>> {
        let rows = self.stdout.lines().map(|line| line.split_terminator('|').skip(1).map(str::trim));
        rows.filter_map(|mut cells| (cells.next() == Some(title)).then(|| cells.collect())).collect()
    }

    pub fn row(&self, title: &str) -> Vec<&str> {
        self.rows(title).pop().unwrap_or_else(|| panic!("no row `{title}` in\n{}", self.stdout))
    }
}
