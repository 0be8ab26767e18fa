//! The life of one connection: a page's, or that of a GUI behind `rookery attach`.

use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use super::command::Command;
use super::games;
use super::gui::Gui;
use super::hub::{Hub, Outcome};
use super::mailbox::Mailbox;
use super::sections::{self, Sections};
use super::socket::Socket;
use crate::uci;

/// A GUI that is ahead of its answers waits this long, and is then looked at again.
const GUI_PAUSE: Duration = Duration::from_millis(5);

#[derive(Clone)]
pub struct Clients {
    pub hub: Mailbox<Hub>,
    pub sections: Sections,
    /// The server's evaluation, which `uci` names to a GUI.
    pub evaluation_name: String,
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
        let command: Command = command.map_err(anyhow::Error::msg).context("the message is not a command")?;
        match self.hub.ask(|hub| hub.obey(command)).await? {
            Outcome::Answer(answer) => Ok(answer),
            Outcome::Load(text) => self.load(text.into()).await,
            Outcome::Steer { tree, game, order, moves } => {
                tree.ask(move |tree| tree.steer(&game, order, &moves)).await?;
                self.hub.ask(move |hub| hub.heed_steering(order)).await;
                Ok(Value::Null)
            }
            Outcome::Changes { tree, game, since } => {
                let since = UNIX_EPOCH + Duration::from_millis((since as u64).min(sections::now()));
                Ok(json!({ "changes": tree.ask(move |tree| tree.changes(&game, since)).await? }))
            }
        }
    }

    async fn load(&self, bytes: Vec<u8>) -> Result<Value> {
        let loaded = tokio::task::spawn_blocking(|| games::load(bytes)).await??;
        self.hub.ask(|hub| hub.load(loaded)).await.map(|()| Value::Null)
    }

    /// Each message is a line of UCI, and an empty one is the end of the input.
    pub async fn serve_gui(self, Socket { mut incoming, outgoing }: Socket) {
        let (gui, mut unsent) = Gui::new(self.evaluation_name);
        let gui = self.hub.ask(|hub| hub.welcome_gui(gui)).await;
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
                while self.hub.ask(move |hub| hub.has_gui_to_wait(gui)).await {
                    tokio::time::sleep(GUI_PAUSE).await;
                }
            }
        };
        tokio::select! {
            () = show => {}
            () = obey => {}
        }
        self.hub.send(move |hub| hub.dismiss_gui(gui));
    }
}
