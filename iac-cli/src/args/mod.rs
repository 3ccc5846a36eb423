//! The command line.

use std::env;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, CommandFactory, Parser};
use clap_complete::Shell;

use crate::commands::{generate, graph, new};

/// Infrastructure as code in Rust, deployed with OpenTofu or Terraform
#[derive(Parser)]
#[command(name = "cargo-iac", bin_name = "cargo iac", version)]
pub enum Command {
    /// Create a project that is ready to deploy
    New(new::New),
    /// Run the program and write its stacks to iac.out
    Synth(Synth),
    /// List the stacks in the order of deployment
    List(List),
    /// Check stacks against their providers' schemas, without credentials
    Validate(Validate),
    /// Show what a deployment would change
    Plan(Plan),
    /// Show the plan, ask, and apply it
    Deploy(Deploy),
    /// Show what would be destroyed, ask, and destroy it
    Destroy(Apply),
    /// Show the outputs of a deployed stack
    Output(Output),
    /// Generate Rust types for a provider, a module or custom resources
    Generate(generate::Generate),
    /// Draw the stacks and their resources
    Graph(graph::Graph),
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
    #[command(flatten)]
    pub program: Program,
}

#[derive(Args)]
pub struct Selection {
    /// Names, or patterns with * and ?
    #[arg(value_name = "STACK")]
    pub stacks: Vec<String>,
    /// Every stack
    #[arg(long, conflicts_with = "stacks")]
    pub all: bool,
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
pub struct Run {
    #[command(flatten)]
    pub selection: Selection,
    /// Only this address and what it depends on
    #[arg(long, value_name = "ADDRESS")]
    pub target: Vec<String>,
    /// List the changes without their attributes
    #[arg(long)]
    pub brief: bool,
    /// Also show the attributes that stay the same or are merely computed
    #[arg(long, conflicts_with = "brief")]
    pub all_attributes: bool,
    /// Show the engine's own text of the plan as well
    #[arg(long)]
    pub engine_text: bool,
    /// Refuse a plan that destroys or replaces anything
    #[arg(long)]
    pub no_destroy: bool,
    /// Let this be destroyed, though it had prevent_destroy
    #[arg(long, value_name = "ADDRESS", conflicts_with = "no_destroy")]
    pub allow_destroy: Vec<String>,
    /// Copy the state to the backend that the program now names
    #[arg(long)]
    pub migrate_state: bool,
    /// Copy the state from the stack's former id
    #[arg(long, value_name = "STACK", conflicts_with = "all")]
    pub renamed_from: Option<String>,
    /// Go ahead without the state that the stack had elsewhere
    #[arg(long, conflicts_with_all = ["migrate_state", "renamed_from"])]
    pub fresh_state: bool,
    /// Store the state that an earlier apply could not
    #[arg(long)]
    pub recover_state: bool,
    /// Move to the newest providers and modules that the program allows
    #[arg(long)]
    pub upgrade: bool,
    /// Go ahead even if a deployed stack reads an export that would be gone
    #[arg(long)]
    pub ignore_readers: bool,
    /// How long to wait for the state's lock, such as 90s or 10m
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = duration)]
    pub lock_timeout: Duration,
    /// How many stacks to work on at once [default: 4]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Print the result as JSON, and all else on standard error
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args, Default)]
pub struct Mode {
    /// Only record in the state what was changed outside
    #[arg(long)]
    pub refresh_only: bool,
    /// Replace this resource even if it has not changed
    #[arg(long, value_name = "ADDRESS", conflicts_with = "refresh_only")]
    pub replace: Vec<String>,
}

#[derive(Args)]
pub struct Plan {
    /// Exit with 2 if anything would change
    #[arg(long)]
    pub detailed_exitcode: bool,
    /// Save the plans in this folder, for `deploy --plans`. They hold secrets
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Plan to destroy
    #[arg(long, conflicts_with = "Mode")]
    pub destroy: bool,
    #[command(flatten)]
    pub mode: Mode,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Args)]
pub struct Apply {
    /// Do not ask
    #[arg(long)]
    pub auto_approve: bool,
    /// Apply the plans that `plan --out` saved in this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["target", "upgrade", "migrate_state", "renamed_from", "recover_state"])]
    pub plans: Option<PathBuf>,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Args)]
#[command(mut_group("Mode", |group| group.conflicts_with("plans")))]
pub struct Deploy {
    /// Write the outputs of the deployed stacks to this file as JSON
    #[arg(long, value_name = "PATH")]
    pub outputs_file: Option<PathBuf>,
    /// Put sensitive outputs in that file too
    #[arg(long, requires = "outputs_file")]
    pub show_secrets: bool,
    #[command(flatten)]
    pub mode: Mode,
    #[command(flatten)]
    pub apply: Apply,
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

/// A whole number with one of the engines' units. Alone it counts seconds.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let mut units = [('s', 1), ('m', 60), ('h', 3600)].into_iter();
    let split = units.find_map(|(unit, seconds)| Some((text.strip_suffix(unit)?, seconds)));
    let (count, seconds) = split.unwrap_or((text, 1));
    let total = count.parse().ok().and_then(|n: u32| n.checked_mul(seconds));
    let total = total.ok_or("write a whole number and `s`, `m` or `h`, such as 90s")?;
    Ok(Duration::from_secs(total.into()))
}

#[test]
fn durations() {
    for (text, seconds) in [
        ("0s", 0),
        ("45", 45),
        ("90s", 90),
        ("10m", 600),
        ("2h", 7200),
    ] {
        assert_eq!(duration(text), Ok(Duration::from_secs(seconds)));
    }
    for text in ["", "s", "-1s", "1.5m", "500ms", "1m30s", "9999999h"] {
        assert!(duration(text).is_err(), "{text}");
    }
}

#[test]
fn the_definition_is_consistent() {
    Command::command().debug_assert();
}
