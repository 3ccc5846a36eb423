//! The arguments that choose the program, its stacks and their surroundings.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

#[derive(Args, Clone, Default)]
pub struct Build {
    /// The program's Cargo.toml [default: the nearest one upward]
    #[arg(long, value_name = "PATH", help_heading = "Program")]
    pub manifest_path: Option<PathBuf>,
    /// The package to run, in a workspace
    #[arg(long, short, value_name = "NAME", help_heading = "Program")]
    pub package: Option<String>,
    /// The binary to run, if there are several
    #[arg(long, value_name = "NAME", help_heading = "Program")]
    pub bin: Option<String>,
    /// An example to run instead of a binary
    #[arg(
        long,
        value_name = "NAME",
        conflicts_with = "bin",
        help_heading = "Program"
    )]
    pub example: Option<String>,
    /// Cargo features to turn on
    #[arg(long, short = 'F', help_heading = "Program")]
    pub features: Vec<String>,
    /// Turn on every feature
    #[arg(long, help_heading = "Program")]
    pub all_features: bool,
    /// Turn the default features off
    #[arg(long, help_heading = "Program")]
    pub no_default_features: bool,
    /// Fail if Cargo.lock would change
    #[arg(long, help_heading = "Program")]
    pub locked: bool,
    /// Fail on a warning from synthesis, unless the program allows its code
    #[arg(long, help_heading = "Program")]
    pub deny_warnings: bool,
    /// Write HCL instead of JSON
    #[arg(long, help_heading = "Program")]
    pub hcl: bool,
}

#[derive(Args)]
pub struct Program {
    #[command(flatten)]
    pub build: Build,
    /// Use iac.out as it is; Rust is not needed
    #[arg(long, conflicts_with = "Build", help_heading = "Program")]
    pub skip_synth: bool,
}

#[derive(Args)]
pub struct Context {
    /// `tofu`, `terraform` or a path [default: IAC_ENGINE, else the first of the two on the PATH]
    #[arg(long)]
    pub engine: Option<OsString>,
    /// The workspace of every stack; it is created on first use
    #[arg(long, value_name = "NAME")]
    pub workspace: Option<String>,
    /// Set a variable in the stacks that declare it; overrides files
    #[arg(long, value_name = "NAME=VALUE")]
    pub var: Vec<String>,
    /// Read variables from a .tfvars or JSON file; a later file overrides an earlier one
    #[arg(long, value_name = "PATH")]
    pub var_file: Vec<PathBuf>,
    /// Complete the remote backends' settings, with NAME=VALUE or a file
    #[arg(long, value_name = "SETTING")]
    pub backend_config: Vec<String>,
    /// Fail if a stack's .terraform.lock.hcl would change
    #[arg(long)]
    pub locked_providers: bool,
    #[command(flatten)]
    pub program: Program,
}

#[derive(Args, Default)]
pub struct Selection {
    /// Names, or patterns with * and ?
    #[arg(value_name = "STACK")]
    pub stacks: Vec<String>,
    /// Every stack
    #[arg(long, conflicts_with = "stacks")]
    pub all: bool,
    /// The stacks that differ from this git revision's, and those that read from them
    #[arg(long, value_name = "REF", conflicts_with_all = ["stacks", "all", "skip_synth"])]
    pub since: Option<String>,
}
