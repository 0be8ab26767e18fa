//! `rookery serve`, through its WebSocket and through `rookery attach`. The browser tests drive its page.

mod attach;
mod board;
mod guards;
mod play;
mod restart;
mod tree;

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::driver::Gui;
use crate::folder::Folder;

/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(120);

struct Server {
    child: Child,
    /// The first line of its output.
    address: String,
    port: u16,
    token: String,
}

/// A command whose home is the folder, so that it finds no other test's server.
fn at_home(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command(arguments);
    command.env("HOME", folder.path("")).env("USERPROFILE", folder.path(""));
    command
}

fn attached(folder: &Folder) -> Gui {
    Gui::of_command(&mut at_home(folder, "attach"))
}

impl Server {
    fn start(folder: &Folder, flags: &str) -> Self {
        let mut command = at_home(folder, format!("serve --port 0 --threads 1 --hash 4 {flags}").trim());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (port, token) =
            address.strip_prefix("http://127.0.0.1:").unwrap().split_once("/?token=").unwrap();
        Self { child, port: port.parse().unwrap(), token: token.into(), address }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).and_then(|()| stream.set_nodelay(true)).unwrap();
        stream
    }

    fn socket(&self, path: &str) -> WebSocket<TcpStream> {
        let url = format!("ws://127.0.0.1:{}{path}?token={}", self.port, self.token);
        tungstenite::client(url, self.connect()).unwrap().0
    }

    fn page(&self) -> Page {
        let mut page = Page { socket: self.socket("/socket"), state: json!({}) };
        page.until(|state| state["offer"].is_object());
        page
    }

    /// Returns what it has said on standard error.
    #[cfg(unix)]
    fn terminate(mut self) -> String {
        let process = rustix::process::Pid::from_child(&self.child);
        rustix::process::kill_process(process, rustix::process::Signal::TERM).unwrap();
        assert!(self.child.wait().unwrap().success());
        std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Does what the page does with its WebSocket.
struct Page {
    socket: WebSocket<TcpStream>,
    /// The latest of each section, and the answers that have not been taken.
    state: Value,
}

impl Page {
    fn send(&mut self, command: Value) -> &mut Self {
        self.socket.send(Message::text(command.to_string())).unwrap();
        self
    }

    /// Sends a command that has no arguments.
    fn press(&mut self, name: &str) -> &mut Self {
        self.send(json!({ "do": name }))
    }

    /// Sends a command about the place on the board.
    fn here(&mut self, mut command: Value) -> &mut Self {
        (command["game"], command["node"]) =
            (self.state["place"]["game"].clone(), self.state["place"]["node"].clone());
        self.send(command)
    }

    fn steer(&mut self, order: &str, moves: &[&str]) -> &mut Self {
        let fen = self.state["place"]["fen"].clone();
        self.send(json!({ "do": "steer", "order": order, "fen": fen, "path": [], "moves": moves }))
    }

    /// Waits for the next iteration. The plot's time goes on over a restart of the search, but the statistics' does not.
    #[track_caller]
    fn assert_search_is_unbroken(&mut self) -> &mut Self {
        let samples = self.state["plot"].as_array().unwrap().len();
        self.until(|state| state["plot"][samples].is_object());
        let times = [&self.state["plot"][samples], &self.state["engine"]["statistics"]]
            .map(|part| part["time"].as_u64());
        assert!(times.is_sorted(), "the search has started again: {times:?}");
        self
    }

    /// Plays moves, and waits until the board has gone on.
    fn play(&mut self, moves: &str) -> &mut Self {
        let before = self.state["place"].clone();
        self.here(json!({ "do": "move", "moves": moves.split(' ').collect::<Vec<_>>() }));
        self.until(|state| state["place"] != before)
    }

    fn load(&mut self, bytes: impl Into<Vec<u8>>) -> &mut Self {
        let before = self.state["game"]["id"].clone();
        self.socket.send(Message::binary(bytes.into())).unwrap();
        self.until(|state| state["game"]["id"] != before)
    }

    /// No command may be refused meanwhile.
    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Value) -> bool) -> &mut Self {
        let started = Instant::now();
        while !holds(&self.state) {
            assert!(self.state["error"].is_null(), "{}", self.state["error"]);
            assert!(started.elapsed() < TIMEOUT, "{}", self.state);
            if let Message::Text(text) = self.socket.read().unwrap() {
                let mut message: Value = serde_json::from_str(&text).unwrap();
                self.state.as_object_mut().unwrap().append(message.as_object_mut().unwrap());
            }
        }
        self
    }

    /// Waits until the lines are those of the board's position, and have this depth.
    #[track_caller]
    fn until_depth(&mut self, depth: u64) -> &mut Self {
        self.until(|state| {
            state["engine"]["fen"] == state["place"]["fen"]
                && state["engine"]["lines"][0]["depth"].as_u64() >= Some(depth)
        })
    }

    #[track_caller]
    fn answer(&mut self, name: &str) -> Value {
        self.until(|state| !state[name].is_null()).state[name].take()
    }

    #[track_caller]
    fn assert_refused(&mut self, cause: &str) -> &mut Self {
        let error = self.answer("error");
        assert!(error.as_str().unwrap().contains(cause), "{error}");
        self
    }

    /// With single spaces.
    fn pgn(&mut self) -> String {
        self.press("pgn").answer("pgn").as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// The first move of each line, in SAN.
fn first_moves(lines: &Value) -> Vec<&str> {
    lines.as_array().unwrap().iter().map(|line| line["moves"][0]["san"].as_str().unwrap()).collect()
}
