//! Runs work on several stacks: in order where they depend on each other, else at once.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;
use std::thread;

use super::order::Dependencies;
use crate::{ErrorKind, Event, Outcome, Project, Report, Stack, StackReport};

/// Each engine starts providers that can take a gigabyte.
const DEFAULT_JOBS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Any,
    DependenciesFirst,
    DependentsFirst,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pass {
    First,
    /// The stacks that held it up have changed.
    Second,
}

pub(crate) struct Schedule<'a> {
    project: &'a Project,
    stacks: Vec<Stack<'a>>,
    /// For each stack, those of the run that must finish before it.
    after: BTreeMap<&'a str, Vec<&'a str>>,
    jobs: usize,
    /// Nothing is applied, so a stack that waits holds up no other.
    pub dry: bool,
}

type Reports<'a> = BTreeMap<&'a str, StackReport>;

impl<'a> Schedule<'a> {
    pub fn new(
        project: &'a Project,
        chosen: &[Stack<'a>],
        order: Order,
        jobs: Option<NonZeroUsize>,
    ) -> Self {
        let mut stacks = project.all_stacks();
        stacks.retain(|stack| chosen.iter().any(|chosen| chosen.id() == stack.id()));
        if order == Order::DependentsFirst {
            stacks.reverse();
        }
        let graph = match order {
            Order::Any => Dependencies::default(),
            Order::DependenciesFirst => Dependencies::declared(project),
            Order::DependentsFirst => Dependencies::deployed(project),
        };
        let needs: BTreeMap<_, _> = stacks.iter().map(|s| (s.id(), graph.of(s.id()))).collect();
        let precedes = |earlier: &str, later: &str| match order {
            Order::DependentsFirst => needs[earlier].contains(later),
            _ => needs[later].contains(earlier),
        };
        let after = stacks.iter().map(|stack| {
            let ids = stacks.iter().map(Stack::id);
            (
                stack.id(),
                ids.filter(|other| precedes(other, stack.id())).collect(),
            )
        });
        let after: BTreeMap<_, Vec<_>> = after.collect();
        // The order stays, but for a stack that must wait for a later one.
        let (mut sorted, mut placed) = (Vec::new(), BTreeSet::new());
        while let Some(next) = stacks
            .iter()
            .position(|it| after[it.id()].iter().all(|id| placed.contains(id)))
        {
            placed.insert(stacks[next].id());
            sorted.push(stacks.remove(next));
        }
        Self {
            project,
            after,
            stacks: sorted,
            jobs: jobs.map_or(DEFAULT_JOBS, NonZeroUsize::get),
            dry: false,
        }
    }

    /// The stacks of the run that must wait for this one.
    pub fn awaiting(&self, id: &str) -> Vec<&'a str> {
        let waiting = self
            .after
            .iter()
            .filter(|(_, earlier)| earlier.contains(&id));
        waiting.map(|(later, _)| *later).collect()
    }

    /// A stack that is held up for its readers' sake gets a second pass once they have changed.
    pub fn run(&self, work: impl Fn(Stack<'a>, Pass) -> StackReport + Sync) -> Report {
        self.project.recent.clear();
        let (mut reports, mut firsts) = (Reports::new(), Reports::new());
        loop {
            self.finish_round(
                &mut reports,
                &|stack: Stack<'a>| match firsts.get(stack.id()) {
                    Some(first) => work(stack, Pass::Second).after(first.clone()),
                    None => work(stack, Pass::First),
                },
            );
            let freed = freed(&reports, &firsts);
            if self.dry || freed.is_empty() || self.project.is_interrupted() {
                break;
            }
            firsts.extend(freed.into_iter().filter_map(|id| reports.remove_entry(id)));
            reports.retain(|_, report| report.outcome != Outcome::Skipped);
        }
        let mut stacks = Vec::new();
        for stack in &self.stacks {
            if let Some(report) = reports.remove(stack.id()) {
                if is_refused(&report) || report.outcome == Outcome::Skipped {
                    stack.emit(Event::Finished(&report));
                }
                stacks.push(report);
            }
        }
        Report { stacks }
    }

    /// Gives every stack that has no report one.
    fn finish_round(
        &self,
        reports: &mut Reports<'a>,
        work: &(impl Fn(Stack<'a>) -> StackReport + Sync),
    ) {
        let (sender, finished) = mpsc::channel();
        let mut running = BTreeSet::new();
        thread::scope(|scope| {
            loop {
                for &stack in &self.stacks {
                    let id = stack.id();
                    let is_due = self.after[id].iter().all(|id| reports.contains_key(id));
                    if !is_due || reports.contains_key(id) || running.contains(id) {
                        continue;
                    }
                    if let Some(skipped) = self.skip(id, reports) {
                        reports.insert(id, skipped);
                    } else if running.len() < self.jobs {
                        running.insert(id);
                        let sender = sender.clone();
                        scope.spawn(move || {
                            let report = catch_unwind(AssertUnwindSafe(|| work(stack)));
                            let _ = sender.send((stack, report));
                        });
                    }
                }
                let next = (!running.is_empty()).then(|| finished.recv());
                let Some(Ok((stack, report))) = next else {
                    return;
                };
                // A test's assertion in a callback must fail the test, not hang it.
                let report = report.unwrap_or_else(|panic| resume_unwind(panic));
                if !is_refused(&report) {
                    stack.emit(Event::Finished(&report));
                }
                running.remove(stack.id());
                reports.insert(stack.id(), report);
            }
        });
    }

    fn skip(&self, id: &str, reports: &Reports) -> Option<StackReport> {
        let blocks =
            |outcome: Outcome| !(outcome.is_success() || self.dry && outcome == Outcome::Waiting);
        let earlier = self.after[id].iter().map(|id| &reports[id]);
        let blockers = earlier.filter(|report| blocks(report.outcome) && !report.is_under_way);
        let blocked_by: Vec<_> = blockers.map(|report| report.stack.clone()).collect();
        (!blocked_by.is_empty() || self.project.is_interrupted()).then(|| StackReport {
            blocked_by,
            ..StackReport::new(id, Ok(Outcome::Skipped))
        })
    }
}

fn is_refused(report: &StackReport) -> bool {
    let error = report.error.as_ref();
    error.is_some_and(|error| error.kind() == ErrorKind::StillRead)
}

/// The stacks that are due for their second pass.
fn freed<'a>(reports: &Reports<'a>, firsts: &Reports<'a>) -> Vec<&'a str> {
    let is_held = |id: &str| reports.get(id).is_some_and(is_refused) && !firsts.contains_key(id);
    let obstacles = |id: &str| {
        let succeeded = |id: &&String| reports.get(&***id).is_some_and(|r| r.outcome.is_success());
        Vec::from_iter(reports[id].blocked_by.iter().filter(|id| !succeeded(id)))
    };
    let held = || reports.keys().copied().filter(|id| is_held(id));
    let free: Vec<_> = held().filter(|id| obstacles(id).is_empty()).collect();
    if !free.is_empty() {
        return free;
    }
    // Stacks that have followed each other in turn may wait for each other. Then one goes ahead.
    let waits_for_itself = |start: &&str| {
        let (mut seen, mut pending) = (BTreeSet::new(), obstacles(start));
        while let Some(next) = pending.pop() {
            if !is_held(next) {
                return false;
            } else if seen.insert(next.as_str()) {
                pending.extend(obstacles(next));
            }
        }
        seen.contains(start)
    };
    held().filter(waits_for_itself).take(1).collect()
}
