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

mod apply;
mod change;
mod diagnostic;
mod engine;
mod error;
mod event;
mod exports;
mod init;
mod interrupt;
mod leftovers;
mod locate;
mod operations;
mod options;
mod plan;
mod process;
mod project;
mod prose;
mod protocol;
mod report;
mod saved;
mod schedule;
mod secrets;
mod snapshot;
mod stack;
mod state;
mod variables;

pub use change::{Action, Change, Progress};
pub use diagnostic::{Diagnostic, Location};
pub use engine::Engine;
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, Phase};
pub use iac_core::Severity;
pub use interrupt::Interrupt;
pub use leftovers::Leftover;
pub use options::Options;
pub use plan::Plan;
pub use project::Project;
pub use report::{Outcome, Report, StackReport};
pub use snapshot::Snapshot;
pub use stack::Stack;
pub use state::OutputValue;
pub use variables::Variables;
