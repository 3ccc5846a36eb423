//! `new`: a project that builds and deploys at once.

pub(super) mod origin;

use std::fs;
use std::path::Path;

use crate::args::{New, Template};
use crate::failure::{Failure, Result};
use crate::ui::{self, Screen};
use origin::Origin;

/// A provider's crate, as its folder's name, and the features that a template needs of it.
type Dependency = (&'static str, &'static [&'static str]);

/// A template's program, and what it depends on.
fn parts_of(template: Template) -> (&'static str, &'static [Dependency]) {
    match template {
        Template::Local => (
            include_str!("../../../templates/local.rs"),
            &[("local", &[]), ("random", &[])],
        ),
        Template::Aws => (
            include_str!("../../../templates/aws.rs"),
            &[("aws", &["s3"])],
        ),
        Template::Azurerm => (
            include_str!("../../../templates/azurerm.rs"),
            &[("azurerm", &[])],
        ),
        Template::Kubernetes => (
            include_str!("../../../templates/kubernetes.rs"),
            &[("kubernetes", &["core"])],
        ),
        Template::Nomad => (
            include_str!("../../../templates/nomad.rs"),
            &[("nomad", &[])],
        ),
    }
}

pub fn create(args: &New, screen: &Screen) -> Result<u8> {
    let name = package_name(args)?;
    let origin = match (&args.iac_path, &args.iac_git) {
        (Some(path), _) => Origin::checkout(path)?,
        (_, Some(url)) => Origin::Git(url.clone(), None),
        _ => Origin::of_this_program().unwrap_or_else(|| {
            screen.status(&ui::warning(
                "cannot tell where cargo-iac came from, so the project uses iac's published crates",
                Some("to use others, pass --iac-path or --iac-git"),
            ));
            Origin::Registry
        }),
    };
    let (main, providers) = parts_of(args.template);
    let mut manifest = format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n\n\
         # Keeps the package out of any workspace above it. Remove this to join one.\n[workspace]\n\n\
         [dependencies]\n{}\n",
        origin.dependency("iac-core", "iac-core", &[])
    );
    for (provider, features) in providers {
        let (name, folder) = (format!("iac-{provider}"), format!("providers/{provider}"));
        manifest += &format!("{}\n", origin.dependency(&name, &folder, features));
    }
    manifest += include_str!("../../../templates/profile.toml");

    let files = [("Cargo.toml", manifest.as_str()), ("src/main.rs", main)];
    if let Some((taken, _)) = files.iter().find(|(file, _)| args.path.join(file).exists()) {
        let summary = format!("{} already exists", args.path.join(taken).display());
        return Err(Failure::with_help(summary, "choose a new or empty folder"));
    }
    // iac.out and iac.state bring their own .gitignore.
    let ignore = (!args.path.join(".gitignore").exists()).then_some((".gitignore", "/target\n"));
    for (file, text) in files.into_iter().chain(ignore) {
        write(&args.path.join(file), text)?;
    }
    let path = args.path.display();
    screen.result(&format!(
        "Created `{name}`. Edit src/main.rs in {path}, then run there:\n\n    cargo iac deploy"
    ));
    Ok(0)
}

fn package_name(args: &New) -> Result<String> {
    // Cargo refuses these, since they are names in its target folder.
    const RESERVED: [&str; 4] = ["build", "deps", "examples", "incremental"];
    let folder = fs::canonicalize(&args.path).unwrap_or_else(|_| args.path.clone());
    let of_folder = || Some(folder.file_name()?.to_string_lossy().into_owned());
    let name = args.name.clone().or_else(of_folder).unwrap_or_default();
    let is_legal = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if !is_legal || RESERVED.contains(&name.as_str()) {
        return Err(Failure::with_help(
            format!("`{name}` cannot be the name of a package"),
            "pass --name with letters, digits, `-` and `_`, starting with a letter",
        ));
    }
    Ok(name)
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(path, text))
        .map_err(|error| Failure::io("write", path, error))
}
