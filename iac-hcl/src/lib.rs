//! Reads HCL as OpenTofu and Terraform do. It serves iac's own crates, which pin its exact version,
//! and may change in any release.
//!
//! ```
//! let source = "variable \"region\" {\n  default = \"eu-west-1\"\n}\n";
//! let body = iac_hcl::parse_body(source)?;
//! let default = &body.blocks[0].body.get("default").unwrap();
//! assert_eq!(default.as_text(), Some("eu-west-1"));
//! assert_eq!(iac_hcl::line_at(source, default.span.start), 2);
//! # Ok::<(), iac_hcl::Error>(())
//! ```

mod error;
mod parser;
mod tree;

pub use error::{Error, line_at};
pub use parser::{parse_body, parse_expression, parse_template};
pub use tree::{Attribute, Block, Body, Expr, For, Kind, Loop, Part, Span};
