//! What stops a run that would lose something.

pub(crate) mod exports;
