//! Turns the tree into blocks: references get their addresses, loops their variables, and values
//! that cross stacks their exports.

pub(crate) mod addresses;
mod assets;
mod blocks;
mod choice;
mod conditions;
mod declarations;
mod element;
pub(crate) mod exports;
mod expression;
mod imports;
mod kinds;
mod literals;
mod meta;
mod moves;
mod overrides;
mod providers;
mod provisioners;
mod refactoring;
mod references;
pub(crate) mod secrets;
mod stack;
mod state;
mod structs;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::panic::Location;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use self::addresses::Addresses;
use self::exports::Export;
use self::providers::Requirement;
use self::secrets::Sink;
use crate::base::At;
use crate::base::diagnostic::Diagnostic;
use crate::base::manifest::StatePlace;
use crate::document::{Block, Origin, Str, Syntax};
use crate::model::asset::Snapshot;
use crate::model::store::{Records, Store};
use crate::model::term::{Loop, Term};
use crate::schema::Schema;

/// The path from a stack's folder to the root.
pub(crate) const TO_ROOT: &str = "../../..";

pub(crate) struct Resolver<'a> {
    store: &'a Arc<Store>,
    pub records: &'a Records,
    pub addresses: Addresses,
    pub stacks: Vec<Resolved>,
    /// For each element, those that it waits for, and the line that says so.
    pub edges: Vec<Vec<(usize, At)>>,
    pub diagnostics: Vec<Diagnostic>,
    /// Kept apart until the end, since a new diagnostic tells that a step failed.
    warnings: Vec<Diagnostic>,
    place: Place,
    root: Result<PathBuf, Diagnostic>,
    /// The assets that could be read, by element.
    assets: HashMap<usize, Rc<dyn Snapshot>>,
    /// The types of the resources in the app. A loop's variable must not hide one.
    resource_types: HashSet<&'static str>,
    /// The elements of the scopes that something depends on.
    scope_members: HashMap<usize, Arc<[usize]>>,
    followed_secrets: secrets::Followed,
    traces: secrets::Traces,
    /// How many secrets were marked so far.
    marks_added: usize,
    /// The elements' arguments in which one was.
    pub hidden_arguments: HashSet<(usize, &'static str)>,
}

/// What is known of one stack so far.
#[derive(Default)]
pub(crate) struct Resolved {
    pub blocks: Vec<Block>,
    /// The stacks to deploy first, and the first line that says so.
    pub depends_on: BTreeMap<usize, At>,
    pub exports: BTreeMap<String, Export>,
    /// By producer and export, the local that holds it.
    pub imports: BTreeMap<usize, BTreeMap<String, Str>>,
    /// The assets to copy, by their folder in the stack's.
    pub assets: BTreeMap<String, Rc<dyn Snapshot>>,
    /// Where its state is, without credentials.
    pub state_place: Option<StatePlace>,
    /// The literals that it gives where a secret goes.
    pub secrets: Vec<secrets::Literal>,
    import_locals: HashSet<String>,
    providers: BTreeMap<&'static str, Requirement>,
    /// The elements that configure a provider without an alias.
    default_providers: Vec<usize>,
    backend: Option<usize>,
    /// Where each old address is moved to, and the line that says so.
    moves: BTreeMap<String, moves::Move>,
    /// The scopes that have an old path, innermost first.
    moved_scopes: Vec<usize>,
    /// The data sources of checks, until they are moved into them.
    checked_data: Vec<(usize, Block)>,
    /// The minor version of the oldest engine that has every feature in use; 0 for any.
    engine: u8,
}

/// Where the resolver is.
struct Place {
    stack: usize,
    element: Option<usize>,
    at: At,
    /// The fields from the element down to the current value.
    trail: Vec<&'static str>,
    mode: Mode,
    sink: Sink,
    /// The loops around the current value, outermost first.
    bound: Vec<Bound>,
    /// `self` is the element here.
    has_self: bool,
    /// A path starts from `path.module` here, so that the condition refers to something.
    in_condition: bool,
    /// The schemas of the blocks that are being copied from a reference.
    copying: Vec<&'static Schema>,
}

/// What a literal struct or set is written for.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// An expression: every field is there.
    Value,
    /// A provider's argument: computed fields are null.
    Argument,
    /// A Kubernetes manifest: unset fields are absent.
    Manifest,
    /// A place that takes no functions, where the engine makes the sets.
    Constant,
}

/// A loop's variables, as they are written.
struct Bound {
    variables: Arc<Loop>,
    collection: Term,
    key: Syntax,
    value: Syntax,
    /// The value is this instance of another stack's element, whose attributes cross one by one.
    foreign: Option<Term>,
    /// The collection is part of a Kubernetes object that the provider read.
    is_from_cluster: bool,
    /// The names that it declares.
    names: Vec<Str>,
    uses_key: bool,
}

