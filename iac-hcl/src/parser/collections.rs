//! Tuples, objects and `for`.

use super::cursor::name_at;
use super::{Cursor, Result};
use crate::{Expr, For, Kind, Loop};

impl Cursor<'_> {
    pub(super) fn tuple(&mut self) -> Result<Expr> {
        let (start, mut items) = (self.start(), Vec::new());
        self.expect("[")?;
        if self.take_keyword("for") {
            return self.comprehension(start, "]");
        }
        while !self.take("]") {
            items.push(self.expression()?);
            if !self.take(",") && !self.ahead().starts_with(']') {
                return Err(self.expected("`,` or `]`"));
            }
        }
        self.finish(start, Kind::Tuple(items))
    }

    /// Line breaks part the entries of an object, and mean nothing in a `for` that makes one.
    pub(super) fn object(&mut self) -> Result<Expr> {
        let start = self.start();
        self.expect("{")?;
        match self.nested(false, |inside| Ok(inside.take_keyword("for")))? {
            true => self.nested(false, |inside| inside.comprehension(start, "}")),
            false => self.nested(true, |inside| inside.entries(start)),
        }
    }

    fn entries(&mut self, start: usize) -> Result<Expr> {
        let mut entries = Vec::new();
        loop {
            while self.take_line_break() {}
            if self.take("}") {
                return self.finish(start, Kind::Object(entries));
            }
            entries.push((self.key()?, self.expression()?));
            if !(self.take(",") || self.take_line_break() || self.ahead().starts_with('}')) {
                return Err(self.expected("`,`, `}` or the end of the line"));
            }
        }
    }

    /// With the `=` or `:` after it. A bare name is text, also `null`.
    fn key(&mut self) -> Result<Expr> {
        let name = name_at(self.ahead());
        let mut key = self.expression()?;
        if let Some(name) = name.filter(|name| name.len() == key.span.len()) {
            key.kind = Kind::Text(name.to_owned());
        }
        match self.take_equals() || self.take(":") {
            true => Ok(key),
            false => Err(self.expected("`=` after the key")),
        }
    }

    fn comprehension(&mut self, start: usize, end: &str) -> Result<Expr> {
        let over = self.loop_head()?;
        self.expect(":")?;
        let makes_object = end == "}";
        let key = makes_object.then(|| self.expression()).transpose()?;
        if makes_object {
            self.expect("=>")?;
        }
        let mut made = Box::new(For {
            over,
            key,
            value: self.expression()?,
            is_grouped: makes_object && self.take("..."),
            condition: None,
        });
        if self.take_keyword("if") {
            made.condition = Some(self.expression()?);
        }
        self.expect(end)?;
        self.finish(start, Kind::For(made))
    }

    /// What follows `for`.
    pub(super) fn loop_head(&mut self) -> Result<Loop> {
        let first = self.name()?;
        let (key, value) = match self.take(",") {
            true => (Some(first), self.name()?),
            false => (None, first),
        };
        if !self.take_keyword("in") {
            return Err(self.expected("`in`"));
        }
        let collection = self.expression()?;
        Ok(Loop {
            key,
            value,
            collection,
        })
    }
}
