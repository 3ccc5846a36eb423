//! What is in an asset's folder, in an order that is the same on every machine.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::base::manifest::{LEDGER_FILE, OUT_DIRECTORY, STATE_DIRECTORY, is_output_in_folder};
use crate::model::asset::Mistake;

/// Links can make a small folder endless without a loop.
const MAX_ENTRIES: usize = 500_000;
const MAX_DEPTH: usize = 128;
const EXCLUDE_IT: &str = "remove it, or leave it out with `exclude`";

pub struct Entry {
    /// Its path in the asset, with `/`.
    pub name: String,
    pub source: PathBuf,
    pub is_folder: bool,
    pub is_executable: bool,
}

struct Filter {
    pattern: Pattern,
    only_folders: bool,
}

pub struct Walk {
    exclusions: Vec<Filter>,
    /// Each with whether it has matched. With none, everything is included.
    inclusions: Vec<(Filter, bool)>,
    /// The project's root, without links.
    root: Option<PathBuf>,
    /// The folders of the user's that stacks are written to, without links.
    stacks: Vec<PathBuf>,
    /// The folders that the walk is in, without links.
    open: Vec<PathBuf>,
    entries: Vec<Entry>,
}

pub fn unreadable(path: &Path, error: &io::Error) -> Mistake {
    let remedy =
        "check the path, which starts from the project's root, and build the file before synthesis";
    (format!("cannot read {}: {error}", path.display()), remedy)
}

impl Entry {
    pub fn new(name: String, source: PathBuf, metadata: &Metadata) -> Result<Self, Mistake> {
        // Reading a pipe or a device may never end.
        if !metadata.is_dir() && !metadata.is_file() {
            return Err((
                format!("{} is neither a file nor a folder", source.display()),
                EXCLUDE_IT,
            ));
        }
        #[cfg(unix)]
        let is_executable =
            std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0;
        #[cfg(not(unix))]
        let is_executable = false;
        Ok(Self {
            name,
            source,
            is_folder: metadata.is_dir(),
            is_executable,
        })
    }

    /// The permissions of its copy.
    pub fn mode(&self) -> u32 {
        if self.is_folder || self.is_executable {
            0o755
        } else {
            0o644
        }
    }
}

pub fn name_of(path: &Path) -> Result<&str, Mistake> {
    let name = path.file_name().and_then(|name| name.to_str());
    name.ok_or_else(|| {
        (
            format!("the name of {} is not UTF-8", path.display()),
            "rename it",
        )
    })
}

/// Whether iac or the engine writes what has this name at the project's root.
fn is_own(name: &str) -> bool {
    let staged = name
        .strip_prefix('.')
        .and_then(|it| it.strip_suffix(".new"));
    [OUT_DIRECTORY, STATE_DIRECTORY, LEDGER_FILE].contains(&name)
        || staged == Some(LEDGER_FILE)
        || name.contains(".tfstate")
}

impl Filter {
    fn new(text: &str, verb: &str) -> Result<Self, Mistake> {
        let refuse = |why: &str| {
            (
                format!("{text:?} is not a pattern to {verb}: {why}"),
                "write it as in `.gitignore`, such as `*.log`, `/build/` or `docs/**/*.md`",
            )
        };
        let body = text.trim_end_matches('/');
        let from_top = body.strip_prefix("./").or(body.strip_prefix('/'));
        let glob = match from_top {
            _ if body.is_empty() => return Err(refuse("it is empty")),
            _ if body.starts_with('!') => return Err(refuse("`!` cannot take an exclusion back")),
            Some(path) => path.to_owned(),
            None if body.contains('/') => body.to_owned(),
            None => format!("**/{body}"),
        };
        let pattern = Pattern::new(&glob).map_err(|error| refuse(error.msg))?;
        Ok(Self {
            pattern,
            only_folders: text.ends_with('/'),
        })
    }

    /// Whether anything in this folder can match.
    fn may_match_in(&self, folder: &str) -> bool {
        let parts = self.pattern.as_str().split('/');
        let mut fixed = parts
            .take_while(|it| !it.contains(['*', '?', '[']))
            .zip(folder.split('/'));
        fixed.all(|(own, other)| own == other)
    }

    fn matches(&self, name: &str, is_folder: bool) -> bool {
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        (is_folder || !self.only_folders) && self.pattern.matches_with(name, options)
    }
}

