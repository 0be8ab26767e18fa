//! Atomic file replacement: neither a reader nor a crash ever sees half a file.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

use super::files::is_stream;

/// Linux has the same limit.
const MAX_SYMLINK_DEPTH: usize = 40;

/// Lets `write` fill a new file, and only then puts it in the place of `path`.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // A device or a pipe has no contents to keep, and must stay what it is.
    if is_stream(path) {
        return write(&mut File::options().append(true).open(path)?);
    }
    let mut staged = StagedFile::new(path)?;
    write(staged.file())?;
    staged.commit()
}

/// A temporary file beside the file that it is to replace. It is deleted unless it is committed.
pub struct StagedFile {
    file: NamedTempFile,
    target: PathBuf,
}

impl StagedFile {
    /// If `path` is a symbolic link, the file that it points to is the target, and the link stays.
    pub fn new(path: &Path) -> io::Result<Self> {
        let target = follow_links(path)?;
        let permissions = fs::metadata(&target).ok().map(|old| old.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let mut builder = tempfile::Builder::new();
        // Named after its target, so that one left by a killed process can be recognised.
        builder.prefix(target.file_name().unwrap_or_default()).suffix(".partial");
        // Temporary files are private by default; this one should get what the umask allows.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let file = builder.tempfile_in(folder_of(&target)).map_err(without_temporary_name)?;
        permissions.map(|permissions| file.as_file().set_permissions(permissions)).transpose()?;
        Ok(Self { file, target })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Renames the file to its target, and makes both its contents and the rename survive a power cut.
    pub fn commit(self) -> io::Result<()> {
        sync(self.file.as_file())?;
        self.file.persist(&self.target)?;
        // Windows and some network drives cannot sync a folder. The file is in place all the same.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// Makes a file's contents survive a power cut, unless its file system cannot, like SMB under macOS.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        #[cfg(unix)]
        Err(error) if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOSYS | libc::EINVAL)) => {
            Ok(())
        }
        synced => synced,
    }
}

/// Fails now, rather than after long work, if [`replace_file`] could not put a file there.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(file) if file.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ if is_stream(path) => Ok(()),
        _ if path.as_os_str().as_encoded_bytes().ends_with(b"/") => Err(io::ErrorKind::IsADirectory.into()),
        _ => StagedFile::new(path).map(drop),
    }
}

/// The most bytes that a new file at `path` can have, by the free disk space and `ulimit -f`.
#[cfg(unix)]
pub fn room_for_file(path: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder_of(&follow_links(path).ok()?)).ok()?;
    // Some network and virtual file systems report no blocks at all.
    let free = (disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize));
    free.into_iter().chain(rustix::process::getrlimit(rustix::process::Resource::Fsize).current).min()
}

/// Unknown on this system.
#[cfg(not(unix))]
pub fn room_for_file(_: &Path) -> Option<u64> {
    None
}

/// The absolute path that a write to `path` goes to. Unlike `canonicalize`, it need not exist yet.
pub(super) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_SYMLINK_DEPTH {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path = folder_of(&path).join(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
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
