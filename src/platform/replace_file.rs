//! Writing a file so that neither a reader nor a crash ever sees half of it.

use std::fs::File;
use std::io;
use std::path::Path;

/// Lets `write` fill a new file, and only then puts it in the place of `path`.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // A link is written through, not replaced.
    let path = if path.exists() { path.canonicalize()? } else { std::path::absolute(path)? };
    let mut builder = tempfile::Builder::new();
    // Named after its target, so that one left by a killed process can be recognised.
    builder.prefix(path.file_name().unwrap_or_default()).suffix(".partial");
    // Temporary files are private by default; this one should get what the umask allows.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(&path))?;
    write(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
