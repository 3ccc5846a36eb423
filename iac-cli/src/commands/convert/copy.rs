//! A copy of a project, to try a conversion on.

use std::path::{Path, PathBuf};
use std::{fs, io};

use iac_convert::Project;

use crate::failure::{Failure, Result};
use crate::ui::{self, Screen};

/// Copies `root` into `out`, with the modules outside it that it calls, and gives the copy's root.
pub fn without_state(
    project: &Project,
    root: &Path,
    out: &Path,
    screen: &Screen,
) -> Result<PathBuf> {
    if out
        .read_dir()
        .is_ok_and(|mut children| children.next().is_some())
    {
        return Err(Failure::with_help(
            format!("{} is not empty", out.display()),
            "choose a new or empty folder",
        ));
    }
    let real =
        |path: &Path| fs::canonicalize(path).map_err(|error| Failure::io("read", path, error));
    fs::create_dir_all(out).map_err(|error| Failure::io("create", out, error))?;
    let (root, out, outside) = (real(root)?, real(out)?, project.outside_modules()?);
    let climbs = outside
        .iter()
        .map(|it| it.split('/').take_while(|name| *name == "..").count());
    let top = root
        .ancestors()
        .nth(climbs.max().unwrap_or(0))
        .unwrap_or(&root);
    let in_copy = |folder: &Path| out.join(folder.strip_prefix(top).unwrap_or(Path::new("")));
    for module in outside.iter().map(String::as_str).chain([""]) {
        let mut folder = root.clone();
        module.split('/').for_each(|name| {
            if name == ".." {
                folder.pop();
            } else {
                folder.push(name)
            }
        });
        copy(&folder, &in_copy(&folder), &out)
            .map_err(|error| Failure::io("copy", &folder, error))?;
    }
    for backend in project.backends() {
        screen.status(&ui::warning(
            &format!("{backend}: the copy names the same backend, and so may reach the same state"),
            Some("plan there, but do not deploy"),
        ));
    }
    Ok(in_copy(&root))
}

fn copy(from: &Path, to: &Path, out: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for child in fs::read_dir(from)? {
        let child = child?;
        let (name, path) = (
            child.file_name().to_string_lossy().into_owned(),
            child.path(),
        );
        let is_left = name.contains(".tfstate")
            || [".git", ".terraform", "iac.state"].contains(&&*name)
            || path.join("CACHEDIR.TAG").exists();
        if is_left || path == out {
            continue;
        }
        // A link is followed unless it leads to a folder that holds it.
        match fs::canonicalize(&path) {
            Ok(real) if real.is_dir() && !fs::canonicalize(from)?.starts_with(&real) => {
                copy(&path, &to.join(&name), out)?
            }
            Ok(real) if real.is_file() => drop(fs::copy(real, to.join(&name))?),
            _ => {}
        }
    }
    Ok(())
}
