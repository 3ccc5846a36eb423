//! Generating from provider schemas and modules. tests/providers compiles and runs the results.

mod input;
mod module;
mod provider;
mod rules;
mod writing;

use iac_codegen::{Files, ProviderGenerator};

/// A made-up provider with every kind of nesting and the worst names.
const ODD: &str = include_str!("fixtures/odd.schema.json");

fn odd() -> ProviderGenerator {
    ProviderGenerator::from_schema(ODD.as_bytes()).unwrap()
}

/// Asserts that a file has each piece of code, however it is wrapped.
#[track_caller]
fn assert_has(files: &Files, path: &str, pieces: &[&str]) {
    let text = files.get(path).unwrap_or_else(|| panic!("no file {path}"));
    let joined = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for piece in pieces {
        assert!(joined.contains(piece), "no `{piece}` in\n{text}");
    }
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}
