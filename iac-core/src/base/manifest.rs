//! `iac.out/manifest.json`: what a synthesis wrote, for the tools that deploy it.
//!
//! Users store this file, so a field is never removed or given a new meaning. Readers ignore
//! fields that they do not know.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::secret_range::SecretRange;
use super::setter::Setter;
#[doc(hidden)]
pub use super::setter::Step;

/// The folder under the root that synthesis writes.
pub const OUT_DIRECTORY: &str = "iac.out";
/// The folder under the root that holds default state.
pub const STATE_DIRECTORY: &str = "iac.state";
/// The file at the root that remembers the stacks' past. It belongs in version control.
pub const LEDGER_FILE: &str = "iac.lock";
/// The manifest's name in [`OUT_DIRECTORY`].
pub const FILE_NAME: &str = "manifest.json";
/// The format that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
/// The sensitive output that maps each export's name to `{ value, sensitive }`.
///
/// Under `Naming::Cdktf` each export is instead an output of its own name.
pub const EXPORTS_OUTPUT: &str = "iac_exports";
/// The key, in the `defaults` of a consumer's `terraform_remote_state`, of
/// `{ stack = <producer>, exports = [<name>, ..] }`. It records in the consumer's state what the
/// deployed version reads, whatever the program says by now.
pub const READS_KEY: &str = "iac_reads";
/// The environment variable that names a file for synthesis to write its root into. From it a tool
/// learns that the program it ran did synthesize, and where.
pub const RECEIPT_VARIABLE: &str = "IAC_RECEIPT";
/// The environment variable that names a file for synthesis to write each stack's
/// [`Manifest::revision`] into, as a JSON object by id.
pub const REVISIONS_VARIABLE: &str = "IAC_REVISIONS";
/// The environment variable that names a file for a failed synthesis to write its diagnostics into,
/// as a JSON array. Each has a `severity`, `summary`, `stack`, `location`, `help`, `code` and `notes`.
pub const DIAGNOSTICS_VARIABLE: &str = "IAC_DIAGNOSTICS";
/// The environment variable that does what [`App::deny_warnings`](crate::App::deny_warnings) does,
/// unless it is empty or `0`.
pub const DENY_WARNINGS_VARIABLE: &str = "IAC_DENY_WARNINGS";
/// The environment variable that names a file for synthesis to write the Kubernetes objects of all
/// stacks into, as [`Scope::to_yaml`](crate::Scope::to_yaml) gives them. What YAML cannot hold then
/// fails the synthesis.
pub const YAML_VARIABLE: &str = "IAC_YAML";
/// The environment variable that names a file for the manifest, for a tool that only lists stacks.
/// An app that would have to build an asset then writes that file, and changes nothing else.
#[doc(hidden)]
pub const LISTING_VARIABLE: &str = "IAC_LISTING";

/// Beside a configuration. OpenTofu reads the first in place of the second, and Terraform only the second.
pub(crate) const OPENTOFU_VERSION_FILE: &str = "iac_version.tofu.json";
pub(crate) const TERRAFORM_VERSION_FILE: &str = "iac_version.tf.json";
/// Holds the assets in a folder of the user's, where `assets` may well be the user's own.
pub(crate) const USERS_ASSETS_DIRECTORY: &str = ".iac-assets";

/// Whether iac or the engine writes what has this name in a stack's folder. The providers' lock file
/// is the user's.
#[doc(hidden)]
pub fn is_output_in_folder(name: &str) -> bool {
    let unstaged = name
        .strip_prefix('.')
        .and_then(|it| it.strip_suffix(".new"));
    matches!(
        unstaged.unwrap_or(name),
        "main.tf" | "main.tf.json" | OPENTOFU_VERSION_FILE | TERRAFORM_VERSION_FILE
    ) || matches!(name, ".terraform" | USERS_ASSETS_DIRECTORY)
        || name.starts_with("iac_assumed")
        || name.contains(".tfstate")
}

/// The stacks of one app.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// See [`FORMAT_VERSION`].
    pub format_version: u32,
    /// Every stack after those that it depends on. Removed stacks come last.
    pub stacks: Vec<StackEntry>,
    /// The stacks that are emitted as modules, which are not deployed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modules: Vec<StackEntry>,
    /// What is known of each stack's state by id, also of stacks that only the ledger remembers.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub histories: BTreeMap<String, History>,
    /// Where the arguments of a block were given: one table for all blocks that the same code made.
    /// Of two setters that cover an argument, the later counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) setters: Vec<Vec<Setter>>,
}

