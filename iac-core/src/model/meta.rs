//! The meta-arguments of one element, as the program gave them.

use std::fmt;

use super::kubernetes::ManifestOptions;
use super::levels::Setting;
use super::path::{self, Step};
use super::store::ScopeId;
use super::term::Term;
use crate::base::{At, Placed};
use crate::schema::ResourceInfo;

#[derive(Clone)]
pub(crate) struct Meta {
    pub logical_id: Option<Placed<String>>,
    pub depends_on: Vec<Placed<DependencyTarget>>,
    /// Each with the name under which a module gets it, if that is not its own.
    pub providers: Vec<Placed<(Option<String>, Term)>>,
    pub prevent_destroy: bool,
    pub create_before_destroy: bool,
    pub ignore_changes: Vec<Placed<Term>>,
    pub replace_triggered_by: Vec<Placed<Term>>,
    /// Also a variable's validations and a check's assertions.
    pub preconditions: Vec<Condition>,
    pub postconditions: Vec<Condition>,
    pub provisioners: Vec<Placed<(&'static str, Term)>>,
    pub connection: Option<Placed<(&'static str, Term)>>,
    pub imports: Vec<OfInstance<Import>>,
    pub moves: Vec<OfInstance<String>>,
    pub overrides: Vec<Override>,
    /// The check that this data source is declared in.
    pub check: Option<usize>,
    pub manifest: ManifestOptions,
    pub levels: Vec<Setting>,
    pub enabled: Option<Placed<Term>>,
    pub action_triggers: Vec<ActionTrigger>,
    /// A module's `source` and `version`, in place of its type's.
    pub source: Option<Placed<Term>>,
    pub version: Option<Placed<Term>>,
}

impl Meta {
    pub const NONE: Self = Self {
        logical_id: None,
        depends_on: Vec::new(),
        providers: Vec::new(),
        prevent_destroy: false,
        create_before_destroy: false,
        ignore_changes: Vec::new(),
        replace_triggered_by: Vec::new(),
        preconditions: Vec::new(),
        postconditions: Vec::new(),
        provisioners: Vec::new(),
        connection: None,
        imports: Vec::new(),
        moves: Vec::new(),
        overrides: Vec::new(),
        check: None,
        manifest: ManifestOptions::NONE,
        levels: Vec::new(),
        enabled: None,
        action_triggers: Vec::new(),
        source: None,
        version: None,
    };
}

/// An element or a scope to wait for. See [`Dependency`](crate::Dependency).
#[derive(Clone)]
pub struct DependencyTarget(pub(crate) Dependent);

#[derive(Clone)]
pub(crate) enum Dependent {
    Element(Term),
    Scope(ScopeId),
}

#[derive(Clone)]
pub(crate) struct Condition {
    pub condition: Term,
    pub message: Term,
    pub at: At,
}

#[derive(Clone)]
pub(crate) struct ActionTrigger {
    pub events: Vec<&'static str>,
    pub action: Term,
    pub condition: Option<Term>,
    pub at: At,
}

#[derive(Clone)]
pub(crate) struct Import {
    pub id: Term,
    pub is_identity: bool,
    /// For a module: the resource in it, by its type and name.
    pub inside: Option<(&'static ResourceInfo, String)>,
}

impl Import {
    pub fn of_id(id: Term) -> Self {
        Self {
            id,
            is_identity: false,
            inside: None,
        }
    }
}

/// Something said of a whole element, or of one instance of a loop.
#[derive(Clone)]
pub(crate) struct OfInstance<T> {
    pub instance: Option<Term>,
    pub value: T,
    pub at: At,
}

#[derive(Clone)]
pub(crate) struct Override {
    /// As the program wrote it, for messages.
    pub path: String,
    /// The path's steps, or what is wrong with it.
    pub steps: Result<Vec<Step>, String>,
    /// Null removes.
    pub value: Term,
    pub at: At,
}

impl fmt::Debug for DependencyTarget {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("DependencyTarget")
            .finish_non_exhaustive()
    }
}

impl Condition {
    #[track_caller]
    pub fn new(condition: Term, message: Term) -> Self {
        Self {
            condition,
            message,
            at: std::panic::Location::caller(),
        }
    }
}

impl Override {
    #[track_caller]
    pub fn new(path: &str, value: Option<Term>) -> Option<Self> {
        Some(Self {
            path: path.to_owned(),
            steps: path::parse(path),
            value: value?,
            at: std::panic::Location::caller(),
        })
    }

    /// The steps of its path. A path with a mistake has none.
    pub fn steps(&self) -> &[Step] {
        self.steps.as_deref().unwrap_or_default()
    }

    /// The argument or the kind of block that its path starts at.
    pub fn first_name(&self) -> Option<&str> {
        self.steps().first()?.text()
    }
}
