//! Lambda functions from the Cargo workspace, and what triggers them.

mod build;
#[cfg(feature = "http-api")]
pub(crate) mod http;
mod made;
#[cfg(feature = "network")]
mod placement;
#[cfg(feature = "queue")]
mod queue;
mod reference;
#[cfg(feature = "schedule")]
pub(crate) mod schedule;
mod variables;

pub use self::made::{Function, FunctionBuilder};
pub use self::reference::FunctionRef;
