//! Reads HCL as OpenTofu and Terraform do. It serves iac's own crates, which pin its exact version,
//! and offers nothing to others.
//!
//! ```
//! let source = "variable \"region\" {\n  default = \"eu-west-1\"\n}\n";
//! let body = iac_hcl::parse_body(source)?;
//! let default = &body.blocks[0].body.get("default").unwrap();
//! assert_eq!(default.as_text(), Some("eu-west-1"));
//! # Ok::<(), iac_hcl::Error>(())
//! ```

mod error;
mod parser;
mod tree;

#[doc(hidden)]
pub use error::Error;
#[doc(hidden)]
pub use parser::{parse_body, parse_expression, parse_template};
#[doc(hidden)]
pub use tree::{Attribute, Block, Body, Expr, For, Kind, Loop, Part, Span};
