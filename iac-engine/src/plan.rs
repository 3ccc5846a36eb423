//! Making a plan, and applying exactly that plan.

use std::collections::BTreeMap;
use std::path::PathBuf;

use iac_core::manifest::EXPORTS_OUTPUT;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::init::Needs;
use crate::process::Reply;
use crate::protocol::{Message, Step};
use crate::{Action, Change, Error, ErrorKind, Event, Options, Phase, Progress, Result, Stack};

/// What the engine said of a plan. It is stored beside a saved one, and holds no values.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    pub workspace: String,
    pub destroy: bool,
    pub has_changes: bool,
    pub changes: Vec<Change>,
    pub outputs: BTreeMap<String, Action>,
}

/// The changes that the engine would make to a stack. Its file is removed on drop.
#[derive(Debug)]
pub struct Plan<'a> {
    pub(crate) stack: Stack<'a>,
    pub(crate) record: Record,
    pub(crate) options: Options,
    pub(crate) was_saved: bool,
    folder: TempDir,
}

impl<'a> Stack<'a> {
    /// Plans the stack. A plan that takes away an export in use is an error.
    pub fn plan(&self, options: &Options) -> Result<Plan<'a>> {
        if self.entry.removed && !options.destroy {
            let id = self.id();
            let summary = format!("stack `{id}` has left the program");
            return Err(Error::new(ErrorKind::Input, summary)
                .help(format!("put it back, or run `cargo iac destroy {id}`")));
        }
        let mut plan = Plan::empty(*self, options)?;
        if options.destroy {
            let state = self.state()?;
            // Planning would need variables and exports that such a stack may never have had.
            if state.is_empty() {
                return Ok(plan);
            }
            self.refuse_if_renamed(&state)?;
        }
        let reply = self.initialized(Needs::Backend, || plan.make())?;
        plan.record.has_changes = reply.status.code() == Some(2) && reply.errors().count() == 0;
        if !plan.record.has_changes && !reply.status.success() {
            return Err(self
                .waiting()
                .unwrap_or_else(|| self.masked_failure(&reply)));
        }
        self.warn(&reply);
        plan.record
            .changes
            .sort_by(|a, b| a.address.cmp(&b.address));
        plan.guarded()
    }

    /// Reading the state first teaches the project the secrets that an error could repeat.
    fn masked_failure(&self, reply: &Reply) -> Error {
        let _ = self.state();
        self.failure(reply)
    }
}

