//! Rust source: its model, its names and its printer. Nothing here knows an input format.

pub(crate) mod doc;
pub(crate) mod model;
pub(crate) mod names;
mod print;

/// Lints for the root of generated code to allow: its names and sizes are the schema's choice,
/// and a program uses few of its types.
pub(crate) const ALLOWED_LINTS: [&str; 4] = [
    "dead_code, unused_imports",
    "non_camel_case_types, non_snake_case",
    "clippy::module_inception",
    "clippy::too_many_arguments",
];
