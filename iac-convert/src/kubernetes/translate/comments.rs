//! Hands out a file's comments as the code for their lines is written.

use crate::model::Comment;

/// Those that are left.
pub struct Comments<'a>(pub &'a [iac_yaml::syntax::Comment]);

impl Comments<'_> {
    /// Takes those up to `line` and on it.
    pub fn through(&mut self, line: usize) -> Vec<Comment> {
        let (taken, rest) = self
            .0
            .split_at(self.0.partition_point(|it| it.line <= line));
        self.0 = rest;
        taken.iter().map(|it| it.text.as_str().into()).collect()
    }

    pub fn before(&mut self, line: usize) -> Vec<Comment> {
        self.through(line.saturating_sub(1))
    }

    pub fn any_through(&self, line: usize) -> bool {
        self.0.first().is_some_and(|it| it.line <= line)
    }
}
