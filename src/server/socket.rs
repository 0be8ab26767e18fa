//! A WebSocket as two channels, with the limits that keep one client from holding anything up.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

pub const MAX_MESSAGE_BYTES: usize = 4 << 20;
const PING_INTERVAL: Duration = Duration::from_secs(5);
/// A client that answers no ping or takes no message for this long has gone, as a sleeping laptop does.
const PATIENCE: Duration = Duration::from_secs(30);
/// The client has this long to read why it is refused.
const FAREWELL: Duration = Duration::from_secs(2);

pub fn config() -> WebSocketConfig {
    const BUFFER_BYTES: usize = 8 << 10;
    let limit = Some(MAX_MESSAGE_BYTES);
    WebSocketConfig::default().read_buffer_size(BUFFER_BYTES).max_message_size(limit).max_frame_size(limit)
}

/// Both channels close when the line does, and dropping `outgoing` closes the line.
pub struct Socket {
    /// Only text and binary messages.
    pub incoming: mpsc::Receiver<Message>,
    pub outgoing: mpsc::Sender<String>,
}

impl Socket {
    /// The future keeps the line, for as long as it is polled.
    pub fn over<Stream>(stream: WebSocketStream<Stream>) -> (Self, impl Future<Output = ()>)
    where
        Stream: AsyncRead + AsyncWrite + Unpin,
    {
        let ((received, incoming), (outgoing, unsent)) = (mpsc::channel(1), mpsc::channel(1));
        (Self { incoming, outgoing }, keep_line(stream, received, unsent))
    }
}

async fn keep_line<Stream: AsyncRead + AsyncWrite + Unpin>(
    mut stream: WebSocketStream<Stream>,
    received: mpsc::Sender<Message>,
    unsent: mpsc::Receiver<String>,
) {
    let (writer, reader) = (&mut stream).split();
    let (code, reason) = tokio::select! {
        ending = read(reader, received) => ending,
        ending = write(writer, unsent) => ending,
    };
    let farewell = async {
        let _ = stream.close(Some(CloseFrame { code, reason: reason.into() })).await;
        // Closing with unread input would reset the connection, and the client might lose the reason.
        stream.get_mut().shutdown().await?;
        tokio::io::copy(stream.get_mut(), &mut tokio::io::sink()).await
    };
    let _ = timeout(FAREWELL, farewell).await;
}

/// Why a line is closed.
type Ending = (CloseCode, String);

fn too_slow() -> Ending {
    (CloseCode::Policy, format!("the client has not kept up for {} seconds", PATIENCE.as_secs()))
}

async fn read(
    mut reader: impl StreamExt<Item = Result<Message, Error>> + Unpin,
    received: mpsc::Sender<Message>,
) -> Ending {
    loop {
        match timeout(PATIENCE, reader.next()).await {
            Ok(Some(Ok(message @ (Message::Text(_) | Message::Binary(_))))) => {
                _ = received.send(message).await
            }
            Ok(Some(Ok(Message::Close(_))) | None) => return (CloseCode::Normal, String::new()),
            Ok(Some(Ok(_))) => {}
            Ok(Some(Err(Error::Capacity(_)))) => {
                return (CloseCode::Size, format!("a message may have {} MiB", MAX_MESSAGE_BYTES >> 20));
            }
            Ok(Some(Err(_))) => return (CloseCode::Protocol, "that is not a valid WebSocket message".into()),
            Err(_) => return too_slow(),
        }
    }
}

async fn write(mut writer: impl SinkExt<Message> + Unpin, mut unsent: mpsc::Receiver<String>) -> Ending {
    let mut pings = tokio::time::interval_at(tokio::time::Instant::now() + PING_INTERVAL, PING_INTERVAL);
    loop {
        let message = tokio::select! {
            text = unsent.recv() => text.map(Message::text),
            _ = pings.tick() => Some(Message::Ping(Default::default())),
        };
        let Some(message) = message else { return (CloseCode::Normal, String::new()) };
        if !timeout(PATIENCE, writer.send(message)).await.is_ok_and(|sent| sent.is_ok()) {
            return too_slow();
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::Instant;
    use tokio_tungstenite::tungstenite::protocol::Role;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_client_that_never_reads_is_dropped_and_told_why_but_an_idle_one_stays() {
        for reads in [false, true] {
            let (near, far) = tokio::io::duplex(1 << 10);
            let (_socket, line) =
                Socket::over(WebSocketStream::from_raw_socket(near, Role::Server, None).await);
            let (line, started) = (tokio::spawn(line), Instant::now());
            let mut client = WebSocketStream::from_raw_socket(far, Role::Client, None).await;
            if !reads {
                tokio::time::sleep(PATIENCE + FAREWELL / 2).await;
            }
            let mut message = client.next().await.unwrap().unwrap();
            while message.is_ping() && started.elapsed() < 10 * PATIENCE {
                message = client.next().await.unwrap().unwrap();
            }
            assert_eq!(message.is_ping(), reads);
            assert_eq!(message.to_text().unwrap().contains("not kept up for 30 seconds"), !reads);
            line.abort();
        }
    }
}
