//! The thread that reads standard input, so that it is read even while the engine is busy.

use std::io::{self, BufRead, Read};
use std::thread;

use crossbeam::channel::Sender;

use super::command::Command;

/// Room for a game of 200,000 plies.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// Sends a command for each line, and [`Command::EndOfInput`] last.
pub fn spawn_reader(commands: Sender<Command>) -> io::Result<()> {
    let read_all = move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(command)) = read_command(&mut input) {
            if commands.send(command).is_err() {
                return;
            }
        }
        let _ = commands.send(Command::EndOfInput);
    };
    thread::Builder::new().name("input".into()).spawn(read_all).map(drop)
}

fn read_command(input: &mut impl BufRead) -> io::Result<Option<Command>> {
    let mut line = Vec::new();
    if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    let command = Command::parse(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}'));
    if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Command::TooLong { was_position: matches!(command, Command::Position(_)) }));
    }
    Ok(Some(command))
}
