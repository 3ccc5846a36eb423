//! The comments of a YAML file, which the parser passes over.

use saphyr_parser::{ScalarStyle, Span};

/// One line of comment.
pub struct Comment {
    /// From 1.
    pub line: usize,
    /// Without its `#`.
    pub text: String,
}

/// A comment starts at any `#` outside `scalars`, which are those that hold one.
pub(super) fn between(scalars: &[(Span, ScalarStyle)], text: &str) -> Vec<Comment> {
    let mut reader = Reader {
        rest: text,
        index: 0,
        line: 1,
        comments: Vec::new(),
    };
    for (Span { start, end }, style) in scalars {
        reader.comments_before(start.index());
        // A span takes in more than the text: an anchor or tag, and the comment after a quote or `|`.
        reader.skip_properties();
        match style {
            ScalarStyle::Plain => reader.skip_to(end.index()),
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => reader.skip_quoted(),
            ScalarStyle::Literal | ScalarStyle::Folded => {
                reader.comments_before(reader.index + reader.rest_of_line().chars().count());
                reader.skip_to(end.index());
            }
        }
    }
    reader.comments_before(usize::MAX);
    reader.comments
}

struct Reader<'a> {
    rest: &'a str,
    /// In characters, as the parser counts.
    index: usize,
    line: usize,
    comments: Vec<Comment>,
}

impl<'a> Reader<'a> {
    fn advance(&mut self) -> Option<char> {
        let mut letters = self.rest.chars();
        let letter = letters.next()?;
        self.rest = letters.as_str();
        self.index += 1;
        self.line += usize::from(matches!(letter, '\n' | '\r'));
        Some(letter)
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest.split(['\n', '\r']).next().unwrap_or_default()
    }

    fn skip_to(&mut self, end: usize) {
        while self.index < end && self.advance().is_some() {}
    }

    fn skip_properties(&mut self) {
        loop {
            match self.rest.chars().next() {
                Some('&' | '!') => while self.advance().is_some_and(|it| !it.is_whitespace()) {},
                Some(' ' | '\t' | '\n' | '\r' | '#') => self.comments_before(self.index + 1),
                _ => return,
            }
        }
    }

    fn skip_quoted(&mut self) {
        let quote = self.advance();
        while let Some(letter) = self.advance() {
            match (letter, quote) {
                ('\\', Some('"')) => drop(self.advance()),
                ('\'', Some('\'')) if self.rest.starts_with('\'') => drop(self.advance()),
                _ if Some(letter) == quote => return,
                _ => {}
            }
        }
    }

    fn comments_before(&mut self, end: usize) {
        while self.index < end
            && let Some(letter) = self.advance()
        {
            if letter == '#' {
                let whole = self.rest_of_line();
                let text = whole.trim_start_matches('#');
                let text = text.strip_prefix(' ').unwrap_or(text).to_owned();
                self.comments.push(Comment {
                    line: self.line,
                    text,
                });
                self.skip_to(self.index + whole.chars().count());
            }
        }
    }
}
