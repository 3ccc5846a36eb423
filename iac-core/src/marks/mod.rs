//! The stage that marks secrets. It follows secrets and ephemeral values through the app as the
//! engine will, and flags the outputs that hold one, since the engine refuses them otherwise.

mod elements;
mod marking;
mod terms;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub(crate) use self::elements::stored_arguments;
use self::marking::Marking;
use crate::document::{Item, Syntax};
use crate::model::store::{Records, Store};
use crate::model::term::Loop;
use crate::resolve::{Draft, since};

/// What reading each element gives. One that has no mark is left out.
#[derive(Clone, Default)]
pub(crate) struct Markings(HashMap<usize, Marking>);

/// Works out the markings of terms, from those of the elements.
pub(crate) struct Tracer<'a> {
    store: &'a Store,
    records: &'a Records,
    elements: Markings,
    stack: usize,
    /// The loops in scope, with the markings of their keys and values.
    bound: Vec<(Arc<Loop>, Marking, Marking)>,
    secret_types: HashMap<usize, bool>,
    /// The stacks in which a secret decides which nested blocks there are.
    secret_blocks: HashSet<usize>,
    public_parts: HashSet<(usize, Vec<String>)>,
}

pub(crate) fn run(store: &Store, records: &Records, draft: &mut Draft<'_>) -> Markings {
    let mut tracer = Tracer::new(store, records, Markings::default());
    tracer.public_parts.extend(draft.public_parts());
    for &index in draft.order() {
        if !records.elements[index].retired {
            let marking = tracer.element(index, draft);
            if !marking.any().is_empty() {
                tracer.elements.0.insert(index, marking);
            }
        }
    }
    for stack in tracer.secret_blocks {
        draft.needs_engine(stack, since::SECRET_DYNAMIC_BLOCKS);
    }
    for block in draft.blocks_mut().filter(|block| &*block.kind == "output") {
        let Some(element) = block.element() else {
            continue;
        };
        if records.stacks[records.stack_of(element)].is_verbatim {
            continue;
        }
        let marks = tracer.elements.of(element).any();
        for (flag, is_set) in [("sensitive", marks.secret), ("ephemeral", marks.ephemeral)] {
            if is_set && !block.body.iter().any(|item| item.name() == flag) {
                block.body.push(Item::attribute(flag, Syntax::Bool(true)));
            }
        }
    }
    tracer.elements
}

impl Markings {
    pub fn of(&self, element: usize) -> Marking {
        self.0.get(&element).cloned().unwrap_or_default()
    }
}

impl<'a> Tracer<'a> {
    pub fn new(store: &'a Store, records: &'a Records, elements: Markings) -> Self {
        Self {
            store,
            records,
            elements,
            stack: 0,
            bound: Vec::new(),
            secret_types: HashMap::new(),
            secret_blocks: HashSet::new(),
            public_parts: HashSet::new(),
        }
    }

    /// Goes to an element, with its loop in scope.
    pub fn enter(&mut self, index: usize) {
        self.stack = self.records.stack_of(index);
        self.bound.clear();
        if let Some(repeat) = &self.records.elements[index].repeat {
            self.bind(&repeat.over, &repeat.variables);
        }
    }
}
