//! Generates plain Rust structs with iac's derives, the same as one would write by hand.
//!
//! ```no_run
//! use iac_codegen::ProviderGenerator;
//!
//! // Written by `tofu providers schema -json > schema.json`.
//! let schema = std::fs::read("schema.json")?;
//! ProviderGenerator::from_schema(&schema)?
//!     .provider("hashicorp/tls")
//!     .types(["tls_private_key"])
//!     .generate()?
//!     .write_to("src/tls")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each kind of input has a front end that builds a model of Rust source. One printer turns the
//! model into formatted [`Files`], and nothing touches the disk until all of them exist.

#[doc(hidden)]
pub mod bundled;
mod error;
mod files;
mod kubernetes;
mod module;
#[doc(hidden)]
pub mod outline;
mod probe;
mod provider;
mod rule;
mod rust;
mod shape;
mod text;

pub use error::{Error, Result};
pub use files::Files;
pub use kubernetes::KubernetesGenerator;
#[doc(hidden)]
pub use kubernetes::catalog;
pub use module::ModuleGenerator;
pub use provider::{ProviderGenerator, RuleCounts};
