//! The arguments of `generate`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Subcommand};

#[derive(Args)]
pub struct Generate {
    #[command(subcommand)]
    pub input: Option<Input>,
    /// Generate only this into the folder, and not also what earlier runs put there
    #[arg(long, global = true)]
    pub replace: bool,
    /// The Rust module's folder [default: src/NAME in the package]
    #[arg(long, global = true, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Write nothing, and fail if the folder is not up to date
    #[arg(long, global = true)]
    pub check: bool,
    /// The engine that downloads a provider or a module: `tofu`, `terraform` or a path
    #[arg(long, global = true)]
    pub engine: Option<OsString>,
}

#[derive(Subcommand)]
pub enum Input {
    /// From a provider, which the engine downloads
    Provider {
        /// Such as hashicorp/tls, or hashicorp/tls@4.3.0
        source: String,
        /// Also learn its allowed values, ranges and conflicts, by having it validate junk
        #[arg(long)]
        rules: bool,
        #[command(flatten)]
        choice: Choice,
    },
    /// From a file that `tofu providers schema -json` wrote
    Schema {
        /// The file
        file: PathBuf,
        /// The provider, if the file has several
        #[arg(long, value_name = "SOURCE")]
        provider: Option<String>,
        #[command(flatten)]
        choice: Choice,
    },
    /// From a Terraform module
    Module {
        /// A folder, or any source that the engine can download
        source: String,
        /// The version, for a module from a registry
        #[arg(long)]
        version: Option<String>,
        /// The struct's name [default: from the source]
        #[arg(long)]
        name: Option<String>,
    },
    /// From Kubernetes custom resource definitions, or a cluster's OpenAPI
    #[command(visible_alias = "openapi")]
    Crd {
        /// YAML or JSON files, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
}

#[derive(Args)]
pub struct Choice {
    /// The provider's version
    #[arg(long)]
    pub version: Option<String>,
    /// Only these types, such as tls_private_key or 'data.tls_*'
    #[arg(long = "type", short, value_name = "TYPE", value_delimiter = ',')]
    pub types: Vec<String>,
}
