//! YAML and JSON as one tree that knows its lines.

mod comments;
mod json;
mod yaml;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use comments::Comment;

/// What is wrong with the input, and on which line.
pub struct Fault {
    /// From 1.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Fault>;

/// Cheap to clone, as a YAML alias needs.
#[derive(Clone)]
pub struct Node {
    /// For an entry of a mapping, the line of its key.
    pub line: usize,
    /// What it holds.
    pub value: Value,
    /// For an entry of a mapping, how many were written before it.
    pub position: usize,
    /// For an entry of a mapping, how its key was written.
    pub key_style: Style,
}

/// What a [`Node`] holds.
#[derive(Clone)]
pub enum Value {
    /// `null`, `~` or nothing.
    Null,
    /// As it was written. Whoever reads it knows which type to expect.
    Scalar(Rc<str>, Style),
    /// A sequence.
    List(Rc<[Node]>),
    /// A mapping, with what `<<` merges into it.
    Map(Rc<BTreeMap<String, Node>>),
}

/// What decides a scalar's type.
#[derive(Clone, PartialEq)]
pub enum Style {
    /// Its spelling does.
    Plain,
    /// It is text, being in quotes or a block.
    Text,
    /// A tag does, such as `!!int`.
    Tagged(Rc<str>),
}

/// What a file holds.
#[derive(Default)]
pub struct Stream {
    /// Its documents, in order.
    pub documents: Vec<Node>,
    /// Its comments, in order.
    pub comments: Vec<Comment>,
}

/// Reads a file of YAML or JSON.
pub fn stream(text: &str) -> Result<Stream> {
    // Files that were joined each bring their byte order mark.
    let text = &text.replace("\n\u{feff}", "\n");
    let start = text.trim_start();
    if start.starts_with(['{', '[']) && !start.starts_with("{{") {
        // YAML in flow style starts the same way.
        json::stream(text).or_else(|fault| yaml::stream(text).map_err(|_| fault))
    } else {
        yaml::stream(text)
    }
}

fn repeated_key(key: &str) -> String {
    format!("the key `{key}` is in this mapping twice")
}

impl Node {
    fn new(line: usize, value: Value) -> Self {
        Self {
            line,
            value,
            position: 0,
            key_style: Style::Text,
        }
    }

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault {
            line: self.line,
            message: message.into(),
        }
    }

    /// The entry `key`, if this is a mapping that has it and it is not null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match &self.value {
            Value::Map(entries) => entries.get(key).filter(|node| !node.is_null()),
            _ => None,
        }
    }

    pub fn need(&self, key: &str) -> Result<&Self> {
        self.get(key)
            .ok_or_else(|| self.fault(format!("`{key}` is missing here")))
    }

    fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&BTreeMap<String, Self>> {
        match &self.value {
            Value::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The text of the entry `key`, which is empty if there is none.
    pub fn text(&self, key: &str) -> Result<&str> {
        self.entry(key, "text", Self::as_text)
            .map(Option::unwrap_or_default)
    }

    pub fn list(&self, key: &str) -> Result<&[Self]> {
        self.entry(key, "a list", Self::as_list)
            .map(Option::unwrap_or_default)
    }

    pub fn entries(&self, key: &str) -> Result<impl Iterator<Item = (&String, &Self)>> {
        let entries = self.entry(key, "a mapping", Self::as_map)?;
        Ok(entries.into_iter().flatten())
    }

    /// kubectl reads YAML 1.1, with its many ways to spell a boolean.
    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.entry(key, "`true` or `false`", |node| {
            match node.as_text()?.to_ascii_lowercase().as_str() {
                "true" | "yes" | "y" | "on" => Some(true),
                "false" | "no" | "n" | "off" => Some(false),
                _ => None,
            }
        })
    }

    pub fn count(&self, key: &str) -> Result<Option<u64>> {
        self.entry(key, "a whole number", |node| node.as_text()?.parse().ok())
    }

    fn entry<'a, T>(
        &'a self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&'a Self) -> Option<T>,
    ) -> Result<Option<T>> {
        let wrong = |node: &Self| node.fault(format!("`{key}` must be {expected}"));
        self.get(key)
            .map(|node| read(node).ok_or_else(|| wrong(node)))
            .transpose()
    }
}
