//! The files that constrain one engine's version and not the other's.

use std::path::Path;

use serde_json::json;

use super::files::{Failure, Transaction, is_generated};
use crate::base::manifest::{OPENTOFU_VERSION_FILE, TERRAFORM_VERSION_FILE};
use crate::print::MARK;
use crate::resolve::{Resolved, since};

const ANY: &str = ">= 0.0.0";
const NONE: &str = "< 0.0.0";

pub(super) struct Pins {
    opentofu: Option<String>,
    /// From JSON, Terraform would take a backend's `${var.x}` for text, and use another state.
    refuses_terraform: bool,
}

impl Pins {
    pub fn of(app: &Resolved<'_>, stack: usize) -> Self {
        let mut features = app.stacks[stack].features.iter();
        let pinned = app.records.stacks[stack].opentofu_version.as_ref();
        Self {
            opentofu: pinned.map(|it| it.value.clone()),
            refuses_terraform: features.any(|it| it.0.name == since::EARLY_VARIABLES.name),
        }
    }

    pub fn stage(&self, folder: &Path, transaction: &mut Transaction) -> Result<(), Failure> {
        let opentofu = self
            .opentofu
            .as_deref()
            .or(self.refuses_terraform.then_some(ANY));
        let terraform = self.refuses_terraform.then_some(NONE);
        for (name, version) in [
            (OPENTOFU_VERSION_FILE, opentofu),
            (TERRAFORM_VERSION_FILE, terraform),
        ] {
            let file = folder.join(name);
            match version {
                Some(version) => {
                    let pin = json!({ "//": MARK, "terraform": { "required_version": version } });
                    transaction.write(&file, format!("{pin:#}\n").as_bytes())?;
                }
                None if is_generated(&file) => transaction.remove(&file),
                None => {}
            }
        }
        Ok(())
    }
}
