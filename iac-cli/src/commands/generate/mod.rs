//! `generate`: Rust types for a provider, a module or custom resources.

mod produce;
mod recipe;
mod record;

use std::path::{Path, PathBuf};
use std::{env, fs, path};

use iac_codegen::Files;

use self::produce::{Producer, RULES_FILE};
use self::recipe::Recipe;
use self::record::Record;
use crate::args::{Generate, Input};
use crate::cargo;
use crate::failure::{Failure, Result};
use crate::ui::{self, Screen};

pub fn generate(args: &Generate, screen: &Screen) -> Result<u8> {
    let package = cargo::package_folder();
    match (&args.input, package) {
        (Some(input), package) => one(args, input, package, screen),
        (None, Some(package)) => all(args, &package, screen),
        (None, None) => Err(Failure::new(NO_PACKAGE)),
    }
}

const NO_PACKAGE: &str = "there is no Cargo.toml here or above";

fn one(args: &Generate, input: &Input, package: Option<PathBuf>, screen: &Screen) -> Result<u8> {
    let root = real(package.as_deref().unwrap_or(Path::new(".")))?;
    let mut recipe = Recipe::new(input, &root)?;
    let folder = match (&args.out, &package) {
        (Some(folder), _) => absolute(folder)?,
        (None, Some(_)) => root.join("src").join(module_name(&recipe.name(&root)?)),
        (None, None) => return Err(Failure::with_help(NO_PACKAGE, "pass --out")),
    };
    // Only a package keeps a record, and only of its own folders.
    let own = folder
        .starts_with(&root)
        .then(|| recipe::relative(&folder, &root));
    let own = own.filter(|_| package.is_some());
    let mut record = match own {
        Some(_) => Record::read(&root)?,
        None => Record::default(),
    };
    let earlier = own.as_ref().and_then(|it| record.modules.get(it));
    let is_added = earlier.is_some_and(|it| !args.replace && recipe.add(it, &root));
    let producer = Producer::new(args, &root, screen);
    let files = producer
        .files(&mut recipe, &folder)
        .map_err(|failure| match is_added {
            true => Failure::with_help(
                failure.summary(),
                "this adds to what earlier runs generated there; to start afresh, pass --replace",
            ),
            false => failure,
        })?;
    if args.check {
        return verdict(Vec::from_iter(check(&files, &folder, screen)?));
    }
    let shown = write(&files, &folder, screen)?;
    if let Some(own) = own {
        record.modules.insert(own, recipe);
        record.write(&root)?;
    }
    let module = folder.file_name().unwrap_or_default().display();
    screen.result(&format!("Wrote {shown}. Declare it with `mod {module};`."));
    Ok(0)
}

fn all(args: &Generate, package: &Path, screen: &Screen) -> Result<u8> {
    let root = real(package)?;
    let record = Record::read(&root)?;
    if record.modules.is_empty() || args.out.is_some() || args.replace {
        let summary = match record.modules.is_empty() {
            true => format!("{} lists nothing to generate", record::FILE),
            false => "--out and --replace are for one input".to_owned(),
        };
        let help = "name what to generate from, as in `cargo iac generate provider hashicorp/tls`";
        return Err(Failure::with_help(summary, help));
    }
    // Nothing is written unless all can be generated.
    let (producer, mut produced) = (Producer::new(args, &root, screen), Vec::new());
    for (own, mut recipe) in record.modules {
        let folder = root.join(&own);
        let files = producer.files(&mut recipe, &folder).map_err(|failure| {
            let help = format!("mend the input, or the entry `{own}` in {}", record::FILE);
            Failure::with_help(
                format!("cannot generate {own}: {}", failure.summary()),
                help,
            )
        })?;
        produced.push((files, folder));
    }
    let mut stale = Vec::new();
    for (files, folder) in &produced {
        match args.check {
            true => stale.extend(check(files, folder, screen)?),
            false => screen.result(&format!("Wrote {}.", write(files, folder, screen)?)),
        }
    }
    verdict(stale)
}

/// What is out of date in `folder`, if anything.
fn check(files: &Files, folder: &Path, screen: &Screen) -> Result<Option<String>> {
    let differences = files.differences(folder)?;
    let paths = String::from_iter(differences.iter().map(|it| format!("\n  {}", shown(it))));
    if paths.is_empty() {
        screen.result(&format!("{} is up to date.", shown(folder)));
        return Ok(None);
    }
    Ok(Some(format!("{} is not up to date:{paths}", shown(folder))))
}

fn verdict(stale: Vec<String>) -> Result<u8> {
    match stale.is_empty() {
        true => Ok(0),
        false => Err(Failure::with_help(
            stale.join("\n"),
            "run this command without --check",
        )),
    }
}

/// Returns the folder as it is shown.
fn write(files: &Files, folder: &Path, screen: &Screen) -> Result<String> {
    let changed = files.differences(folder)?;
    files.write_to(folder)?;
    let rules = folder.join(RULES_FILE);
    if files.get(RULES_FILE).is_none() && produce::stored_rules(folder).is_some() {
        fs::remove_file(&rules).map_err(|error| Failure::io("remove", &rules, error))?;
    }
    let removed = changed.iter().filter(|it| !it.exists());
    let removed = Vec::from_iter(removed.filter_map(|it| it.strip_prefix(folder).ok()?.to_str()));
    if !removed.is_empty() {
        screen.status(&ui::warning(
            &format!("removed from {}: {}", shown(folder), removed.join(", ")),
            Some("to get such a type back, run the command that generated it again"),
        ));
    }
    Ok(shown(folder))
}

fn shown(path: &Path) -> String {
    let here = env::current_dir()
        .and_then(fs::canonicalize)
        .unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .display()
        .to_string()
}

fn real(path: &Path) -> Result<PathBuf> {
    fs::canonicalize(path).map_err(|error| Failure::io("read", path, error))
}

/// As [`real`], for a folder that need not exist yet.
fn absolute(folder: &Path) -> Result<PathBuf> {
    let folder = path::absolute(folder).map_err(|error| Failure::io("read", folder, error))?;
    let existing = folder.ancestors().find(|it| it.exists()).unwrap_or(&folder);
    let new = folder.strip_prefix(existing).unwrap_or(Path::new(""));
    Ok(real(existing)?.join(new).components().collect())
}

/// A name that can follow `mod`.
fn module_name(name: &str) -> String {
    const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn \
        else enum extern false final fn for gen if impl in let loop macro match mod move mut \
        override priv pub ref return self static struct super trait true try type typeof unsafe \
        unsized use virtual where while yield";
    let name = name
        .to_lowercase()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let is_usable = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !KEYWORDS
            .split(' ')
            .chain(["core", "lib", "main", "std"])
            .any(|word| word == name);
    if is_usable {
        name
    } else {
        format!("tf_{name}")
    }
}

#[test]
fn a_remote_module_is_named_after_its_source() {
    for (source, name) in [
        ("acme/vpc/aws", "vpc"),
        ("registry.example.com/acme/vpc/aws", "vpc"),
        ("acme/iam/aws//modules/iam-role", "iam_role"),
        (
            "git::https://example.com/acme/network.git?ref=a/b",
            "network",
        ),
        ("github.com/acme/static", "tf_static"),
    ] {
        assert_eq!(module_name(iac_codegen::outline::remote_name(source)), name);
    }
}
