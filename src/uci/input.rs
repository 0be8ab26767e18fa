//! The thread that reads standard input, so that it is read even while the engine is busy.

use std::io::{self, BufRead, Read};
use std::thread;

use crossbeam::channel::Sender;

use super::command::{Command, Work};
use crate::notation::source;

/// This length has room for a game of 200,000 plies.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// Sends the commands of each line, and [`Command::EndOfInput`] last.
pub fn spawn_reader(commands: Sender<Command>) -> io::Result<()> {
    let read_all = move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(line)) = read_line(&mut input) {
            if commands_of(&line).into_iter().any(|command| commands.send(command).is_err()) {
                return;
            }
        }
        let _ = commands.send(Command::EndOfInput);
    };
    thread::Builder::new().name("input".into()).spawn(read_all).map(drop)
}

/// `None` at the end of the input. Of a line that is too long, only enough is kept to show that.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    if is_too_long(&line) {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

fn is_too_long(line: &[u8]) -> bool {
    line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n")
}

pub fn commands_of(line: &[u8]) -> Vec<Command> {
    // Arena and other Windows GUIs send paths in the system's code page.
    let text = source::decode(line);
    let command = Command::parse(&text);
    let mut commands = vec![Command::Log(text.into_owned())];
    if is_too_long(line) {
        commands.push(Command::TooLong { was_position: matches!(command, Command::Position(_)) });
        // Even a refused `go` must get a `bestmove`.
        commands
            .extend(matches!(command, Command::Start(Work::Search(_))).then(|| Command::parse("go depth 1")));
    } else {
        commands.push(command);
    }
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_in_windows_1252_or_utf_8_keeps_its_letters() {
        for line in [
            &b"setoption name HashFile value Bj\xf6rn.hash\n"[..],
            "setoption name HashFile value Björn.hash".as_bytes(),
        ] {
            let expected = Command::SetOption { name: "HashFile".into(), value: "Björn.hash".into() };
            assert!(commands_of(line)[1] == expected);
        }
    }
}
