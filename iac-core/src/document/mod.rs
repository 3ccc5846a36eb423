//! A resolved configuration: blocks, attributes and expressions, with nothing escaped yet.

mod syntax;

use std::borrow::Borrow;
use std::ops::Deref;
use std::sync::Arc;

pub(crate) use syntax::{Call, For, RawPart, Syntax};

use crate::base::At;

/// A name or a text that is cheap to clone.
#[derive(Clone)]
pub(crate) enum Str {
    Static(&'static str),
    Shared(Arc<str>),
}

#[derive(Clone)]
pub(crate) enum Item {
    Attribute(Attribute),
    /// Boxed, since most items are attributes of half its size.
    Block(Box<Block>),
}

#[derive(Clone)]
pub(crate) struct Attribute {
    pub name: Str,
    pub style: Style,
    pub value: Syntax,
}

/// How the engine reads an attribute's strings in JSON. In HCL they all read alike.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// As templates, so literal text is escaped.
    Template,
    /// As they are. The value must be a constant.
    Literal,
    /// As expressions, without `${ }`.
    Bare,
}

#[derive(Clone)]
pub(crate) struct Block {
    pub kind: Str,
    pub labels: Vec<Str>,
    pub body: Vec<Item>,
    /// Only top-level blocks have one.
    pub origin: Option<Origin>,
}

#[derive(Clone)]
pub(crate) struct Origin {
    pub address: Arc<str>,
    pub at: At,
    pub element: Option<usize>,
}

/// The top-level blocks of one stack. Those of one kind are together, sorted by their labels, and
/// each local is a `locals` block of its own, which the printers merge.
pub(crate) struct Document {
    pub blocks: Vec<Block>,
}

impl Document {
    pub fn new(mut blocks: Vec<Block>) -> Self {
        const ORDER: &[&str] = &[
            "terraform",
            "provider",
            "variable",
            "locals",
            "data",
            "ephemeral",
            "resource",
            "module",
            "action",
            "import",
            "moved",
            "removed",
            "check",
            "output",
        ];
        // Sorting makes the output independent of the order in which elements were added.
        blocks.sort_by_cached_key(|block| {
            let rank = ORDER
                .iter()
                .position(|kind| *kind == &*block.kind)
                .ok_or_else(|| block.kind.clone());
            let label = |position: usize| block.labels.get(position).cloned();
            (
                rank,
                label(0),
                label(1),
                block.origin.as_ref().map(|origin| origin.address.clone()),
            )
        });
        Self { blocks }
    }
}

impl Item {
    pub fn attribute(name: impl Into<Str>, value: Syntax) -> Self {
        Self::styled(name, Style::Template, value)
    }

    pub fn styled(name: impl Into<Str>, style: Style, value: Syntax) -> Self {
        Self::Attribute(Attribute {
            name: name.into(),
            style,
            value,
        })
    }

    pub fn block(kind: impl Into<Str>, body: Vec<Self>) -> Self {
        Block::new(kind, [], body).into()
    }

    /// An attribute's name or a block's kind.
    pub fn name(&self) -> &str {
        match self {
            Self::Attribute(attribute) => &attribute.name,
            Self::Block(block) => &block.kind,
        }
    }

    pub fn as_block(&self) -> Option<&Block> {
        match self {
            Self::Block(block) => Some(block),
            Self::Attribute(_) => None,
        }
    }
}

impl From<Block> for Item {
    fn from(block: Block) -> Self {
        Self::Block(Box::new(block))
    }
}

impl Block {
    pub fn new(kind: impl Into<Str>, labels: impl Into<Vec<Str>>, body: Vec<Item>) -> Self {
        Self {
            kind: kind.into(),
            labels: labels.into(),
            body,
            origin: None,
        }
    }

    /// The element that a top-level block was written for.
    pub fn element(&self) -> Option<usize> {
        self.origin.as_ref()?.element
    }

    /// A backend's name. The `cloud` block has none but its kind.
    pub fn backend_name(&self) -> &str {
        self.labels.first().unwrap_or(&self.kind)
    }

    pub fn attribute(&self, name: &str) -> Option<&Syntax> {
        self.body.iter().find_map(|item| match item {
            Item::Attribute(attribute) if &*attribute.name == name => Some(&attribute.value),
            _ => None,
        })
    }

    /// The kind of the blocks that this one stands for: its own, unless it is `dynamic`.
    pub fn effective_kind(&self) -> &str {
        match &self.labels[..] {
            [kind] if &*self.kind == "dynamic" => kind,
            _ => &self.kind,
        }
    }
}

/// The value at `path`, through blocks and objects alike.
pub(crate) fn setting<'a>(items: &'a [Item], path: &[&str]) -> Option<&'a Syntax> {
    let (name, rest) = path.split_first()?;
    match items.iter().find(|item| item.name() == *name)? {
        Item::Block(block) => setting(&block.body, rest),
        Item::Attribute(attribute) => rest.iter().try_fold(&attribute.value, |value, name| {
            let Syntax::Object(entries) = value else {
                return None;
            };
            entries
                .iter()
                .find(|(key, _)| key.as_text() == Some(name))
                .map(|(_, value)| value)
        }),
    }
}

impl Deref for Str {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Static(text) => text,
            Self::Shared(text) => text,
        }
    }
}

impl Borrow<str> for Str {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Str {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Str {}

impl PartialOrd for Str {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Str {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        // Sorting compares a resource type with itself far more often than with another.
        if std::ptr::eq::<str>(&**self, &**other) {
            return std::cmp::Ordering::Equal;
        }
        (**self).cmp(other)
    }
}

impl From<&'static str> for Str {
    fn from(text: &'static str) -> Self {
        Self::Static(text)
    }
}

impl From<Arc<str>> for Str {
    fn from(text: Arc<str>) -> Self {
        Self::Shared(text)
    }
}

impl From<String> for Str {
    fn from(text: String) -> Self {
        Self::Shared(text.into())
    }
}
