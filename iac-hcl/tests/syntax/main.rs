//! The parser, judged by the engines.

mod explicit;
mod meaning;
mod verdicts;
