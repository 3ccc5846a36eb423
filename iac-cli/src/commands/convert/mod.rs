//! `convert`: Terraform or Kubernetes source as a package, with the proof that the two agree.

mod copy;
mod kubernetes;
pub mod snippet;
mod terraform;

use std::fs;
use std::path::{Path, PathBuf};

use iac_convert::Program;

use crate::args::{Build, Convert};
use crate::failure::{Failure, Result};
use crate::package;
use crate::ui::{self, Screen};

pub fn convert(args: &Convert, screen: &Screen) -> Result<u8> {
    match &args.paths[..] {
        [only] if only == Path::new("-") => snippet::from_input(args, screen),
        paths if paths.iter().any(|it| is_kubernetes(it)) => manifests(args, screen),
        _ => terraform::convert(args, screen),
    }
    .map(|()| 0)
}

/// A file that is not Terraform's, or a folder that has YAML and no configuration.
fn is_kubernetes(path: &Path) -> bool {
    let is_terraform = |path: &Path| {
        let name = path.to_string_lossy();
        [".tf", ".tofu"]
            .iter()
            .any(|end| name.trim_end_matches(".json").ends_with(end))
    };
    let children: Vec<PathBuf> = path
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
        .collect();
    let has_yaml = children.iter().any(|it| {
        it.extension()
            .is_some_and(|end| end == "yaml" || end == "yml")
    });
    (path.is_file() && !is_terraform(path))
        || (has_yaml && !children.iter().any(|it| is_terraform(it)))
}

fn manifests(args: &Convert, screen: &Screen) -> Result<()> {
    let root = args.out.as_deref().unwrap_or(Path::new("."));
    if !args.check {
        let files = package_files(kubernetes::translate(&args.paths)?, root, args, screen)?;
        refuse_taken(root, &files)?;
        write_missing(root, &files)?;
    }
    kubernetes::prove(&args.paths, &build_of(root), screen)
}

/// All that is written for a program, by path from `root`. Its fallbacks are shown.
fn package_files(
    mut program: Program,
    root: &Path,
    args: &Convert,
    screen: &Screen,
) -> Result<Vec<(String, String)>> {
    // The user has not chosen the folder's name for a package.
    let name = match package::name(&args.package, root) {
        Err(_) if args.package.name.is_none() => "infra".to_owned(),
        name => name?,
    };
    finish(&mut program, root, screen);
    let providers = program
        .providers
        .iter()
        .map(|(name, features)| (*name, Vec::from_iter(features.iter().copied())));
    let manifest = (
        "Cargo.toml".to_owned(),
        package::manifest(&name, &args.package, providers, &[], screen)?,
    );
    Ok(program
        .files
        .into_iter()
        .chain(program.bindings)
        .chain([manifest])
        .collect())
}

fn finish(program: &mut Program, root: &Path, screen: &Screen) {
    let folder = root
        .ancestors()
        .find(|it| it.is_dir())
        .unwrap_or(Path::new("."));
    if let Err(error) = program.format(folder) {
        screen.status(&ui::warning(
            &format!("cannot run rustfmt: {error}"),
            Some("install it, then run `cargo fmt`"),
        ));
    }
    program
        .fallbacks
        .iter()
        .for_each(|it| screen.status(&it.to_string()));
}

/// What `src` holds may be deployed, as a function's code is, and Rust among it would change that.
fn refuse_taken(root: &Path, files: &[(String, String)]) -> Result<()> {
    let has_source = root
        .join("src")
        .read_dir()
        .is_ok_and(|mut it| it.next().is_some());
    match files
        .iter()
        .rev()
        .map(|(path, _)| &**path)
        .find(|path| root.join(path).symlink_metadata().is_ok())
        .or(has_source.then_some("src"))
    {
        Some(path) => Err(Failure::with_help(
            format!("{path} already exists"),
            "move it away, or convert from a folder above this one and name this one",
        )),
        None => Ok(()),
    }
}

/// A file that is there already may have been mended by hand.
fn write_missing(root: &Path, files: &[(String, String)]) -> Result<()> {
    for (path, text) in files.iter().filter(|(path, _)| !root.join(path).exists()) {
        package::write(&root.join(path), text)?;
    }
    let (path, line) = (root.join(".gitignore"), "/target");
    let mut ignored = fs::read(&path).unwrap_or_default();
    if !String::from_utf8_lossy(&ignored)
        .lines()
        .any(|it| it.trim().trim_matches('/') == "target")
    {
        ignored.extend(
            ignored
                .last()
                .is_some_and(|it| *it != b'\n')
                .then_some(b'\n'),
        );
        fs::write(&path, [&ignored, line.as_bytes(), b"\n"].concat())
            .map_err(|error| Failure::io("write", &path, error))?;
    }
    Ok(())
}

fn build_of(root: &Path) -> Build {
    Build {
        manifest_path: Some(root.join("Cargo.toml")),
        ..Build::default()
    }
}
