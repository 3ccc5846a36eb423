//! Holds today's tree to what each commit in `releases.txt` offered and stored.
//!
//! These build the releases, so `.ci/checks/compatibility` runs them and `cargo test` does not.

mod api;
mod backends;
mod flags;
mod help;
mod json;
mod programs;
mod scripts;
mod site;
mod stored;
mod tree;