impl Manifest {
    /// A text that changes when a synthesis rewrites the stack's configuration, or a module's.
    /// It only compares within one copy of `out`, the folder that holds this manifest.
    pub fn revision(&self, stack: &StackEntry, out: &Path) -> String {
        let revision = |entry: &StackEntry| {
            let folder = match entry.is_in_users_folder() {
                true => entry.folder(out.parent()?),
                false => out.join(&entry.directory),
            };
            let file = folder.join(&entry.file).metadata().ok()?;
            let time = file.modified().ok()?.duration_since(std::time::UNIX_EPOCH);
            Some(format!("{}@{} ", file.len(), time.ok()?.as_nanos()))
        };
        let entries = [stack].into_iter().chain(&self.modules);
        entries.filter_map(revision).collect()
    }

    /// The `block` of `stack`, but at the call that gave what `path` leads to in it.
    #[doc(hidden)]
    pub fn setter(&self, stack: &StackEntry, block: &Source, path: &[Step]) -> Option<Source> {
        let mut runs = stack.setters.iter();
        let (_, table) = runs.rfind(|(line, _)| *line <= block.written_at.0)?;
        let mut table = self.setters.get(*table as usize)?.iter();
        let setter = table.rfind(|setter| setter.gave(path))?;
        Some(Source {
            file: setter.file.clone(),
            line: setter.line,
            column: setter.column,
            ..block.clone()
        })
    }

    /// The [modules](StackEntry::modules) that a stack calls, also through others.
    pub fn modules_of(&self, stack: &StackEntry) -> Vec<&StackEntry> {
        let (mut found, mut pending) = (Vec::<&StackEntry>::new(), stack.modules.clone());
        while let Some(id) = pending.pop() {
            let module = self.modules.iter().find(|it| it.id == id);
            if let Some(module) = module.filter(|_| found.iter().all(|it| it.id != id)) {
                pending.extend_from_slice(&module.modules);
                found.push(module);
            }
        }
        found
    }
}

/// Where a stack's state is and was, and what must not be destroyed in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct History {
    /// Where the program keeps its state. A stack that left the program has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<StatePlace>,
    /// Where it may have been before, the latest first. No stack of the program uses these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former_places: Vec<StatePlace>,
    /// It came back to [`History::place`], which may therefore hold an outdated copy.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_returned: bool,
    /// The addresses, without keys, that have or had `prevent_destroy`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub protected: Vec<String>,
    /// The stacks that it has ever had to be deployed after.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub follows: Vec<String>,
}

/// A backend and its settings, without credentials.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StatePlace {
    /// The backend's name, such as `s3`, or `cloud`.
    pub backend: String,
    /// Its settings. The paths of `local` start from the root.
    pub settings: Map<String, Value>,
}

impl StatePlace {
    /// The state files that exist, by workspace, if the backend is `local`. Relative paths start
    /// from `root`.
    pub fn local_files(&self, root: &Path) -> BTreeMap<String, PathBuf> {
        let settings = Some(&self.settings).filter(|_| self.backend == "local");
        let path = |name: &str| Some(root.join(settings?.get(name)?.as_str()?));
        let folders = path("workspace_dir").and_then(|folder| folder.read_dir().ok());
        let named = folders.into_iter().flatten().flatten().map(|folder| {
            let name = folder.file_name().to_string_lossy().into_owned();
            (name, folder.path().join("terraform.tfstate"))
        });
        let default = path("path").map(|file| ("default".to_owned(), file));
        let files = named.chain(default);
        files.filter(|(_, file)| file.is_file()).collect()
    }
}

/// An address without its instance keys: `module.a["x"].b.c[0]` is `module.a.b.c`.
pub fn without_keys(address: &str) -> String {
    let (mut kept, mut letters) = (String::new(), address.chars());
    let (mut in_key, mut in_text) = (false, false);
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if in_text => drop(letters.next()),
            '"' if in_key => in_text = !in_text,
            '[' | ']' if !in_text => in_key = letter == '[',
            _ if !in_key => kept.push(letter),
            _ => {}
        }
    }
    kept
}

