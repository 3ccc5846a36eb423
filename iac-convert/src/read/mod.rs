//! Reads Terraform source as the engines do, into one tree for both of its syntaxes.

mod cautions;
mod comments;
mod entry;
mod expr;
mod folder;
mod json;
mod native;
mod number;
mod overrides;
mod project;
mod requirements;
mod show;
mod snippet;

pub(crate) use entry::{Content, Entry};
pub(crate) use expr::{Expr, Head, Loop};
pub(crate) use folder::Configuration;
pub(crate) use json::{json_blocks, json_value};
pub use project::Project;
pub(crate) use project::{ModuleSource, relative_to_root};
pub(crate) use requirements::{Requirement, locked_version, provider_of, requirements};

/// Of expressions and blocks together. The compiler and synthesis have limits not far beyond.
const MAX_DEPTH: usize = 100;
const MAX_FILE_SIZE: u64 = 16 << 20;

fn too_deep(place: &crate::Place) -> crate::Error {
    place.error(format!("this is nested more than {MAX_DEPTH} levels deep"))
}
