//! Applying a plan, and following how far each change gets.

use crate::process::protocol::{Message, Step};
use crate::{Action, Event, Phase, Plan, Progress, Result};

impl Plan<'_> {
    /// Makes exactly these changes. Afterwards [`Plan::changes`] says how far each got, also if
    /// this fails.
    pub fn apply(&mut self) -> Result<()> {
        // A stack with no state has no plan to destroy it.
        if !self.file().exists() {
            return Ok(());
        }
        let stack = self.stack;
        let lock = self.options.lock_flag();
        let mut command = stack.subcommand(&["apply", "-json", "-input=false", &lock])?;
        // The engine checks a saved plan against values that are given again.
        let declared = stack.entry.variables.iter();
        let again = declared.filter(|variable| variable.ephemeral || self.was_saved);
        let _values = stack.project.variables.pass(again, &mut command)?;
        command.arg(self.file());
        let mut halfway = Vec::new();
        let reply = stack.during(Phase::Applying, || {
            stack.run(command, &mut |message| self.follow(message, &mut halfway))
        })?;
        if !reply.status.success() {
            let error = stack.masked_failure(&reply);
            stack.warn(&reply);
            return Err(error);
        }
        stack.warn(&reply);
        for change in &mut self.record.changes {
            change.progress = Progress::Applied;
        }
        Ok(())
    }

    /// `halfway` holds the replacements of which one of the two steps is done.
    fn follow(&mut self, message: Message, halfway: &mut Vec<String>) {
        let Some(Step {
            resource,
            action,
            output,
            ..
        }) = message.hook
        else {
            return;
        };
        let address = resource.addr.as_str();
        let line = &self.stack.project.secrets.mask(&output);
        let event = match (message.r#type.as_str(), Action::parse(&action)) {
            ("provision_progress", _) => Event::Provisioner { address, line },
            ("apply_start", Some(action)) => Event::ResourceStarted { address, action },
            ("apply_progress", Some(action)) => Event::ResourcePending { address, action },
            ("apply_complete", Some(action)) => Event::ResourceDone { address, action },
            ("apply_errored", Some(action)) => Event::ResourceFailed { address, action },
            _ => return,
        };
        let mut changes = self.record.changes.iter_mut();
        if let Some(change) = changes.find(|change| change.address == address) {
            let is_first_step =
                change.action == Action::Replace && !halfway.contains(&resource.addr);
            match event {
                Event::ResourceStarted { .. } => change.progress = Progress::Incomplete,
                Event::ResourceDone { .. } if is_first_step => halfway.push(address.to_owned()),
                Event::ResourceDone { .. } => change.progress = Progress::Applied,
                _ => {}
            }
        }
        self.stack.emit(event);
    }
}
