//! The proof: the source and what the program writes, each in one normal form, must be the same.
//!
//! It knows the schemas and the modules' variables, and nothing of how the Rust came about.

mod blocks;
mod facts;
mod normal;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use crate::read::Configuration;
use crate::types::Catalog;
use crate::{Place, Result};

/// Something that the source and the program say differently.
#[derive(Clone, Debug)]
pub struct Difference {
    /// In the source. For what only the program has, that is the nearest block or the folder.
    pub place: Place,
    /// Such as `aws_vpc.main: tags`.
    pub subject: String,
    /// What the source has, if anything.
    pub original: Option<String>,
    /// What the program writes, if anything.
    pub written: Option<String>,
}

impl Catalog {
    /// Compares each configuration with the one that a synthesis wrote to the same folder under `root`.
    pub fn compare(&self, root: &Path) -> Result<Vec<Difference>> {
        let mut differences = Vec::new();
        for original in self.project.configurations() {
            let written = Configuration::read(root, &original.folder, self.project.is_tofu)?;
            let folder = Place::whole(&format!("./{}", original.folder));
            let own = facts::of(self, original.clone(), None)?;
            let others = facts::of(self, written, Some(&own))?;
            for address in BTreeSet::from_iter(own.keys().chain(others.keys())) {
                let whole = |facts: Option<_>| facts.map(|_| "the block".to_owned());
                let (own, others) = (own.get(address), others.get(address));
                let place = own.map_or(&folder, |it| &it.place);
                let Some((own, others)) = own.zip(others) else {
                    differences.push(Difference {
                        place: place.clone(),
                        subject: address.clone(),
                        original: whole(own),
                        written: whole(others),
                    });
                    continue;
                };
                for path in BTreeSet::from_iter(own.lines.keys().chain(others.lines.keys())) {
                    let (own, other) = (own.lines.get(path), others.lines.get(path));
                    let (original, written) =
                        (own.map(|it| it.0.clone()), other.map(|it| it.0.clone()));
                    if original != written {
                        let (place, subject) = (
                            own.map_or(place, |it| &it.1).clone(),
                            format!("{address}: {path}"),
                        );
                        differences.push(Difference {
                            place,
                            subject,
                            original,
                            written,
                        });
                    }
                }
            }
        }
        differences.sort_by(|a, b| a.place.cmp(&b.place));
        Ok(differences)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [original, written] =
            [&self.original, &self.written].map(|it| it.as_deref().unwrap_or("nothing"));
        write!(
            f,
            "{}: {}\n  - {original}\n  + {written}",
            self.place, self.subject
        )
    }
}
