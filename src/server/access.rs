//! Who gets in: only a request that has the token, names this machine, and comes from no other site.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use hyper::header::{HOST, ORIGIN};
use hyper::http::uri::Authority;
use hyper::{Request, Uri};
use subtle::ConstantTimeEq;

/// Where a server is, and the token that opens it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// The host and the port.
    pub authority: String,
    pub token: String,
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "http://{}/?token={}", self.authority, self.token)
    }
}

impl FromStr for Address {
    type Err = &'static str;

    /// The error does not quote the text, which may hold a token.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let uri = text.trim().parse::<Uri>().ok();
        let address =
            |uri: Uri| Some(Self { authority: uri.authority()?.to_string(), token: token_of(&uri)?.into() });
        uri.and_then(address).ok_or("expected a port, or the whole address that `rookery serve` printed")
    }
}

/// How to reach the server from its own machine.
pub struct LocalAddress {
    pub socket: SocketAddr,
    pub token: String,
}

pub struct Access {
    token: String,
    socket: SocketAddr,
    /// The host in the printed address.
    host: String,
    /// The names of this machine, in lower case.
    names: Vec<String>,
}

impl Access {
    /// `bound` is the host that the user asked to listen on.
    pub fn new(bound: &str, socket: SocketAddr) -> Self {
        let machine = machine_name();
        let host = match socket.ip() {
            address if address.is_unspecified() => machine.clone(),
            IpAddr::V6(address) if bound.contains(':') => format!("[{address}]"),
            _ => bound.into(),
        };
        let names = ["localhost", &host, &machine, &format!("{machine}.local")].map(str::to_lowercase).into();
        Self { token: format!("{:032x}", rand::random::<u128>()), socket, host, names }
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn address(&self) -> Address {
        Address { authority: format!("{}:{}", self.host, self.socket.port()), token: self.token.clone() }
    }

    pub fn local_address(&self) -> LocalAddress {
        let address = match self.socket.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            address => address,
        };
        LocalAddress { socket: SocketAddr::new(address, self.socket.port()), token: self.token.clone() }
    }

    /// The error is the reason for the refusal. `local` is the address on which the request came in.
    pub fn check<Body>(&self, request: &Request<Body>, local: IpAddr) -> Result<(), &'static str> {
        let mut hosts = request.headers().get_all(HOST).iter();
        let host = hosts.next().filter(|_| hosts.next().is_none());
        let host = host.and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let Some(host) = host.filter(|host| self.is_own(host, local)) else {
            return Err(
                "The Host is not a name of this server. Use the address that `rookery serve` printed, \
                        or give this name to its --bind.",
            );
        };
        let own_origin = format!("http://{host}");
        let mut origins = request.headers().get_all(ORIGIN).iter();
        if !origins.all(|origin| origin.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes())) {
            return Err("The Origin is another site, and only the board's own page may use this server.");
        }
        match token_of(request.uri()) {
            Some(token) if token.as_bytes().ct_eq(self.token.as_bytes()).into() => Ok(()),
            Some(_) => {
                Err("The token is wrong. Each run of `rookery serve` prints an address with a new one.")
            }
            None => Err("The token is missing. Open the whole address that `rookery serve` printed."),
        }
    }

    /// Any port will do, since `ssh -L` may forward another.
    fn is_own(&self, authority: &Authority, local: IpAddr) -> bool {
        let host = authority.host().to_lowercase();
        let is_own_address = |address: IpAddr| address.is_loopback() || address == local.to_canonical();
        let has_user = authority.as_str().contains('@');
        !has_user
            && (self.names.contains(&host) || host.trim_matches(['[', ']']).parse().is_ok_and(is_own_address))
    }
}

pub fn machine_name() -> String {
    sysinfo::System::host_name().unwrap_or("localhost".into())
}

fn token_of(uri: &Uri) -> Option<&str> {
    uri.query()?.split('&').find_map(|parameter| parameter.strip_prefix("token="))
}
