//! Turns Terraform or Kubernetes source into a Rust program, and proves that the two agree. It serves
//! `cargo iac`, which pins its exact version, and offers nothing to others.

mod error;
mod kubernetes;
mod model;
mod print;

#[doc(hidden)]
pub use error::{Error, Place, Result};
#[doc(hidden)]
pub use kubernetes::{Finding, Manifests};
#[doc(hidden)]
pub use model::{Fallback, FallbackKind, Program, Tally};
