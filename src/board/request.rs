//! A browser's request, and whether it may be answered.

use std::io::{self, Read};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const LARGEST_BYTES: usize = 16 << 10;
const MOST_HEADERS: usize = 100;
const PATIENCE: Duration = Duration::from_secs(5);

/// Only a `GET` is ever answered, so there is no body. Everything else goes over a WebSocket.
pub struct Request {
    is_get: bool,
    path: String,
    host: Option<String>,
    origin: Option<String>,
    /// Given by a request for a WebSocket.
    pub socket_key: Option<String>,
}

impl Request {
    pub fn read(stream: &mut TcpStream) -> io::Result<Self> {
        let (mut bytes, mut length, deadline) =
            (vec![0; LARGEST_BYTES], 0, Instant::now() + PATIENCE);
        loop {
            // A timeout of zero is an error, which is right for a deadline that has passed.
            stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
            match stream.read(&mut bytes[length..])? {
                0 => return Err(io::Error::other("the request is cut short or too long")),
                count => length += count,
            }
            if let Some(request) = Self::parse(&bytes[..length]).map_err(io::Error::other)? {
                return stream.set_read_timeout(None).map(|()| request);
            }
        }
    }

    /// `None` if more has to come.
    pub fn parse(bytes: &[u8]) -> Result<Option<Self>, httparse::Error> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let is_whole = request.parse(bytes)?.is_complete();
        let header = |name| {
            let found = request.headers.iter().find(|it| it.name.eq_ignore_ascii_case(name));
            found.map(|it| String::from_utf8_lossy(it.value).into_owned())
        };
        Ok(is_whole.then(|| Self {
            is_get: request.method == Some("GET"),
            path: request.path.unwrap_or_default().into(),
            host: header("Host"),
            origin: header("Origin"),
            socket_key: header("Sec-WebSocket-Key"),
        }))
    }

    /// The name of the file and the query, or why it is refused. The host keeps out a site that has
    /// made its own name point here, the origin any other site, and the secret any other user.
    pub fn admit(&self, port: u16, secret: &str) -> Result<(&str, &str), &'static str> {
        let host = self.host.as_deref().unwrap_or_default();
        let (given, rest) = self.path.trim_start_matches('/').split_once('/').unwrap_or_default();
        // The time that this takes must not tell how much of a guess is right.
        let differences = given.bytes().zip(secret.bytes()).fold(0, |all, (a, b)| all | a ^ b);
        if !["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host == format!("{name}:{port}") || port == 80 && host == *name)
        {
            Err("this server answers only to 127.0.0.1 and localhost")
        } else if self.origin.as_ref().is_some_and(|origin| *origin != format!("http://{host}")) {
            Err("this server answers no other site")
        } else if given.len() != secret.len() || differences != 0 {
            Err("open the whole address that 'plyward board' has printed")
        } else if !self.is_get {
            Err("this server answers only GET")
        } else {
            Ok(rest.split_once('?').unwrap_or((rest, "")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_page_s_own_requests_are_admitted() {
        let admit = |start: &str, headers: &str| {
            let text = format!("{start} HTTP/1.1\r\n{}\r\n\r\n", headers.replace(';', "\r\n"));
            let request = Request::parse(text.as_bytes()).unwrap().unwrap();
            request
                .admit(8000, "abc")
                .map(|(file, query)| format!("{file} {query}"))
                .unwrap_or_else(String::from)
        };
        let own = "Host: 127.0.0.1:8000";
        assert_eq!(
            admit("GET /abc/socket?7", "host: localhost:8000;Origin: http://localhost:8000"),
            "socket 7"
        );
        for (start, headers, refusal) in [
            ("GET /abc/", "Host: example.com:8000", "only to 127.0.0.1"),
            ("GET /abc/", "Accept: */*", "only to 127.0.0.1"),
            ("GET /abc/", "Host: 127.0.0.1:8000;Origin: http://127.0.0.1:9000", "no other site"),
            ("GET /abc/", "Host: 127.0.0.1:8000;Origin: null", "no other site"),
            ("GET /", own, "whole address"),
            ("GET /ab/", own, "whole address"),
            ("GET /abd/", own, "whole address"),
            ("GET /abcd/", own, "whole address"),
            ("POST /abc/", own, "only GET"),
        ] {
            assert!(admit(start, headers).contains(refusal), "{start} {headers}");
        }
    }
}
