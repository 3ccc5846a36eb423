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

#![warn(unnameable_types)]

// The derives name this crate by its path, here too.
extern crate self as iac_core;

mod app;
pub mod aspects;
#[cfg(feature = "assets")]
mod asset;
pub mod backend;
mod base;
pub mod bounds;
mod check;
mod document;
mod evaluate;
pub mod kubernetes;
mod ledger;
mod lint;
mod marks;
mod model;
mod print;
pub mod provisioner;
mod resolve;
mod schema;
mod synth;
pub mod testing;
mod typed;
mod yaml;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use iac_derive::{Backend, Block, Enum, Module, Provider, Resource, Variables};

pub use crate::app::actions::{Moment, Trigger};
pub use crate::app::check::Check;
pub use crate::app::element::{Dependency, Element};
pub use crate::app::encryption::Encryption;
pub use crate::app::imports::Import;
pub use crate::app::known::Known;
pub use crate::app::loops::{Counted, Each, Maybe};
pub use crate::app::node::{MetaArguments, Node};
pub use crate::app::output::Output;
pub use crate::app::provider_each::EachProvider;
pub use crate::app::remote_state::RemoteState;
pub use crate::app::root::App;
pub use crate::app::scope::Scope;
pub use crate::app::stack::Stack;
pub use crate::app::terraform_data::{TerraformData, TerraformDataBuilder, TerraformDataHandle};
pub use crate::app::variable::Variable;
#[cfg(feature = "assets")]
pub use crate::asset::{Asset, AssetHandle};
pub use crate::base::diagnostic::{Diagnostic, Error, Result, Severity};
pub use crate::base::finding::Finding;
pub use crate::base::naming::Naming;
pub use crate::base::{Format, Number, ParseNumberError, manifest};
pub use crate::model::meta::DependencyTarget;
pub use crate::model::term::Term;
pub use crate::schema::NodeKind;
pub use crate::synth::Synthesis;
pub use crate::typed::derived::{Backend, Block, HasIdentity, Provider, Resource};
pub use crate::typed::expr::Expr;
pub use crate::typed::expr::blocks::Blocks;
pub use crate::typed::expr::entries::Entries;
pub use crate::typed::expr::handle::{Handle, NestedHandle};
pub use crate::typed::expr::provider_call::ProviderCall;
pub use crate::typed::expr::values::{path, project_path, terraform};
pub use crate::typed::field::{Field, Ref, Type};
pub use crate::typed::fits::Fits;
pub use crate::typed::read::from_json;
pub use crate::typed::value::{Complete, Given, IntoExpr, IntoOptional, Value, Variadic};
pub use crate::typed::{Any, Map, Set, Untyped, func, kind};

/// What most programs need: `use iac_core::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "assets")]
    pub use crate::Asset;
    #[cfg(feature = "yaml")]
    pub use crate::kubernetes::Include as _;
    pub use crate::kubernetes::{Kind as _, Manifest as _};
    pub use crate::typed::expr::TypedNull as _;
    pub use crate::{
        Any, App, Backend, Block, Counted, Each, Element, Encryption, Enum, Expr, Format, Handle,
        IntoExpr, Map, Maybe, Module, Naming, NestedHandle, Node, NodeKind, Number, Output,
        Provider, RemoteState, Resource, Scope, Set, Stack, TerraformData, Variable, Variables,
        aspects, backend, func, list, map, path, project_path, provisioner, raw, template,
        terraform, value,
    };
    pub use crate::{Import as _, Trigger as _};
}
