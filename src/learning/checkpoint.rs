//! The state of a long job, as JSON.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::platform;

pub fn save(path: &Path, state: &impl Serialize) -> io::Result<()> {
    let text = serde_json::to_vec(state)?;
    platform::replace_file(path, |file| io::Write::write_all(file, &text))
}

/// `None` if there is no such file. Its field `kind` has the format's version.
pub fn load<T: DeserializeOwned>(path: &Path, kind: &str, version: u64) -> io::Result<Option<T>> {
    if !fs::exists(path)? {
        return Ok(None);
    }
    let state: serde_json::Value =
        serde_json::from_reader(BufReader::new(File::open(path)?)).unwrap_or_default();
    match state[kind].as_u64() {
        None => Err(io::Error::other("it is damaged, or not a checkpoint of this command")),
        Some(found) if found > version => {
            Err(io::Error::other(format!("format version {found} is newer than this Rookery")))
        }
        Some(_) => Ok(Some(serde_json::from_value(state)?)),
    }
}
