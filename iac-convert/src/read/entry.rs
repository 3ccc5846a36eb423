//! Arguments and blocks, in the source's order.

use super::Expr;
use crate::model::Comment;
use crate::{Place, Result};

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub labels: Vec<String>,
    pub content: Content,
    pub place: Place,
    pub comments: Vec<Comment>,
}

#[derive(Clone, Debug)]
pub enum Content {
    Value(Expr),
    Block(Vec<Entry>),
    /// JSON as it was written. Only a provider's schema can say which of the two it is.
    Json(Expr),
}

impl Entry {
    pub fn new(name: &str, content: Content, place: Place) -> Self {
        Self {
            name: name.to_owned(),
            labels: Vec::new(),
            content,
            place,
            comments: Vec::new(),
        }
    }

    pub fn value(&self) -> Option<&Expr> {
        match &self.content {
            Content::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn body(&self) -> &[Self] {
        match &self.content {
            Content::Block(body) => body,
            _ => &[],
        }
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Self> {
        self.body().iter().filter(move |it| it.name == name)
    }

    /// The value of one of its arguments.
    pub fn get(&self, name: &str) -> Option<&Expr> {
        self.all(name).find_map(Self::value)
    }

    pub fn need(&self, name: &str) -> Result<&Expr> {
        self.get(name).ok_or_else(|| {
            self.place
                .error(format!("this `{}` needs `{name}`", self.name))
        })
    }

    pub fn label(&self, position: usize) -> &str {
        self.labels.get(position).map_or("", |label| label)
    }

    /// Its name, or for a dynamic block that of the blocks which it makes.
    pub fn kind(&self) -> &str {
        if self.is_dynamic() {
            self.label(0)
        } else {
            &self.name
        }
    }

    pub fn is_dynamic(&self) -> bool {
        self.name == "dynamic" && !self.labels.is_empty()
    }

    /// What a dynamic block calls its current item.
    pub fn iterator(&self) -> String {
        self.get("iterator")
            .and_then(Expr::dotted)
            .unwrap_or_else(|| self.label(0).to_owned())
    }

    /// How references and messages name a top-level entry.
    pub fn address(&self) -> String {
        let start = match &*self.name {
            "resource" => None,
            "variable" => Some("var"),
            name => Some(name),
        };
        let alias = self
            .get("alias")
            .and_then(Expr::as_text)
            .filter(|_| self.name == "provider");
        let labels = self.labels.iter().map(String::as_str);
        Vec::from_iter(start.into_iter().chain(labels).chain(alias)).join(".")
    }

    /// This entry and each one in it.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.body().iter().rev());
            Some(next)
        })
    }

    /// Every expression in it, at any depth.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.descendants()
            .filter_map(Self::value)
            .flat_map(Expr::descendants)
    }

    pub fn all_comments(&self) -> impl Iterator<Item = &Comment> {
        self.descendants().flat_map(|entry| {
            let inner = entry.value().into_iter().flat_map(Expr::descendants);
            entry
                .comments
                .iter()
                .chain(inner.flat_map(|it| &it.comments))
        })
    }
}
