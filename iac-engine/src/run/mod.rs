//! Validating, planning, deploying and destroying several stacks.

mod deploy;
mod order;
mod plan;
pub(crate) mod report;
mod schedule;

use std::collections::BTreeMap;

use self::deploy::Deployment;
use self::plan::Planning;
use self::schedule::{Order, Schedule};
use crate::{Options, Outcome, Plan, Project, Report, Result, Stack, StackReport};

impl Project {
    /// Checks each stack against its providers' schemas.
    pub fn validate(&self, stacks: &[Stack<'_>], options: &Options) -> Report {
        let installed = stacks.iter().map(|it| (it.id(), it.install_providers()));
        let installed = BTreeMap::from_iter(installed);
        Schedule::new(self, stacks, Order::Any, options.jobs).run(|stack, _| {
            let result = installed[stack.id()].clone();
            let result =
                result.and_then(|()| stack.validate_as_installed().map(|()| Outcome::Valid));
            StackReport::new(stack.id(), result)
        })
    }

    /// Plans each stack against what is deployed now, or under [`Options::preview`] against what is
    /// going to be, and shows each plan to `review`.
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
        initialize_ahead(stacks);
        let planning = Planning::new(&schedule, stacks, options, &review);
        schedule.run(|stack, _| {
            let report = discarded.clone().and_then(|()| planning.plan(stack));
            report.unwrap_or_else(|error| StackReport::new(stack.id(), Err(error)))
        })
    }

    /// Plans each stack once those that it depends on are deployed, and applies the plan if
    /// `approve` returns true. `approve` sees every plan, from several threads.
    ///
    /// A stack deletes objects only after the other stacks have let go of them. Where they need its
    /// other changes first, it is deployed in two passes, and `approve` sees a plan for each.
    pub fn deploy(
        &self,
        stacks: &[Stack<'_>],
        options: &Options,
        approve: impl Fn(&Plan) -> Result<bool> + Sync,
    ) -> Report {
        let schedule = Schedule::new(self, stacks, order(options), options.jobs);
        initialize_ahead(stacks);
        let deployment = Deployment {
            schedule: &schedule,
            stacks,
            options,
            approve: &approve,
        };
        schedule.run(|stack, pass| deployment.deploy(stack, pass))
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

/// Providers can be shared only while none runs. A stack that fails here tries again in its turn,
/// when its backend may have been deployed.
fn initialize_ahead(stacks: &[Stack<'_>]) {
    for stack in stacks.iter().filter(|_| stacks.len() > 1) {
        if !stack.entry.removed && stack.seems_initialized().is_ok_and(|it| !it) {
            let _ = stack.init();
        }
    }
}

fn order(options: &Options) -> Order {
    match options.destroy {
        true => Order::DependentsFirst,
        false => Order::DependenciesFirst,
    }
}
