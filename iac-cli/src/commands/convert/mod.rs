//! `convert`: Kubernetes manifests as a package, with the proof that the two agree.

mod kubernetes;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;
use iac_convert::Program;

use super::new::origin::Origin;
use crate::args::Build;
use crate::failure::{Failure, Result};
use crate::ui::{self, Screen};

#[derive(Args)]
pub struct Convert {
    /// YAML or JSON files, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The package's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Write no source, and compare the package that is there
    #[arg(long)]
    check: bool,
    /// Take iac's crates from this checkout [default: from where cargo-iac came]
    #[arg(long, value_name = "PATH")]
    iac_path: Option<PathBuf>,
}

pub fn convert(args: &Convert, screen: &Screen) -> Result<u8> {
    if !args.check {
        let program = kubernetes::translate(&args.paths)?;
        write_package(args, &program)?;
        for fallback in &program.fallbacks {
            screen.status(&ui::warning(&fallback.to_string(), None));
        }
    }
    let build = Build {
        manifest_path: Some(args.out.join("Cargo.toml")),
        package: None,
        bin: None,
        example: None,
        features: Vec::new(),
        all_features: false,
        no_default_features: false,
        locked: false,
        hcl: false,
    };
    kubernetes::prove(&args.paths, &build, screen).map(|()| 0)
}

fn write_package(args: &Convert, program: &Program) -> Result<()> {
    let paths = ["Cargo.toml", "src"].map(|name| args.out.join(name));
    if let Some(taken) = paths.iter().find(|path| path.exists()) {
        let summary = format!("{} already exists", taken.display());
        return Err(Failure::with_help(
            summary,
            "choose another folder with --out",
        ));
    }
    let origin = match &args.iac_path {
        Some(path) => Origin::checkout(path)?,
        None => Origin::of_this_program().unwrap_or(Origin::Registry),
    };
    let folder = std::path::absolute(&args.out).unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let mut manifest = format!(
        "[package]\nname = {name:?}\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n\n\
         [workspace]\n\n[dependencies]\n{}\n",
        origin.dependency("iac-core", "iac-core", &[])
    );
    for (provider, features) in &program.providers {
        let (name, folder) = (format!("iac-{provider}"), format!("providers/{provider}"));
        let features = Vec::from_iter(features.iter().copied());
        manifest += &format!("{}\n", origin.dependency(&name, &folder, &features));
    }
    manifest += include_str!("../../../templates/profile.toml");
    write(&paths[0], &manifest)?;
    for (path, text) in program.files.iter().chain(&program.bindings) {
        write(&args.out.join(path), text)?;
    }
    let main = args.out.join("src/main.rs");
    match Command::new("rustfmt")
        .arg("--edition=2024")
        .arg(&main)
        .status()
    {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Failure::io("format", &main, status)),
        Err(error) => Err(Failure::io("format", &main, error)),
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(path, text))
        .map_err(|error| Failure::io("write", path, error))
}
