//! The command line.

mod convert;
mod generate;
mod new;
mod program;
mod run;

use std::env;
use std::ffi::OsString;

use clap::{Args, CommandFactory, Parser, ValueEnum};
use clap_complete::Shell;
pub use convert::{Convert, Import};
pub use generate::{Choice, Generate, Input};
pub use new::{New, Package, Template};
pub use program::{Build, Context, Program, Selection};
pub use run::{Apply, Deploy, Detail, Drift, Mode, Plan, Run};

/// Infrastructure as code in Rust, deployed with OpenTofu or Terraform
#[derive(Parser)]
#[command(name = "cargo-iac", bin_name = "cargo iac", version)]
pub enum Command {
    /// Create a project that is ready to deploy
    New(New),
    /// Turn a Terraform project or Kubernetes manifests into Rust, and prove that they agree
    Convert(Convert),
    /// Print Rust that adopts an object which exists
    Import(Import),
    /// Run the program and write its stacks to iac.out
    Synth(Synth),
    /// List the stacks in the order of deployment
    List(List),
    /// Check stacks against their providers' schemas, without credentials
    Validate(Validate),
    /// Show how the configuration differs from a git revision's, without credentials
    Diff(Diff),
    /// Synthesize on each save, and show the mistakes or what changed
    Watch(Build),
    /// Show what a deployment would change
    Plan(Plan),
    /// Show the plan, ask, and apply it
    Deploy(Deploy),
    /// Show what would be destroyed, ask, and destroy it
    Destroy(Apply),
    /// Show what was changed outside, and exit with 2 if anything was
    Drift(Drift),
    /// Show the outputs of a deployed stack
    Output(Output),
    /// Generate Rust types for a provider, a module or custom resources; alone, all that it did before
    Generate(Generate),
    /// Draw the stacks and their resources
    Graph(Graph),
    /// Run the bare engine in a stack's folder
    Exec(Exec),
    /// Print a shell's completion script for `cargo-iac`
    Completions {
        /// The shell
        shell: Shell,
    },
}

impl Command {
    pub fn wants_json(&self) -> bool {
        match self {
            Self::Synth(Synth { json, .. })
            | Self::List(List { json, .. })
            | Self::Validate(Validate { json, .. })
            | Self::Diff(Diff { json, .. })
            | Self::Drift(Drift { json, .. })
            | Self::Output(Output { json, .. }) => *json,
            Self::Plan(Plan { run, .. })
            | Self::Destroy(Apply { run, .. })
            | Self::Deploy(Deploy {
                apply: Apply { run, .. },
                ..
            }) => run.json,
            _ => false,
        }
    }
}

/// Exits with 1 on a mistake, since 2 means "has changes" under `--detailed-exitcode`.
pub fn parse() -> Command {
    let mut words: Vec<_> = env::args_os().collect();
    // Cargo passes the subcommand's own name first.
    if words.get(1).is_some_and(|word| word == "iac") {
        words.remove(1);
    }
    Command::try_parse_from(words).unwrap_or_else(|error| {
        let _ = error.print();
        std::process::exit(error.use_stderr().into())
    })
}

pub fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "cargo-iac", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

#[derive(Args)]
pub struct Synth {
    /// Print the stacks as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub build: Build,
}

#[derive(Args)]
pub struct List {
    /// Print the stacks as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct Validate {
    #[command(flatten)]
    pub selection: Selection,
    /// Print the result as JSON, and all else on standard error
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct Diff {
    /// A commit, branch or tag
    #[arg(value_name = "REF", default_value = "HEAD")]
    pub revision: String,
    /// Exit with 2 if anything differs
    #[arg(long)]
    pub detailed_exitcode: bool,
    /// Print the result as JSON, and all else on standard error
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub build: Build,
}

#[derive(Args)]
pub struct Output {
    /// The stack [default: the only one]
    pub stack: Option<String>,
    /// Print only this output; a string is printed without quotes
    pub name: Option<String>,
    /// Show sensitive values
    #[arg(long)]
    pub show_secrets: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct Exec {
    /// The stack
    pub stack: String,
    /// The engine's arguments
    #[arg(last = true, required = true)]
    pub arguments: Vec<OsString>,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct Graph {
    #[command(flatten)]
    pub selection: Selection,
    /// The language to write
    #[arg(long, default_value = "mermaid")]
    pub format: Format,
    /// Leave out the resources
    #[arg(long)]
    pub stacks_only: bool,
    #[command(flatten)]
    pub program: Program,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Mermaid,
    Dot,
}

#[test]
fn the_definition_is_consistent() {
    Command::command().debug_assert();
}
