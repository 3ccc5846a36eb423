//! JSON. A YAML parser would refuse some of its escapes, and is slower on a cluster's OpenAPI.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::{fmt, io};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Fault, Node, Stream, Style, Value, repeated_key};

/// One document, or several in a row as kubectl prints them.
pub(super) fn stream(text: &str) -> super::Result<Stream> {
    let line = Cell::new(1);
    let mut parser = serde_json::Deserializer::from_reader(Counted(text.as_bytes(), &line));
    let mut documents = Vec::new();
    while parser.end().is_err() {
        let document = Lines(&line).deserialize(&mut parser);
        documents.push(document.map_err(|error| Fault {
            line: error.line(),
            message: match error.is_eof() {
                true => "the JSON is truncated".to_owned(),
                false => format!("this is not valid JSON: {error}"),
            },
        })?);
    }
    Ok(Stream {
        documents,
        ..Stream::default()
    })
}

/// Counts the lines that the parser has taken, which it takes a byte at a time.
struct Counted<'a>(&'a [u8], &'a Cell<usize>);

impl io::Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some((&byte, rest)), Some(slot)) = (self.0.split_first(), buffer.first_mut()) else {
            return Ok(0);
        };
        (*slot, self.0) = (byte, rest);
        self.1.set(self.1.get() + usize::from(byte == b'\n'));
        Ok(1)
    }
}

#[derive(Clone, Copy)]
struct Lines<'a>(&'a Cell<usize>);

impl Lines<'_> {
    fn scalar<E>(self, scalar: impl ToString, style: Style) -> Result<Node, E> {
        let value = Value::Scalar(scalar.to_string().into(), style);
        Ok(Node::new(self.0.get(), value))
    }
}

impl<'de> DeserializeSeed<'de> for Lines<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Lines<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::new(self.0.get(), Value::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node, E> {
        self.scalar(value, Style::Plain)
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node, E> {
        self.scalar(value, Style::Plain)
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node, E> {
        self.scalar(value, Style::Plain)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        self.scalar(value, Style::Plain)
    }

    fn visit_str<E>(self, value: &str) -> Result<Node, E> {
        self.scalar(value, Style::Text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let (line, mut items) = (self.0.get(), Vec::new());
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Node::new(line, Value::List(items.into())))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (line, mut entries) = (self.0.get(), BTreeMap::new());
        while let Some(key) = map.next_key::<String>()? {
            if entries.contains_key(&key) {
                return Err(de::Error::custom(repeated_key(&key)));
            }
            let (line, value) = (self.0.get(), map.next_value_seed(self)?.value);
            let position = entries.len();
            entries.insert(
                key,
                Node {
                    position,
                    ..Node::new(line, value)
                },
            );
        }
        Ok(Node::new(line, Value::Map(entries.into())))
    }
}