impl<'a> Plan<'a> {
    /// The stack that it is for.
    pub fn stack(&self) -> Stack<'a> {
        self.stack
    }

    /// Whether applying it would change a resource or an output.
    pub fn has_changes(&self) -> bool {
        self.record.has_changes
    }

    /// The changes to resources, by address.
    pub fn changes(&self) -> &[Change] {
        &self.record.changes
    }

    /// The outputs that change, by name.
    pub fn output_changes(&self) -> impl Iterator<Item = (&str, Action)> {
        let outputs = self.record.outputs.iter();
        let outputs = outputs.map(|(name, action)| (name.as_str(), *action));
        outputs.filter(|(name, _)| *name != EXPORTS_OUTPUT)
    }

    /// Whether values that other stacks read can change, so that their plans may too.
    pub fn changes_exports(&self) -> bool {
        let mut names = self.record.outputs.keys();
        names.any(|name| name == EXPORTS_OUTPUT || self.stack.entry.exports.contains(name))
    }

    /// Whether it destroys or replaces a resource.
    pub fn is_destructive(&self) -> bool {
        self.changes().iter().any(|c| c.action.is_destructive())
    }

    /// Whether it was made with [`Options::destroy`].
    pub fn destroys_stack(&self) -> bool {
        self.record.destroy
    }

    /// The engine's account of each attribute that changes, with secrets masked.
    pub fn details(&self) -> Result<String> {
        if !self.has_changes() {
            return Ok(String::new());
        }
        let stack = self.stack;
        let show = || {
            let mut command = stack.subcommand(&["show"])?;
            command.arg(self.file());
            Ok(command)
        };
        // Old values can repeat a secret in an attribute that is not marked, so learn those too.
        let (text, state) = std::thread::scope(|scope| {
            let shows_old_values = self.changes().iter().any(|c| c.action != Action::Create);
            let state = shows_old_values.then(|| scope.spawn(|| stack.state().map(drop)));
            (stack.query(show), state.and_then(|state| state.join().ok()))
        });
        state.transpose()?;
        // A secret can be a common word, and the reviewer must still see which resource is meant.
        let names_resource =
            |line: &str| line.starts_with("  # ") || line.get(4..14) == Some("resource \"");
        let mask = |line: &str| match names_resource(line) {
            true => line.to_owned(),
            false => stack.project.secrets.mask(line),
        };
        Ok(text?.split_inclusive('\n').map(mask).collect())
    }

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

    pub(crate) fn empty(stack: Stack<'a>, options: &Options) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("iac-plan-").tempdir();
        Ok(Self {
            stack,
            record: Record {
                workspace: stack.workspace(),
                destroy: options.destroy,
                ..Record::default()
            },
            options: options.clone(),
            was_saved: false,
            folder: folder.map_err(|error| Error::io("write to", &std::env::temp_dir(), error))?,
        })
    }

    pub(crate) fn file(&self) -> PathBuf {
        self.folder.path().join("tfplan")
    }

    pub(crate) fn guarded(self) -> Result<Self> {
        if !self.options.ignore_readers {
            self.stack.refuse_if_still_read(&self)?;
        }
        Ok(self)
    }

    fn make(&mut self) -> Result<Reply> {
        let (stack, options) = (self.stack, &self.options);
        let words = ["plan", "-json", "-input=false", "-detailed-exitcode"];
        let mut command = stack.subcommand(&words)?;
        command
            .arg(options.lock_flag())
            .arg("-out")
            .arg(self.file());
        command.args(options.destroy.then_some("-destroy"));
        command.args(options.refresh_only.then_some("-refresh-only"));
        command.args(options.targets.iter().map(|a| format!("-target={a}")));
        command.args(options.replacements.iter().map(|a| format!("-replace={a}")));
        let declared = stack.entry.variables.iter();
        let _values = stack.project.variables.pass(declared, &mut command)?;
        self.record.changes.clear();
        stack.during(Phase::Planning, || {
            stack.run(command, &mut |message| self.note(message))
        })
    }

    fn note(&mut self, message: Message) {
        let outputs = message.outputs.into_iter();
        let outputs = outputs.filter_map(|(name, step)| Some((name, Action::parse(&step.action)?)));
        self.record.outputs.extend(outputs);
        let Some(step) = message.change else { return };
        let action = match message.r#type.as_str() {
            "planned_change" => Action::parse(&step.action),
            "resource_drift" if self.options.refresh_only => Some(Action::Refresh),
            _ => None,
        };
        self.record.changes.extend(action.map(|action| Change {
            address: step.resource.addr,
            action,
            moved_from: step.previous_resource.map(|before| before.addr),
            progress: Progress::Planned,
        }));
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
        let line = self.stack.project.secrets.mask(&output);
        let event = match (message.r#type.as_str(), Action::parse(&action)) {
            ("provision_progress", _) => Event::Provisioner(address, &line),
            ("apply_start", Some(action)) => Event::ResourceStarted(address, action),
            ("apply_progress", Some(action)) => Event::ResourcePending(address, action),
            ("apply_complete", Some(action)) => Event::ResourceDone(address, action),
            ("apply_errored", Some(action)) => Event::ResourceFailed(address, action),
            _ => return,
        };
        let mut changes = self.record.changes.iter_mut();
        if let Some(change) = changes.find(|change| change.address == address) {
            let is_first_step =
                change.action == Action::Replace && !halfway.contains(&resource.addr);
            match event {
                Event::ResourceStarted(..) => change.progress = Progress::Incomplete,
                Event::ResourceDone(..) if is_first_step => halfway.push(address.to_owned()),
                Event::ResourceDone(..) => change.progress = Progress::Applied,
                _ => {}
            }
        }
        self.stack.emit(event);
    }
}
