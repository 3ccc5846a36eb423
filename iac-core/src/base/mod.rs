//! What every layer needs: diagnostics, Rust locations, the manifest, numbers and names.

#[cfg(feature = "cdktf")]
mod cdktf;
pub(crate) mod code;
pub(crate) mod diagnostic;
pub(crate) mod finding;
mod format;
pub(crate) mod graph;
mod location;
pub mod manifest;
pub(crate) mod naming;
mod number;
pub(crate) mod report;
pub(crate) mod secret_range;
pub(crate) mod setter;
pub(crate) mod spelling;
pub(crate) mod state_place;

pub use self::format::Format;
pub(crate) use self::location::{At, Placed};
pub use self::number::{Number, ParseNumberError};
