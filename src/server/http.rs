//! Accepts connections, and answers each request with the page, a script, a WebSocket or a refusal.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

use super::access::Access;
use super::clients::Clients;
use super::page;
use super::socket::{self, Socket};
use crate::web;

/// Beyond this many unanswered connections the oldest is dropped, so that idle ones cannot lock the owner out.
const MAX_CONNECTIONS: usize = 128;
const MAX_SOCKETS: usize = 64;
/// Browsers send the cookies of every other server on `localhost` too.
const MAX_HEADER_BYTES: usize = 64 << 10;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
/// An error in accepting, such as having too many open files, may pass in this time.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
const LAST_WORDS: Duration = Duration::from_millis(500);

const SAFEGUARDS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // These two keep the token out of other sites' logs, and off the disk.
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

type Response = hyper::Response<Full<Bytes>>;

pub struct Site {
    access: Access,
    clients: Clients,
    free_sockets: Arc<Semaphore>,
}

impl Site {
    pub fn new(access: Access, clients: Clients) -> Arc<Self> {
        Self { access, clients, free_sockets: Semaphore::new(MAX_SOCKETS).into() }.into()
    }

    /// Returns only if it cannot start.
    pub async fn serve(self: &Arc<Self>, listener: std::net::TcpListener) -> io::Result<()> {
        listener.set_nonblocking(true)?;
        let listener = TcpListener::from_std(listener)?;
        let mut connections = VecDeque::<JoinHandle<_>>::new();
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            };
            connections.retain(|connection| !connection.is_finished());
            if connections.len() >= MAX_CONNECTIONS {
                connections.pop_front().inspect(|oldest| oldest.abort());
            }
            connections
                .push_back(tokio::spawn(tokio::time::timeout(REQUEST_TIMEOUT, self.clone().answer(stream))));
            // Each connection gets its turn before a flood of later ones could push it out.
            tokio::task::yield_now().await;
        }
    }

    /// Gives the last messages a moment to leave.
    pub async fn let_sockets_close(&self) {
        let _ = tokio::time::timeout(LAST_WORDS, self.free_sockets.acquire_many(MAX_SOCKETS as u32)).await;
    }

    async fn answer(self: Arc<Self>, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let local = stream.local_addr()?.ip();
        let service =
            service_fn(|request| std::future::ready(Ok::<_, Infallible>(self.respond(request, local))));
        let mut server = http1::Builder::new();
        server.max_buf_size(MAX_HEADER_BYTES).half_close(true);
        server.serve_connection(TokioIo::new(stream), service).with_upgrades().await.map_err(io::Error::other)
    }

    fn respond(&self, request: Request<Incoming>, local: IpAddr) -> Response {
        if let Err(reason) = self.access.check(&request, local) {
            return refusal(StatusCode::FORBIDDEN, reason);
        }
        if !request.body().is_end_stream() {
            return refusal(StatusCode::PAYLOAD_TOO_LARGE, "This server takes no request bodies.");
        }
        if ![Method::GET, Method::HEAD].contains(request.method()) {
            return refusal(StatusCode::METHOD_NOT_ALLOWED, "This server takes only GET.");
        }
        let script = |text| document("text/javascript; charset=utf-8", text);
        match request.uri().path() {
            "/" => document("text/html; charset=utf-8", self.page()),
            "/page.js" => script(web::module(page::SCRIPTS)),
            "/board-3d.js" => script(web::bundle(page::board_3d::SCRIPTS)),
            "/socket" => self.upgrade(request, Clients::serve_page),
            "/uci" => self.upgrade(request, Clients::serve_gui),
            _ => refusal(StatusCode::NOT_FOUND, "There is no such page."),
        }
    }

    fn page(&self) -> String {
        let script =
            format!("<script type=\"module\" src=\"/page.js?token={}\"></script>", self.access.token());
        web::opening("<title>Rookery</title>", page::STYLES) + &script + "\n</body>\n</html>\n"
    }

    fn upgrade<Served>(&self, request: Request<Incoming>, serve: fn(Clients, Socket) -> Served) -> Response
    where
        Served: Future<Output = ()> + Send + 'static,
    {
        let Ok((response, upgraded)) = hyper_tungstenite::upgrade(request, Some(socket::config())) else {
            return refusal(StatusCode::BAD_REQUEST, "This address is for a WebSocket.");
        };
        let Ok(place) = self.free_sockets.clone().try_acquire_owned() else {
            let reason = format!("The server has {MAX_SOCKETS} pages and GUIs already.");
            return refusal(StatusCode::SERVICE_UNAVAILABLE, &reason);
        };
        let clients = self.clients.clone();
        tokio::spawn(async move {
            if let Ok(stream) = upgraded.await {
                let (socket, line) = Socket::over(stream);
                tokio::join!(serve(clients, socket), line);
            }
            drop(place);
        });
        response
    }
}

fn document(kind: &'static str, text: String) -> Response {
    let mut response = Response::new(text.into());
    for (name, value) in
        SAFEGUARDS.into_iter().chain([(header::CONTENT_TYPE, kind), (header::CONNECTION, "close")])
    {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(status: StatusCode, reason: &str) -> Response {
    let mut response = document("text/plain; charset=utf-8", format!("{reason}\n"));
    *response.status_mut() = status;
    response
}
