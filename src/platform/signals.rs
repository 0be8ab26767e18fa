//! The signals that ask a process to end.

/// Calls `handler` on another thread for Ctrl-C, SIGTERM and SIGHUP. Call it once in a process.
///
/// A hang-up that is being ignored, as under `nohup`, stays ignored.
pub fn on_termination(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    #[cfg(unix)]
    let was_ignored = ignore_hangup();
    ctrlc::set_handler(handler)?;
    #[cfg(unix)]
    if was_ignored {
        ignore_hangup();
    }
    Ok(())
}

/// Returns whether it was ignored before.
#[cfg(unix)]
fn ignore_hangup() -> bool {
    // SAFETY: `SIG_IGN` installs no code of ours, so there is no handler that could break any invariant.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}
