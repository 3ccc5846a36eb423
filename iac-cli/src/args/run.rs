//! The arguments of `plan`, `deploy`, `destroy` and `drift`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::program::{Context, Selection};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub selection: Selection,
    /// Only this address and what it depends on
    #[arg(long, value_name = "ADDRESS")]
    pub target: Vec<String>,
    /// Leave out this address and what depends on it; OpenTofu only
    #[arg(long, value_name = "ADDRESS", conflicts_with = "target")]
    pub exclude: Vec<String>,
    /// Plan from the state alone, without looking for changes made outside
    #[arg(long)]
    pub no_refresh: bool,
    /// How many resources of a stack to work on at once [default: 10]
    #[arg(long, value_name = "N")]
    pub parallelism: Option<NonZeroUsize>,
    #[command(flatten)]
    pub detail: Detail,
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
    #[arg(long, conflicts_with = "locked_providers")]
    pub upgrade: bool,
    /// Go ahead even if a deployed stack uses an export or an object that would be gone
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

#[derive(Args)]
pub struct Detail {
    /// List the changes without their attributes
    #[arg(long)]
    pub brief: bool,
    /// Also show the attributes that stay the same or are merely computed
    #[arg(long, conflicts_with = "brief")]
    pub all_attributes: bool,
    /// Show the engine's own text of the plan as well
    #[arg(long)]
    pub engine_text: bool,
    /// Write a summary for a pull request to this file
    #[arg(long, value_name = "PATH")]
    pub markdown: Option<PathBuf>,
}

#[derive(Args)]
pub struct Drift {
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub detail: Detail,
    /// Print the result as JSON, and all else on standard error
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args, Default)]
pub struct Mode {
    /// Only record in the state what was changed outside
    #[arg(long, conflicts_with = "no_refresh")]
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
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["target", "exclude", "no_refresh", "upgrade", "migrate_state", "renamed_from", "recover_state"])]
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
