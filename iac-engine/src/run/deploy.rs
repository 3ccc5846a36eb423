//! One stack's part in a run that applies.
//!
//! Creations and updates go from producers to readers, and deletions the other way. So a producer
//! whose readers need something new, and still use something old, is deployed in two passes.

use super::schedule::{Pass, Schedule};
use crate::error::quoted;
use crate::{Action, Error, ErrorKind, Options, Outcome, Plan, Result, Stack, StackReport};

pub(super) struct Deployment<'r> {
    pub schedule: &'r Schedule<'r>,
    pub stacks: &'r [Stack<'r>],
    pub options: &'r Options,
    pub approve: &'r (dyn Fn(&Plan) -> Result<bool> + Sync),
}

/// How much of a plan can be applied before other stacks have changed.
enum Share<'a> {
    Whole,
    /// The error names the stacks that the rest waits for.
    Part(Box<Plan<'a>>, Error),
}

impl Deployment<'_> {
    pub fn deploy(&self, stack: Stack<'_>, pass: Pass) -> StackReport {
        let plan = match &self.options.saved_plans {
            Some(folder) => stack.load_unguarded(folder, self.options),
            None => stack.plan_unguarded(self.options),
        };
        let mut plan = match plan {
            Ok(plan) => plan,
            Err(error) => return StackReport::new(stack.id(), Err(error)),
        };
        let (result, is_under_way) = match self.apply(&mut plan, pass) {
            Ok(Some(held)) => (Err(held), true),
            Ok(None) if self.options.destroy => (Ok(Outcome::Destroyed), false),
            other => (other.map(|_| Outcome::Deployed), false),
        };
        StackReport {
            is_under_way,
            ..StackReport::of(&plan, result)
        }
    }

    /// Returns why a part is left for a second pass, if one is.
    fn apply(&self, plan: &mut Plan, pass: Pass) -> Result<Option<Error>> {
        plan.guard_own_objects()?;
        plan.refuse_if_speculative()?;
        let share = match pass == Pass::First && !self.options.destroy {
            true => self.first_share(plan)?,
            false => plan.refuse_if_still_read().map(|()| Share::Whole)?,
        };
        let stack = plan.stack();
        if let Share::Part(_, held) = &share {
            stack.warn_that(
                format!(
                    "`{}` deletes objects only after the deployment of {}",
                    stack.id(),
                    quoted(held.stacks())
                ),
                "it makes its other changes first, and is then planned again".to_owned(),
            );
        }
        let approved = (self.approve)(plan)?;
        if stack.project.is_interrupted() {
            return Err(Error::interrupted());
        } else if !approved {
            let summary = format!("the plan of `{}` was not approved", stack.id());
            return Err(Error::new(ErrorKind::Declined, summary));
        }
        match share {
            // Even an empty plan is applied: that records which exports the stack reads now.
            Share::Whole => plan.apply().map(|()| None),
            Share::Part(part, held) => plan.apply_part(*part).map(|()| Some(held)),
        }
    }

    /// The error `StillRead` puts the whole plan off until the stacks that it names have changed.
    fn first_share<'a>(&self, plan: &Plan<'a>) -> Result<Share<'a>> {
        let (id, options) = (plan.stack().id(), self.options);
        let is_due = |id: &String| {
            self.stacks
                .iter()
                .any(|it| it.id() == id && !it.entry.removed)
        };
        let refusal = match plan.refuse_if_still_read() {
            Err(error)
                if error.kind() == ErrorKind::StillRead && error.stacks().iter().all(is_due) =>
            {
                Some(error)
            }
            other => other.map(|()| None)?,
        };
        let is_limited = !(options.targets.is_empty() && options.exclusions.is_empty());
        let can_split = options.saved_plans.is_none() && !is_limited;
        let mut users = if can_split {
            plan.possible_users(self.stacks)
        } else {
            Vec::new()
        };
        users.extend(refusal.iter().flat_map(Error::stacks).cloned());
        users.sort();
        users.dedup();
        if users.is_empty() {
            return Ok(Share::Whole);
        }
        let summary = format!("`{id}` keeps objects that {} may still use", quoted(&users));
        let held = || Error::new(ErrorKind::StillRead, summary).help("deploy them in the same run");
        let held = refusal.clone().unwrap_or_else(held).about(users);
        let awaiting = self.schedule.awaiting(id);
        let can_go_first = !held.stacks().iter().any(|user| awaiting.contains(&&**user));
        // A replacement cannot be left for later, so the whole plan waits if it can.
        let replaces = plan.changes().iter().any(|it| it.action == Action::Replace);
        if awaiting.is_empty() || (refusal.is_some() && replaces && can_go_first) {
            return Err(held);
        } else if !plan.deletes() && !is_limited {
            // A reader looks at its exports only when it is planned, and its program needs these no more.
            return Ok(Share::Whole);
        }
        match can_split.then(|| plan.without_deletions()).flatten() {
            Some(part) => Ok(Share::Part(Box::new(part), held)),
            None => refusal.map_or(Ok(Share::Whole), Err),
        }
    }
}
