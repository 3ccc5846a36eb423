//! Quoted texts and heredocs, with their directives nested.

use std::vec::IntoIter;

use super::cursor::{after_line_break, name_at};
use super::pieces::{Frame, Piece};
use super::{Cursor, Result};
use crate::{Expr, Kind, Part};

type Placed = (usize, Piece);

impl Cursor<'_> {
    pub(super) fn quoted(&mut self) -> Result<Expr> {
        let start = self.start();
        self.expect("\"")?;
        self.template(start, Frame::Quotes)
    }

    /// A quoted text in which nothing is worked out.
    pub(super) fn plain_text(&mut self) -> Result<String> {
        let start = self.start();
        self.expect("\"")?;
        let pieces = self.pieces(start, Frame::Quotes)?.into_iter();
        let text = |(at, piece)| match piece {
            Piece::Text(text) => Ok(text),
            _ => Err(self.error_at(at, "a label cannot hold `${` or `%{`")),
        };
        pieces.map(text).collect()
    }

    pub(super) fn heredoc(&mut self) -> Result<Expr> {
        let start = self.start();
        self.expect("<<")?;
        let is_indented = self.take_raw("-");
        let marker = name_at(self.rest()).unwrap_or_default();
        let after = after_line_break(&self.rest()[marker.len()..]).filter(|_| !marker.is_empty());
        let wrong = || self.error_at(start, "a heredoc starts with `<<NAME` and a line break");
        self.at += self.rest().len() - after.ok_or_else(wrong)?.len();
        self.template(
            start,
            Frame::Heredoc {
                marker,
                is_indented,
            },
        )
    }

    pub(super) fn template(&mut self, start: usize, frame: Frame<'_>) -> Result<Expr> {
        let pieces = self.pieces(start, frame)?;
        let kind = self.assemble(pieces)?;
        self.finish(start, kind)
    }

    fn assemble(&self, pieces: Vec<Placed>) -> Result<Kind> {
        let is_lone = pieces.len() == 1;
        let (mut parts, end) = self.parts(&mut pieces.into_iter(), 0)?;
        if let Some((at, _)) = end {
            return Err(self.error_at(at, "this directive has no `if` or `for` to belong to"));
        }
        Ok(match parts.pop() {
            None => Kind::Text(String::new()),
            Some(Part::Text(text)) if parts.is_empty() => Kind::Text(text),
            Some(Part::Value(value)) if is_lone => value.kind,
            Some(last) => Kind::Template(parts.into_iter().chain([last]).collect()),
        })
    }

    /// The parts up to the next `else`, `endif` or `endfor`, and that.
    fn parts(
        &self,
        pieces: &mut IntoIter<Placed>,
        level: usize,
    ) -> Result<(Vec<Part>, Option<Placed>)> {
        self.allow_levels(level)?;
        let mut parts = Vec::new();
        while let Some((at, piece)) = pieces.next() {
            let unclosed = |end| self.error_at(at, format!("this directive has no `{end}`"));
            let part = match (piece, parts.last_mut()) {
                (Piece::Text(text), Some(Part::Text(before))) => {
                    before.push_str(&text);
                    continue;
                }
                (Piece::Text(text), _) => Part::Text(text),
                (Piece::Value(value), _) => Part::Value(value),
                (Piece::If(condition), _) => {
                    let (yes, end) = self.parts(pieces, level + 1)?;
                    let (no, end) = match end {
                        Some((_, Piece::Else)) => self.parts(pieces, level + 1)?,
                        end => (Vec::new(), end),
                    };
                    match end {
                        Some((_, Piece::EndIf)) => Part::If(condition, yes, no),
                        _ => return Err(unclosed("endif")),
                    }
                }
                (Piece::For(over), _) => match self.parts(pieces, level + 1)? {
                    (body, Some((_, Piece::EndFor))) => Part::For(over, body),
                    _ => return Err(unclosed("endfor")),
                },
                (end, _) => return Ok((parts, Some((at, end)))),
            };
            parts.push(part);
        }
        Ok((parts, None))
    }
}
