//! The signals that ask a process to end.

use std::sync::OnceLock;

static HANDLER: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Calls `handler` on another thread for Ctrl-C, SIGTERM, SIGHUP and a closed console. Call it once in a process.
///
/// A hang-up that is being ignored, as under `nohup`, stays ignored.
pub fn on_termination(handler: impl Fn() + Send + Sync + 'static) -> Result<(), ctrlc::Error> {
    let handler = HANDLER.get_or_init(|| Box::new(handler));
    #[cfg(unix)]
    let was_ignored = ignore_hangup();
    ctrlc::set_handler(handler)?;
    #[cfg(unix)]
    if was_ignored {
        ignore_hangup();
    }
    // SAFETY: the routine has the signature that Windows expects, and lives as long as the process.
    #[cfg(windows)]
    unsafe {
        windows_sys::Win32::System::Console::SetConsoleCtrlHandler(Some(on_console_event), 1);
    }
    Ok(())
}

/// Windows ends the process as soon as the handler of a closed console returns, which ctrlc's does at once. This one is
/// asked first, and waits until the program has saved and exited, or until Windows loses patience.
#[cfg(windows)]
extern "system" fn on_console_event(event: u32) -> i32 {
    if event >= windows_sys::Win32::System::Console::CTRL_CLOSE_EVENT {
        HANDLER.get().into_iter().for_each(|handler| handler());
        std::thread::sleep(std::time::Duration::MAX);
    }
    0
}

/// Returns whether it was ignored before.
#[cfg(unix)]
fn ignore_hangup() -> bool {
    // SAFETY: `SIG_IGN` installs no code of ours, so there is no handler that could break any invariant.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}
