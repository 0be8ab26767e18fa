//! Checkpoints of long jobs, as JSON files.

use std::fs;
use std::io::{self, BufReader};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::platform;

pub fn save(path: &Path, state: &impl Serialize) -> io::Result<()> {
    let text = serde_json::to_vec(state)?;
    platform::replace_file(path, |file| io::Write::write_all(file, &text))
}

/// `None` if there is no such file. The JSON field named by `kind` holds the format's version.
pub fn load<T: DeserializeOwned>(path: &Path, kind: &str, version: u64) -> io::Result<Option<T>> {
    if !fs::exists(path)? {
        return Ok(None);
    }
    let state: serde_json::Value =
        serde_json::from_reader(BufReader::new(platform::open_regular(path)?)).unwrap_or_default();
    let foreign = || io::Error::other("it is damaged, or not a checkpoint of this command");
    platform::check_version(state[kind].as_u64().ok_or_else(foreign)?, version)?;
    Ok(Some(serde_json::from_value(state)?))
}
