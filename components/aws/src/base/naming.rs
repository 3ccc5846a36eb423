//! The names that objects get in AWS when the user gives none.
//!
//! They come from the component's path, and a new name would replace the object. So whoever uses
//! one also ignores its changes, and a component that moves keeps the name that it was made with.

use iac_core::prelude::*;
use sha2::{Digest, Sha256};

/// The least room for a prefix that any of the resources has, less its dash.
const MAX_PREFIX: usize = 36;
/// Leaves a workspace 15 of the 64 characters of a function's name.
const MAX_STEM: usize = 48;
const DIGEST_LENGTH: usize = 6;

/// For a type whose provider completes the name, which is then unique.
pub(crate) fn prefix(scope: &Scope) -> String {
    let path = scope.path();
    let stem = match words(&path) {
        short if (3..=MAX_PREFIX).contains(&short.len()) => short,
        other => with_digest(other, &path, MAX_PREFIX),
    };
    format!("{stem}-")
}

/// For any other type. Its digest tells `a/b` from `a-b`. Workspaces may share an account, so each
/// but the default adds its own name.
pub(crate) fn name(scope: &Scope) -> Expr<String> {
    let (stem, workspace) = (id_for(&scope.path()), terraform::workspace());
    let in_workspace = template!("{stem}-{}", func::replace(&workspace, ".", "-"));
    workspace.equals("default").select(stem, in_workspace)
}

/// What the console shows for a type that has no name.
pub(crate) fn tags(scope: &Scope) -> [(&'static str, String); 1] {
    [("Name", scope.path())]
}

/// An id for `text` that can be read, and that no other text gets.
pub(crate) fn id_for(text: &str) -> String {
    with_digest(words(text), text, MAX_STEM)
}

/// `text` in lower-case letters, digits and single dashes.
pub(crate) fn words(text: &str) -> String {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric());
    let words = Vec::from_iter(words.filter(|it| !it.is_empty()));
    words.join("-").to_ascii_lowercase()
}

fn with_digest(mut words: String, text: &str, max: usize) -> String {
    let digest = Sha256::digest(text);
    words.truncate(max - DIGEST_LENGTH - 1);
    let digits = digest.iter().take(DIGEST_LENGTH / 2);
    let digits = String::from_iter(digits.map(|byte| format!("{byte:02x}")));
    self::words(&format!("{words}-{digits}"))
}
