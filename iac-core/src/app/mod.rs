//! The tree that a program builds: app, stacks, scopes and elements.
//!
//! Nothing here fails. Each call records what it was given and where it was made, and synthesis
//! judges it all at once.

pub(crate) mod actions;
pub(crate) mod ahead;
pub(crate) mod aspects;
mod builds;
#[cfg(feature = "assets")]
mod charts;
pub(crate) mod check;
pub(crate) mod definition;
pub(crate) mod edit;
pub(crate) mod element;
pub(crate) mod encryption;
pub(crate) mod imports;
mod inputs;
pub(crate) mod known;
pub(crate) mod loops;
pub(crate) mod node;
pub(crate) mod output;
pub(crate) mod provider_each;
pub(crate) mod remote_state;
pub(crate) mod root;
pub(crate) mod scope;
pub(crate) mod stack;
pub(crate) mod terraform_data;
pub(crate) mod variable;
