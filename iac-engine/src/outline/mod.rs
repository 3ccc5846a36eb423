//! How one synthesis differs from another. This needs no engine, credentials or state.

mod blocks;
pub(crate) mod files;
mod folders;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use iac_core::manifest::StackEntry;
use serde::Serialize;

use self::folders::Folders;
use crate::{Action, Error, ErrorKind, Location, Project, Result, Stack};

/// What a project's configurations were when [`Project::outline`] read them. The default is that of
/// a program with no stacks.
#[derive(Clone, Default)]
pub struct Outline {
    stacks: Vec<Part>,
    modules: Vec<Part>,
    folders: Folders,
}

/// A stack, or one that is emitted as a module.
#[derive(Clone)]
struct Part {
    id: String,
    folder: PathBuf,
    is_in_users_folder: bool,
    /// The ids of the modules that the manifest says it calls.
    modules: Vec<String>,
    blocks: BTreeMap<String, Block>,
    /// How the paths of the files start that it may read.
    reads: BTreeSet<String>,
}

#[derive(Clone)]
struct Block {
    text: String,
    masked: String,
    location: Option<Location>,
}

/// How one stack differs between two outlines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StackDiff {
    /// The stack's id.
    pub stack: String,
    /// `Create` if only the later outline has it, `Delete` if only the earlier one, else `Update`.
    pub action: Action,
    /// The blocks that differ, with those of the app's modules that it calls.
    pub blocks: Vec<BlockDiff>,
    /// The changed files that it may read.
    pub files: Vec<PathBuf>,
}

/// A top-level block that differs. Known secrets are masked, so the two texts may look alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BlockDiff {
    /// Such as `aws_vpc.main` or `var.cidr`. One in the app's module `db` starts with `db: `.
    pub address: String,
    /// Its earlier text.
    pub before: Option<String>,
    /// Its later text.
    pub after: Option<String>,
    /// The Rust code that makes it now.
    pub location: Option<Location>,
}

impl Project {
    /// Reads the configurations, to compare them with those of another synthesis.
    pub fn outline(&self) -> Result<Outline> {
        let parts = |entries: &[StackEntry]| -> Result<Vec<Part>> {
            let live = entries.iter().filter(|entry| !entry.removed);
            live.map(|entry| {
                Part::of(Stack {
                    project: self,
                    entry,
                })
            })
            .collect()
        };
        Ok(Outline {
            stacks: parts(&self.manifest.stacks)?,
            modules: parts(&self.manifest.modules)?,
            folders: Folders::of(self),
        })
    }

    /// The stacks with these ids, and all that read from them, also through others.
    pub fn with_readers(&self, ids: &[impl AsRef<str>]) -> Vec<Stack<'_>> {
        let mut chosen: BTreeSet<_> = ids.iter().map(AsRef::as_ref).collect();
        // Each comes after its producers.
        let mut stacks = self.stacks();
        stacks.retain(|stack| {
            if stack.entry.imports.keys().any(|id| chosen.contains(&**id)) {
                chosen.insert(stack.id());
            }
            chosen.contains(stack.id())
        });
        stacks
    }
}

impl Outline {
    /// The stacks that differ from `earlier`, or that may read one of `changed_files`. Those are
    /// absolute paths, spelt as the project's root is.
    pub fn diff(&self, earlier: &Self, changed_files: &[PathBuf]) -> Vec<StackDiff> {
        let mut diffs = Vec::new();
        for stack in &self.stacks {
            let old = find(&earlier.stacks, &stack.id);
            let mut blocks = differing(old, Some(stack));
            let mut reads = stack.reads.clone();
            reads.insert(files::exactly(&stack.folder.join(".terraform.lock.hcl")));
            let modules = self.modules_of(stack);
            for module in &modules {
                let inner = differing(find(&earlier.modules, &module.id), Some(module));
                blocks.extend(inner.into_iter().map(|it| BlockDiff {
                    address: format!("{}: {}", module.id, it.address),
                    ..it
                }));
                reads.extend(module.reads.iter().cloned());
            }
            // In a folder of the user's any path can name a file, and the engine reads some unasked.
            let is_at_hand = |file: &Path| {
                let mut parts = modules.iter().chain([&stack]);
                parts.any(|it| it.is_in_users_folder && file.starts_with(&it.folder))
                    && !self.folders.is_program(file)
            };
            let files = changed_files.iter().filter(|it| {
                !self.is_output(it) && (files::is_among(it, &reads) || is_at_hand(it))
            });
            diffs.push(StackDiff {
                stack: stack.id.clone(),
                action: old.map_or(Action::Create, |_| Action::Update),
                blocks,
                files: files.cloned().collect(),
            });
        }
        diffs.retain(|it| !(it.blocks.is_empty() && it.files.is_empty()));
        let left = earlier
            .stacks
            .iter()
            .filter(|it| find(&self.stacks, &it.id).is_none());
        diffs.extend(left.map(|stack| StackDiff {
            stack: stack.id.clone(),
            action: Action::Delete,
            blocks: differing(Some(stack), None),
            files: Vec::new(),
        }));
        diffs
    }

