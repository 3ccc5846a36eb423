//! Infrastructure as code in Rust: typed stacks for OpenTofu and Terraform.
//!
//! ```no_run
//! use iac_core::prelude::*;
//!
//! #[derive(Resource)]
//! #[tf(resource = "local_file", provider = "hashicorp/local")]
//! struct File {
//!     filename: String,
//!     content: Option<String>,
//!     #[tf(computed)]
//!     id: String,
//! }
//!
//! let app = App::new();
//! let stack = app.stack("hello");
//! let file = stack.add("greeting", File::builder().filename("hello.txt").content("Hello!"));
//! stack.output("summary", template!("wrote {}", file.id()));
//! app.synth()?;
//! # Ok::<(), iac_core::Error>(())
//! ```
//!
//! An [`App`] holds [`Stack`]s, which hold [`Scope`]s and elements. A derived struct is the schema of
//! an element, and an [`Expr`] is a value that may be known only at apply. Building never fails:
//! [`App::synth`] reports every mistake at once, each with its Rust line.

// The derives name this crate by its path, here too.
extern crate self as iac_core;

pub mod aspects;
mod asset;
pub mod backend;
mod check;
mod document;
mod error;
mod expr;
pub mod func;
pub mod kubernetes;
mod ledger;
pub mod manifest;
mod print;
pub mod provisioner;
mod resolve;
mod secret_range;
mod synth;
mod term;
pub mod testing;
mod tree;
mod types;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use iac_derive::{Backend, Block, Enum, Module, Provider, Resource};

#[cfg(feature = "assets")]
pub use crate::asset::{Asset, AssetHandle};
pub use crate::error::{Diagnostic, Error, Result, Severity};
pub use crate::expr::Expr;
pub use crate::expr::handle::{Handle, NestedHandle};
pub use crate::expr::provider_call::ProviderCall;
pub use crate::expr::values::{path, project_path, terraform};
pub use crate::synth::Synthesis;
pub use crate::tree::app::{App, Format};
pub use crate::tree::check::Check;
pub use crate::tree::element::{Dependency, Element};
pub use crate::tree::encryption::Encryption;
pub use crate::tree::loops::{Counted, Each, Maybe};
pub use crate::tree::naming::Naming;
pub use crate::tree::node::{MetaArguments, Node, NodeKind};
pub use crate::tree::output::Output;
pub use crate::tree::remote_state::RemoteState;
pub use crate::tree::scope::Scope;
pub use crate::tree::stack::Stack;
pub use crate::tree::terraform_data::{TerraformData, TerraformDataBuilder, TerraformDataHandle};
pub use crate::tree::variable::Variable;
pub use crate::types::derived::{Backend, Block, Provider, Resource};
pub use crate::types::field::{Field, Ref, Type};
pub use crate::types::fits::Fits;
pub use crate::types::read::from_json;
pub use crate::types::value::{Complete, IntoExpr, IntoOptional, Value, Variadic};
pub use crate::types::{Any, Map, Number, ParseNumberError, Set, Untyped, kind};

/// What most programs need: `use iac_core::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "assets")]
    pub use crate::Asset;
    pub use crate::expr::TypedNull as _;
    pub use crate::kubernetes::{Kind as _, Manifest as _};
    pub use crate::{
        Any, App, Backend, Block, Counted, Each, Element, Enum, Expr, Format, Handle, IntoExpr,
        Map, Maybe, Module, Naming, NestedHandle, Node, NodeKind, Number, Output, Provider,
        Resource, Scope, Set, Stack, TerraformData, Variable, func, list, map, path, project_path,
        provisioner, raw, template, terraform, value,
    };
    pub use crate::{Encryption, RemoteState, aspects, backend};
}
