//! `iac.out/manifest.json`: what a synthesis wrote, for the tools that deploy it.
//!
//! Users store this file, so a field is never removed or given a new meaning. Readers ignore
//! fields that they do not know.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The folder under the root that synthesis writes.
pub const OUT_DIRECTORY: &str = "iac.out";
/// The folder under the root that holds default state.
pub const STATE_DIRECTORY: &str = "iac.state";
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
    /// The assets that iac copied there, each a folder `assets/<name>/<hash>`.
    pub assets: Vec<String>,
    /// The stack left the program. Its folder stays so that it can be destroyed.
    pub removed: bool,
    /// The stacks to deploy first.
    pub depends_on: Vec<String>,
    /// The input variables that the stack declares.
    pub variables: Vec<VariableEntry>,
    /// The names of the values that it offers to other stacks.
    pub exports: Vec<String>,
    /// The exports that it reads, by producer.
    pub imports: BTreeMap<String, Vec<String>>,
    /// Where each top-level block came from, in the order of the configuration.
    pub sources: Vec<Source>,
}

/// An input variable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct VariableEntry {
    /// Its name, without `var.`.
    pub name: String,
    /// Its type constraint, such as `list(string)`.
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
}
