//! The arguments of `convert` and `import`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::{Context, Package};

#[derive(Args)]
pub struct Convert {
    /// Terraform root folders, or Kubernetes manifests, or `-` for a snippet on standard input [default: .]
    pub paths: Vec<PathBuf>,
    /// Write no source, and compare the program with the originals again
    #[arg(long)]
    pub check: bool,
    /// Convert a copy without state in this folder, and change nothing here
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Leave local modules as HCL, and generate bindings for them
    #[arg(long, conflicts_with = "check")]
    pub keep_modules: bool,
    /// `tofu`, `terraform` or a path [default: IAC_ENGINE, else the one that wrote the lock file, else the first of the two on the PATH]
    #[arg(long)]
    pub engine: Option<OsString>,
    #[command(flatten)]
    pub package: Package,
}

#[derive(Args)]
pub struct Import {
    /// The resource's type, such as aws_s3_bucket
    #[arg(value_name = "TYPE")]
    pub kind: String,
    /// The object's id, as the provider's documentation has it under Import
    pub id: String,
    /// The resource's name
    #[arg(long, default_value = "imported")]
    pub name: String,
    /// The stack whose provider to use [default: the only one; outside a package, the environment's]
    #[arg(long)]
    pub stack: Option<String>,
    #[command(flatten)]
    pub context: Context,
}
