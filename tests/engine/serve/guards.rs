//! Who is kept out, and what a faulty client can and cannot do.

use std::io::{Read, Write};

use serde_json::json;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::Server;
use crate::folder::Folder;

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                       Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

/// The whole answer to a request, in which `TOKEN` and `PORT` stand for the server's.
fn answer(server: &Server, request: &str) -> String {
    let mut stream = server.connect();
    let request = request.replace("TOKEN", &server.token).replace("PORT", &server.port.to_string());
    stream.write_all(format!("{request}\r\n").as_bytes()).unwrap();
    let mut answer = Vec::new();
    // A server that refuses a request without reading all of it resets the connection.
    let _ = stream.read_to_end(&mut answer);
    String::from_utf8(answer).unwrap()
}

#[test]
fn every_request_needs_the_token_and_the_servers_own_host_and_origin() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    assert!(server.token.len() == 32 && server.token != Server::start(&folder, "").token);
    let own = "Host: 127.0.0.1:PORT\r\n";
    let cut_token = format!("?token={}", &server.token[..31]);
    for (query, headers, reason) in [
        ("", own, "token is missing"),
        ("?token=", own, "token is wrong"),
        ("?token=TOKEN0", own, "token is wrong"),
        (&cut_token, own, "token is wrong"),
        ("?token=TOKEN", "", "The Host"),
        ("?token=TOKEN", "Host: example.org:PORT\r\n", "The Host"),
        ("?token=TOKEN", "Host: localhost.example.org\r\n", "The Host"),
        ("?token=TOKEN", "Host: 192.0.2.1\r\n", "The Host"),
        ("?token=TOKEN", "Host: localhost\r\nHost: example.org\r\n", "The Host"),
        ("?token=TOKEN", "Host: localhost:PORT\r\nOrigin: http://example.org\r\n", "The Origin"),
        ("?token=TOKEN", "Host: localhost:PORT\r\nOrigin: http://localhost:1\r\n", "The Origin"),
        ("?token=TOKEN", "Host: localhost:PORT\r\nOrigin: null\r\n", "The Origin"),
    ] {
        for path in ["/", "/page.js", "/board-3d.js", "/socket", "/uci", "/other"] {
            let answer = answer(&server, &format!("GET {path}{query} HTTP/1.1\r\n{headers}{UPGRADE}"));
            assert!(answer.starts_with("HTTP/1.1 403") && answer.contains(reason), "{headers}{answer}");
            assert!(!answer.contains(&server.token));
        }
    }
    for host in ["127.0.0.1:PORT", "LocalHost:9000", "[::1]:PORT"] {
        let page = answer(
            &server,
            &format!("GET /?token=TOKEN HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n"),
        );
        assert!(
            page.starts_with("HTTP/1.1 200") && page.contains("content-security-policy: default-src 'none';")
        );
    }
    for (request, status) in [
        ("GET /../Cargo.toml?token=TOKEN HTTP/1.1\r\nHost: localhost\r\n".into(), 404),
        ("GET /socket?token=TOKEN HTTP/1.1\r\nHost: localhost\r\n".into(), 400),
        ("DELETE /?token=TOKEN HTTP/1.1\r\nHost: localhost\r\n".into(), 405),
        ("POST /?token=TOKEN HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n".into(), 413),
        (format!("GET /?token=TOKEN HTTP/1.1\r\nHost: localhost\r\nCookie: {}", "a".repeat(70_000)), 431),
        ("uci\r\n".into(), 400),
    ] {
        assert!(answer(&server, &request).starts_with(&format!("HTTP/1.1 {status}")), "{request:.80}");
    }
}

#[test]
fn faulty_clients_are_refused_and_disturb_neither_the_search_nor_the_others() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let mut page = server.page();
    page.until_depth(8);
    for text in ["", "{", "[]", r#"{"do":"fly"}"#, r#"{"do":"lines","count":-1}"#, &"[".repeat(100_000)] {
        page.socket.send(Message::text(text)).unwrap();
        page.assert_refused("not a command");
    }
    page.send(json!({ "do": "goto", "fen": "8/8", "moves": [] })).assert_refused("FEN");
    page.socket.send(Message::binary(zstd::encode_all(&[b' '; 5 << 20][..], 1).unwrap())).unwrap();
    page.assert_refused("4 MiB");

    for path in ["/socket", "/uci"] {
        let (mut oversized, mut malformed) = (server.socket(path), server.socket(path));
        oversized.send(Message::binary(vec![b' '; (4 << 20) + 1])).unwrap();
        malformed.get_mut().write_all(&[0xff; 64]).unwrap();
        for (mut socket, code) in [(oversized, CloseCode::Size), (malformed, CloseCode::Protocol)] {
            let close = std::iter::repeat_with(|| socket.read().unwrap()).find(Message::is_close);
            assert!(
                matches!(close, Some(Message::Close(Some(frame))) if frame.code == code && !frame.reason.is_empty())
            );
        }
    }

    // This one asks for far more than the buffers between the two can hold, and never reads.
    let mut deaf = server.socket("/uci");
    let _ = (0..30_000).try_for_each(|_| deaf.send(Message::binary("uci")));
    let idle: Vec<_> = (0..200).map(|_| server.connect()).collect();
    let url = format!("ws://127.0.0.1:{}/socket?token={}", server.port, server.token);
    let attempts = (0..64).map(|_| {
        tokio_tungstenite::tungstenite::client(&url, server.connect()).map_err(|error| error.to_string())
    });
    let sockets: Vec<_> = attempts.collect();
    assert!(sockets[0].is_ok() && sockets[63].as_ref().is_err_and(|error| error.contains("503")));

    page.assert_search_is_unbroken().play("e2e4").until_depth(3);
    drop(idle);
}