impl<'a> Resolver<'a> {
    /// Resolves every element. [`Self::finish_stacks`] completes the stacks after the checks.
    pub fn run(store: &'a Arc<Store>, records: &'a Records) -> Self {
        let mut diagnostics = records.problems.clone();
        let mut resolver = Self {
            store,
            records,
            addresses: Addresses::new(records, &mut diagnostics),
            stacks: records.stacks.iter().map(|_| Resolved::default()).collect(),
            edges: vec![Vec::new(); records.elements.len()],
            diagnostics,
            warnings: Vec::new(),
            place: Place::new(0, None, Location::caller()),
            root: crate::model::settings::root(records, Location::caller()),
            assets: HashMap::new(),
            resource_types: records
                .elements
                .iter()
                .filter_map(|record| Some(record.resource()?.name))
                .collect(),
            scope_members: HashMap::new(),
            followed_secrets: HashSet::new(),
            traces: secrets::Traces::default(),
            marks_added: 0,
            hidden_arguments: HashSet::new(),
        };
        resolver.find_configurations();
        resolver.find_moved_scopes();
        resolver.read_assets();
        for (index, record) in records.live_elements() {
            resolver.enter(records.stack_of(index), Some(index), record.at);
            resolver.element(index, record);
        }
        for stack in 0..records.stacks.len() {
            resolver.stack_statements(stack);
        }
        for stack in 0..records.stacks.len() {
            resolver.export_for_overrides(stack);
        }
        resolver
    }

    /// `term` as it would be written in `element`, unless it has a mistake.
    pub fn written(&mut self, element: usize, term: &Term) -> Option<String> {
        let (record, reported) = (&self.records.elements[element], self.diagnostics.len());
        self.enter(self.records.stack_of(element), Some(element), record.at);
        if let Some(repeat) = &record.repeat {
            self.repeat(repeat);
        }
        let text = crate::print::inline(&self.value(term));
        (self.diagnostics.len() == reported).then_some(text)
    }

    fn enter(&mut self, stack: usize, element: Option<usize>, at: At) {
        let trail = std::mem::take(&mut self.place.trail);
        self.place = Place {
            trail,
            ..Place::new(stack, element, at)
        };
    }

    fn stack(&mut self) -> &mut Resolved {
        &mut self.stacks[self.place.stack]
    }

    /// Runs `work` with mistakes blamed on `at`.
    fn at<R>(&mut self, at: At, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.place.at, at);
        let result = work(self);
        self.place.at = outer;
        result
    }

    fn in_mode<R>(&mut self, mode: Mode, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.place.mode, mode);
        let result = work(self);
        self.place.mode = outer;
        result
    }

    /// Reports a mistake here, and gives something to go on with.
    fn error(&mut self, message: impl Into<String>, remedy: impl Into<String>) -> Syntax {
        let error = self.here(Diagnostic::error, message.into(), remedy.into());
        self.diagnostics.push(error);
        Syntax::Null
    }

    fn warning(&mut self, message: impl Into<String>, remedy: impl Into<String>) {
        let warning = self.here(Diagnostic::warning, message.into(), remedy.into());
        self.warnings.push(warning);
    }

    fn here(
        &self,
        make: fn(At, String, String) -> Diagnostic,
        mut message: String,
        remedy: String,
    ) -> Diagnostic {
        let Place {
            stack,
            element,
            at,
            trail,
            ..
        } = &self.place;
        if !trail.is_empty() {
            message = format!("in `{}`: {message}", trail.join("."));
        }
        let path = element.map_or_else(
            || self.records.stack_scope(*stack).id.clone(),
            |element| self.records.path(element),
        );
        make(at, message, remedy).in_path(path)
    }

    /// Notes that the stack uses a feature that both engines have from version 1.`minor`.
    fn needs_engine(&mut self, minor: u8) {
        self.stack().needs_engine(minor);
    }

    /// Adds a top-level block that the current line is the cause of.
    fn emit(&mut self, mut block: Block, address: impl Into<Arc<str>>) {
        block.origin = Some(Origin {
            address: address.into(),
            at: self.place.at,
            element: self.place.element,
        });
        self.stack().blocks.push(block);
    }
}

impl Resolved {
    pub fn needs_engine(&mut self, minor: u8) {
        self.engine = self.engine.max(minor);
    }
}

impl Place {
    fn new(stack: usize, element: Option<usize>, at: At) -> Self {
        Self {
            stack,
            element,
            at,
            trail: Vec::new(),
            mode: Mode::Value,
            sink: Sink::Unseen,
            bound: Vec::new(),
            has_self: false,
            in_condition: false,
            copying: Vec::new(),
        }
    }
}

/// The first minor version in which both engines have a feature.
pub(crate) mod since {
    pub const IMPORT_EXPRESSIONS: u8 = 6;
    pub const IMPORT_LOOPS: u8 = 7;
    pub const PROVIDER_FUNCTIONS: u8 = 8;
    pub const VALIDATION_ACROSS_VARIABLES: u8 = 9;
    /// OpenTofu has `removed` from 1.7, but not the `lifecycle` that keeps Terraform from destroying.
    pub const REMOVED: u8 = 10;
    pub const SECRET_DYNAMIC_BLOCKS: u8 = 10;
    pub const EPHEMERAL: u8 = 11;
}
