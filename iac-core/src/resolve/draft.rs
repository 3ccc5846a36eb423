//! What resolving gives: a draft for marking secrets, and then the result that the checks read.

use std::path::PathBuf;

use super::secrets::LiteralSecrets;
use super::stack;
use super::stack_parts::StackFacts;
use super::value::Resolver;
use crate::base::At;
use crate::base::diagnostic::Diagnostic;
use crate::base::graph::{self, Cycle};
use crate::base::report::Report;
use crate::document::{Block, Document};
use crate::model::path::Step;
use crate::model::store::{Records, Store};

/// The blocks of the stacks, before their `terraform` blocks and their own overrides.
pub(crate) struct Draft<'a> {
    pub(super) resolver: Resolver<'a>,
    /// The elements, each after those that it refers to, a module's inputs aside.
    pub(super) order: Vec<usize>,
    pub(super) edges: Vec<Vec<(usize, At)>>,
    pub(super) cycles: Vec<Cycle>,
}

/// An app as it will be written. Nothing changes it.
pub(crate) struct Resolved<'a> {
    pub store: &'a Store,
    pub records: &'a Records,
    pub root: Result<PathBuf, Diagnostic>,
    pub stacks: Vec<StackFacts>,
    pub documents: Vec<Document>,
    /// For each element, those that it waits for, and the line that says so.
    pub edges: Vec<Vec<(usize, At)>>,
    pub cycles: Vec<Cycle>,
    pub literal_secrets: LiteralSecrets,
}

impl<'a> Draft<'a> {
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Whether a secret was marked in this argument of `element`.
    pub fn is_hidden(&self, element: usize, argument: &'static str) -> bool {
        self.resolver
            .hidden_arguments
            .contains(&(element, argument))
    }

    /// The parts of locals that cross stacks by themselves, which hold no secret.
    pub fn public_parts(&self) -> impl Iterator<Item = (usize, Vec<String>)> {
        let stacks = self.resolver.stacks.iter();
        let exports = stacks.flat_map(|stack| stack.facts.exports.values());
        exports.filter_map(|export| {
            let names = export.steps.iter().map(|step| match step {
                Step::Key(name) => Some(name.clone()),
                _ => None,
            });
            let names: Vec<_> = names.collect::<Option<_>>()?;
            (!names.is_empty()).then_some((export.element, names))
        })
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.resolver
            .stacks
            .iter_mut()
            .flat_map(|stack| &mut stack.blocks)
    }

    pub fn needs_engine(&mut self, stack: usize, minor: u8) {
        self.resolver.stacks[stack].needs_engine(minor);
    }

    /// Makes each stack's document. A stack's overrides come last, so they can undo a mark too.
    pub fn assemble(self) -> (Resolved<'a>, Report) {
        let mut resolver = self.resolver;
        let stacks = 0..resolver.stacks.len();
        let documents = stacks
            .map(|it| stack::assemble(&mut resolver, it))
            .collect();
        let resolved = Resolved {
            store: resolver.store,
            records: resolver.records,
            root: resolver.root,
            stacks: resolver.stacks.into_iter().map(|it| it.facts).collect(),
            documents,
            edges: self.edges,
            cycles: self.cycles,
            literal_secrets: resolver.literal_secrets,
        };
        (resolved, resolver.report)
    }

    /// The blocks of one element alone.
    pub fn into_element(mut self, element: usize) -> (Document, Report) {
        let stack = self.resolver.records.stack_of(element);
        let mut blocks = std::mem::take(&mut self.resolver.stacks[stack].blocks);
        blocks.retain(|block| block.element() == Some(element));
        (Document::new(blocks), self.resolver.report)
    }
}

impl Resolved<'_> {
    /// The stacks, each after those that it depends on, and the cycles that spoil that.
    pub fn sort_stacks(&self) -> (Vec<usize>, Vec<Cycle>) {
        let edges: Vec<Vec<(usize, At)>> = self
            .stacks
            .iter()
            .map(|stack| stack.depends_on.clone().into_iter().collect())
            .collect();
        graph::sort(edges.len(), |stack| &edges[stack])
    }
}
