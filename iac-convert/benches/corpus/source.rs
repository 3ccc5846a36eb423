//! The folders that the engine validates, and the pinned providers' schemas.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use iac_convert::Registry;
use iac_test_support::{Engine, PROVIDERS, provider_schema, run};

/// It has the pinned providers, and no module.
pub struct Pinned;

impl Registry for Pinned {
    fn provider(&self, source: &str, _: Option<&str>) -> Result<(Vec<u8>, String), String> {
        let pinned = PROVIDERS.iter().find(|(name, _)| {
            source
                .to_lowercase()
                .ends_with(&format!("hashicorp/{name}"))
        });
        let (name, version) = pinned.ok_or_else(|| format!("{source} is not pinned"))?;
        Ok((provider_schema(name), (*version).to_owned()))
    }

    fn module(&self, source: &str, _: Option<&str>) -> Result<PathBuf, String> {
        Err(format!("{source} is not at hand"))
    }
}

pub fn valid_folders(projects: &Path, work: &Path) -> Vec<String> {
    let record = work.join("verdicts.txt");
    let known = fs::read_to_string(&record).unwrap_or_default();
    let mut verdicts: BTreeMap<String, &str> = known
        .lines()
        .filter_map(|it| it.split_once(' '))
        .map(|(verdict, folder)| (folder.to_owned(), verdict))
        .collect();
    let mut folders = Vec::new();
    find(projects, projects, &mut folders);
    folders.sort();
    for folder in &folders {
        if !verdicts.contains_key(folder) {
            verdicts.insert(folder.clone(), verdict(&projects.join(folder)));
            let text = String::from_iter(
                verdicts
                    .iter()
                    .map(|(folder, verdict)| format!("{verdict} {folder}\n")),
            );
            fs::write(&record, text).expect("keep the verdicts");
        }
    }
    let count = |verdict| folders.iter().filter(|it| verdicts[*it] == verdict).count();
    println!(
        "{} folders: {} need a provider or a module that is not at hand, {} are invalid\n",
        folders.len(),
        count("unavailable"),
        count("invalid")
    );
    folders.retain(|it| verdicts[it] == "valid");
    folders
}

fn find(projects: &Path, folder: &Path, found: &mut Vec<String>) {
    let children = Vec::from_iter(fs::read_dir(folder).expect("list a folder").flatten());
    if children
        .iter()
        .any(|it| it.path().extension().is_some_and(|end| end == "tf"))
    {
        found.push(
            folder
                .strip_prefix(projects)
                .unwrap_or(folder)
                .to_string_lossy()
                .into_owned(),
        );
    }
    let is_inside = |it: &&fs::DirEntry| {
        it.file_type().is_ok_and(|it| it.is_dir())
            && !it.file_name().to_string_lossy().starts_with('.')
    };
    children
        .iter()
        .filter(is_inside)
        .for_each(|it| find(projects, &it.path(), found));
}

fn verdict(folder: &Path) -> &'static str {
    let (data, lock) = (
        tempfile::tempdir().expect("create a data folder"),
        folder.join(".terraform.lock.hcl"),
    );
    let had_lock = lock.exists();
    let providers = Vec::from_iter(PROVIDERS.iter().map(|it| it.0));
    let succeeds = |words: &[&str]| {
        let mut engine = Engine::Tofu.command(&providers);
        run(engine
            .args(words)
            .current_dir(folder)
            .env("TF_DATA_DIR", data.path()))
        .code
            == Some(0)
    };
    let verdict = match succeeds(&["init", "-backend=false", "-input=false"]) {
        true if succeeds(&["validate"]) => "valid",
        true => "invalid",
        false => "unavailable",
    };
    if !had_lock {
        let _ = fs::remove_file(lock);
    }
    verdict
}
