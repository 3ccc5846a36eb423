//! Applying a plan, following how far each change gets, and believing only what the state shows.

use std::collections::HashSet;

use iac_core::manifest::VariableEntry;

use crate::error::some_of;
use crate::process::Reply;
use crate::process::engine::Ability;
use crate::process::protocol::{Message, Step};
use crate::state::journal::Journal;
use crate::{Action, Change, Error, ErrorKind, Event, Phase, Plan, Progress, Result};

/// What the engine's messages have said.
#[derive(Default)]
struct Heard {
    /// The replacements of which one of the two steps is done.
    halfway: HashSet<String>,
    /// The creations that the provider itself called failed.
    failed: HashSet<String>,
    has_summary: bool,
    dump: Option<String>,
}

impl Plan<'_> {
    /// Makes exactly these changes. Afterwards [`Plan::changes`] says how far each got, also if
    /// this fails.
    pub fn apply(&mut self) -> Result<()> {
        self.refuse_if_only_for_show()?;
        // A stack with no state has no plan to destroy it.
        if self.destroys_stack() && !self.has_changes() && !self.file().exists() {
            return Ok(());
        }
        let (stack, is_remote) = (self.stack, self.is_remote());
        // A service ends a run that has nothing to do.
        if is_remote && !self.has_changes() {
            return Ok(());
        }
        let lock = self.options.lock_flag();
        let mut command = stack.subcommand(&["apply", "-json", "-input=false", &lock])?;
        command.args(self.options.parallelism_flag());
        // The engine checks a saved plan against values that are given again.
        let checks = self.was_saved && stack.project.require(Ability::VariablesAtApply).is_ok();
        let declared = stack.entry.variables.iter();
        let is_given = |it: &VariableEntry| stack.project.variables.get(&it.name).is_some();
        if self.was_saved && !checks && declared.clone().any(is_given) {
            stack.warn_that(
                "this engine applies a saved plan with the variables that it was made with"
                    .to_owned(),
                "those given now are not compared with them".to_owned(),
            );
        }
        let again = declared.filter(|variable| variable.ephemeral || checks);
        let _values = stack.variables_at_hand().pass(again, &mut command)?;
        command.arg(self.file());
        // The engine would write over what another run could not store.
        stack.refuse_if_unstored()?;
        stack.expect_unstored();
        let (mut heard, journal) = (Heard::default(), Journal::of_creations(stack));
        let reply = stack.during(Phase::Applying, || {
            stack.run(command, &mut |message| {
                self.follow(message, &mut heard, &journal)
            })
        });
        stack.project.recent.forget(stack.id());
        let mut reply = reply?;
        if stack.project.is_interrupted() && !heard.has_summary {
            self.note_that_run_goes_on(&reply);
        }
        let unstored = stack.rescue(heard.dump.as_deref());
        if unstored.is_some() {
            self.note_removals();
            reply
                .diagnostics
                .retain(|raw| !raw.is_about_unstored_state());
        }
        let verdict = match unstored {
            Some(unstored) => Err(stack.masked_failure(&reply).overshadowed_by(unstored)),
            None => self.judge(&reply, &heard),
        };
        self.warn(&reply);
        // A run in a service goes on without this machine, and records what it creates.
        journal.retain(|address| !is_remote && verdict.is_err() && !heard.failed.contains(address));
        verdict?;
        self.warn_of_kept_fields();
        for change in self.record.changes.iter_mut().chain(&mut self.outputs) {
            change.progress = Progress::Applied;
        }
        Ok(())
    }

    fn note_removals(&self) {
        let journal = Journal::of_removals(self.stack);
        journal.retain(|_| false);
        let removes = |it: &&Change| it.action.is_destructive() || it.action == Action::Forget;
        for change in self.changes().iter().filter(removes) {
            journal.note(change.moved_from.as_ref().unwrap_or(&change.address));
        }
    }

    fn judge(&self, reply: &Reply, heard: &Heard) -> Result<()> {
        let stack = self.stack;
        // A service need not relay a summary. After an interrupt, its run may be going on.
        let has_ended = heard.has_summary || (self.is_remote() && !stack.project.is_interrupted());
        if !(reply.status.success() && has_ended) {
            return Err(stack.masked_failure(reply));
        }
        let creates =
            |it: &&Change| matches!(it.action, Action::Create | Action::Replace | Action::Import);
        let created: Vec<_> = self.changes().iter().filter(creates).collect();
        if created.is_empty() {
            return Ok(());
        }
        let id = stack.id();
        let state = match stack.current_state() {
            // Stopping is no doubt about an apply that had finished.
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            other => other.map_err(|error| {
                error.then(format!(
                    "the apply of `{id}` ended, and its state cannot be read back"
                ))
            })?,
        };
        let is_recorded = state.holder();
        let created = created.iter().map(|change| &change.address);
        let missing: Vec<_> = created.filter(|address| !is_recorded(address)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let summary = format!(
            "the apply of `{id}` ended, and its state lacks {}",
            some_of(&missing)
        );
        Err(Error::new(ErrorKind::UnstoredState, summary)
            .help("check that the backend keeps what it is given"))
    }

    fn follow(&mut self, message: Message, heard: &mut Heard, journal: &Journal) {
        heard.has_summary |= message.r#type == "change_summary";
        heard.dump = message
            .state
            .map(|state| state.get().to_owned())
            .or(heard.dump.take());
        let Some(Step {
            resource,
            action,
            output,
        }) = message.hook
        else {
            return;
        };
        let (address, step) = (resource.addr.as_str(), Action::parse(&action));
        let line = &self.stack.project.mask(&output);
        let event = match (message.r#type.as_str(), step) {
            ("provision_progress", _) => Event::Provisioner { address, line },
            ("apply_start", Some(action)) => Event::ResourceStarted { address, action },
            ("apply_progress", Some(action)) => Event::ResourcePending { address, action },
            ("apply_complete", Some(action)) => Event::ResourceDone { address, action },
            ("apply_errored", Some(action)) => Event::ResourceFailed { address, action },
            _ => return,
        };
        match event {
            _ if step != Some(Action::Create) => {}
            Event::ResourceStarted { .. } => journal.note(address),
            Event::ResourceFailed { .. } => _ = heard.failed.insert(address.to_owned()),
            _ => {}
        }
        let is_meant = |change: &&mut Change| {
            change.address == address
                && change.progress != Progress::Applied
                && (Some(change.action) == step || change.action == Action::Replace)
        };
        if let Some(change) = self.record.changes.iter_mut().find(is_meant) {
            let is_first_step =
                change.action == Action::Replace && !heard.halfway.contains(address);
            match event {
                Event::ResourceStarted { .. } => change.progress = Progress::Incomplete,
                Event::ResourceDone { .. } if is_first_step => {
                    heard.halfway.insert(address.to_owned());
                }
                Event::ResourceDone { .. } => change.progress = Progress::Applied,
                _ => {}
            }
        }
        self.stack.emit(event);
    }
}
