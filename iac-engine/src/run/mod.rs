//! Validating, planning, deploying and destroying several stacks.

pub(crate) mod report;
mod schedule;

use crate::run::schedule::{Order, Schedule};
use crate::{
    Error, ErrorKind, Options, Outcome, Plan, Project, Report, Result, Stack, StackReport,
};

impl Project {
    /// Checks each stack against its providers' schemas.
    pub fn validate(&self, stacks: &[Stack<'_>], options: &Options) -> Report {
        Schedule::new(self, stacks, Order::Any, options.jobs).run(|stack| {
            let result = stack.validate().map(|()| Outcome::Valid);
            StackReport::new(stack.id(), result)
        })
    }

    /// Plans each stack against what is deployed now, and shows each plan to `review`.
    pub fn plan(
        &self,
        stacks: &[Stack<'_>],
        options: &Options,
        review: impl Fn(&Plan) -> Result<()> + Sync,
    ) -> Report {
        let folder = options.saved_plans.as_deref();
        let mut schedule = Schedule::new(self, stacks, order(options), options.jobs);
        schedule.dry = true;
        // First, so that no old plan is left for a stack that ends up skipped.
        let discarded = stacks
            .iter()
            .try_for_each(|stack| folder.map_or(Ok(()), |f| stack.discard_saved_plan(f)));
        schedule.run(|stack| {
            let plan = discarded
                .clone()
                .and_then(|()| stack.plan_unguarded(options));
            conclude(stack, plan, |plan| {
                guard_among(plan, stacks)?;
                review(plan)?;
                folder.map_or(Ok(()), |folder| plan.save(folder))?;
                Ok(Outcome::Planned)
            })
        })
    }

    /// Plans each stack once those that it depends on are deployed, and applies the plan if
    /// `approve` returns true. `approve` sees every plan, from several threads.
    pub fn deploy(
        &self,
        stacks: &[Stack<'_>],
        options: &Options,
        approve: impl Fn(&Plan) -> Result<bool> + Sync,
    ) -> Report {
        Schedule::new(self, stacks, order(options), options.jobs).run(|stack| {
            let plan = match &options.saved_plans {
                Some(folder) => stack.load_unguarded(folder, options),
                None => stack.plan_unguarded(options),
            };
            conclude(stack, plan, |plan| {
                plan.guard()?;
                let approved = approve(plan)?;
                if self.is_interrupted() {
                    return Err(Error::interrupted());
                } else if !approved {
                    let summary = format!("the plan of `{}` was not approved", stack.id());
                    return Err(Error::new(ErrorKind::Declined, summary));
                }
                // Even an empty plan is applied: that records which exports the stack reads now.
                plan.apply()?;
                Ok(match options.destroy {
                    true => Outcome::Destroyed,
                    false => Outcome::Deployed,
                })
            })
        })
    }

    /// Like [`Project::deploy`], and destroys each stack after those that depend on it.
    pub fn destroy(
        &self,
        stacks: &[Stack<'_>],
        options: &Options,
        approve: impl Fn(&Plan) -> Result<bool> + Sync,
    ) -> Report {
        self.deploy(stacks, &options.clone().destroy(true), approve)
    }
}

fn order(options: &Options) -> Order {
    match options.destroy {
        true => Order::DependentsFirst,
        false => Order::DependenciesFirst,
    }
}

/// Guards a plan that is part of a run. Readers that the same run would change first are no
/// obstacle to a plan; applying it checks again.
fn guard_among(plan: &Plan, run: &[Stack<'_>]) -> Result<()> {
    let producer = plan.stack().id();
    let goes_first = |id: &String| {
        let mut readers = run.iter().filter(|other| other.id() == id);
        readers
            .any(|r| plan.destroys_stack() || !r.entry.depends_on.iter().any(|id| id == producer))
    };
    match plan.guard() {
        Err(error)
            if error.kind() == ErrorKind::StillRead && error.stacks().iter().all(goes_first) =>
        {
            Ok(())
        }
        verdict => verdict,
    }
}

fn conclude(
    stack: Stack<'_>,
    plan: Result<Plan>,
    act: impl FnOnce(&mut Plan) -> Result<Outcome>,
) -> StackReport {
    let mut plan = match plan {
        Ok(plan) => plan,
        Err(error) => return StackReport::new(stack.id(), Err(error)),
    };
    let result = act(&mut plan).map(|outcome| match plan.has_changes() {
        true => outcome,
        false => Outcome::Unchanged,
    });
    StackReport {
        changes: plan.changes().to_vec(),
        output_changes: plan.outputs().to_vec(),
        renames: plan.renames().to_vec(),
        ..StackReport::new(stack.id(), result)
    }
}
