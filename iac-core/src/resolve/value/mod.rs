//! Turns terms into syntax. The other jobs of resolving call this one, and it calls none of them.

mod assets;
mod choice;
mod crossing;
mod expression;
mod hiding;
mod keys;
mod kubernetes;
mod literals;
pub(super) mod parts;
mod references;
mod splat;
mod structs;

use std::collections::{HashMap, HashSet};
use std::panic::Location;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

pub(super) use self::choice::select;
pub(super) use self::literals::{one_of, whole_number};
pub(super) use self::structs::unset;
use super::place::{Mode, Place};
use super::secrets::LiteralSecrets;
use super::secrets::trace::Traces;
use super::stack_parts::{Requirement, StackParts};
use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::document::{Block, Origin, Syntax};
use crate::model::asset::Snapshot;
use crate::model::index::Addresses;
use crate::model::settings;
use crate::model::store::{Records, Store};
use crate::schema::ProviderInfo;

/// Resolves values at its current place, and collects what they need of their stacks.
pub(super) struct Resolver<'a> {
    pub store: &'a Arc<Store>,
    pub records: &'a Records,
    pub addresses: &'a Addresses,
    pub root: Result<PathBuf, Diagnostic>,
    pub place: Place,
    pub stacks: Vec<StackParts>,
    pub report: Report,
    /// The elements that the current one waits for, each with the line that says so.
    pub waits: Vec<(usize, At)>,
    pub literal_secrets: LiteralSecrets,
    /// The elements' arguments in which a secret was marked.
    pub hidden_arguments: HashSet<(usize, &'static str)>,
    /// How many secrets were marked so far.
    marks_added: usize,
    traces: Traces,
    /// The assets that were read, by element. `None` is one that could not be.
    assets: HashMap<usize, Option<Rc<dyn Snapshot>>>,
}

/// The result of some work, which stands in for the real one if the work reported an error.
pub(super) struct Attempt<T> {
    pub result: T,
    pub failed: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(store: &'a Arc<Store>, records: &'a Records) -> Self {
        Self {
            store,
            records,
            addresses: &records.index.addresses,
            root: settings::root(records, Location::caller()),
            place: Place::new(0, None, Location::caller()),
            stacks: records
                .stacks
                .iter()
                .map(|_| StackParts::default())
                .collect(),
            report: Report::default(),
            waits: Vec::new(),
            literal_secrets: LiteralSecrets::default(),
            hidden_arguments: HashSet::new(),
            marks_added: 0,
            traces: Traces::default(),
            assets: HashMap::new(),
        }
    }

    pub fn enter(&mut self, stack: usize, element: Option<usize>, at: At) {
        self.waits.clear();
        let trail = std::mem::take(&mut self.place.trail);
        self.place = Place {
            trail,
            ..Place::new(stack, element, at)
        };
    }

    pub fn stack(&mut self) -> &mut StackParts {
        &mut self.stacks[self.place.stack]
    }

    /// Runs `work` with mistakes blamed on `at`.
    pub fn at<R>(&mut self, at: At, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.place.at, at);
        let result = work(self);
        self.place.at = outer;
        result
    }

    pub fn in_mode<R>(&mut self, mode: Mode, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.place.mode, mode);
        let result = work(self);
        self.place.mode = outer;
        result
    }

    /// Goes to a stack as a whole.
    pub fn enter_stack(&mut self, stack: usize) {
        self.enter(stack, None, self.records.stack_scope(stack).at);
    }

    /// Reports a mistake here, and gives something to go on with.
    pub fn error(
        &mut self,
        code: Code,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Syntax {
        let (message, remedy) = (message.into(), remedy.into());
        let error = self
            .place
            .diagnostic(self.records, Diagnostic::error, code, message, remedy);
        self.report.add(error);
        Syntax::Null
    }

    pub fn warning(&mut self, code: Code, message: impl Into<String>, remedy: impl Into<String>) {
        let (message, remedy) = (message.into(), remedy.into());
        let warning =
            self.place
                .diagnostic(self.records, Diagnostic::warning, code, message, remedy);
        self.report.add(warning);
    }

    /// Runs `work`, and returns its diagnostics instead of reporting them.
    pub fn apart<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> (R, Report) {
        let outer = std::mem::take(&mut self.report);
        let result = work(self);
        (result, std::mem::replace(&mut self.report, outer))
    }

    /// Runs `work`, and tells whether it reported an error.
    pub fn attempt<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> Attempt<R> {
        let (result, report) = self.apart(work);
        let failed = report.has_errors();
        self.report.merge(report);
        Attempt { result, failed }
    }

    /// Notes that the stack uses a feature that both engines have from version 1.`minor`.
    pub fn needs_engine(&mut self, minor: u8) {
        self.stack().needs_engine(minor);
    }

    /// Adds a top-level block that the current line is the cause of.
    pub fn emit(&mut self, mut block: Block, address: impl Into<Arc<str>>) {
        block.origin = Some(Origin {
            address: address.into(),
            at: self.place.at,
            element: self.place.element,
        });
        self.stack().blocks.push(block);
    }

    /// Adds a provider to the current stack's requirements.
    pub fn require(&mut self, info: &'static ProviderInfo) -> &mut Requirement {
        let (name, at) = (info.local_name(), self.place.at);
        if let Some(first) = self
            .stack()
            .providers
            .get(name)
            .filter(|first| !first.info.is(info))
        {
            let message = format!(
                "`{}` and `{}`, used at {}, are both called `{name}`",
                info.source, first.info.source, first.at
            );
            self.error(Code::InvalidProvider, message, "derive `Provider` for one of them with another `name`, and point its types at that");
        }
        let new = || Requirement {
            info,
            source: info.source,
            at,
            versions: Default::default(),
            aliases: Vec::new(),
            uses_default: false,
        };
        let requirement = self.stack().providers.entry(name).or_insert_with(new);
        if !info.version.is_empty() {
            requirement.versions.insert(info.version);
        }
        if requirement.info.schema.is_none() && requirement.info.is(info) {
            requirement.info = info;
        }
        if info.source.len() > requirement.source.len() {
            requirement.source = info.source;
        }
        requirement
    }
}
