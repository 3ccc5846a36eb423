//! Making a plan, and applying exactly that plan.

mod apply;
pub(crate) mod change;
mod saved;

use std::collections::BTreeMap;
use std::path::PathBuf;

use iac_core::manifest::EXPORTS_OUTPUT;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::process::Reply;
use crate::process::init::Needs;
use crate::process::protocol::Message;
use crate::process::wording;
use crate::{Action, Change, Error, ErrorKind, Options, Phase, Progress, Result, Stack};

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
pub struct Plan<'a> {
    pub(crate) stack: Stack<'a>,
    pub(crate) record: Record,
    pub(crate) options: Options,
    pub(crate) was_saved: bool,
    /// The engine's text, if planning gave it. It is not masked yet.
    details: Option<String>,
    folder: TempDir,
}

impl std::fmt::Debug for Plan<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Plan")
            .field(&self.stack)
            .field(&self.record)
            .finish()
    }
}

/// How the engine reports a plan. See [`wording`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Json,
    Text,
}

impl<'a> Stack<'a> {
    /// Plans the stack. A plan that takes away an export in use is an error.
    pub fn plan(&self, options: &Options) -> Result<Plan<'a>> {
        self.plan_unguarded(options, Form::Json)?.guarded()
    }

    pub(crate) fn plan_unguarded(&self, options: &Options, form: Form) -> Result<Plan<'a>> {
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
        let mut reply = self.initialized(Needs::Backend, || plan.make(form))?;
        if form == Form::Text {
            reply
                .diagnostics
                .extend(wording::diagnostics(&reply.stdout));
        }
        plan.record.has_changes = reply.status.code() == Some(2) && reply.errors().count() == 0;
        if !plan.record.has_changes && !reply.status.success() {
            return Err(self
                .waiting()
                .unwrap_or_else(|| self.masked_failure(&reply)));
        }
        if form == Form::Text && plan.record.has_changes {
            let Some(preview) = wording::preview(&reply.stdout) else {
                return self.plan_unguarded(options, Form::Json);
            };
            (plan.record.changes, plan.record.outputs) = (preview.changes, preview.outputs);
            plan.details = Some(preview.details);
        }
        self.warn(&reply);
        plan.record
            .changes
            .sort_by(|a, b| a.address.cmp(&b.address));
        Ok(plan)
    }

    /// Reading the state first teaches the project the secrets that an error could repeat.
    pub(crate) fn masked_failure(&self, reply: &Reply) -> Error {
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
            (
                self.details.clone().map_or_else(|| stack.query(show), Ok),
                state.and_then(|state| state.join().ok()),
            )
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
            details: None,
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

    fn make(&mut self, form: Form) -> Result<Reply> {
        let (stack, options) = (self.stack, &self.options);
        let words = ["plan", "-input=false", "-detailed-exitcode"];
        let mut command = stack.subcommand(&words)?;
        command
            .arg(options.lock_flag())
            .arg("-out")
            .arg(self.file());
        command.args((form == Form::Json).then_some("-json"));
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
}
