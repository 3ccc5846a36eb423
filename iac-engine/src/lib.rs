//! Plans and deploys what iac synthesized, with OpenTofu or Terraform, and reads the results back.
//!
//! A [`Project`] is a synthesized app. It runs several stacks in dependency order and returns a
//! [`Report`]; a [`Stack`] runs one step at a time. An error from the engine or a provider is a
//! [`Diagnostic`] that points at the Rust line that made the resource.
//!
//! ```no_run
//! use iac_engine::{Options, Project};
//!
//! # fn main() -> iac_engine::Result<()> {
//! let project = Project::open(".")?.workspace("staging")?;
//! let additions_only = |plan: &iac_engine::Plan| Ok(!plan.is_destructive());
//! project
//!     .deploy(&project.stacks(), &Options::new(), additions_only)
//!     .into_result()?;
//! # Ok(())
//! # }
//! ```

mod error;
mod event;
mod guard;
mod options;
mod outline;
mod plan;
mod process;
mod project;
mod run;
mod secrets;
mod stack;
mod state;

pub use error::diagnostic::{Diagnostic, Location};
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, Phase};
pub use iac_core::Severity;
pub use options::Options;
pub use outline::{BlockDiff, Outline, StackDiff};
pub use plan::Plan;
pub use plan::change::{Action, Attribute, Change, Planned, Progress};
pub use plan::renames::{Move, Receiver, Rename};
pub use process::engine::Engine;
pub use process::interrupt::Interrupt;
pub use process::variables::Variables;
pub use project::Project;
pub use run::report::{Outcome, Report, StackReport};
pub use stack::Stack;
pub use state::OutputValue;
pub use state::leftovers::Leftover;
pub use state::snapshot::Snapshot;
