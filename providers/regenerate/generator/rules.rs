//! Has the pinned provider state its rules.

use iac_codegen::{Files, ProviderGenerator, RuleCounts};
use iac_test_support::{Engine, Runner};

use crate::Result;

pub fn generate(generator: &ProviderGenerator, name: &str) -> Result<(Files, RuleCounts)> {
    let folder = tempfile::tempdir()?;
    let requirement = format!("{name} = {{ source = \"hashicorp/{name}\" }}");
    let config = format!("terraform {{\nrequired_providers {{\n{requirement}\n}}\n}}\n");
    std::fs::write(folder.path().join("main.tf"), config)?;
    // Left as it is, Go's collector takes much of the engine's and the provider's time.
    let runner = Runner::new(Engine::Tofu, folder.path(), &[name]).env("GOGC", "400");
    runner.init();
    let validate = || Ok(runner.raw(&["validate", "-json"]).stdout.into_bytes());
    Ok(generator.generate_with_rules(folder.path(), validate)?)
}
