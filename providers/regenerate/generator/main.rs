//! Writes the bundled provider crates: `cargo run --example regenerate`.

mod bundle;
mod kubernetes;
mod package;
mod rules;
mod storage;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use iac_test_support::Engine;

use bundle::{BUNDLES, Bundle};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Writes the bundled provider crates from the pinned providers' schemas and rules.
#[derive(Parser)]
struct Arguments {
    /// Only these providers.
    #[arg(value_parser = PossibleValuesParser::new(BUNDLES.iter().map(|bundle| bundle.name)))]
    providers: Vec<String>,
    /// Write nothing, and fail if a crate differs from what would be written. It implies --keep-rules.
    #[arg(long)]
    check: bool,
    /// Take the rules that the last probe found, and do not probe again.
    #[arg(long)]
    keep_rules: bool,
    /// The Nomad provider's schema. Without it, iac-nomad is left as it is.
    #[arg(long, value_name = "FILE", required_if_eq("providers", "nomad"))]
    nomad_schema: Option<PathBuf>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let chosen = |bundle: &&Bundle| {
        arguments.providers.is_empty() || arguments.providers.iter().any(|p| p == bundle.name)
    };
    let mut code = ExitCode::SUCCESS;
    for bundle in BUNDLES.iter().filter(chosen) {
        match regenerate(bundle, &arguments) {
            Ok(outcome) => println!("iac-{}: {outcome}", bundle.name),
            Err(error) => {
                eprintln!("iac-{}: error: {error}", bundle.name);
                code = ExitCode::FAILURE;
            }
        }
    }
    code
}

fn regenerate(bundle: &Bundle, arguments: &Arguments) -> Result<String> {
    let schema = match (bundle.name, &arguments.nomad_schema) {
        ("nomad", None) => return Ok("SKIPPED, since --nomad-schema is not given".to_owned()),
        ("nomad", Some(path)) => std::fs::read(path)
            .map_err(|cause| format!("cannot read {}: {cause}", path.display()))?,
        // Only Terraform prints identities and actions.
        (name, _) => iac_test_support::provider_schema_by(Engine::Terraform, name),
    };
    let files = bundle
        .package(&schema, arguments.check || arguments.keep_rules)?
        .into_files();
    let folder = iac_test_support::workspace_root().join("providers");
    let folder = folder.join(bundle.name);
    let differences = files.differences(&folder)?;
    match differences.first() {
        None => Ok("up to date".to_owned()),
        Some(first) if arguments.check => Err(format!(
            "{} files differ, first {}; run `cargo run --example regenerate`",
            differences.len(),
            first.display()
        )
        .into()),
        Some(_) => {
            files.write_to(&folder)?;
            Ok(format!("{} files changed", differences.len()))
        }
    }
}
