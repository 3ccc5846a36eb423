//! A server on loopback for the `http` backend, which can be made to misbehave.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use iac_core::prelude::*;

use crate::http::{self, Request};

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
        let shelf = Arc::<Mutex<Shelf>>::default();
        let served = Arc::clone(&shelf);
        let address = http::serve("", move |request| {
            answer(request, &mut served.lock().unwrap())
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

fn answer(request: &Request, shelf: &mut Shelf) -> (u16, String) {
    let name = &request.path[1..];
    let (status, body) = match (shelf.mood, &*request.method) {
        (Mood::Guarded, _) if request.header("Authorization") != Some(AUTHORIZATION) => (401, ""),
        (Mood::RefusingAll, _) | (Mood::RefusingWrites, "POST") => (403, ""),
        (Mood::Forgetful, "POST") => (200, ""),
        (_, "POST") => {
            let state = String::from_utf8(request.body.clone()).unwrap();
            shelf.states.insert(name.to_owned(), state);
            (200, "")
        }
        _ => shelf
            .states
            .get(name)
            .map_or((404, ""), |state| (200, state)),
    };
    (status, body.to_owned())
}
