//! Recognizes a destroy and a create as one object under two addresses, and names the call that keeps it.

mod calls;
mod pairs;

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::document::ResourceChange;
use crate::error::some_of;
use crate::{Diagnostic, Location, Stack};

/// A call to add to the program. `Display` words it as advice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rename {
    /// Such as `moved_from("store")`, `get("b").moved_from("aws_vpc.main")` or `moved("a.b", "a.c")`.
    pub call: String,
    /// What to call it on.
    pub on: Receiver,
    /// The Rust code that makes that.
    pub location: Option<Location>,
    /// The objects that it keeps.
    pub moves: Vec<Move>,
}

/// What a [`Rename`]'s call is made on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "name", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Receiver {
    /// The stack itself.
    Stack,
    /// The scope with these ids below the stack, joined by `/`.
    Scope(String),
    /// The element at this address.
    Element(String),
}

/// One object's two addresses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// Where the plan destroys it.
    pub from: String,
    /// Where the plan creates it.
    pub to: String,
}

impl Rename {
    /// Makes a refusal point at the line to change.
    pub(crate) fn advice(&self, refusal: Diagnostic) -> Diagnostic {
        Diagnostic {
            location: self.location.clone(),
            help: Some(self.to_string()),
            ..refusal
        }
    }
}

impl fmt::Display for Rename {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let old = some_of(&Vec::from_iter(self.moves.iter().map(|one| &one.from)));
        let new = some_of(&Vec::from_iter(self.moves.iter().map(|one| &one.to)));
        let receiver = match &self.on {
            Receiver::Stack => "the stack".to_owned(),
            Receiver::Scope(path) => format!("the scope `{path}`"),
            Receiver::Element(address) => format!("`{address}`"),
        };
        let (verb, them) = if self.moves.len() == 1 {
            ("looks", "it")
        } else {
            ("look", "them")
        };
        write!(
            f,
            "{old} {verb} renamed to {new}.\nTo keep {them}, call `.{}` on {receiver}",
            self.call
        )
    }
}

/// `set_on` gives the expressions of a resource's configuration.
pub(super) fn recognize<'a>(
    stack: Stack<'_>,
    changes: &'a [ResourceChange],
    set_on: &dyn Fn(&ResourceChange) -> &'a Value,
) -> Vec<Rename> {
    let sources = stack.entry.sources.iter();
    let ignoring = sources.filter(|it| !it.ignores.is_empty());
    let ignored = ignoring.map(|it| (&*it.address, &it.ignores[..])).collect();
    match &pairs::find(changes, set_on, &ignored)[..] {
        [] => Vec::new(),
        pairs => calls::for_pairs(stack, pairs, changes),
    }
}
