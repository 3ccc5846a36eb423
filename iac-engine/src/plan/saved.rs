//! Plans kept in a folder, to be applied by another process or on another machine.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Record;
use crate::{Error, ErrorKind, Options, Plan, Result, Stack};

/// The format of a label that this release writes, and the newest that it reads.
const FORMAT_VERSION: u32 = 1;

/// The contents of `<stack>.tfplan.json`: what the plan does, and digests of what it was made from.
#[derive(Serialize, Deserialize)]
struct Label {
    /// The first labels had none, and are otherwise the same.
    #[serde(default)]
    format_version: u32,
    #[serde(flatten)]
    record: Record,
    plan: Option<String>,
    configuration: String,
    imports: String,
}

impl Plan<'_> {
    /// Writes `<stack>.tfplan`, which holds secrets, and `<stack>.tfplan.json`, which does not.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.refuse_if_only_for_show()?;
        let folder = folder.as_ref();
        let [plan_path, label_path] = self.stack.saved_files(folder);
        let plan = read_if_there(&self.file())?;
        let mut record = self.record.clone();
        for change in &mut record.changes {
            (change.attributes, change.location) = (Vec::new(), None);
        }
        let label = Label {
            format_version: FORMAT_VERSION,
            record,
            plan: plan.as_deref().map(digest),
            configuration: self.stack.configuration_digest()?,
            imports: self.stack.imports_digest()?,
        };
        fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, error))?;
        if let Some(plan) = plan {
            write_privately(&plan_path, &plan)?;
        }
        let label = serde_json::to_vec_pretty(&label);
        let label = label.map_err(|error| Error::io("write", &label_path, error))?;
        write_privately(&label_path, &label)
    }
}

impl Plan<'_> {
    /// An earlier release wrote some programs differently. Its plan still holds if today's
    /// configuration gives the same changes from the same variables.
    fn is_made_again(&self) -> bool {
        let mut options = self.options.clone();
        options.variables = self.variables.clone();
        let again = self.stack.plan_unguarded(&options);
        again.is_ok_and(|it| it.changes() == self.changes() && it.outputs() == self.outputs())
    }
}

impl<'a> Stack<'a> {
    /// Reads what [`Plan::save`] wrote. It is an error if the plan was made for another
    /// configuration, workspace or purpose, or from exports that have changed since.
    pub fn load_plan(&self, folder: impl AsRef<Path>, options: &Options) -> Result<Plan<'a>> {
        self.project.recent.clear();
        let plan = self.load_unguarded(folder.as_ref(), options)?;
        plan.guard().map(|()| plan)
    }

    pub(crate) fn load_unguarded(&self, folder: &Path, options: &Options) -> Result<Plan<'a>> {
        let [plan_path, label_path] = self.saved_files(folder);
        let stale = |problem: &str| {
            let (id, folder) = (self.id(), folder.display());
            let summary = format!("the saved plan of `{id}` in {folder} {problem}");
            Error::new(ErrorKind::StalePlan, summary).help("nothing was applied; plan again")
        };
        let Some(label) = read_if_there(&label_path)? else {
            return Err(self.waiting().unwrap_or_else(|| stale("does not exist")));
        };
        let label: Label = serde_json::from_slice(&label).map_err(|_| stale("is damaged"))?;
        if label.format_version > FORMAT_VERSION {
            return Err(stale("was saved by a newer iac"));
        }
        let bytes = read_if_there(&plan_path)?;
        if bytes.as_deref().map(digest) != label.plan {
            return Err(stale("is damaged"));
        }
        if label.record.destroy != options.destroy {
            return Err(stale(match options.destroy {
                true => "is a plan to deploy it, not to destroy it",
                false => "is a plan to destroy it, not to deploy it",
            }));
        }
        if label.record.workspace != self.workspace() && !self.is_pinned() {
            let workspace = label.record.workspace;
            return Err(stale(&format!("is for the workspace `{workspace}`")));
        }
        let is_rewritten = label.configuration != self.configuration_digest()?;
        let changed = || stale("is stale: the program has changed");
        if is_rewritten && (label.format_version == FORMAT_VERSION || bytes.is_none()) {
            return Err(changed());
        }
        self.guard_start(options)?;
        // This also initializes the folder, which `apply` cannot be retried for.
        let state = self.state()?;
        if bytes.is_none() && !state.is_empty() {
            return Err(stale("is stale: the stack has been deployed since"));
        }
        if label.imports != self.imports_digest()? {
            return Err(stale("is stale: exports that it reads have changed"));
        }
        let mut plan = Plan::empty(*self, options)?;
        plan.was_saved = true;
        if let Some(bytes) = bytes {
            write_privately(&plan.file(), &bytes)?;
        }
        if label.record.has_changes || is_rewritten {
            plan.read()?;
            plan.record.has_changes = label.record.has_changes;
        }
        if is_rewritten && !plan.is_made_again() {
            return Err(changed());
        }
        plan.warn_of_unrecorded()?;
        Ok(plan)
    }

    /// Removes an earlier plan, so that it cannot be taken for one that failed to be made.
    pub(crate) fn discard_saved_plan(&self, folder: &Path) -> Result<()> {
        let [plan, label] = self.saved_files(folder);
        for path in [label, plan] {
            match fs::remove_file(&path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::io("remove", &path, error));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn saved_files(&self, folder: &Path) -> [PathBuf; 2] {
        ["tfplan", "tfplan.json"].map(|suffix| folder.join(format!("{}.{suffix}", self.id())))
    }

    fn configuration_digest(&self) -> Result<String> {
        let mut configuration = self.configuration()?;
        for entry in self.project.manifest.modules_of(self.entry) {
            configuration += &Stack { entry, ..*self }.configuration()?;
        }
        self.refuse_if_resynthesized()?;
        Ok(digest(configuration.as_bytes()))
    }

    fn imports_digest(&self) -> Result<String> {
        let imported = serde_json::json!(self.imported()?);
        Ok(digest(imported.to_string().as_bytes()))
    }
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    let hash = Sha256::digest(bytes);
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::io("read", path, error)),
    }
}

/// Replaces a file atomically with one that only its owner can read.
fn write_privately(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| Error::io("write", path, error))
}
