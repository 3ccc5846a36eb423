//! A template as a flat list. Its text is cut where the engines cut it, at each line and around each
//! `$` and `%`, since `~` strips the spaces of only one such piece.

use super::cursor::after_line_break;
use super::{Cursor, Result};
use crate::{Expr, Loop};

/// What is around a template.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Frame<'s> {
    Quotes,
    Heredoc { marker: &'s str, is_indented: bool },
    Bare,
}

pub(super) enum Piece {
    Text(String),
    Value(Expr),
    If(Expr),
    Else,
    EndIf,
    For(Loop),
    EndFor,
}

impl Cursor<'_> {
    /// Takes the rest of a template and its end. Each piece comes with its offset.
    pub(super) fn pieces(&mut self, start: usize, frame: Frame<'_>) -> Result<Vec<(usize, Piece)>> {
        let (mut pieces, mut strips) = (Vec::new(), false);
        while self.texts(start, frame, strips, &mut pieces)? {
            strips = self.nested(false, |inside| inside.sequence(&mut pieces))?;
        }
        if matches!(
            frame,
            Frame::Heredoc {
                is_indented: true,
                ..
            }
        ) {
            unindent(&mut pieces);
        }
        Ok(pieces)
    }

    /// Takes all that comes before the next `${` or `%{`, and says whether one comes.
    fn texts(
        &mut self,
        start: usize,
        frame: Frame<'_>,
        mut strips: bool,
        pieces: &mut Vec<(usize, Piece)>,
    ) -> Result<bool> {
        let mut starts_line = pieces.is_empty();
        while !self.take_end(start, frame, starts_line)? {
            if self.rest().starts_with("${") || self.rest().starts_with("%{") {
                return Ok(true);
            }
            let (at, mut text) = (self.at, self.literal(frame)?);
            starts_line = text.ends_with('\n');
            if std::mem::take(&mut strips) {
                text = text.trim_start().to_owned();
            }
            pieces.push((at, Piece::Text(text)));
        }
        Ok(false)
    }

    fn take_end(&mut self, start: usize, frame: Frame<'_>, starts_line: bool) -> Result<bool> {
        let rest = self.rest();
        match frame {
            Frame::Bare => Ok(rest.is_empty()),
            Frame::Quotes if rest.is_empty() || rest.starts_with(['\n', '\r']) => {
                Err(self.error_at(start, "this text has no closing `\"` on its line"))
            }
            Frame::Quotes => Ok(self.take_raw("\"")),
            Frame::Heredoc { .. } if rest.is_empty() => {
                Err(self.error_at(start, "this heredoc has no line with its marker alone"))
            }
            Frame::Heredoc { marker, .. } => {
                let line = starts_line.then(|| rest.lines().next()).flatten();
                Ok(line.is_some_and(|line| line.trim() == marker && self.take_raw(line)))
            }
        }
    }

    /// Takes `${..}` or `%{..}`, and says whether it ends with `~}`.
    fn sequence(&mut self, pieces: &mut Vec<(usize, Piece)>) -> Result<bool> {
        let (at, is_value) = (self.at, self.advance(2) == "${");
        if let (true, Some((_, Piece::Text(text)))) = (self.take_raw("~"), pieces.last_mut()) {
            text.truncate(text.trim_end().len());
        }
        let piece = match is_value {
            true => self.expression().map(Piece::Value),
            false => self.directive(),
        };
        pieces.push((at, piece?));
        match self.take("~}") {
            true => Ok(true),
            false => self.expect("}").map(|()| false),
        }
    }

    fn directive(&mut self) -> Result<Piece> {
        match self.take_name() {
            Some("if") => self.expression().map(Piece::If),
            Some("else") => Ok(Piece::Else),
            Some("endif") => Ok(Piece::EndIf),
            Some("for") => self.loop_head().map(Piece::For),
            Some("endfor") => Ok(Piece::EndFor),
            _ => {
                Err(self
                    .expected("`if`, `else`, `endif`, `for` or `endfor`; write `%%{` for the text"))
            }
        }
    }

    fn literal(&mut self, frame: Frame<'_>) -> Result<String> {
        const SIGNS: [(&str, &str); 6] = [
            ("$${~", "${~"),
            ("%%{~", "%{~"),
            ("$${", "${"),
            ("%%{", "%{"),
            ("$", "$"),
            ("%", "%"),
        ];
        if let Some((_, meant)) = SIGNS.iter().find(|(written, _)| self.take_raw(written)) {
            // In a heredoc, the engines keep a last space of the line with the lone sign before it.
            let rest = self.rest();
            let is_last = rest.starts_with([' ', '\t']) && after_line_break(&rest[1..]).is_some();
            let kept = usize::from(is_last && meant.len() == 1 && frame != Frame::Quotes);
            self.at += kept;
            return Ok([meant, &rest[..kept]].concat());
        }
        let (mut text, is_quoted) = (String::new(), frame == Frame::Quotes);
        while let Some(next) = self.rest().chars().next() {
            if matches!(next, '$' | '%') || is_quoted && matches!(next, '"' | '\n' | '\r') {
                break;
            }
            self.at += next.len_utf8();
            text.push(if is_quoted && next == '\\' {
                self.escape()?
            } else {
                next
            });
            if next == '\n' {
                break;
            }
        }
        Ok(text)
    }

    fn escape(&mut self) -> Result<char> {
        let rest = self.rest();
        let code = |digits: usize| {
            let hex = rest
                .get(1..=digits)
                .filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))?;
            Some((
                char::from_u32(u32::from_str_radix(hex, 16).ok()?)?,
                1 + digits,
            ))
        };
        let found = match rest.chars().next() {
            Some('n') => Some(('\n', 1)),
            Some('r') => Some(('\r', 1)),
            Some('t') => Some(('\t', 1)),
            Some(same @ ('"' | '\\')) => Some((same, 1)),
            Some('u') => code(4),
            Some('U') => code(8),
            _ => None,
        };
        let wrong = || {
            self.error_at(
                self.at,
                r"this is not an escape; write `\\` for a backslash",
            )
        };
        let (meant, length) = found.ok_or_else(wrong)?;
        self.at += length;
        Ok(meant)
    }
}

/// Takes from each line the spaces that all of them start with. A blank line stays as it is.
fn unindent(pieces: &mut [(usize, Piece)]) {
    let (mut firsts, mut least, mut starts_line) = (Vec::new(), usize::MAX, true);
    for (_, piece) in pieces {
        let is_first = std::mem::take(&mut starts_line);
        let Piece::Text(text) = piece else {
            least = if is_first { 0 } else { least };
            continue;
        };
        starts_line = text.ends_with('\n');
        if is_first && !(starts_line && text.trim().is_empty()) {
            least = least.min(text.chars().take_while(|it| it.is_whitespace()).count());
            firsts.push(text);
        }
    }
    for text in firsts {
        *text = text.chars().skip(least).collect();
    }
}
