//! A place in the source: spaces, comments, symbols, names and the limits.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::Result;
use crate::error::line_at;
use crate::{Error, Expr, Kind, Span};

/// Of brackets, blocks and templates. It keeps the parser's recursion within a thread's stack.
const MAX_NESTING: usize = 300;
/// Of an expression, where each link of a chain such as `a + b + c` is a level too.
const MAX_HEIGHT: usize = 1000;

pub(super) struct Cursor<'s> {
    source: &'s str,
    /// The end of what has been taken.
    pub at: usize,
    /// In a body and in an object, a line break ends a value.
    sees_lines: bool,
    nesting: usize,
    pub comments: Vec<Span>,
}

impl<'s> Cursor<'s> {
    pub fn new(source: &'s str, sees_lines: bool) -> Self {
        Self {
            source,
            at: 0,
            sees_lines,
            nesting: 0,
            comments: Vec::new(),
        }
    }

    pub fn whole<T>(
        mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
        otherwise: &str,
    ) -> std::result::Result<T, Error> {
        let found = read(&mut self).map_err(|error| *error)?;
        match self.ahead().is_empty() {
            true => Ok(found),
            false => Err(*self.expected(otherwise)),
        }
    }

    pub fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    /// What follows the spaces and comments.
    pub fn ahead(&self) -> &'s str {
        let mut rest = self.rest();
        loop {
            rest = rest.trim_start_matches([' ', '\t']);
            let comment = rest.strip_prefix("/*").and_then(|it| it.split_once("*/"));
            rest = match (comment, after_line_break(rest)) {
                (Some((_, after)), _) => after,
                (_, Some(after)) if !self.sees_lines => after,
                _ if rest.starts_with('#') || rest.starts_with("//") => {
                    &rest[rest.find('\n').unwrap_or(rest.len())..]
                }
                _ => return rest,
            };
        }
    }

    /// Where the next thing starts.
    pub fn start(&self) -> usize {
        self.source.len() - self.ahead().len()
    }

    /// Takes this many bytes of what is [`Cursor::ahead`].
    pub fn advance(&mut self, length: usize) -> &'s str {
        let start = self.start();
        self.note_comments_before(start);
        self.at = start + length;
        &self.source[start..self.at]
    }

    /// Up to `end`, there are only spaces and comments.
    fn note_comments_before(&mut self, end: usize) {
        let mut from = self.at;
        while let Some(gap) = self.source[from..end].find(['#', '/']) {
            let (start, rest) = (from + gap, &self.source[from + gap..end]);
            let length = match rest.strip_prefix("/*") {
                Some(inside) => inside.find("*/").map(|length| length + 4),
                None => rest.find('\n'),
            };
            from = start + length.unwrap_or(rest.len());
            self.comments.push(start..from);
        }
    }

    pub fn take(&mut self, symbol: &str) -> bool {
        let is_there = self.ahead().starts_with(symbol);
        if is_there {
            self.advance(symbol.len());
        }
        is_there
    }

    /// Like [`Cursor::take`], where a space counts.
    pub fn take_raw(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text);
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        match self.take(symbol) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{symbol}`"))),
        }
    }

    /// The `=` of an attribute, which is not the start of another symbol.
    pub fn take_equals(&mut self) -> bool {
        let ahead = self.ahead();
        !(ahead.starts_with("==") || ahead.starts_with("=>")) && self.take("=")
    }

    pub fn take_line_break(&mut self) -> bool {
        self.take("\n") || self.take("\r\n")
    }

    pub fn take_name(&mut self) -> Option<&'s str> {
        let name = name_at(self.ahead())?;
        Some(self.advance(name.len()))
    }

    pub fn name(&mut self) -> Result<String> {
        let name = self.take_name().map(str::to_owned);
        name.ok_or_else(|| self.expected("a name"))
    }

    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        name_at(self.ahead()) == Some(keyword) && self.take(keyword)
    }

    /// Reads what is inside some brackets.
    pub fn nested<T>(
        &mut self,
        sees_lines: bool,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.too_deep(MAX_NESTING));
        }
        let outer = std::mem::replace(&mut self.sees_lines, sees_lines);
        self.nesting += 1;
        let found = read(self);
        (self.nesting, self.sees_lines) = (self.nesting - 1, outer);
        found
    }

    /// Reads an operand, where line breaks mean what they mean around it.
    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nested(self.sees_lines, read)
    }

    /// Refuses a further level of a template's directives, which have no brackets to count.
    pub fn allow_levels(&self, levels: usize) -> Result<()> {
        match self.nesting + levels < MAX_NESTING {
            true => Ok(()),
            false => Err(self.too_deep(MAX_NESTING)),
        }
    }

    /// The expression that ends here.
    pub fn finish(&self, start: usize, kind: Kind) -> Result<Expr> {
        let below = kind.children().iter().map(|it| it.height).max();
        match 1 + below.unwrap_or(0) {
            height @ ..=MAX_HEIGHT => Ok(Expr {
                kind,
                span: start..self.at,
                height,
            }),
            _ => Err(self.too_deep(MAX_HEIGHT)),
        }
    }

    pub fn expected(&self, what: &str) -> Box<Error> {
        let found = match self.ahead() {
            "" => ", and the text ends",
            ahead if after_line_break(ahead).is_some() => ", and the line ends",
            ahead if ahead.starts_with('\r') => "; save the file with LF or CRLF line endings",
            ahead if ahead.starts_with("/*") => ", and found a comment that never ends",
            ahead if ahead.starts_with(['\'', '`', '“', '”']) => "; only `\"` quotes a text",
            _ => "",
        };
        self.error_at(self.start(), format!("expected {what}{found}"))
    }

    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Box<Error> {
        Box::new(Error {
            line: line_at(self.source, offset),
            message: message.into(),
        })
    }

    fn too_deep(&self, limit: usize) -> Box<Error> {
        self.error_at(
            self.at,
            format!("this is nested more than {limit} levels deep"),
        )
    }
}

pub(super) fn name_at(text: &str) -> Option<&str> {
    let end = text.find(|it| !(is_xid_continue(it) || it == '-'));
    let name = &text[..end.unwrap_or(text.len())];
    name.starts_with(|it| is_xid_start(it) || it == '_')
        .then_some(name)
}

pub(super) fn after_line_break(text: &str) -> Option<&str> {
    text.strip_prefix('\n').or(text.strip_prefix("\r\n"))
}
