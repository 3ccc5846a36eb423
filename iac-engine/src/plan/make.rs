//! Having the engine make a plan.

use std::fs;

use iac_core::manifest::without_keys;

use super::foresight::Foresight;
use super::overlay::Overlay;
use crate::error::quoted;
use crate::process::Reply;
use crate::process::engine::Ability;
use crate::state::journal::Journal;
use crate::{
    Action, Diagnostic, Error, ErrorKind, Event, Move, Options, Phase, Plan, Result, Stack,
};

impl<'a> Stack<'a> {
    /// Plans the stack. It is an error if the plan would leave a state behind, destroy what was
    /// protected, or take away an export in use.
    pub fn plan(&self, options: &Options) -> Result<Plan<'a>> {
        self.project.recent.clear();
        let plan = self.plan_unguarded(options)?;
        plan.guard().map(|()| plan)
    }

    /// A plan that has yet to pass [`Plan::guard`].
    pub(crate) fn plan_unguarded(&self, options: &Options) -> Result<Plan<'a>> {
        let waiting = match self.plan_over(Overlay::default(), options) {
            Err(error) if error.kind() == ErrorKind::Engine => self.waiting().ok_or(error)?,
            other => return other,
        };
        if !options.destroy || self.entry.readings.is_empty() {
            return Err(waiting);
        }
        // What is deployed never read the missing exports. A refresh would work out the program.
        let overlay = self.assumptions(&Foresight::new())?;
        self.plan_over(overlay, &options.clone().no_refresh(true))
    }

    /// A plan against what the producers are going to export. What nobody foresees is unknown in it.
    pub(crate) fn preview(&self, options: &Options, foresight: &Foresight) -> Result<Plan<'a>> {
        let mut plan = self.plan_over(self.assumptions(foresight)?, options)?;
        plan.is_preview = true;
        Ok(plan)
    }

    fn plan_over(&self, mut overlay: Overlay, options: &Options) -> Result<Plan<'a>> {
        if self.entry.removed && !options.destroy {
            let id = self.id();
            let summary = format!("stack `{id}` has left the program");
            return Err(Error::new(ErrorKind::Input, summary)
                .help(format!("put it back, or run `cargo iac destroy {id}`")));
        }
        if !options.exclusions.is_empty() {
            self.project.require(Ability::Exclude)?;
        }
        self.guard_start(options)?;
        let mut plan = Plan::empty(*self, options)?;
        if options.destroy {
            let state = self.current_state()?;
            // Planning would need variables and exports that such a stack may never have had.
            if state.is_empty() {
                self.warn_of_unknown_workspace()?;
                plan.warn_of_unrecorded()?;
                return Ok(plan);
            }
            self.refuse_if_renamed(&state)?;
            self.lift_stale_protection(options, &mut overlay);
            plan.doomed_state = Some(state);
        }
        let reply = self.initialized(|| plan.make_anywhere(&overlay));
        self.refuse_if_resynthesized()?;
        let reply = reply?;
        self.refuse_if_not_uploaded(&reply)
            .inspect_err(|_| plan.warn_if_left_in_service())?;
        // The engine also exits with 2 when it crashes.
        let is_made = plan.file().exists() && reply.errors().next().is_none();
        match reply.status.code().filter(|_| is_made) {
            Some(0) => {}
            Some(2) => plan.read().map_err(|error| match reply.stderr.trim() {
                "" => error,
                _ => error.overshadowed_by(self.masked_failure(&reply)),
            })?,
            _ => return Err(plan.failure(&reply)),
        }
        if overlay.is_empty() {
            plan = plan.reshaped().unwrap_or(plan);
            self.refuse_if_resynthesized()?;
        }
        // Reading a plan has taught the secrets that a warning could repeat.
        if !plan.has_changes() && !reply.diagnostics.is_empty() {
            self.learn_deployed_secrets();
        }
        plan.warn(&reply);
        plan.warn_of_unrecorded()?;
        Ok(plan)
    }

    /// The folder of a stack that left the program still says `prevent_destroy`, and nobody can take
    /// that off.
    fn lift_stale_protection(&self, options: &Options, overlay: &mut Overlay) {
        let sources = self.entry.sources.iter().filter(|_| self.entry.removed);
        let allowed = sources.filter(|it| options.allowed_destroys.contains(&it.address));
        let resources = allowed.filter_map(|source| source.address.split_once('.'));
        for (kind, name) in resources.filter(|(kind, _)| kind.contains('_')) {
            overlay.lift_protection(kind, name);
        }
    }

    pub(super) fn masked_failure(&self, reply: &Reply) -> Error {
        self.learn_deployed_secrets();
        self.failure(reply)
    }

    /// A state that cannot be read has given the engine nothing to repeat either.
    fn learn_deployed_secrets(&self) {
        let _ = (self.state(), self.imported());
    }

    fn warn_of_unknown_workspace(&self) -> Result<()> {
        let workspace = self.workspace();
        if !self.has_workspace(&workspace)? {
            self.warn_that(
                format!("there is no workspace `{workspace}`, so nothing is destroyed"),
                format!("choose from {}", quoted(self.workspaces()?)),
            );
        }
        Ok(())
    }
}

