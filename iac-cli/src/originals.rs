//! The folder that keeps a converted project's HCL, and the record of how far the conversion is.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use iac_convert::Project;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::failure::{Failure, Result};
use crate::package;

pub const FOLDER: &str = "iac.original";
const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// The Rust is being written or mended. The originals are in their places.
    Written,
    /// The proof has passed, and the originals are copied. Some may have left their places.
    Copied,
    Done,
}

const STAGES: [(Stage, &str); 3] = [
    (Stage::Written, "written"),
    (Stage::Copied, "copied"),
    (Stage::Done, "done"),
];

pub struct Record {
    pub stage: Stage,
    stacks: Vec<String>,
    modules: Vec<String>,
    is_tofu: bool,
    /// Of each original, when it was last proved.
    digests: BTreeMap<String, String>,
}

impl Record {
    pub fn new(stacks: Vec<String>, project: &Project, is_tofu: bool) -> Self {
        Self {
            stage: Stage::Written,
            stacks,
            modules: project.module_folders(),
            is_tofu,
            digests: BTreeMap::new(),
        }
    }

    pub fn path(root: &Path) -> PathBuf {
        root.join(FOLDER).join("conversion.json")
    }

    pub fn read(root: &Path) -> Result<Option<Self>> {
        let path = Self::path(root);
        if !path.exists() {
            return Ok(None);
        }
        let text = fs::read_to_string(&path).map_err(|error| Failure::io("read", &path, error))?;
        let json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| Failure::io("read", &path, error))?;
        if json["format_version"]
            .as_u64()
            .is_some_and(|it| it > FORMAT_VERSION)
        {
            return Err(Failure::with_help(
                format!("a newer cargo-iac wrote {}", path.display()),
                "update cargo-iac",
            ));
        }
        let folders = |key: &str| serde_json::from_value(json[key].clone()).ok();
        let record = || {
            Some(Self {
                stage: STAGES.iter().find(|it| json["stage"] == it.1)?.0,
                stacks: folders("stacks")?,
                modules: folders("modules")?,
                is_tofu: json["engine"].as_str()? == "tofu",
                digests: serde_json::from_value(json["digests"].clone()).ok()?,
            })
        };
        record()
            .map(Some)
            .ok_or_else(|| Failure::io("read", &path, "it is damaged"))
    }

    pub fn write(&self, root: &Path) -> Result<()> {
        let record = json!({
            "format_version": FORMAT_VERSION,
            "stage": STAGES.iter().find(|it| it.0 == self.stage).map(|it| it.1),
            "engine": self.engine(),
            "stacks": self.stacks,
            "modules": self.modules,
            "digests": self.digests,
        });
        package::write(&Self::path(root), format!("{record:#}\n"))
    }

    pub fn engine(&self) -> &'static str {
        if self.is_tofu { "tofu" } else { "terraform" }
    }

    pub fn has_stack(&self, folder: &str) -> bool {
        self.stacks.iter().any(|it| it == folder)
    }

    /// The originals that have changed since the proof. Git merges an older branch's edits into them.
    pub fn edited(&self, root: &Path) -> Vec<&str> {
        let is_edited = |(file, proved): &(&String, &String)| {
            digest(root, file).is_some_and(|now| now != **proved)
        };
        self.digests
            .iter()
            .filter(is_edited)
            .map(|(file, _)| &**file)
            .collect()
    }

    /// Records that the program agrees with the originals as they are now.
    pub fn accept(mut self, root: &Path, project: &Project) -> Result<()> {
        let files = project.files().into_iter();
        self.digests = files
            .filter_map(|it| Some((it.to_owned(), digest(root, it)?)))
            .collect();
        self.stage = Stage::Done;
        self.write(root)
    }

    pub fn originals(&self, root: &Path) -> Result<Project> {
        let base = if self.stage == Stage::Written {
            root.to_owned()
        } else {
            root.join(FOLDER)
        };
        Ok(Project::read_originals(
            root,
            &base,
            &self.stacks,
            &self.modules,
            self.is_tofu,
        )?)
    }

    /// Puts what was `written` in the place of the originals.
    ///
    /// A folder never holds a part of its configuration alone, from which the engine would plan to
    /// destroy the rest: until its last original has gone, it declares things twice, and the engine refuses.
    pub fn put_aside(
        mut self,
        root: &Path,
        project: &Project,
        written: &iac_engine::Project,
    ) -> Result<()> {
        let files = project.files();
        if self.stage == Stage::Written {
            for file in &files {
                let copy = root.join(FOLDER).join(file);
                // A copy has the original's permissions, so one from an earlier run may be read-only.
                let _ = fs::remove_file(&copy);
                fs::create_dir_all(copy.parent().unwrap_or(root))
                    .and_then(|()| fs::copy(root.join(file), &copy))
                    .and_then(|_| fs::File::open(&copy)?.sync_all())
                    .map_err(|error| Failure::io("write", &copy, error))?;
            }
            self.stage = Stage::Copied;
            self.write(root)?;
        }
        // The last steps take a moment, and are not to be stopped halfway.
        let _ = ctrlc::set_handler(|| {});
        let (manifest, mut placed) = (crate::synthesis::manifest_of(written)?, Vec::new());
        for entry in manifest.modules.iter().chain(&manifest.stacks) {
            let (from, to) = (
                entry.folder(written.root()).join(&entry.file),
                entry.folder(root).join(&entry.file),
            );
            package::write(
                &to,
                fs::read(&from).map_err(|error| Failure::io("read", &from, error))?,
            )?;
            placed.push(to);
        }
        for path in files
            .iter()
            .map(|it| root.join(it))
            .filter(|it| !placed.contains(it) && it.symlink_metadata().is_ok())
        {
            fs::remove_file(&path).map_err(|error| Failure::io("remove", &path, error))?;
        }
        self.accept(root, project)
    }
}

/// Without carriage returns, which git may add or drop in a checkout.
fn digest(root: &Path, file: &str) -> Option<String> {
    let mut bytes = fs::read(root.join(FOLDER).join(file)).ok()?;
    bytes.retain(|it| *it != b'\r');
    Some(
        Sha256::digest(bytes)
            .iter()
            .map(|it| format!("{it:02x}"))
            .collect(),
    )
}
