//! A converted program, and how far it is typed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::Place;

/// The Rust source of a package.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// What was converted, by path from the package's folder. It is for rustfmt to finish.
    pub files: BTreeMap<String, String>,
    /// The types of providers and modules, likewise. They are formatted already.
    pub bindings: BTreeMap<String, String>,
    /// The bundled providers that it needs, such as `aws`, with their features.
    pub providers: BTreeMap<&'static str, BTreeSet<&'static str>>,
    /// The commands that generate those types again.
    pub commands: Vec<String>,
    /// Each place where typed code did not do.
    pub fallbacks: Vec<Fallback>,
    /// How much was converted.
    pub tally: Tally,
}

/// A part of the source that is not typed code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fallback {
    /// Where it is.
    pub place: Place,
    /// What stands for it.
    pub kind: FallbackKind,
    /// Why.
    pub reason: String,
}

/// From the mildest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FallbackKind {
    /// `cast` or `untyped`.
    Cast,
    /// `raw!`.
    Raw,
    /// `add_override`.
    Override,
}

/// Counts of a conversion.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The source's lines.
    pub lines: usize,
    /// Its arguments, among them the values of locals and outputs.
    pub arguments: usize,
    /// Those that hold a cast.
    pub with_cast: usize,
    /// Those that hold a `raw!`.
    pub with_raw: usize,
}

impl fmt::Display for Fallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            FallbackKind::Cast => "cast",
            FallbackKind::Raw => "raw!",
            FallbackKind::Override => "override",
        };
        write!(f, "{}: {kind}: {}", self.place, self.reason)
    }
}