    /// Whether iac or the engine writes this file, in a folder of the user's.
    #[doc(hidden)]
    pub fn is_output(&self, file: &Path) -> bool {
        self.folders.is_output(file)
    }

    /// The app's modules that a stack calls, also through others.
    fn modules_of(&self, stack: &Part) -> Vec<&Part> {
        let (mut found, mut pending) = (Vec::<&Part>::new(), vec![stack]);
        while let Some(caller) = pending.pop() {
            for module in &self.modules {
                let is_called = caller.reads.contains(&files::exactly(&module.folder))
                    || caller.modules.contains(&module.id);
                if is_called && found.iter().all(|it| it.id != module.id) {
                    found.push(module);
                    pending.push(module);
                }
            }
        }
        found
    }
}

impl fmt::Debug for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set()
            .entries(self.stacks.iter().map(|it| &it.id))
            .finish()
    }
}

impl Part {
    fn of(stack: Stack<'_>) -> Result<Self> {
        let (text, folder) = (stack.configuration()?, stack.directory());
        let mut blocks = blocks::of(&stack.entry.file, &text).ok_or_else(|| {
            let summary = format!("{} is damaged", stack.configuration_file().display());
            Error::new(ErrorKind::Manifest, summary).help("run `cargo iac synth`")
        })?;
        let sources: BTreeMap<_, _> = stack
            .entry
            .sources
            .iter()
            .map(|it| (&it.address, it))
            .collect();
        // The backend names the state's file, which is no input.
        let inputs = blocks.iter().filter(|(address, _)| {
            *address != "terraform" && !address.starts_with("data.terraform_remote_state.")
        });
        let mut reads =
            files::named_in(&String::from_iter(inputs.map(|(_, text)| &**text)), &folder);
        let is_in_users_folder = stack.entry.is_in_users_folder();
        if let Some(path) = stack.entry.directory.strip_prefix("..") {
            // It decides where state is, and what relative paths mean.
            blocks.insert("folder".to_owned(), format!(".{path}\n"));
        }
        for file in &stack.entry.variable_files {
            reads.insert(files::exactly(&stack.project.root().join(file)));
            blocks
                .entry("variable files".to_owned())
                .or_default()
                .extend([file, "\n"]);
        }
        let block = |(address, text): (String, String)| {
            let location = sources.get(&address).map(|it| stack.point_at(it));
            let masked = stack.project.mask(&text);
            (
                address,
                Block {
                    text,
                    masked,
                    location,
                },
            )
        };
        Ok(Self {
            id: stack.id().to_owned(),
            blocks: blocks.into_iter().map(block).collect(),
            folder,
            is_in_users_folder,
            modules: stack.entry.modules.clone(),
            reads,
        })
    }
}

fn find<'p>(parts: &'p [Part], id: &str) -> Option<&'p Part> {
    parts.iter().find(|part| part.id == id)
}

fn differing(before: Option<&Part>, after: Option<&Part>) -> Vec<BlockDiff> {
    let addresses = before
        .into_iter()
        .chain(after)
        .flat_map(|it| it.blocks.keys());
    let diff = |address: &String| {
        let [old, new] = [before, after].map(|part| part?.blocks.get(address));
        (old.map(|it| &it.text) != new.map(|it| &it.text)).then(|| BlockDiff {
            address: address.clone(),
            before: old.map(|it| it.masked.clone()),
            after: new.map(|it| it.masked.clone()),
            location: new.and_then(|it| it.location.clone()),
        })
    };
    BTreeSet::from_iter(addresses)
        .into_iter()
        .filter_map(diff)
        .collect()
}
