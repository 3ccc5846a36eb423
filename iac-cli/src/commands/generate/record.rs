//! The file in which a package notes what it generated from what.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::{fs, io};

use iac_codegen::outline::decode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::recipe::Recipe;
use crate::failure::{Failure, Result};
use crate::package;

pub const FILE: &str = "iac-generate.json";
const FORMAT: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// By the folder that is generated, from the package's root.
    pub modules: BTreeMap<String, Recipe>,
}

impl Record {
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            bytes => bytes.map_err(|error| Failure::io("read", &path, error))?,
        };
        let damaged = |cause: &dyn std::fmt::Display| {
            let help = "mend it, or restore it from version control";
            Failure::with_help(format!("cannot understand {FILE}: {cause}"), help)
        };
        let text = decode(&bytes).map_err(|it| damaged(&it))?;
        let header: Value = serde_json::from_str(&text).map_err(|it| damaged(&it))?;
        if header["format"].as_u64() > Some(FORMAT) {
            let summary = format!(
                "{FILE} has format {}, which a newer iac wrote",
                header["format"]
            );
            return Err(Failure::with_help(summary, "update cargo-iac"));
        }
        let record: Self = serde_json::from_str(&text).map_err(|it| damaged(&it))?;
        let is_inside = |folder: &str| {
            Path::new(folder)
                .components()
                .all(|it| matches!(it, Component::Normal(_)))
        };
        match record.modules.keys().find(|it| !is_inside(it)) {
            Some(folder) => Err(damaged(&format!(
                "`{folder}` is not a folder in the package"
            ))),
            None => Ok(record),
        }
    }

    pub fn write(&self, root: &Path) -> Result<()> {
        let document = json!({ "format": FORMAT, "modules": self.modules });
        package::write(&root.join(FILE), format!("{document:#}\n"))
    }
}
