//! The GUI's end of the line to a server. It only passes lines on, and the server speaks the UCI.

use std::io::{BufReader, Read, Write};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::access::Address;
use crate::uci::input::read_line;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The server pings far more often than this.
const MAX_SILENCE: Duration = Duration::from_secs(60);

/// Returns when the server has dismissed the GUI, after `quit` or the end of the input.
pub fn attach(address: &Address, input: impl Read + Send + 'static, mut output: impl Write) -> Result<()> {
    let (sender, mut lines) = mpsc::channel(1);
    thread::Builder::new().name("input".into()).spawn(move || {
        let mut input = BufReader::new(input);
        while let Ok(Some(line)) = read_line(&mut input)
            && sender.blocking_send(line).is_ok()
        {}
        let _ = sender.blocking_send(Vec::new());
    })?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let Address { authority, token } = address;
        let url = format!("ws://{authority}/uci?token={token}");
        let connected = tokio::time::timeout(
            CONNECT_TIMEOUT,
            tokio_tungstenite::connect_async_with_config(url, None, true),
        );
        let connected =
            connected.await.map_err(anyhow::Error::from).and_then(|result| result.map_err(refusal));
        let (socket, _) = connected.with_context(|| format!("cannot attach to {authority}"))?;
        let (mut writer, mut reader) = socket.split();
        tokio::spawn(async move {
            while let Some(line) = lines.recv().await
                && writer.send(Message::binary(line)).await.is_ok()
            {}
        });
        loop {
            match tokio::time::timeout(MAX_SILENCE, reader.next()).await {
                Ok(Some(Ok(Message::Text(text)))) => output.write_all(format!("{text}\n").as_bytes())?,
                Ok(Some(Ok(Message::Close(frame)))) => {
                    match frame.filter(|frame| frame.code != CloseCode::Normal) {
                        Some(frame) => bail!("the server has closed the line: {}", frame.reason),
                        None => return Ok(()),
                    }
                }
                Ok(Some(Ok(_))) => {}
                _ => bail!("the line to the server has dropped"),
            }
        }
    })
}

/// The server's own words, if it has answered.
fn refusal(error: Error) -> anyhow::Error {
    match error {
        Error::Http(response) => {
            let reason = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            anyhow!("{}: {:.200}", response.status(), reason.trim())
        }
        Error::Io(cause) => cause.into(),
        other => other.into(),
    }
}
