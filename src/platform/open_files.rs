//! The limit on open files, which is often 256 or 1,024 until a process raises it.

/// Raises the limit, as far as the system allows, to leave room for `count` files beside the usual ones.
pub fn allow_open_files(count: usize) {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

        const USUAL_FILES: u64 = 1024;
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let wanted = (USUAL_FILES + count as u64).min(maximum.unwrap_or(u64::MAX));
        if current.is_some_and(|current| current < wanted) {
            // If this fails, the file that cannot be opened later gives the message.
            let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
        }
    }
    #[cfg(not(unix))]
    let _ = count;
}