/// One stack's folder and its place among the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct StackEntry {
    /// The stack's id.
    pub id: String,
    /// The folder that the engine runs in, relative to the manifest, with `/`.
    pub directory: String,
    /// The configuration's name in that folder: `main.tf.json` or `main.tf`.
    pub file: String,
    /// The assets that iac copied there, each a folder `assets/<name>/<hash>`. In a folder of the
    /// user's they are under `.iac-assets` instead.
    pub assets: Vec<String>,
    /// The stack left the program. Its folder stays so that it can be destroyed, and so do its modules.
    pub removed: bool,
    /// The stacks to deploy first.
    pub depends_on: Vec<String>,
    /// The ids of the [modules](Manifest::modules) that it calls, where either is defined by a
    /// function or written to a folder of the user's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modules: Vec<String>,
    /// The input variables that the stack declares.
    pub variables: Vec<VariableEntry>,
    /// The files that hold values for them, from the root. A later one overrides an earlier one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variable_files: Vec<String>,
    /// The names of the values that it offers to other stacks.
    pub exports: Vec<String>,
    /// The exports that it reads, by producer.
    pub imports: BTreeMap<String, Vec<String>>,
    /// How the configuration reads them, by producer.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub readings: BTreeMap<String, Reading>,
    /// Where each top-level block came from, in the order of the configuration.
    pub sources: Vec<Source>,
    /// Where each scope was made. Here the `address` is the ids below the stack, joined by `/`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scopes: Vec<Source>,
    /// The features in it that not every engine of its `required_version` has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<EngineFeature>,
    /// From which line of the configuration on the blocks have which table of the manifest's `setters`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) setters: Vec<(u32, u32)>,
    /// Where the configuration holds literal secrets. Their values are in no other file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) secrets: Vec<SecretRange>,
}

impl StackEntry {
    /// The folder that the engine runs in, given the project's root.
    pub fn folder(&self, root: &Path) -> PathBuf {
        match self.directory.strip_prefix("..") {
            Some("") => root.to_owned(),
            Some(inside) => root.join(inside.trim_start_matches('/')),
            None => root.join(OUT_DIRECTORY).join(&self.directory),
        }
    }

    /// Whether that folder is one of the user's, and not in `iac.out`.
    pub fn is_in_users_folder(&self) -> bool {
        self.directory.starts_with("..")
    }

    /// The secrets that the program gave as literals, for a tool to mask in what the engine says.
    ///
    /// `configuration` is the text of [`StackEntry::file`], as the same synthesis wrote it. From
    /// any other text the result is incomplete or wrong.
    pub fn literal_secrets(&self, configuration: &str) -> Vec<String> {
        let ranges = self.secrets.iter();
        ranges
            .filter_map(|range| range.read(configuration))
            .collect()
    }
}

/// The blocks through which a stack reads another's exports, for a tool that stands in for them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Reading {
    /// The name of the `terraform_remote_state` data source.
    pub remote_state: String,
    /// The name of the local that holds each export. Nothing else refers to the data source.
    pub locals: BTreeMap<String, String>,
}

/// Something that a stack uses, with the first minor version of each engine that has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct EngineFeature {
    /// The first line that uses it. The `address` says what it is, in words.
    pub source: Source,
    /// None if OpenTofu lacks it.
    pub opentofu: Option<u32>,
    /// None if Terraform lacks it.
    pub terraform: Option<u32>,
}

/// An input variable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct VariableEntry {
    /// Its name, without `var.`.
    pub name: String,
    /// Its type constraint, such as `list(string)`. It is empty for a variable without one.
    pub r#type: String,
    /// It has no default.
    pub required: bool,
    /// Its value must not be shown.
    pub sensitive: bool,
    /// Its value is not kept in a saved plan, so applying one needs it again.
    pub ephemeral: bool,
}

/// The Rust code that made one block of the configuration.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Source {
    /// Such as `aws_vpc.main`, `data.aws_ami.base`, `module.db`, `var.cidr`, `local.name`,
    /// `output.id`, `provider.aws` or `provider.aws.eu`.
    pub address: String,
    /// The Rust file as the compiler names it: relative to the Cargo workspace, which is the root
    /// or a folder above it.
    pub file: String,
    /// The line in that file, from 1.
    pub line: u32,
    /// The column in that line, from 1.
    pub column: u32,
    /// The block's first and last line in the configuration, from 1.
    pub written_at: (u32, u32),
    /// For a resource or a module in a scope: the scope, as an index into [`StackEntry::scopes`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<u32>,
    /// The arguments whose changes a resource ignores as a whole.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignores: Vec<String>,
}
