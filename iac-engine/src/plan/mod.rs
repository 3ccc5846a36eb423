//! The one model of a plan: how it is made, read, saved and applied.

mod apply;
mod attributes;
pub(crate) mod change;
mod document;
pub(crate) mod foresight;
mod kept;
mod make;
pub(crate) mod overlay;
mod part;
mod read;
mod remote;
pub(crate) mod renames;
mod reshape;
pub(crate) mod saved;

use std::collections::BTreeMap;
use std::path::PathBuf;

use iac_core::manifest::EXPORTS_OUTPUT;
use serde::{Deserialize, Serialize};

use self::foresight::Exports;
use self::overlay::Overlay;
use crate::process::scratch::Scratch;
use crate::process::wording;
use crate::state::State;
use crate::{Action, Change, Error, ErrorKind, Options, Rename, Result, Stack, Variables};

/// What the engine said of a plan. It is stored beside a saved one, without the values.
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
    outputs: Vec<Change>,
    renames: Vec<Rename>,
    pub(crate) exports: Exports,
    /// The state that a plan to destroy began from.
    pub(crate) doomed_state: Option<State>,
    /// The ids of the objects that it deletes, each with the address.
    pub(crate) doomed: Vec<(String, String)>,
    /// The targets that leave out what it deletes.
    survivors: Vec<String>,
    /// What its updates of Kubernetes objects need in order to apply.
    reshaping: Overlay,
    /// What those updates take out.
    removals: kept::Removals,
    /// The values that it was made with, once it has been read.
    variables: Variables,
    is_preview: bool,
    /// Its workspace, in a service, applies only what comes from version control.
    follows_repository: bool,
    /// The page of the run that a service keeps for it.
    saved_run: Option<String>,
    folder: Scratch,
}

impl std::fmt::Debug for Plan<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Plan")
            .field(&self.stack)
            .field(&self.record)
            .finish()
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

    /// The changes to outputs, at `output.<name>`, and to the values that other stacks read, at
    /// `export.<name>`.
    pub fn outputs(&self) -> &[Change] {
        &self.outputs
    }

    /// The calls that would keep objects which the plan destroys and creates under another address.
    pub fn renames(&self) -> &[Rename] {
        &self.renames
    }

    /// Whether values that other stacks read can change, so that their plans may too.
    pub fn changes_exports(&self) -> bool {
        let mut names = self.record.outputs.keys();
        names.any(|name| name == EXPORTS_OUTPUT || self.stack.entry.exports.contains(name))
    }

    /// Whether it was made from exports that are not deployed yet, under [`Options::preview`]. Such a
    /// plan can be neither applied nor saved.
    pub fn is_preview(&self) -> bool {
        self.is_preview
    }

    /// Whether it destroys or replaces a resource.
    pub fn is_destructive(&self) -> bool {
        self.changes().iter().any(|c| c.action.is_destructive())
    }

    /// Whether it was made with [`Options::destroy`].
    pub fn destroys_stack(&self) -> bool {
        self.record.destroy
    }

    /// The engine's own text of the plan, with known secrets masked. This starts the providers again.
    pub fn details(&self) -> Result<String> {
        if !self.has_changes() {
            return Ok(String::new());
        }
        let text = self.show(&["show"])?;
        // A secret can be a common word, and the reviewer must still see which resource is meant.
        let mask = |line: &str| match wording::names_resource(line) {
            true => line.to_owned(),
            false => self.stack.project.mask(line),
        };
        Ok(text.split_inclusive('\n').map(mask).collect())
    }

    fn empty(stack: Stack<'a>, options: &Options) -> Result<Self> {
        Ok(Self {
            stack,
            record: Record {
                workspace: stack.workspace(),
                destroy: options.destroy,
                ..Record::default()
            },
            options: options.clone(),
            was_saved: false,
            outputs: Vec::new(),
            renames: Vec::new(),
            exports: Exports::new(),
            doomed_state: None,
            doomed: Vec::new(),
            survivors: Vec::new(),
            reshaping: Overlay::default(),
            removals: kept::Removals::new(),
            variables: Variables::new(),
            is_preview: false,
            follows_repository: false,
            saved_run: None,
            folder: Scratch::new("iac-plan-")?,
        })
    }

    fn refuse_if_only_for_show(&self) -> Result<()> {
        let summary = || format!("the plan of `{}` is only a preview", self.stack.id());
        match self.is_preview {
            true => Err(Error::new(ErrorKind::StalePlan, summary())
                .help("deploy the stacks that it reads from, and plan again")),
            false => self.refuse_if_speculative(),
        }
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("tfplan")
    }

    fn show(&self, words: &[&str]) -> Result<String> {
        self.stack.query(|| {
            let mut command = self.stack.subcommand(words)?;
            command.arg(self.file());
            Ok(command)
        })
    }
}
