//! Reads YAML and Kubernetes manifests as kubectl does. It serves iac's own crates, which pin its
//! exact version, and offers nothing to others.
//!
//! ```
//! let yaml = "apiVersion: v1\nkind: Namespace\nmetadata: {name: team}\n";
//! let source = iac_yaml::manifests::from_text("team.yaml", yaml)?;
//! assert_eq!(source.objects[0].name(), "team");
//! # Ok::<(), iac_yaml::Error>(())
//! ```

mod error;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod manifests;
#[doc(hidden)]
pub mod syntax;
mod text;
#[doc(hidden)]
pub mod value;

#[doc(hidden)]
pub use error::{Error, Place, Result};
#[doc(hidden)]
pub use text::decode;
