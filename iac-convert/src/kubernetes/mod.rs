//! Kubernetes manifests as a program of typed kinds.

mod check;
mod compare;
mod quantity;
mod translate;
mod types;

use std::fmt;
use std::path::{Path, PathBuf};

use iac_yaml::manifests::{self, Source, Tidying};

use self::types::Types;
use crate::{Place, Program, Result};

/// The objects in some YAML or JSON files, as kubectl reads them.
pub struct Manifests {
    sources: Vec<Source>,
    types: Types,
    notes: Vec<Finding>,
}

/// Something to tell the user about a line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    /// Where it is.
    pub place: Place,
    /// What there is to say.
    pub message: String,
}

impl Manifests {
    /// Reads files, and folders at any depth, and checks each value against its field's type.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut sources = manifests::sources(Path::new("."), paths)?;
        let mut types = Types::defined_by(&sources)?;
        let mut tidying = Tidying::default();
        for object in sources.iter_mut().flat_map(|it| &mut it.objects) {
            let is_namespaced = types.kind(object).map(|it| it.is_namespaced);
            tidying.object(object, is_namespaced, "default")?;
        }
        manifests::refuse_unidentified(&sources)?;
        let notes = tidying.notes.into_iter();
        let mut notes = Vec::from_iter(notes.map(|(place, text)| Finding::new(place, text)));
        types.add_untyped(&sources);
        for object in manifests::objects(&sources) {
            notes.extend(check::object(object, &types)?);
        }
        notes.sort();
        notes.dedup();
        Ok(Self {
            sources,
            types,
            notes,
        })
    }

    /// How many objects there are.
    pub fn count(&self) -> usize {
        manifests::objects(&self.sources).count()
    }

    /// Each place where a program must differ from the source to be deployed, or shows a secret.
    pub fn notes(&self) -> &[Finding] {
        &self.notes
    }

    /// The program that has these objects.
    pub fn translate(&self) -> Program {
        translate::program(&self.sources, &self.types)
    }

    /// How the objects in `yaml`, which a program gave, differ from these, beyond the [notes](Self::notes).
    pub fn compare(&self, yaml: &str) -> Result<Vec<Finding>> {
        let produced = manifests::produced(yaml)?;
        Ok(compare::all(&self.sources, &produced, &self.types))
    }
}

impl Finding {
    fn new(place: Place, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { place, message }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}
