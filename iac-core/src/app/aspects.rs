//! Runs aspects and validations on the tree, for the length of one synthesis.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use super::node::Node;
use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::model::store::{Records, Store, lock};

/// How many times over aspects may add elements for the elements that aspects added.
const MAX_GENERATIONS: usize = 8;
/// How many elements they may add for those, so that a runaway stops before memory does.
const MAX_LATER_ELEMENTS: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Change,
    Validate,
}

pub(crate) type Visitor = Box<dyn FnMut(&Node) + Send>;

struct Aspect {
    scope: usize,
    phase: Phase,
    visit: Visitor,
    at: At,
}

#[derive(Default)]
pub(crate) struct Aspects {
    /// Those added since the last synthesis began.
    added: Mutex<Vec<Aspect>>,
    /// Held for a whole synthesis, so that two on one app take turns.
    known: Mutex<Vec<Aspect>>,
}

thread_local! {
    /// The apps that this thread is synthesizing.
    static RUNNING: RefCell<Vec<*const Store>> = const { RefCell::new(Vec::new()) };
}

/// Puts the tree back as the program built it, even if an aspect panics.
struct Restore<'a> {
    store: &'a Store,
    saved: Option<Records>,
}

impl Aspects {
    pub fn add(&self, scope: usize, phase: Phase, visit: Visitor, at: At) {
        lock(&self.added).push(Aspect {
            scope,
            phase,
            visit,
            at,
        });
    }

    /// Runs `work` on the tree after all aspects and validations, without holding its lock.
    pub fn while_applied<R>(
        &self,
        store: &Arc<Store>,
        at: At,
        work: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        if RUNNING.with_borrow(|running| running.contains(&Arc::as_ptr(store))) {
            return Err(Diagnostic::error(
                Code::InvalidAspect,
                at,
                "an aspect or an inspection cannot synthesize its own app",
                "use `node.to_json()` for one element",
            )
            .into());
        }
        let mut aspects = lock(&self.known);
        aspects.append(&mut lock(&self.added));
        RUNNING.with_borrow_mut(|running| running.push(Arc::as_ptr(store)));
        let mut restore = Restore { store, saved: None };
        #[cfg(feature = "assets")]
        let has_charts = super::charts::may_need_assets(&store.lock());
        #[cfg(not(feature = "assets"))]
        let has_charts = false;
        if aspects.is_empty() && !has_charts {
            return work();
        }

        let saved = store.lock().clone();
        aspects.sort_by_cached_key(|aspect| saved.ancestors(aspect.scope).count());
        restore.saved = Some(saved);
        let mut problems = Vec::from_iter(apply(&mut aspects, store).err());
        for late in lock(&self.added).drain(..) {
            problems.push(Diagnostic::error(
                Code::InvalidAspect,
                late.at,
                "an aspect was added during synthesis",
                "add it before, on a scope that holds the elements",
            ));
        }
        store.lock().problems.extend(problems);
        #[cfg(feature = "assets")]
        super::charts::attach(store);
        work()
    }
}

fn apply(aspects: &mut [Aspect], store: &Arc<Store>) -> Result<(), Diagnostic> {
    let (mut visited, mut limit) = (0, usize::MAX);
    for generation in 0.. {
        let count = store.lock().elements.len();
        if count == visited {
            break;
        }
        if generation == 1 {
            limit = count + MAX_LATER_ELEMENTS;
        }
        if generation > MAX_GENERATIONS || count > limit {
            let records = store.lock();
            let message = "aspects keep adding elements for the elements that they added";
            let remedy = "make the aspect skip the elements that it added";
            return Err(Diagnostic::error(
                Code::InvalidAspect,
                records.elements[visited].at,
                message,
                remedy,
            )
            .in_element(visited, records.path(visited)));
        }
        visit(aspects, Phase::Change, store, visited..count, limit);
        visited = count;
    }
    visit(aspects, Phase::Validate, store, 0..visited, usize::MAX);
    Ok(())
}

fn visit(
    aspects: &mut [Aspect],
    phase: Phase,
    store: &Arc<Store>,
    elements: std::ops::Range<usize>,
    limit: usize,
) {
    let mut members: std::collections::HashMap<usize, Vec<usize>> = aspects
        .iter()
        .map(|aspect| (aspect.scope, Vec::new()))
        .collect();
    {
        let records = store.lock();
        for element in elements.filter(|element| !records.elements[*element].retired) {
            for scope in records.ancestors(records.elements[element].scope) {
                members
                    .entry(scope)
                    .and_modify(|members| members.push(element));
            }
        }
    }
    for aspect in aspects.iter_mut().filter(|aspect| aspect.phase == phase) {
        members[&aspect.scope]
            .iter()
            .take_while(|_| store.lock().elements.len() <= limit)
            .for_each(|element| (aspect.visit)(&Node::new(store, *element)));
    }
}

impl Drop for Restore<'_> {
    fn drop(&mut self) {
        RUNNING.with_borrow_mut(Vec::pop);
        let Some(mut saved) = self.saved.take() else {
            return;
        };
        let mut records = self.store.lock();
        // An aspect may have kept a handle of what it added, so those indices stay taken.
        for mut element in records.elements.drain(saved.elements.len()..) {
            element.retired = true;
            saved.elements.push(element);
        }
        for mut scope in records.scopes.drain(saved.scopes.len()..) {
            scope.retired = true;
            saved.scopes.push(scope);
        }
        let added_stacks = records.stacks.drain(saved.stacks.len()..).map(|stack| {
            crate::model::store::StackRecord {
                scope: stack.scope,
                ..Default::default()
            }
        });
        saved.stacks.extend(added_stacks);
        *records = saved;
    }
}
