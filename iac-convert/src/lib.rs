//! Turns Terraform or Kubernetes source into a Rust program, and proves that the two agree. It serves
//! `cargo iac`, which pins its exact version, and offers nothing to others.

mod compare;
mod kubernetes;
mod model;
mod print;
mod read;
mod translate;
mod types;

#[doc(hidden)]
pub use iac_yaml::{Error, Place, Result};
#[doc(hidden)]
pub use kubernetes::{Finding, Manifests};
#[doc(hidden)]
pub use model::{Fallback, FallbackKind, Program, Tally};
#[doc(hidden)]
pub use {
    compare::Difference,
    read::Project,
    types::{Catalog, Registry, Schemas},
};
