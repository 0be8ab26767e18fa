//! Writing a file so that neither a reader nor a crash ever sees half of it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Lets `write` fill a new file, and only then puts it in the place of `path`.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        // A device or a pipe has no contents to keep, and must stay what it is.
        Some(file) if !file.is_file() => return write(&mut File::options().write(true).open(path)?),
        Some(file) if file.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    // A link is written through, not replaced.
    let path = if path.exists() { path.canonicalize()? } else { std::path::absolute(path)? };
    let mut builder = tempfile::Builder::new();
    // Named after its target, so that one left by a killed process can be recognised.
    builder.prefix(path.file_name().unwrap_or_default()).suffix(".partial");
    // Temporary files are private by default; this one should get what the umask allows.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(&path)).map_err(without_temporary_name)?;
    existing.map(|old| file.as_file().set_permissions(old.permissions())).transpose()?;
    write(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// Fails now, rather than after long work, if a file cannot be put there.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    } else if path.exists() && fs::metadata(path)?.permissions().readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    tempfile::tempfile_in(std::path::absolute(path)?.parent().unwrap_or(path))
        .map(drop)
        .map_err(without_temporary_name)
}

fn without_temporary_name(error: io::Error) -> io::Error {
    match error.kind() {
        kind @ io::ErrorKind::NotFound => io::Error::new(kind, "its folder does not exist"),
        kind => kind.into(),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::os::unix::fs::{FileTypeExt, PermissionsExt};

    use super::*;

    #[test]
    fn permissions_are_kept_and_heeded() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (mode, is_replaced) in [(0o640, true), (0o444, false)] {
            fs::set_permissions(&file, PermissionsExt::from_mode(mode)).unwrap();
            assert_eq!(replace_file(file.path(), |file| file.write_all(b"new")).is_ok(), is_replaced);
            assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, mode);
        }
    }

    #[test]
    fn a_special_file_stays_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("socket");
        let _listener = std::os::unix::net::UnixListener::bind(&path).unwrap();
        assert!(
            replace_file(&path, |_| Ok(())).is_err() && fs::metadata(&path).unwrap().file_type().is_socket()
        );
    }
}
