//! Attributes and blocks.

use std::collections::HashSet;

use super::{Cursor, Result};
use crate::{Attribute, Block, Body};

impl Cursor<'_> {
    /// Reads up to a closing brace or the end.
    pub(super) fn body(&mut self) -> Result<Body> {
        let (mut body, mut names) = (Body::default(), HashSet::new());
        loop {
            while self.take_line_break() {}
            let start = self.start();
            let Some(name) = self.take_name() else {
                return Ok(body);
            };
            if !self.take_equals() {
                body.blocks.push(self.block(name, start)?);
            } else if names.insert(name) {
                body.attributes.push(self.attribute(name, start)?);
            } else {
                return Err(self.error_at(start, format!("`{name}` is set twice")));
            }
            if !(self.take_line_break() || self.ahead().is_empty()) {
                return Err(self.expected("the end of the line"));
            }
        }
    }

    fn attribute(&mut self, name: &str, start: usize) -> Result<Attribute> {
        Ok(Attribute {
            start,
            name: name.to_owned(),
            value: self.expression()?,
        })
    }

    fn block(&mut self, kind: &str, start: usize) -> Result<Block> {
        let mut labels = Vec::new();
        while !self.take("{") {
            labels.push(self.label()?);
        }
        let body = self.nested(true, |inside| match inside.take_line_break() {
            true => inside.body(),
            false => inside.body_on_one_line(),
        })?;
        if !self.take("}") {
            return Err(match self.ahead() {
                "" => self.error_at(start, "this block has no closing `}`"),
                _ => self.expected("`}`"),
            });
        }
        Ok(Block {
            kind: kind.to_owned(),
            labels,
            body,
            span: start..self.at,
        })
    }

    fn label(&mut self) -> Result<String> {
        if !self.ahead().starts_with('"') {
            let name = self.take_name().map(str::to_owned);
            return name.ok_or_else(|| self.expected("`=`, a label or `{`"));
        }
        self.plain_text()
    }

    /// It has one attribute at most.
    fn body_on_one_line(&mut self) -> Result<Body> {
        let (mut body, start) = (Body::default(), self.start());
        if let Some(name) = self.take_name() {
            if !self.take_equals() {
                return Err(self.expected("`=`"));
            }
            body.attributes.push(self.attribute(name, start)?);
        }
        Ok(body)
    }
}
