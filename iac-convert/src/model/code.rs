//! Rust expressions.

use std::rc::Rc;

/// A comment of the source, without its markers. Clones of one are told by their address.
pub type Comment = Rc<str>;

#[derive(Clone, Debug)]
pub enum Code {
    /// A path, a number, or anything else that is written as it stands.
    Atom(String),
    /// A variable. It is borrowed where a function would consume it.
    Binding(String),
    /// A string literal.
    Text(String),
    Null,
    /// A function or a macro, and its arguments.
    Call(String, Vec<Code>),
    Chain(Box<Code>, Vec<Link>),
    Group(Bracket, Vec<Code>),
    /// An entry of a [`Bracket::Map`].
    Pair(Box<[Code; 2]>),
    /// `value!(..)`, in which lists and maps are written as in JSON.
    Document(Box<Code>),
    /// Its parameters, and its body.
    Closure(String, Box<Code>),
    Prefix(&'static str, Box<Code>),
    Binary(&'static str, Box<[Code; 2]>),
    /// An item of a group, after the comments that belong to it.
    Commented(Vec<Comment>, Box<Code>),
}

/// A method call.
#[derive(Clone, Debug)]
pub struct Link {
    pub comments: Vec<Comment>,
    pub method: String,
    pub arguments: Vec<Code>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bracket {
    Array,
    Tuple,
    List,
    Map,
}

impl Code {
    pub fn atom(text: impl Into<String>) -> Self {
        Self::Atom(text.into())
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn call(function: impl Into<String>, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(
            function.into(),
            arguments.into_iter().map(Self::borrowed).collect(),
        )
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Group(
            Bracket::Tuple,
            items.into_iter().map(Self::borrowed).collect(),
        )
    }

    /// `body` may be one of the `parameters`, which the closure owns.
    pub fn closure(parameters: &[&str], body: Self) -> Self {
        let body = match body {
            Self::Binding(name) if parameters.contains(&&*name) => Self::Atom(name),
            other => other.borrowed(),
        };
        Self::Closure(parameters.join(", "), Box::new(body))
    }

    pub fn method(
        self,
        method: impl Into<String>,
        arguments: impl IntoIterator<Item = Self>,
    ) -> Self {
        self.linked(Link {
            comments: Vec::new(),
            method: method.into(),
            arguments: arguments.into_iter().map(Self::borrowed).collect(),
        })
    }

    pub fn linked(self, link: Link) -> Self {
        match self {
            Self::Chain(start, mut links) => {
                links.push(link);
                Self::Chain(start, links)
            }
            start => Self::Chain(Box::new(start), vec![link]),
        }
    }

    /// Puts `comments` before the last call of a chain.
    pub fn explained(mut self, comments: &[Comment]) -> Self {
        if let Self::Chain(_, links) = &mut self
            && let Some(last) = links.last_mut()
        {
            last.comments.extend_from_slice(comments);
        }
        self
    }

    pub fn commented(self, comments: &[Comment]) -> Self {
        match comments {
            [] => self,
            _ => Self::Commented(comments.to_vec(), Box::new(self)),
        }
    }

    pub fn borrowed(self) -> Self {
        match self {
            Self::Binding(_) => Self::Prefix("&", Box::new(self)),
            other => other,
        }
    }

    /// Without its last calls, if those are `methods`.
    pub fn without_calls(self, methods: &[&str]) -> Result<Self, Self> {
        let ends_so = |links: &[Link]| {
            let last = links.iter().skip(links.len().saturating_sub(methods.len()));
            last.map(|link| &*link.method).eq(methods.iter().copied())
        };
        match self {
            Self::Chain(start, mut links) if ends_so(&links) => {
                links.truncate(links.len() - methods.len());
                Ok(if links.is_empty() {
                    *start
                } else {
                    Self::Chain(start, links)
                })
            }
            other => Err(other),
        }
    }

    /// Calls `visit` on this and on all that is in it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Atom(_) | Self::Binding(_) | Self::Text(_) | Self::Null => {}
            Self::Call(_, parts) | Self::Group(_, parts) => {
                parts.iter().for_each(|it| it.walk(visit))
            }
            Self::Pair(parts) | Self::Binary(_, parts) => {
                parts.iter().for_each(|it| it.walk(visit))
            }
            Self::Document(inner)
            | Self::Closure(_, inner)
            | Self::Prefix(_, inner)
            | Self::Commented(_, inner) => {
                inner.walk(visit);
            }
            Self::Chain(start, links) => {
                start.walk(visit);
                links
                    .iter()
                    .flat_map(|link| &link.arguments)
                    .for_each(|it| it.walk(visit));
            }
        }
    }

    pub fn comments(&self) -> Vec<&Comment> {
        let mut found = Vec::new();
        self.walk(&mut |part| match part {
            Self::Commented(comments, _) => found.extend(comments),
            Self::Chain(_, links) => found.extend(links.iter().flat_map(|link| &link.comments)),
            _ => {}
        });
        found
    }
}
