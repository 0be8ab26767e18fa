//! Threads that each drive their own engines and report to the calling thread.

use std::num::NonZeroUsize;
use std::thread;

use anyhow::Result;
use crossbeam::channel::unbounded;
use rookery::internal::client::{EngineError, ProcessError, StopFlag};

/// What a command that can be resumed says when it ends before its goal.
pub const STOPPED: &str = "Stopped. The same command goes on from here.";

/// Runs `work` on several threads and passes all that they report to `collect`, until they have returned.
/// The first error on either side raises `stop` and is returned.
pub fn run<T: Send>(
    concurrency: NonZeroUsize,
    stop: &StopFlag,
    work: impl Fn(&dyn Fn(T)) -> Result<()> + Sync,
    mut collect: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (sender, reports) = unbounded();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, concurrency.get()) {
            let work = &work;
            scope.spawn(move || {
                let send = |report| sender.send(report).expect("the receiver outlives the workers");
                if let Err(error) = work(&|report| send(Ok(report))) {
                    send(Err(error));
                }
            });
        }
        let mut outcome = Ok(());
        for report in &reports {
            // Reports that follow an error are finished work, and are still collected.
            if let Err(error) = unless_interrupted(report.and_then(&mut collect)) {
                stop.raise();
                outcome = outcome.and(Err(error));
            }
        }
        outcome
    })
}

/// Turns an interruption into success, since Ctrl-C is a normal way to end a run.
pub fn unless_interrupted(result: Result<()>) -> Result<()> {
    match result {
        Err(error) if is_interruption(&error) => Ok(()),
        other => other,
    }
}

fn is_interruption(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(ProcessError::Interrupted))
        || matches!(error.downcast_ref(), Some(EngineError::Process(ProcessError::Interrupted)))
}

pub fn all_cores() -> NonZeroUsize {
    NonZeroUsize::new(rookery::internal::platform::numa::logical_cores()).unwrap_or(NonZeroUsize::MIN)
}
