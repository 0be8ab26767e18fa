//! Writing files so that a reader never sees half of one.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Creates or replaces a file in one step.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // A link is written through, not replaced.
        let path = &if path.exists() { path.canonicalize()? } else { path.to_owned() };
        let mut builder = tempfile::Builder::new();
        // Temporary files are private by default; this one should get what the umask allows.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.tempfile_in(path.parent().unwrap_or(path))?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now, rather than after long work, if a file cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(folder).map(drop).with_context(|| format!("cannot write {}", path.display()))
}
