//! The JSON that kubectl makes of a manifest, in the order and with the lines of the source.

use std::fmt;
use std::rc::Rc;

#[derive(Clone)]
pub struct Value {
    /// For an entry of a map, the line of its key.
    pub line: usize,
    pub form: Form,
}

#[derive(Clone)]
pub enum Form {
    Null,
    Bool(bool),
    Integer {
        value: i64,
        is_octal: bool,
    },
    /// Finite, and no integer.
    Float(f64),
    Text(Rc<str>),
    List(Vec<Value>),
    Map(Vec<Entry>),
}

pub type Entry = (Rc<str>, Value);

/// The way from an object to a value in it, as `add_override` reads it.
#[derive(Clone, Default)]
pub struct Trail(String);

impl Value {
    pub fn as_text(&self) -> Option<&str> {
        match &self.form {
            Form::Text(text) => Some(text),
            _ => None,
        }
    }

    /// None, unless it is a list.
    pub fn items(&self) -> &[Self] {
        match &self.form {
            Form::List(items) => items,
            _ => &[],
        }
    }

    /// None, unless it is a map.
    pub fn entries(&self) -> &[Entry] {
        match &self.form {
            Form::Map(entries) => entries,
            _ => &[],
        }
    }

    /// Its items, or the values of its entries.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let values = self.entries().iter().map(|(_, value)| value);
        self.items().iter().chain(values)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let found = self.entries().iter().find(|(name, _)| &**name == key);
        found.map(|(_, value)| value)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Form::Map(entries) = &mut self.form else {
            return None;
        };
        let found = entries.iter_mut().find(|(name, _)| &**name == key);
        found.map(|(_, value)| value)
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        let Form::Map(entries) = &mut self.form else {
            return None;
        };
        let position = entries.iter().position(|(name, _)| &**name == key)?;
        Some(entries.remove(position).1)
    }
}

/// Short enough for a message.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 60;
        match &self.form {
            Form::Null => f.write_str("null"),
            Form::Bool(value) => write!(f, "{value}"),
            Form::Integer { value, .. } => write!(f, "{value}"),
            Form::Float(value) => write!(f, "{value:?}"),
            Form::Text(text) => match text.char_indices().nth(SHOWN) {
                Some((end, _)) => write!(f, "{:?}...", &text[..end]),
                None => write!(f, "{text:?}"),
            },
            Form::List(items) => write!(f, "a list of {}", items.len()),
            Form::Map(_) => f.write_str("a mapping"),
        }
    }
}

impl Trail {
    pub fn key(&self, key: &str) -> Self {
        let is_name = key.starts_with(|first: char| first.is_ascii_alphabetic())
            && key.chars().all(|it| it.is_ascii_alphanumeric());
        Self(match is_name {
            true => format!("{}.{key}", self.0),
            false => format!("{}[{}]", self.0, serde_json::Value::from(key)),
        })
    }

    pub fn index(&self, index: usize) -> Self {
        Self(format!("{}[{index}]", self.0))
    }

    pub fn in_object(&self) -> &str {
        self.0.strip_prefix('.').unwrap_or(&self.0)
    }

    /// From the `kubernetes_manifest` that holds the object.
    pub fn in_manifest(&self) -> String {
        format!("manifest{}", self.0)
    }
}

impl fmt::Display for Trail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.in_object())
    }
}
