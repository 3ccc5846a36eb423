//! The `Cargo.toml` of a new package.

mod origin;

use std::fs;
use std::path::Path;

use crate::args::Package;
use crate::failure::{Failure, Result};
use crate::ui::{self, Screen};
use origin::Origin;

/// The name of a bundled crate after `iac-`, and the features that are needed of it.
pub type Dependency<'a> = (&'a str, Vec<&'a str>);

pub fn manifest<'a>(
    name: &str,
    args: &Package,
    crates: impl IntoIterator<Item = Dependency<'a>>,
    members: &[&str],
    screen: &Screen,
) -> Result<String> {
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
    let members = match members {
        [] => String::new(),
        _ => format!("members = {members:?}\n"),
    };
    let mut manifest = format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\npublish = false\n\n\
         # Keeps the package out of any workspace above it. Remove this to join one.\n[workspace]\n{members}\n\
         [dependencies]\n{}\n",
        origin.dependency("iac-core", "iac-core", &[])
    );
    for (name, features) in crates {
        let folder = match name.strip_suffix("-components") {
            Some(provider) => format!("components/{provider}"),
            None => format!("providers/{name}"),
        };
        let name = format!("iac-{name}");
        manifest += &format!("{}\n", origin.dependency(&name, &folder, &features));
    }
    Ok(manifest + include_str!("../../templates/profile.toml"))
}

/// The name that was given, or else the folder's.
pub fn name(args: &Package, folder: &Path) -> Result<String> {
    // Cargo refuses these, since they are names in its target folder.
    const RESERVED: [&str; 4] = ["build", "deps", "examples", "incremental"];
    let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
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

/// A file is never seen half written.
pub fn write(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let staged = path.with_file_name(format!(".{name}.new"));
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(&staged, text))
        .and_then(|()| fs::rename(&staged, path))
        .map_err(|error| Failure::io("write", path, error))
}