impl Walk {
    /// `root` is the project's, whose output, state and ledger are never part of an asset.
    pub fn new(exclusions: &[String], root: Option<&Path>) -> Result<Self, Mistake> {
        Ok(Self {
            exclusions: exclusions
                .iter()
                .map(|text| Filter::new(text, "exclude"))
                .collect::<Result<_, _>>()?,
            root: root.and_then(|root| root.canonicalize().ok()),
            inclusions: Vec::new(),
            stacks: Vec::new(),
            open: Vec::new(),
            entries: Vec::new(),
        })
    }

    /// Leaves out what is written to these folders, or an asset would hold state and its own hash.
    pub fn without_output_in(mut self, stacks: &[PathBuf]) -> Self {
        self.stacks
            .extend(stacks.iter().filter_map(|it| it.canonicalize().ok()));
        self
    }

    pub fn including(mut self, patterns: &[String]) -> Result<Self, Mistake> {
        for text in patterns {
            self.inclusions.push((Filter::new(text, "include")?, false));
        }
        Ok(self)
    }

    /// Everything in `folder`: depth first, each folder in the byte order of its names.
    pub fn list(mut self, folder: &Path) -> Result<Vec<Entry>, Mistake> {
        self.enter(folder, "", self.inclusions.is_empty())?;
        if let Some((unused, _)) = self.inclusions.iter().find(|it| !it.1) {
            let pattern = unused.pattern.as_str().trim_start_matches("**/");
            let message = format!("nothing in {} matches `{pattern}`", folder.display());
            return Err((
                message,
                "check the pattern, and build the files before synthesis",
            ));
        }
        Ok(self.entries)
    }

    fn enter(&mut self, folder: &Path, prefix: &str, is_whole: bool) -> Result<(), Mistake> {
        let real = folder
            .canonicalize()
            .map_err(|error| unreadable(folder, &error))?;
        if self.open.iter().any(|outer| outer.starts_with(&real)) && folder.is_symlink() {
            return Err((
                format!(
                    "{} is a link to a folder around it, which makes a loop",
                    folder.display()
                ),
                EXCLUDE_IT,
            ));
        }
        if self.open.len() == MAX_DEPTH {
            return Err((
                format!("{} is more than {MAX_DEPTH} folders deep", folder.display()),
                EXCLUDE_IT,
            ));
        }
        let read = fs::read_dir(folder)
            .and_then(|children| children.map(|child| Ok(child?.path())).collect());
        let mut children: Vec<PathBuf> = read.map_err(|error| unreadable(folder, &error))?;
        children.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
        let is_root = self.root.as_ref() == Some(&real);
        let is_stack = self.stacks.contains(&real);
        self.open.push(real);
        for source in children {
            let own_name = source.file_name().unwrap_or_default().to_string_lossy();
            let (name, metadata) = (format!("{prefix}{own_name}"), fs::metadata(&source));
            let is_folder = metadata.as_ref().is_ok_and(Metadata::is_dir);
            if (is_root && is_own(&own_name))
                || (is_stack
                    && (is_output_in_folder(&own_name) || own_name == ".terraform.lock.hcl"))
                || self
                    .exclusions
                    .iter()
                    .any(|exclusion| exclusion.matches(&name, is_folder))
            {
                continue;
            }
            let mut is_included = is_whole;
            for (inclusion, has_matched) in &mut self.inclusions {
                if inclusion.matches(&name, is_folder) {
                    (*has_matched, is_included) = (true, true);
                }
            }
            let may_hold_some = || self.inclusions.iter().any(|it| it.0.may_match_in(&name));
            if !(is_included || (is_folder && may_hold_some())) {
                continue;
            }
            name_of(&source)?;
            let metadata = metadata.map_err(|error| match source.is_symlink() {
                true => (
                    format!(
                        "{} is a link that leads nowhere, or in a loop: {error}",
                        source.display()
                    ),
                    EXCLUDE_IT,
                ),
                false => unreadable(&source, &error),
            })?;
            if self.entries.len() == MAX_ENTRIES {
                return Err((
                    format!("an asset has at most {MAX_ENTRIES} files and folders"),
                    "leave some out with `exclude`",
                ));
            }
            self.entries
                .push(Entry::new(name.clone(), source.clone(), &metadata)?);
            if is_folder {
                let count = self.entries.len();
                self.enter(&source, &format!("{name}/"), is_included)?;
                if !is_included && self.entries.len() == count {
                    self.entries.pop();
                }
            }
        }
        self.open.pop();
        Ok(())
    }
}
