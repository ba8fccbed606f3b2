//! Serves the page's files, and gives each tab a WebSocket and a thread.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Sender, bounded};
use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use super::command::{Command, LARGEST_UPLOAD_MEBIBYTES};
use super::tab::{Desk, Tab};
use super::{FILES, Request};
use crate::engine::Engine;

/// Open at once. Each has an engine of its own.
const MOST_TABS: usize = 16;
/// Those of closed tabs are kept too, until so many newer ones have been used.
const MOST_DESKS: usize = 64;
const MOST_CONNECTIONS: usize = 256;
/// A page that takes nothing for so long counts as closed.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Server {
    listener: TcpListener,
    shared: Arc<Shared>,
}

pub struct Shared {
    port: u16,
    secret: String,
    /// What a new tab starts with.
    model: Mutex<(Engine, Desk)>,
    /// By the name that a tab asks for after a reload, the last used last.
    desks: Mutex<VecDeque<(String, Desk)>>,
    /// Each open tab holds a clone.
    tabs: Arc<()>,
}

impl Server {
    /// With port 0, the system chooses one.
    pub fn new(port: u16, engine: Engine, desk: Desk) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (port, model) = (listener.local_addr()?.port(), Mutex::new((engine, desk)));
        let shared = Shared {
            port,
            secret: random_name()?,
            model,
            desks: Mutex::default(),
            tabs: Arc::default(),
        };
        Ok(Self { listener, shared: Arc::new(shared) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.shared.port, self.shared.secret)
    }

    pub fn run(&self) -> ! {
        loop {
            let served = self.listener.accept().and_then(|(stream, _)| {
                let shared = Arc::clone(&self.shared);
                if Arc::strong_count(&shared) > MOST_CONNECTIONS {
                    return Err(io::Error::other("there are too many connections"));
                }
                thread::Builder::new().name("board".into()).spawn(move || {
                    shared
                        .answer(stream)
                        .unwrap_or_else(|error| log::info!("a request failed: {error}"));
                })
            });
            if let Err(error) = served {
                log::warn!("cannot take a connection: {error}");
                thread::sleep(Duration::from_millis(50));
            }
        }
    }
}

fn random_name() -> io::Result<String> {
    let [high, low] = [getrandom::u64(), getrandom::u64()]
        .map(|it| it.map_err(|why| io::Error::other(why.to_string())));
    Ok(format!("{:016x}{:016x}", high?, low?))
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let request = Request::read(&mut stream)?;
        let (status, name, body) =
            match (request.admit(self.port, &self.secret), &request.socket_key) {
                (Err(refusal), _) => ("403 Forbidden", "a.txt", refusal),
                (Ok(("socket", earlier_tab)), Some(key)) => {
                    return self.open_tab(stream, key, earlier_tab);
                }
                (Ok((name, _)), _) => match FILES.iter().find(|file| file.0 == name) {
                    Some(&(name, body)) => ("200 OK", name, body),
                    None => ("404 Not Found", "a.txt", "there is no such file"),
                },
            };
        let kind = match name.rsplit('.').next() {
            Some("js") => "javascript",
            Some("css") => "css",
            Some("txt") => "plain",
            _ => "html",
        };
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/{kind}; charset=utf-8\r\nContent-Length: {}\r\n\
            Content-Security-Policy: default-src 'self'; img-src data: blob:; frame-ancestors 'none'\r\n\
            Referrer-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\n\
            Connection: close\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(response.as_bytes())
    }

    /// A tab always gets a desk of its own, since a browser that duplicates a tab copies its name.
    fn open_tab(&self, mut stream: TcpStream, key: &str, earlier_tab: &str) -> io::Result<()> {
        let accept = derive_accept_key(key.as_bytes());
        let upgrade =
            "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade";
        stream
            .write_all(format!("{upgrade}\r\nSec-WebSocket-Accept: {accept}\r\n\r\n").as_bytes())?;
        let mut socket = WebSocket::from_raw_socket(stream.try_clone()?, Role::Server, None);
        let seat = Arc::clone(&self.tabs);
        if Arc::strong_count(&seat) > 1 + MOST_TABS {
            let text = format!("{MOST_TABS} tabs are open already. Close one, and reload this.");
            let refusal = serde_json::json!({"type": "farewell", "text": text});
            return socket.send(Message::text(refusal.to_string())).map_err(io::Error::other);
        }
        let earlier =
            lock(&self.desks).iter().find(|(name, _)| name == earlier_tab).map(|it| it.1.clone());
        let (engine, desk) = {
            let model = lock(&self.model);
            (model.0.twin()?, earlier.unwrap_or_else(|| model.1.clone()))
        };
        let (name, (sender, commands), incoming) =
            (random_name()?, bounded(16), stream.try_clone()?);
        thread::Builder::new().name("page".into()).spawn(move || listen(incoming, &sender))?;
        // The listener ends with the connection, also if the tab panics.
        let _closing = Closing(stream);
        Tab::new(engine, desk, (socket, commands), (self, &name)).run();
        Ok(())
    }

    pub fn keep(&self, name: &str, desk: Desk) {
        let mut desks = lock(&self.desks);
        desks.retain(|(other, _)| other != name);
        desks.push_back((name.into(), desk));
        let surplus = desks.len().saturating_sub(MOST_DESKS);
        desks.drain(..surplus);
    }
}

struct Closing(TcpStream);

impl Drop for Closing {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

/// Until the page goes away, or sends more than it may.
fn listen(stream: TcpStream, commands: &Sender<Result<Command, String>>) {
    let limit = Some(LARGEST_UPLOAD_MEBIBYTES << 20);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let mut socket = WebSocket::from_raw_socket(stream, Role::Server, Some(config));
    loop {
        let command = match socket.read() {
            Ok(Message::Text(text)) => Command::parse(&text),
            Ok(Message::Binary(bytes)) => Ok(Command::Upload(bytes[..].into())),
            Ok(Message::Close(_)) | Err(_) => return,
            Ok(_) => continue,
        };
        if commands.send(command).is_err() {
            return;
        }
    }
}
