//! The arguments of `new`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct New {
    /// The folder to create, or an empty one
    pub path: PathBuf,
    /// What the project deploys to
    #[arg(long, short, default_value = "local", visible_alias = "provider")]
    pub template: Template,
    #[command(flatten)]
    pub package: Package,
}

#[derive(Args)]
pub struct Package {
    /// The package's name [default: the folder's]
    #[arg(long)]
    pub name: Option<String>,
    /// Take iac's crates from this checkout [default: from where cargo-iac came]
    #[arg(long, value_name = "PATH")]
    pub iac_path: Option<PathBuf>,
    /// Take iac's crates from this git repository
    #[arg(long, value_name = "URL", conflicts_with = "iac_path")]
    pub iac_git: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Template {
    /// A file on this machine; needs no account
    Local,
    /// An S3 bucket
    Aws,
    /// A Rust function behind an HTTP API, as a workspace with its handler
    AwsLambda,
    /// A resource group
    Azurerm,
    /// A storage bucket
    Google,
    /// A release of a chart in the project
    Helm,
    /// A namespace and a config map
    Kubernetes,
    /// A job
    Nomad,
}
