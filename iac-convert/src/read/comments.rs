//! Hands a file's comments out, in order, to what they stand beside.

use std::collections::VecDeque;

use iac_hcl::Span;

use crate::model::Comment;

pub struct Comments<'a> {
    source: &'a str,
    waiting: VecDeque<Span>,
}

impl<'a> Comments<'a> {
    pub fn new(source: &'a str, spans: &[Span]) -> Self {
        Self {
            source,
            waiting: spans.iter().cloned().collect(),
        }
    }

    /// Those that start before `offset`.
    pub fn before(&mut self, offset: usize) -> Vec<Comment> {
        let count = self.waiting.partition_point(|span| span.start < offset);
        self.waiting
            .drain(..count)
            .map(|span| text(&self.source[span]))
            .collect()
    }

    /// Those in something that ends at `offset`, and the one that ends its line.
    pub fn up_to_line_end(&mut self, offset: usize) -> Vec<Comment> {
        let rest = &self.source[offset..];
        self.before(offset + rest.len() - rest.trim_start_matches([' ', '\t', ',']).len() + 1)
    }
}

fn text(comment: &str) -> Comment {
    let Some(inside) = comment
        .strip_prefix("/*")
        .and_then(|it| it.strip_suffix("*/"))
    else {
        let text = comment
            .strip_prefix('#')
            .or(comment.strip_prefix("//"))
            .unwrap_or(comment);
        return text.strip_prefix(' ').unwrap_or(text).trim_end().into();
    };
    let lines = inside.trim_start_matches('*').trim().lines().map(|line| {
        let starred = line.trim_start().strip_prefix('*');
        starred.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
    });
    Vec::from_iter(lines).join("\n").into()
}
