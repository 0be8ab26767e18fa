//! The files by which `rookery attach` finds its user's server: one for each in `~/.rookery/servers`, private to that user.
//!
//! A server holds a lock on its file, so the file of one that was killed leads nobody to whoever has its port now.

use std::fs;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempPath};

use super::access::{Address, LocalAddress, machine_name};
use crate::platform;

const VERSION: u32 = 1;
const EXTENSION: &str = "json";

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// Several machines may share a home folder.
    machine: String,
    socket: SocketAddr,
    token: String,
}

/// A running server's file, which is deleted when this is dropped.
pub struct Entry {
    _file: NamedTempFile,
}

impl Entry {
    pub fn add(LocalAddress { socket, token }: &LocalAddress) -> Result<Self> {
        let folder = folder()?;
        fs::create_dir_all(&folder).map_err(platform::not_written(&folder))?;
        records()?.filter(|(_, _, is_alive)| !is_alive).for_each(|(path, ..)| _ = fs::remove_file(path));
        // A temporary file can be read by its owner alone.
        let mut file = tempfile::Builder::new().prefix("server-").tempfile_in(&folder)?;
        let machine = machine_name();
        let record =
            serde_json::to_vec(&Record { version: VERSION, machine, socket: *socket, token: token.clone() })?;
        // Windows lets nobody write under a shared lock. Until it is taken the file passes for a dead server's, and so
        // it has a name that nobody reads.
        file.write_all(&record)?;
        // Where the file system has no locks, every file passes for a live server's.
        let _ = file.as_file().lock_shared();
        let path = file.path().with_extension(EXTENSION);
        let file = NamedTempFile::from_parts(file.persist(&path)?, TempPath::try_from_path(path)?);
        Ok(Self { _file: file })
    }
}

/// The address of this user's server on this machine. With several, the port has to say which.
pub fn find_server(port: Option<u16>) -> Result<Address> {
    let is_wanted = |record: &Record| port.is_none_or(|port| port == record.socket.port());
    let found = records()?.filter_map(|(_, record, is_alive)| is_alive.then_some(record)).filter(is_wanted);
    match &found.collect::<Vec<_>>()[..] {
        [Record { socket, token, .. }] => Ok(Address { authority: socket.to_string(), token: token.clone() }),
        [] => {
            let place = port.map_or("this machine".into(), |port| format!("port {port}"));
            bail!("you have no server on {place}; start one with `rookery serve`")
        }
        several => {
            let ports: Vec<_> = several.iter().map(|record| record.socket.port().to_string()).collect();
            bail!("you have several servers, so give one's port: {}", ports.join(", "))
        }
    }
}

fn folder() -> Result<PathBuf> {
    Ok(std::env::home_dir().context("there is no home folder")?.join(".rookery").join("servers"))
}

/// This machine's files, each with whether its server still runs.
fn records() -> Result<impl Iterator<Item = (PathBuf, Record, bool)>> {
    let read = |entry: io::Result<fs::DirEntry>| {
        let path = Some(entry.ok()?.path()).filter(|path| path.extension() == Some(EXTENSION.as_ref()))?;
        // NFS gives an exclusive lock only on a file that is open for writing.
        let file = fs::File::options().read(true).write(true).open(&path).ok()?;
        let record: Record = serde_json::from_reader(io::BufReader::new(&file)).ok()?;
        let is_ours = record.version == VERSION && record.machine == machine_name();
        is_ours.then(|| (path, record, file.try_lock().is_err()))
    };
    Ok(fs::read_dir(folder()?).into_iter().flatten().filter_map(read))
}
