//! Checkpoints of long jobs, as JSON files.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::platform::{self, Existing, Lock, named};

/// The file is locked for as long as this exists. Errors name the file.
pub struct Checkpoint {
    path: PathBuf,
    _lock: Lock,
}

impl Checkpoint {
    pub fn lock(path: &Path) -> io::Result<Self> {
        let lock = platform::check_writable(path).and_then(|()| Lock::take(path));
        Ok(Self { path: path.into(), _lock: lock.map_err(named(path))? })
    }

    /// The usual place of a job's checkpoint.
    pub fn beside(output: &Path) -> io::Result<PathBuf> {
        if platform::is_stream(output) {
            return Err(named(output)(io::Error::other(
                "it is not a file, so no checkpoint can go beside it",
            )));
        }
        Ok(output.with_added_extension("checkpoint"))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn save(&self, state: &impl Serialize) -> io::Result<()> {
        let text = serde_json::to_vec(state)?;
        platform::replace_file(&self.path, |file| file.write_all(&text)).map_err(named(&self.path))
    }

    /// `None` if there is no such file. The JSON field named by `kind` holds the format's version.
    pub fn load<T: DeserializeOwned>(&self, kind: &str, version: u64) -> io::Result<Option<T>> {
        let read = || {
            let file = BufReader::new(platform::open_regular(&self.path)?);
            let state: serde_json::Value = serde_json::from_reader(file).unwrap_or_default();
            let foreign = || io::Error::other("it is damaged, or not a checkpoint of this command");
            platform::check_version(state[kind].as_u64().ok_or_else(foreign)?, version)?;
            Ok(serde_json::from_value(state)?)
        };
        fs::exists(&self.path).and_then(|exists| exists.then(read).transpose()).map_err(named(&self.path))
    }
}

/// The checksums of a job's last two outputs, by which it knows its own file. A checkpoint is saved before the output
/// is, so after a kill the file may be either of them.
#[derive(Default, Serialize, Deserialize)]
pub struct LastOutputs([Option<u32>; 2]);

impl LastOutputs {
    /// `job` is a checksum of any settings in which jobs that share a checkpoint can differ.
    pub fn add(&mut self, job: u32, contents: &[u8]) {
        let checksum = Some(job ^ crc32fast::hash(contents));
        if self.0[0] != checksum {
            self.0 = [checksum, self.0[0]];
        }
    }

    pub fn judge(&self, job: u32, path: &Path) -> io::Result<Existing> {
        Ok(Existing::own_if(self.0.contains(&Some(job ^ platform::crc32(0, File::open(path)?)?))))
    }
}
