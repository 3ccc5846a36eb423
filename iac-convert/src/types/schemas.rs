//! What only an engine can fetch, each fetched once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use iac_codegen::ProviderGenerator;

/// Gets providers and modules from where the engine does. An error is a message for the user.
pub trait Registry {
    /// The schema of the version that the engine chooses under `constraint`, and that version.
    fn provider(&self, source: &str, constraint: Option<&str>)
    -> Result<(Vec<u8>, String), String>;
    /// A folder with the module, which lasts as long as the registry.
    fn module(&self, source: &str, version: Option<&str>) -> Result<PathBuf, String>;
}

/// A [`Registry`], and the schemas that it has given so far.
pub struct Schemas<'a> {
    pub(super) registry: &'a dyn Registry,
    loaded: RefCell<HashMap<(String, String), Rc<Schema>>>,
}

pub struct Schema {
    pub generator: RefCell<ProviderGenerator>,
    pub version: String,
}

impl<'a> Schemas<'a> {
    /// None yet.
    pub fn new(registry: &'a dyn Registry) -> Self {
        Self {
            registry,
            loaded: RefCell::default(),
        }
    }

    /// An empty `constraint` allows any version.
    pub(super) fn get(&self, source: &str, constraint: &str) -> Result<Rc<Schema>, String> {
        let key = (source.to_lowercase(), constraint.to_owned());
        if let Some(known) = self.loaded.borrow().get(&key) {
            return Ok(known.clone());
        }
        let (bytes, version) = self
            .registry
            .provider(source, Some(constraint).filter(|it| !it.is_empty()))?;
        let mut loaded = self.loaded.borrow_mut();
        let same = loaded
            .iter()
            .find(|(other, schema)| other.0 == key.0 && schema.version == version);
        let schema = match same {
            Some((_, schema)) => schema.clone(),
            None => {
                let generator =
                    ProviderGenerator::from_schema(&bytes).map_err(|it| it.to_string())?;
                Rc::new(Schema {
                    generator: RefCell::new(generator),
                    version,
                })
            }
        };
        loaded.insert(key, schema.clone());
        Ok(schema)
    }
}
