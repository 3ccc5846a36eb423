//! `generate`: Rust types for a provider, a module or custom resources.

use std::fs;
use std::path::Path;

use iac_codegen::outline::remote_name;
use iac_codegen::{Files, KubernetesGenerator, ModuleGenerator, ProviderGenerator};

use crate::args::{Choice, Generate, Input};
use crate::failure::{Failure, Result};
use crate::fetch::Scratch;
use crate::ui::Screen;
use crate::{cargo, session};

/// Generated files, and what to name their module after.
type Generated = (Files, String);

pub fn generate(args: &Generate, screen: &Screen) -> Result<u8> {
    let scratch = || Scratch::new(session::engine(args.engine.as_ref())?);
    let (files, name) = match &args.input {
        Input::Provider {
            source,
            rules,
            choice,
        } => {
            let (source, version) = match source.split_once('@') {
                Some(_) if choice.version.is_some() => {
                    return Err(Failure::new(
                        "give the version after `@` or with --version, not both",
                    ));
                }
                Some((source, version)) => (source, Some(version)),
                None => (source.as_str(), choice.version.as_deref()),
            };
            let scratch = scratch()?;
            let (schema, version) = scratch.provider(source, version)?;
            let (generator, name) = provider(&schema, None, Some(&version), choice)?;
            let files = if *rules {
                screen.status(&format!(
                    "Probing {source} for its rules. A large provider takes minutes."
                ));
                let (files, counts) = scratch.probe(&generator, source, &name)?;
                screen.status(&format!("{counts}."));
                files
            } else {
                generator.generate()?
            };
            (files, name)
        }
        Input::Schema {
            file,
            provider: source,
            choice,
        } => {
            let schema = fs::read(file).map_err(|error| Failure::io("read", file, error))?;
            let version = choice.version.as_deref();
            let (generator, name) = provider(&schema, source.as_deref(), version, choice)?;
            (generator.generate()?, name)
        }
        Input::Module {
            source,
            version,
            name,
        } if is_local(source) => {
            if version.is_some() {
                return Err(Failure::new("a module in a folder has no version"));
            }
            local_module(Path::new(source), name.as_deref())?
        }
        Input::Module {
            source,
            version,
            name,
        } => {
            let name = name.as_deref().unwrap_or_else(|| remote_name(source));
            let scratch = scratch()?;
            let (folder, chosen) = scratch.module(source, version.as_deref())?;
            let generator = ModuleGenerator::from_folder(folder)?
                .source(source)
                .name(name);
            let version = version.clone().or(chosen).into_iter();
            (
                version
                    .fold(generator, ModuleGenerator::version)
                    .generate()?,
                name.to_owned(),
            )
        }
        Input::Crd { paths } => {
            let mut paths = paths.iter();
            let generator =
                paths.try_fold(KubernetesGenerator::new(), KubernetesGenerator::read)?;
            (generator.generate()?, "crds".to_owned())
        }
    };
    write(args, &files, &name, screen)?;
    Ok(0)
}

/// A generator, and the provider's name.
fn provider(
    schema: &[u8],
    source: Option<&str>,
    version: Option<&str>,
    choice: &Choice,
) -> Result<(ProviderGenerator, String)> {
    let mut generator = ProviderGenerator::from_schema(schema)?.types(&choice.types);
    generator = source
        .into_iter()
        .fold(generator, ProviderGenerator::provider);
    generator = version
        .into_iter()
        .fold(generator, ProviderGenerator::version);
    let source = source.or(generator.sources().next()).unwrap_or_default();
    let name = source.rsplit('/').next().unwrap_or(source).to_owned();
    Ok((generator, name))
}

fn is_local(source: &str) -> bool {
    source.starts_with('.') || Path::new(source).has_root() || Path::new(source).is_dir()
}

/// The folder is given from where the user stands, and recorded from the package's root.
fn local_module(folder: &Path, name: Option<&str>) -> Result<Generated> {
    let real = |path: &Path| fs::canonicalize(path).map_err(|e| Failure::io("read", path, e));
    let folder = real(folder)?;
    let root = real(&cargo::package_folder().unwrap_or_else(|| ".".into()))?;
    let shared = root.iter().zip(&folder).take_while(|(a, b)| a == b).count();
    let up = "../".repeat(root.iter().count() - shared);
    let down: Vec<_> = folder
        .iter()
        .skip(shared)
        .map(|part| part.to_string_lossy())
        .collect();
    let source = format!(
        "{}{}",
        if up.is_empty() { "./" } else { &up },
        down.join("/")
    );
    let of_folder = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = name.unwrap_or(&of_folder);
    let generator = ModuleGenerator::from_folder(&folder)?
        .source(source)
        .name(name);
    Ok((generator.generate()?, name.to_owned()))
}

fn write(args: &Generate, files: &Files, name: &str, screen: &Screen) -> Result<()> {
    let folder = match (&args.out, cargo::package_folder()) {
        (Some(folder), _) => folder.clone(),
        (None, Some(package)) => package.join("src").join(module_name(name)),
        (None, None) => {
            return Err(Failure::with_help(
                "there is no Cargo.toml here or above",
                "pass --out",
            ));
        }
    };
    let here = std::env::current_dir().unwrap_or_default();
    let shown = folder.strip_prefix(here).unwrap_or(&folder).display();
    if args.check {
        let differences = files.differences(&folder)?;
        let paths: Vec<_> = differences
            .iter()
            .map(|p| format!("\n  {}", p.display()))
            .collect();
        if !paths.is_empty() {
            let summary = format!("{shown} is not up to date:{}", paths.concat());
            return Err(Failure::with_help(
                summary,
                "run this command without --check",
            ));
        }
        screen.result(&format!("{shown} is up to date."));
    } else {
        let changed = files.differences(&folder)?;
        files.write_to(&folder)?;
        let removed = changed.iter().filter(|it| !it.exists());
        let removed =
            Vec::from_iter(removed.filter_map(|it| it.strip_prefix(&folder).ok()?.to_str()));
        if !removed.is_empty() {
            screen.status(&crate::ui::warning(
                &format!("removed from {shown}: {}", removed.join(", ")),
                Some("the folder holds only what this command generates; with --type, name every type that you use"),
            ));
        }
        let module = folder.file_name().unwrap_or_default().display();
        screen.result(&format!("Wrote {shown}. Declare it with `mod {module};`."));
    }
    Ok(())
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
        assert_eq!(module_name(remote_name(source)), name);
    }
}
