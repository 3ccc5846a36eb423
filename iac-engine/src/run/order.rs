//! Which stack must be finished before which.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Project, Stack};

/// For each stack, those that it directly depends on. It has no cycle.
#[derive(Default)]
pub(crate) struct Dependencies<'a>(BTreeMap<&'a str, BTreeSet<&'a str>>);

impl<'a> Dependencies<'a> {
    /// As the program has them.
    pub fn declared(project: &'a Project) -> Self {
        let mut graph = Self::default();
        graph.add_acyclic(project.all_stacks().into_iter().flat_map(declared));
        graph
    }

    /// As they may be deployed, whatever the program says by now. Where two stacks have followed
    /// each other in turn, their states decide.
    pub fn deployed(project: &'a Project) -> Self {
        let stacks = project.all_stacks();
        let remembered = stacks.iter().flat_map(|stack| {
            let follows = stack.history().into_iter().flat_map(|it| &it.follows);
            follows.map(|other| (stack.id(), other.as_str()))
        });
        let edges: Vec<_> = stacks
            .iter()
            .copied()
            .flat_map(declared)
            .chain(remembered)
            .collect();
        let mut tangled = Self::default();
        for (stack, other) in &edges {
            tangled.0.entry(stack).or_default().insert(other);
        }
        let mut graph = Self::default();
        for stack in stacks
            .iter()
            .filter(|it| tangled.of(it.id()).contains(it.id()))
        {
            let state = stack.current_state().unwrap_or_default();
            let read = stacks
                .iter()
                .filter(|it| state.reads(it.id()).next().is_some());
            graph.add_acyclic(read.map(|other| (stack.id(), other.id())));
        }
        graph.add_acyclic(edges);
        graph
    }

    /// All that a stack depends on, also through others.
    pub fn of(&self, id: &str) -> BTreeSet<&'a str> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![id]);
        while let Some(next) = pending.pop() {
            let direct = self.0.get(next).into_iter().flatten();
            for &other in direct {
                pending.extend(found.insert(other).then_some(other));
            }
        }
        found
    }

    fn add_acyclic(&mut self, edges: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (stack, other) in edges {
            if stack != other && !self.of(other).contains(stack) {
                self.0.entry(stack).or_default().insert(other);
            }
        }
    }
}

fn declared(stack: Stack<'_>) -> impl Iterator<Item = (&str, &str)> {
    let others = stack.entry.depends_on.iter();
    others.map(move |other| (stack.id(), other.as_str()))
}
