//! A server on loopback for the `http` backend, which can be made to misbehave.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use iac_core::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mood {
    #[default]
    Working,
    RefusingWrites,
    /// It says that it stored what it is given.
    Forgetful,
    RefusingAll,
    /// It wants the user `iac` with [`PASSWORD`].
    Guarded,
}

pub const PASSWORD: &str = "open-sesame-41";
const AUTHORIZATION: &str = "Basic aWFjOm9wZW4tc2VzYW1lLTQx";

#[derive(Default)]
struct Shelf {
    mood: Mood,
    states: BTreeMap<String, String>,
}

pub struct StateServer {
    address: SocketAddr,
    shelf: Arc<Mutex<Shelf>>,
}

impl StateServer {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, shelf) = (
            listener.local_addr().unwrap(),
            Arc::<Mutex<Shelf>>::default(),
        );
        let served = Arc::clone(&shelf);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A killed engine hangs up early.
                let _ = answer(stream, &served);
            }
        });
        Self { address, shelf }
    }

    pub fn be(&self, mood: Mood) {
        self.shelf.lock().unwrap().mood = mood;
    }

    /// Keeps the stack's state here, under `name`.
    pub fn hold(&self, stack: &Stack, name: &str) {
        let is_guarded = self.shelf.lock().unwrap().mood == Mood::Guarded;
        stack.backend(
            backend::Http::builder()
                .address(self.url(name))
                .username(is_guarded.then_some("iac"))
                .password(is_guarded.then_some(PASSWORD))
                .retry_max(0),
        );
    }

    pub fn url(&self, name: &str) -> String {
        format!("http://{}/{name}", self.address)
    }

    pub fn state(&self, name: &str) -> String {
        let shelf = self.shelf.lock().unwrap();
        shelf.states.get(name).cloned().unwrap_or_default()
    }
}

fn answer(mut stream: TcpStream, shelf: &Mutex<Shelf>) -> io::Result<()> {
    let mut request = BufReader::new(&stream);
    let lines = request.by_ref().lines().map_while(io::Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name));
    let length = header("Content-Length: ").map_or(0, |it| it.parse().unwrap());
    let body = io::read_to_string(request.take(length))?;
    let (method, rest) = head
        .first()
        .and_then(|it| it.split_once(" /"))
        .unwrap_or_default();
    let name = rest.split([' ', '?']).next().unwrap_or_default();

    let mut shelf = shelf.lock().unwrap();
    let (status, body) = match (shelf.mood, method) {
        (Mood::Guarded, _) if header("Authorization: ") != Some(AUTHORIZATION) => (401, ""),
        (Mood::RefusingAll, _) | (Mood::RefusingWrites, "POST") => (403, ""),
        (Mood::Forgetful, "POST") => (200, ""),
        (_, "POST") if body.len() as u64 == length => {
            shelf.states.insert(name.to_owned(), body);
            (200, "")
        }
        _ => shelf
            .states
            .get(name)
            .map_or((404, ""), |state| (200, state)),
    };
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 {status} -\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
    )
}
