//! A scratch folder to run subcommands in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use assert_cmd::prelude::*;
use tempfile::TempDir;

use crate::cli::rookery;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// On the same file system, so that it can be linked to.
    pub fn beside_the_binary() -> Self {
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = rookery(&arguments.split(' ').collect::<Vec<_>>());
        command.current_dir(&self.0);
        command
    }

    /// What a successful run prints, with single spaces, and its warnings.
    pub fn run(&self, arguments: &str) -> (String, String) {
        let output = self.command(arguments).unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        (printed.split_whitespace().collect::<Vec<_>>().join(" "), String::from_utf8(output.stderr).unwrap())
    }

    #[track_caller]
    pub fn assert_fails(&self, arguments: &str, cause: &str) {
        let output = self.command(arguments).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains(cause), "{said}");
    }

    /// Kills a run as soon as `is_under_way`.
    pub fn kill(&self, arguments: &str, is_under_way: impl Fn() -> bool) {
        let mut run = self.command(arguments).spawn().unwrap();
        while !is_under_way() {
            assert!(run.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        run.kill().and_then(|()| run.wait()).unwrap();
    }
}
