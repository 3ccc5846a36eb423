//! Where a stack keeps its state.
//!
//! ```
//! use iac_core::prelude::*;
//!
//! let stack = App::new().stack("network");
//! stack.backend(
//!     backend::S3::builder()
//!         .bucket("acme-state")
//!         .key("network.tfstate")
//!         .region("eu-west-1")
//!         .use_lockfile(true)
//!         .option("retry_mode", "adaptive"),
//! );
//! assert!(stack.to_hcl()?.contains(r#"backend "s3""#));
//! # Ok::<(), iac_core::Error>(())
//! ```
//!
//! The fields are those that both engines have. `option` and `secret_option` set any other, and
//! `#[derive(Backend)]` makes a type for any other backend. A stack that reads this state gets the
//! settings without their credentials. The types have no `Debug`, which would show those.

mod azurerm;
mod cloud;
mod consul;
mod gcs;
mod http;
mod kubernetes;
mod local;
mod pg;
mod s3;

pub use self::azurerm::*;
pub use self::cloud::*;
pub use self::consul::*;
pub use self::gcs::*;
pub use self::http::*;
pub use self::kubernetes::*;
pub use self::local::*;
pub use self::pg::*;
pub use self::s3::*;
