//! Expressions, with each meaning spelt one way: `a.b` is `a["b"]`, and a template has no directives.

use crate::model::Comment;

#[derive(Clone, Debug)]
pub struct Expr {
    pub head: Head,
    pub parts: Vec<Expr>,
    pub line: usize,
    /// Only an item of a list and a key of an object have any.
    pub comments: Vec<Comment>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    Null,
    Bool(bool),
    /// In plain decimals.
    Number(String),
    Text(String),
    Template,
    List,
    /// Its parts are each key and then its value.
    Object,
    Name(String),
    /// A value, and the key.
    Index,
    /// A collection, and what is taken of each [`Head::Item`].
    Splat,
    Item,
    Call {
        name: String,
        spreads: bool,
    },
    Unary(&'static str),
    Binary(&'static str),
    Conditional,
    /// The collection, the new key, the new value and the condition.
    For(Loop),
    /// The key or the condition that a `for` does not have.
    Absent,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub key: Option<String>,
    pub value: String,
    pub is_grouped: bool,
}

impl Expr {
    pub fn new(head: Head, parts: Vec<Self>, line: usize) -> Self {
        Self {
            head,
            parts,
            line,
            comments: Vec::new(),
        }
    }

    /// Another expression on the same line.
    pub fn beside(&self, head: Head, parts: impl Into<Vec<Self>>) -> Self {
        Self::new(head, parts.into(), self.line)
    }

    pub fn text(text: impl Into<String>, line: usize) -> Self {
        Self::new(Head::Text(text.into()), Vec::new(), line)
    }

    pub fn call(name: &str, arguments: Vec<Self>, line: usize) -> Self {
        Self::new(
            Head::Call {
                name: name.to_owned(),
                spreads: false,
            },
            arguments,
            line,
        )
    }

    /// Text from parts. Literals among them are joined, and one value alone is made text.
    pub fn template(parts: Vec<Self>, line: usize) -> Self {
        let mut joined: Vec<Self> = Vec::new();
        let flat = parts.into_iter().flat_map(|part| match part.head {
            Head::Template => part.parts,
            _ => vec![part],
        });
        for part in flat {
            match (
                joined.last_mut().map(|last| &mut last.head),
                part.as_printed(),
            ) {
                (_, Some(text)) if text.is_empty() => {}
                (Some(Head::Text(last)), Some(text)) => *last += &text,
                (_, Some(text)) => joined.push(Self::text(text, line)),
                (_, None) => joined.push(part),
            }
        }
        match &joined[..] {
            [] => Self::text("", line),
            [only] if only.as_text().is_some() => joined.remove(0),
            [_] => Self::call("tostring", joined, line),
            _ => Self::new(Head::Template, joined, line),
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.head {
            Head::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The text that a literal is converted to.
    pub fn as_printed(&self) -> Option<String> {
        match &self.head {
            Head::Text(text) | Head::Number(text) => Some(text.clone()),
            Head::Bool(value) => Some(value.to_string()),
            _ => None,
        }
    }

    /// The boolean that a literal is converted to.
    pub fn as_bool(&self) -> Option<bool> {
        self.as_printed()?.parse().ok()
    }

    /// The number that a literal is converted to, if it is written plainly.
    pub fn as_number(&self) -> Option<&str> {
        match &self.head {
            Head::Number(text) => Some(text),
            Head::Text(text) => super::number::plain(text)
                .is_some_and(|it| it == *text)
                .then_some(text),
            _ => None,
        }
    }

    pub fn is_number(&self, number: &str) -> bool {
        matches!(&self.head, Head::Number(own) if own == number)
    }

    /// The arguments, if this calls `function`.
    pub fn as_call(&self, function: &str) -> Option<&[Self]> {
        matches!(&self.head, Head::Call { name, spreads: false } if name == function)
            .then_some(&self.parts)
    }

    /// The keys and values of an object.
    pub fn pairs(&self) -> impl Iterator<Item = (&Self, &Self)> {
        let parts = if self.head == Head::Object {
            &self.parts[..]
        } else {
            &[]
        };
        parts.chunks_exact(2).map(|pair| (&pair[0], &pair[1]))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.pairs()
            .find(|pair| pair.0.as_text() == Some(key))
            .map(|pair| pair.1)
    }

    /// The name that a reference starts with, and the keys after it.
    pub fn path(&self) -> Option<(&str, Vec<&Self>)> {
        match &self.head {
            Head::Name(name) => Some((name, Vec::new())),
            Head::Index => self.parts[0].path().map(|(name, mut keys)| {
                keys.push(&self.parts[1]);
                (name, keys)
            }),
            _ => None,
        }
    }

    /// A short reference of names alone, such as `var.region`.
    pub fn dotted(&self) -> Option<String> {
        let (root, keys) = self.path().filter(|(_, keys)| keys.len() <= 2)?;
        let names: Option<Vec<_>> = keys.iter().map(|key| key.as_text()).collect();
        Some([vec![root], names?].concat().join("."))
    }

    /// The condition and the value of `condition ? [value] : []`, as a dynamic block of at most one has.
    pub fn as_one_or_none(&self) -> Option<(&Self, &Self)> {
        let (Head::Conditional, [condition, yes, no]) = (&self.head, &self.parts[..]) else {
            return None;
        };
        let is_so = (&yes.head, yes.parts.len(), &no.head, no.parts.len())
            == (&Head::List, 1, &Head::List, 0);
        is_so.then(|| (condition, &yes.parts[0]))
    }

    /// Whether it is a literal through and through.
    pub fn is_constant(&self) -> bool {
        let is_literal = |it: &Self| {
            matches!(
                it.head,
                Head::Null
                    | Head::Bool(_)
                    | Head::Number(_)
                    | Head::Text(_)
                    | Head::List
                    | Head::Object
            )
        };
        self.descendants().all(is_literal)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.descendants()
            .any(|it| matches!(&it.head, Head::Name(own) if own == name))
    }

    /// This expression and each one in it, in the source's order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.parts.iter().rev());
            Some(next)
        })
    }
}
