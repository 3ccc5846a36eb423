//! The comments of a YAML file, which the parser passes over.

use std::ops::Range;

use saphyr_parser::{ScalarStyle, Span};

/// From one line and column to another.
pub(super) type Extent = Range<(usize, usize)>;

/// One line of comment.
pub struct Comment {
    /// From 1.
    pub line: usize,
    /// Without its `#`.
    pub text: String,
}

/// Where a scalar's own text is. That of a block starts below its `|`, which may have a comment.
pub(super) fn content(Span { start, end }: Span, style: ScalarStyle) -> Extent {
    let start = match style {
        ScalarStyle::Literal | ScalarStyle::Folded => (start.line() + 1, 0),
        _ => (start.line(), start.col()),
    };
    start..(end.line(), end.col())
}

/// A comment starts at a `#` after white space, unless that is in one of `scalars`.
pub(super) fn between(scalars: &[Extent], text: &str) -> Vec<Comment> {
    let (mut scalars, mut comments) = (scalars.iter().peekable(), Vec::new());
    for (line, content) in (1..).zip(text.split(['\n', '\r'])) {
        let letters = content.char_indices().enumerate();
        let mut marks = letters.filter(|(_, (offset, letter))| {
            *letter == '#' && (*offset == 0 || content[..*offset].ends_with([' ', '\t']))
        });
        let start = marks.find(|(column, _)| {
            let here = (line, *column);
            while scalars.next_if(|it| it.end <= here).is_some() {}
            scalars.peek().is_none_or(|it| here < it.start)
        });
        if let Some((_, (offset, _))) = start {
            let rest = content[offset..].trim_start_matches('#');
            let text = rest.strip_prefix(' ').unwrap_or(rest).to_owned();
            comments.push(Comment { line, text });
        }
    }
    comments
}
