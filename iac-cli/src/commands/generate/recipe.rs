//! What one module is generated from. Its paths start from the package's root.

use std::path::Path;

use iac_codegen::outline::remote_name;
use serde::{Deserialize, Serialize};

use super::{produce, real};
use crate::args::{Choice, Input};
use crate::failure::{Failure, Result};

#[derive(Serialize, Deserialize)]
#[serde(tag = "from", rename_all = "lowercase", deny_unknown_fields)]
pub enum Recipe {
    Provider {
        source: String,
        version: Option<String>,
        /// With none, all.
        #[serde(default)]
        types: Vec<String>,
        #[serde(default)]
        rules: bool,
    },
    Schema {
        file: String,
        provider: Option<String>,
        version: Option<String>,
        #[serde(default)]
        types: Vec<String>,
    },
    Module {
        source: String,
        version: Option<String>,
        name: String,
    },
    Crd {
        paths: Vec<String>,
    },
}

impl Recipe {
    /// The command line's paths start from where the user stands.
    pub fn new(input: &Input, root: &Path) -> Result<Self> {
        // A pipe has no real path, and is read once.
        let from_root = |path: &Path| match path.is_file() || path.is_dir() || !path.exists() {
            true => Ok(relative(&real(path)?, root)),
            false => Ok(path.display().to_string()),
        };
        Ok(match input {
            Input::Provider {
                source,
                rules,
                choice,
            } => {
                let (source, version) = match source.split_once('@') {
                    Some(_) if choice.version.is_some() => {
                        return Err(Failure::new(
                            "give the version after `@` or with --version, not both",
                        ));
                    }
                    Some((source, version)) => (source, Some(version.to_owned())),
                    None => (source.as_str(), choice.version.clone()),
                };
                Self::Provider {
                    source: source.to_lowercase(),
                    version,
                    types: choice.types.clone(),
                    rules: *rules,
                }
            }
            Input::Schema {
                file,
                provider,
                choice: Choice { version, types },
            } => Self::Schema {
                file: from_root(file)?,
                provider: provider.clone(),
                version: version.clone(),
                types: types.clone(),
            },
            Input::Module {
                source,
                version,
                name,
            } if is_local(source) => {
                if version.is_some() {
                    return Err(Failure::new("a module in a folder has no version"));
                }
                let folder = real(Path::new(source))?;
                let own_name = || {
                    folder
                        .file_name()
                        .unwrap_or_default()
                        .to_string_lossy()
                        .into()
                };
                let path = relative(&folder, root);
                let start = if path.starts_with("../") { "" } else { "./" };
                Self::Module {
                    source: format!("{start}{path}"),
                    version: None,
                    name: name.clone().unwrap_or_else(own_name),
                }
            }
            Input::Module {
                source,
                version,
                name,
            } => Self::Module {
                source: source.clone(),
                version: version.clone(),
                name: name
                    .clone()
                    .unwrap_or_else(|| remote_name(source).to_owned()),
            },
            Input::Crd { paths } => Self::Crd {
                paths: paths
                    .iter()
                    .map(|it| from_root(it))
                    .collect::<Result<_>>()?,
            },
        })
    }

    /// What to name its module after.
    pub fn name(&self, root: &Path) -> Result<String> {
        let source = match self {
            Self::Module { name, .. } => return Ok(name.clone()),
            Self::Crd { .. } => "crds".to_owned(),
            Self::Provider { source, .. }
            | Self::Schema {
                provider: Some(source),
                ..
            } => source.clone(),
            Self::Schema { file, .. } => {
                let generator = produce::schema_in(&root.join(file))?;
                generator.sources().next().unwrap_or_default().to_owned()
            }
        };
        Ok(source.rsplit('/').next().unwrap_or(&source).to_owned())
    }

    /// Takes in what an `earlier` run put in the same folder, and says whether the two go together.
    pub fn add(&mut self, earlier: &Self, root: &Path) -> bool {
        match (self, earlier) {
            (
                Self::Provider {
                    source,
                    version,
                    types,
                    rules,
                },
                Self::Provider {
                    source: old,
                    version: pinned,
                    types: more,
                    rules: had_rules,
                },
            ) if source == old => {
                *version = version.take().or(pinned.clone());
                *rules |= had_rules;
                add_types(types, more);
            }
            (
                Self::Schema {
                    file,
                    provider,
                    version,
                    types,
                },
                Self::Schema {
                    file: old,
                    provider: chosen,
                    version: pinned,
                    types: more,
                },
            ) if file == old && provider == chosen => {
                *version = version.take().or(pinned.clone());
                add_types(types, more);
            }
            (Self::Crd { paths }, Self::Crd { paths: more }) => {
                // The types of a file that is gone are removed, with a warning.
                paths.extend(more.iter().filter(|it| root.join(it).exists()).cloned());
                paths.sort();
                paths.dedup();
            }
            _ => return false,
        }
        true
    }
}

fn add_types(types: &mut Vec<String>, more: &[String]) {
    if types.is_empty() || more.is_empty() {
        return types.clear();
    }
    types.extend_from_slice(more);
    types.sort();
    types.dedup();
}

fn is_local(source: &str) -> bool {
    source.starts_with('.') || Path::new(source).has_root() || Path::new(source).is_dir()
}

/// `path` from `root`, with `/`. Neither has links in it.
pub fn relative(path: &Path, root: &Path) -> String {
    let shared = root.iter().zip(path).take_while(|(a, b)| a == b).count();
    let down = Vec::from_iter(path.iter().skip(shared).map(|it| it.to_string_lossy()));
    "../".repeat(root.iter().count() - shared) + &down.join("/")
}