impl Plan<'_> {
    pub(super) fn make(&self, overlay: &Overlay, is_kept: bool) -> Result<Reply> {
        let (stack, options) = (self.stack, &self.options);
        // A plan that failed for want of `init` leaves a file too.
        let _ = fs::remove_file(self.file());
        let words = ["plan", "-input=false", "-detailed-exitcode", "-json"];
        let mut command = stack.subcommand(&words)?;
        command.arg(options.lock_flag());
        if is_kept {
            command.arg("-out").arg(self.file());
        }
        command.args(options.destroy.then_some("-destroy"));
        command.args(options.refresh_only.then_some("-refresh-only"));
        command.args(options.targets.iter().map(|a| format!("-target={a}")));
        command.args(options.replacements.iter().map(|a| format!("-replace={a}")));
        command.args(options.exclusions.iter().map(|a| format!("-exclude={a}")));
        command.args(options.no_refresh.then_some("-refresh=false"));
        command.args(options.parallelism_flag());
        let _laid = overlay.lay(stack, &mut command)?;
        let declared = stack.entry.variables.iter();
        let _values = stack
            .variables()?
            .with(&options.variables)
            .pass(declared, &mut command)?;
        stack.during(Phase::Planning, || stack.run(command, &mut drop))
    }

    /// Passes on the engine's warnings, but for those about targets that iac has chosen.
    pub(super) fn warn(&self, reply: &Reply) {
        let warnings = reply.diagnostics.iter().filter(|raw| !raw.is_error());
        for raw in warnings.filter(|raw| !(self.options.is_part && raw.is_about_targets())) {
            self.stack.emit(Event::Warning(&self.stack.explain(raw)));
        }
    }

    /// What the engine had planned before it failed can hold secrets, and show a rename.
    fn failure(&mut self, reply: &Reply) -> Error {
        if self.file().exists() {
            let _ = self.read();
        }
        let mut error = self.stack.masked_failure(reply);
        error.renames.clone_from(&self.renames);
        let prevented = reply.errors().filter(|raw| raw.is_prevented_destroy());
        let prevented: Vec<_> = prevented.map(|raw| &*raw.summary).collect();
        error.map_diagnostics(|mut diagnostic| {
            if !prevented.contains(&&*diagnostic.summary) {
                return diagnostic;
            }
            let is_meant = |one: &&Move| diagnostic.detail.contains(&format!(" {} ", one.from));
            let mut renames = self.renames().iter();
            match renames.find_map(|it| Some((it, it.moves.iter().find(is_meant)?))) {
                // The engine's own advice is to let it be destroyed.
                Some((rename, one)) => {
                    diagnostic.detail = format!("{} has `prevent_destroy`", one.from);
                    rename.advice(diagnostic)
                }
                None if self.stack.entry.removed => {
                    let address = diagnostic.address.as_deref().map_or("ADDRESS".into(), without_keys);
                    diagnostic.help = Some(format!(
                        "if it is meant to go, pass --allow-destroy {address}. For one in a module, put the\n\
                         stack back without `prevent_destroy()`"
                    ));
                    Diagnostic { location: None, ..diagnostic }
                }
                None => {
                    let help = "if it is meant to go, take `prevent_destroy()` off it in the program.\n\
                                A component has a setting for that, such as `disposable(true)`; deploy it by itself first.\n\
                                For one instance of a loop, put that back after the deploy, to protect the others";
                    diagnostic.help = Some(help.to_owned());
                    diagnostic
                }
            }
        })
    }

    /// Names what an apply that ended abruptly may have created without a record.
    pub(super) fn warn_of_unrecorded(&self) -> Result<()> {
        let journal = Journal::of_creations(self.stack);
        let mut started = journal.addresses();
        if started.is_empty() {
            return Ok(());
        }
        let is_recorded = self.stack.state()?.holder();
        // The state may hold the object that was being replaced. A tainted one is the new one.
        let is_replaced_again = |address: &str| {
            self.changes().iter().any(|change| {
                change.address == address
                    && change.action == Action::Replace
                    && !change.is_tainted()
            })
        };
        started.retain(|address| !is_recorded(address) || is_replaced_again(address));
        journal.retain(|address| started.contains(address));
        if !started.is_empty() {
            self.stack.warn_that(
                format!("an apply was cut short, so {} may exist and be missing from the state", quoted(&started)),
                "look for each, and adopt it with `import_from` or delete it. A deploy creates it again".to_owned(),
            );
        }
        Ok(())
    }
}
