//! Runs work on several stacks: in order where they depend on each other, else at once.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;
use std::thread;

use crate::{ErrorKind, Event, Outcome, Project, Report, Stack, StackReport};

/// Each engine starts providers that can take a gigabyte.
const DEFAULT_JOBS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Any,
    DependenciesFirst,
    DependentsFirst,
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
        let needs: BTreeMap<_, _> = stacks.iter().map(|s| (s.id(), dependencies(*s))).collect();
        // Only earlier stacks count, so that a cycle through a removed stack cannot stall the run.
        let after = stacks.iter().enumerate().map(|(index, stack)| {
            let earlier = stacks[..index].iter().map(Stack::id);
            let related = earlier.filter(|other| {
                order != Order::Any
                    && (needs[stack.id()].contains(other) || needs[other].contains(stack.id()))
            });
            (stack.id(), related.collect())
        });
        Self {
            project,
            after: after.collect(),
            stacks,
            jobs: jobs.map_or(DEFAULT_JOBS, NonZeroUsize::get),
            dry: false,
        }
    }

    pub fn run(&self, work: impl Fn(Stack<'a>) -> StackReport + Sync) -> Report {
        let mut reports = Reports::new();
        let mut retried = BTreeSet::new();
        loop {
            self.finish_round(&mut reports, &work);
            // A stack that was refused for its readers' sake may go ahead once they have changed.
            let succeeded =
                |id: &String| reports.get(&**id).is_some_and(|r| r.outcome.is_success());
            let freed: Vec<_> = reports
                .iter()
                .filter(|(_, report)| is_refused(report) && report.blocked_by.iter().all(succeeded))
                .map(|(&id, _)| id)
                .filter(|&id| !self.dry && retried.insert(id))
                .collect();
            if freed.is_empty() {
                break;
            }
            reports.retain(|id, report| !freed.contains(id) && report.outcome != Outcome::Skipped);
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
        let blockers = earlier.filter(|report| blocks(report.outcome));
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

/// All that a stack depends on, also through stacks that are not in the run.
fn dependencies(stack: Stack<'_>) -> BTreeSet<&str> {
    let mut found = BTreeSet::new();
    let mut pending = vec![stack];
    while let Some(next) = pending.pop() {
        for id in &next.entry.depends_on {
            if found.insert(id.as_str()) {
                pending.extend(stack.project.stack(id));
            }
        }
    }
    found
}
