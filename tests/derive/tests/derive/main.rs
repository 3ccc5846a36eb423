//! The derives, and the core that they stand on: from a plain struct to applied infrastructure.

mod accessors;
mod applied;
mod compile_errors;
mod diagnostics;
mod expansion;
mod golden;
mod limits;
mod lints;
mod one_element;
mod round_trip;
mod schema;
mod tokens;
