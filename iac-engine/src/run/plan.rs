//! One stack's part in a run that only plans.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::schedule::Schedule;
use crate::error::quoted;
use crate::plan::foresight::Foresight;
use crate::process::wording;
use crate::{
    Action, Change, Diagnostic, Error, ErrorKind, Event, Options, Outcome, Plan, Result, Severity,
    Stack, StackReport,
};

type Review<'r> = &'r (dyn Fn(&Plan) -> Result<()> + Sync);

pub(super) struct Planning<'r> {
    schedule: &'r Schedule<'r>,
    stacks: &'r [Stack<'r>],
    options: &'r Options,
    review: Review<'r>,
    foresight: Mutex<Foresight>,
    /// The stacks whose deploy, or that of one which they follow, may define Kubernetes kinds.
    definers: Mutex<BTreeSet<String>>,
}

impl<'r> Planning<'r> {
    pub fn new(
        schedule: &'r Schedule<'r>,
        stacks: &'r [Stack<'r>],
        options: &'r Options,
        review: Review<'r>,
    ) -> Self {
        let foresight = Mutex::default();
        Self {
            schedule,
            stacks,
            options,
            review,
            foresight,
            definers: Mutex::default(),
        }
    }

    pub fn plan(&self, stack: Stack<'_>) -> Result<StackReport> {
        let report = self.plan_or_preview(stack);
        let mut definers = self.definers.lock().unwrap_or_else(PoisonError::into_inner);
        let awaited = stack
            .entry
            .depends_on
            .iter()
            .filter(|it| definers.contains(*it));
        let awaited = Vec::from_iter(awaited.cloned());
        let defines = |report: &StackReport| report.changes.iter().any(may_define_kinds);
        if !awaited.is_empty() || report.as_ref().is_ok_and(defines) {
            definers.insert(stack.id().to_owned());
        }
        report.map_err(
            |error| match awaited.is_empty() || !lacks_only_kinds(&error) {
                true => error,
                false => {
                    let (id, names) = (stack.id(), quoted(&awaited));
                    let summary =
                        format!("`{id}` has objects of kinds that the cluster does not have yet");
                    let help = format!("deploy {names} first, as `cargo iac deploy --all` does");
                    Error::new(ErrorKind::Waiting, summary)
                        .help(help)
                        .about(awaited)
                }
            },
        )
    }

    fn plan_or_preview(&self, stack: Stack<'_>) -> Result<StackReport> {
        let options = self.options;
        let can_preview = options.preview && !options.destroy && !stack.entry.readings.is_empty();
        let foresight = self.foresight_for(stack);
        if !(can_preview && stack.is_affected_by(&foresight)) {
            return match stack.plan_unguarded(options) {
                Err(error) if can_preview && error.kind() == ErrorKind::Waiting => {
                    self.preview(stack, &foresight, Some(error))
                }
                plan => Ok(self.conclude(&plan?, None)),
            };
        }
        self.preview(stack, &foresight, stack.waiting())
    }

    /// `waiting` says which exports are missing, if any are.
    fn preview(
        &self,
        stack: Stack<'_>,
        foresight: &Foresight,
        waiting: Option<Error>,
    ) -> Result<StackReport> {
        let cannot = format!(
            "`{}` cannot be previewed before its producers are deployed",
            stack.id()
        );
        match (stack.preview(self.options, foresight), waiting) {
            (Ok(preview), waiting) => Ok(self.conclude(&preview, waiting)),
            (Err(error), _) if error.kind() != ErrorKind::Engine => Err(error),
            (Err(cause), Some(waiting)) => {
                warn_of(stack, cannot, &cause);
                Err(waiting)
            }
            (Err(cause), None) => {
                let plan = stack.plan_unguarded(self.options)?;
                warn_of(stack, format!("{cannot}, so its plan may change"), &cause);
                Ok(self.conclude(&plan, None))
            }
        }
    }

    fn conclude(&self, plan: &Plan, waiting: Option<Error>) -> StackReport {
        let (stack, exports) = (plan.stack(), plan.exports.clone());
        let mut foresight = self
            .foresight
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        foresight.insert(stack.id().to_owned(), exports);
        drop(foresight);
        let conclude = || {
            self.guard(plan)?;
            (self.review)(plan)?;
            waiting.map_or(Ok(()), Err)?;
            match &self.options.saved_plans {
                // This one is good for as long as the producers are not deployed.
                Some(folder) if plan.is_preview() => {
                    let actual = stack.plan_unguarded(self.options)?;
                    (self.review)(&actual).and_then(|()| self.save(&actual, folder))
                }
                Some(folder) => self.save(plan, folder),
                None => Ok(()),
            }
        };
        StackReport::of(plan, conclude().map(|()| Outcome::Planned))
    }

    /// Readers that need this stack's other changes before they let go could never be deployed after
    /// the whole plan. So the saved one is what a first pass would apply.
    fn save(&self, plan: &Plan, folder: &Path) -> Result<()> {
        let (stack, options) = (plan.stack(), self.options);
        let is_whole =
            !options.destroy && options.targets.is_empty() && options.exclusions.is_empty();
        let refusal = (is_whole && plan.deletes()).then(|| plan.refuse_if_still_read().err());
        let readers = refusal
            .flatten()
            .map(|it| it.stacks().to_vec())
            .unwrap_or_default();
        let awaiting = self.schedule.awaiting(stack.id());
        let must_wait = readers.iter().any(|id| awaiting.contains(&&**id));
        let Some(part) = must_wait.then(|| plan.without_deletions()).flatten() else {
            return plan.save(folder);
        };
        stack.warn_that(
            format!(
                "the saved plan of `{}` leaves out its deletions, which wait for {}",
                stack.id(),
                quoted(&readers)
            ),
            "deploy these plans, and plan again until nothing changes".to_owned(),
        );
        part.save(folder)
    }

    /// Readers that the same run would change are no obstacle to a plan. Applying it checks again.
    fn guard(&self, plan: &Plan) -> Result<()> {
        let changes_too = |id: &String| {
            let mut readers = self.stacks.iter().filter(|other| other.id() == id);
            readers.any(|reader| plan.destroys_stack() || !reader.entry.removed)
        };
        match plan.guard() {
            Err(error)
                if error.kind() == ErrorKind::StillRead
                    && error.stacks().iter().all(changes_too) =>
            {
                Ok(())
            }
            verdict => verdict,
        }
    }

    fn foresight_for(&self, reader: Stack<'_>) -> Foresight {
        let all = self
            .foresight
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let producers = reader.entry.imports.keys();
        producers
            .filter_map(|id| Some((id.clone(), all.get(id)?.clone())))
            .collect()
    }
}

fn may_define_kinds(change: &Change) -> bool {
    const TYPES: [&str; 3] = ["helm_release", "kubectl_manifest", "kubernetes_manifest"];
    matches!(
        change.action,
        Action::Create | Action::Update | Action::Replace
    ) && change.address.split('.').any(|part| TYPES.contains(&part))
}

fn lacks_only_kinds(error: &Error) -> bool {
    let mut causes = error.diagnostics().iter();
    causes.all(|it| it.summary.starts_with(wording::UNKNOWN_KIND))
}

/// One warning for each of the engine's reasons, at its line.
fn warn_of(stack: Stack<'_>, summary: String, cause: &Error) {
    for reason in cause.diagnostics() {
        stack.emit(Event::Warning(&Diagnostic {
            severity: Severity::Warning,
            summary: format!("{summary}: {}", reason.summary),
            ..reason.clone()
        }));
    }
}
