//! Has the pinned provider state its rules.

use std::fs;
use std::path::Path;

use iac_codegen::ProviderGenerator;
use iac_test_support::{Engine, Runner, workspace_root};

use crate::Result;

/// Where a provider's rules are kept, from the workspace's root.
pub fn path(name: &str) -> String {
    format!("providers/regenerate/rules/{name}.jsonl")
}

pub fn stored(name: &str) -> Result<String> {
    let path = path(name);
    let text = fs::read_to_string(workspace_root().join(&path));
    Ok(text.map_err(|cause| format!("cannot read {path}: {cause}"))?)
}

pub fn learn(generator: &ProviderGenerator, name: &str) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let requirement = format!("{name} = {{ source = \"hashicorp/{name}\" }}");
    let config = format!("terraform {{\nrequired_providers {{\n{requirement}\n}}\n}}\n");
    fs::write(folder.path().join("main.tf"), config)?;
    // Left as it is, Go's collector takes much of the engine's and the provider's time.
    let runner = Runner::new(Engine::Tofu, folder.path(), &[name]).env("GOGC", "400");
    runner.init();
    forget_checksums(folder.path())?;
    let validate = || Ok(runner.raw(&["validate", "-json"]).stdout.into_bytes());
    let (rules, counts) = generator.learn_rules(folder.path(), validate)?;
    println!("iac-{name}: {counts}");
    Ok(rules)
}

/// The engine would hash the provider at each start, and that of AWS is over a gigabyte.
fn forget_checksums(folder: &Path) -> Result<()> {
    let path = folder.join(".terraform.lock.hcl");
    let lock = fs::read_to_string(&path)?;
    let lines = lock.lines().filter(|line| !line.contains("\"h1:"));
    let lock = Vec::from_iter(lines)
        .join("\n")
        .replace("hashes = [\n  ]", "");
    Ok(fs::write(path, lock)?)
}
