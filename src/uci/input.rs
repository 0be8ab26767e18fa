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
        while let Ok(Some(read)) = read_line(&mut input) {
            if read.into_iter().any(|command| commands.send(command).is_err()) {
                return;
            }
        }
        let _ = commands.send(Command::EndOfInput);
    };
    thread::Builder::new().name("input".into()).spawn(read_all).map(drop)
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<Command>>> {
    let mut line = Vec::new();
    if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    // Arena and other Windows GUIs send paths in the system's code page.
    let text = source::decode(&line);
    let command = Command::parse(&text);
    let mut commands = vec![Command::Log(text.into_owned())];
    if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        commands.push(Command::TooLong { was_position: matches!(command, Command::Position(_)) });
        // Even a refused `go` must get a `bestmove`.
        commands
            .extend(matches!(command, Command::Start(Work::Search(_))).then(|| Command::parse("go depth 1")));
    } else {
        commands.push(command);
    }
    Ok(Some(commands))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_in_windows_1252_or_utf_8_keeps_its_letters() {
        for mut line in [
            &b"setoption name HashFile value Bj\xf6rn.hash\n"[..],
            "setoption name HashFile value Björn.hash".as_bytes(),
        ] {
            let expected = Command::SetOption { name: "HashFile".into(), value: "Björn.hash".into() };
            assert!(read_line(&mut line).unwrap().unwrap()[1] == expected);
        }
    }
}
