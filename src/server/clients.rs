//! The life of one connection: a page's, or that of a GUI behind `rookery attach`.

use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Message;

use super::command::{Command, Order};
use super::games;
use super::hub::Hub;
use super::mailbox::Mailbox;
use super::sections::{self, Sections};
use super::socket::Socket;
use super::tree_view::TreeView;
use crate::uci;

/// A GUI that falls this many messages behind is dropped.
const GUI_BACKLOG: usize = 1024;

#[derive(Clone)]
pub struct Clients {
    pub hub: Mailbox<Hub>,
    pub tree: Option<Mailbox<TreeView>>,
    pub sections: Sections,
}

impl Clients {
    pub async fn serve_page(self, Socket { mut incoming, outgoing }: Socket) {
        let mut watcher = self.sections.watch();
        self.hub.ask(Hub::welcome_page).await;
        let show = async { while outgoing.send(watcher.next().await).await.is_ok() {} };
        let obey = async {
            while let Some(message) = incoming.recv().await {
                let answer = self.obey(message).await;
                let mut answer = answer.unwrap_or_else(|cause| json!({ "error": format!("{cause:#}") }));
                if !answer.is_null() {
                    answer["now"] = sections::now().into();
                    let _ = outgoing.send(answer.to_string()).await;
                }
            }
        };
        // A command that has come in is carried out even if its page has gone.
        tokio::pin!(obey);
        tokio::select! {
            () = show => obey.await,
            () = &mut obey => {}
        }
    }

    /// The answer is null if the sections show all that there is to say.
    async fn obey(&self, message: Message) -> Result<Value> {
        let Message::Text(text) = message else { return self.load(message.into_data().into()).await };
        let command = serde_json::from_str(&text).map_err(|cause| format!("{:.200}", cause.to_string()));
        match command.map_err(anyhow::Error::msg).context("the message is not a command")? {
            Command::Load { text } => self.load(text.into()).await,
            Command::Steer { order, path, moves } => self.steer(order, path, moves).await,
            Command::Changes { since } => {
                let since = UNIX_EPOCH + Duration::from_millis((since as u64).min(sections::now()));
                let game = self.hub.ask(|hub| hub.game_after(&[])).await?;
                Ok(json!({ "changes": self.tree()?.ask(move |tree| tree.changes(&game, since)).await? }))
            }
            command => self.hub.ask(|hub| hub.obey(command)).await,
        }
    }

    async fn load(&self, bytes: Vec<u8>) -> Result<Value> {
        let loaded = tokio::task::spawn_blocking(|| games::load(bytes)).await??;
        self.hub.ask(|hub| hub.load(loaded)).await.map(|()| Value::Null)
    }

    async fn steer(&self, order: Order, path: Vec<String>, moves: Vec<String>) -> Result<Value> {
        let game = self.hub.ask(move |hub| hub.game_after(&path)).await?;
        self.tree()?.ask(move |tree| tree.steer(&game, order, &moves)).await?;
        self.hub.ask(move |hub| hub.heed_steering(order)).await;
        Ok(Value::Null)
    }

    fn tree(&self) -> Result<&Mailbox<TreeView>> {
        self.tree.as_ref().context("there is no tree; start the server with --tree")
    }

    /// Each message is a line of UCI, and an empty one is the end of the input.
    pub async fn serve_gui(self, Socket { mut incoming, outgoing }: Socket) {
        let (output, mut unsent) = mpsc::channel(GUI_BACKLOG);
        let gui = self.hub.ask(|hub| hub.welcome_gui(output)).await;
        let show = async {
            while let Some(text) = unsent.recv().await
                && outgoing.send(text).await.is_ok()
            {}
        };
        let obey = async {
            while let Some(message) = incoming.recv().await {
                let commands = match &*message.into_data() {
                    [] => vec![uci::command::Command::EndOfInput],
                    line => uci::input::commands_of(line),
                };
                self.hub
                    .ask(move |hub| commands.into_iter().for_each(|command| hub.obey_gui(gui, command)))
                    .await;
            }
        };
        tokio::select! {
            () = show => {}
            () = obey => {}
        }
        self.hub.send(move |hub| hub.dismiss_gui(gui));
    }
}
