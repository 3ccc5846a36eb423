//! From a recipe to its files.

use std::fs;
use std::path::Path;

use iac_codegen::{Files, KubernetesGenerator, ModuleGenerator, ProviderGenerator};

use super::recipe::Recipe;
use super::shown;
use crate::args::Generate;
use crate::failure::{Failure, Result};
use crate::fetch::Scratch;
use crate::session;
use crate::ui::Screen;

/// Beside a provider's types: the rules that they were generated with.
pub const RULES_FILE: &str = "rules.jsonl";

pub struct Producer<'a> {
    args: &'a Generate,
    root: &'a Path,
    screen: &'a Screen,
}

impl<'a> Producer<'a> {
    pub fn new(args: &'a Generate, root: &'a Path, screen: &'a Screen) -> Self {
        Self { args, root, screen }
    }

    /// What belongs in `folder`. The recipe gets the version that the engine chose.
    pub fn files(&self, recipe: &mut Recipe, folder: &Path) -> Result<Files> {
        let scratch = || Scratch::new(session::engine(self.args.engine.as_ref())?);
        Ok(match recipe {
            Recipe::Provider {
                source,
                version,
                types,
                rules,
            } => {
                let scratch = scratch()?;
                let (schema, chosen) = scratch.provider(source, version.as_deref())?;
                let generator = ProviderGenerator::from_schema(&schema)?.types(&*types);
                let generator = generator
                    .provider(&*source)
                    .version(&*version.insert(chosen));
                match rules {
                    true => self.with_rules(&scratch, &generator, source, folder)?,
                    false => generator.generate()?,
                }
            }
            Recipe::Schema {
                file,
                provider,
                version,
                types,
            } => {
                let mut generator = schema_in(&self.root.join(file))?.types(&*types);
                generator = provider.iter().fold(generator, ProviderGenerator::provider);
                version
                    .iter()
                    .fold(generator, ProviderGenerator::version)
                    .generate()?
            }
            Recipe::Module { source, name, .. } if source.starts_with('.') => {
                let generator = ModuleGenerator::from_folder(shown(&self.root.join(&*source)))?;
                generator.source(&*source).name(&*name).generate()?
            }
            Recipe::Module {
                source,
                version,
                name,
            } => {
                let scratch = scratch()?;
                let (fetched, chosen) = scratch.module(source, version.as_deref())?;
                let generator = ModuleGenerator::from_folder(fetched)?
                    .source(&*source)
                    .name(&*name);
                *version = version.take().or(chosen);
                version
                    .iter()
                    .fold(generator, ModuleGenerator::version)
                    .generate()?
            }
            Recipe::Crd { paths } => {
                let paths = paths.iter().map(|it| shown(&self.root.join(it)));
                let mut paths = paths.map(|it| if it.is_empty() { ".".to_owned() } else { it });
                paths
                    .try_fold(KubernetesGenerator::new(), KubernetesGenerator::read)?
                    .generate()?
            }
        })
    }

    /// A check takes the rules as they were learnt, since two probes can differ.
    fn with_rules(
        &self,
        scratch: &Scratch,
        generator: &ProviderGenerator,
        source: &str,
        folder: &Path,
    ) -> Result<Files> {
        let rules = match stored_rules(folder).filter(|_| self.args.check) {
            Some(rules) => rules,
            None => {
                self.screen.status(&format!(
                    "Probing {source} for its rules. A large provider takes minutes."
                ));
                let name = source.rsplit('/').next().unwrap_or(source);
                let (rules, counts) = scratch.probe(generator, source, name)?;
                self.screen.status(&format!("{counts}."));
                rules
            }
        };
        let mut files = generator.generate_with_learnt(&rules)?;
        files.insert(RULES_FILE, rules);
        Ok(files)
    }
}

pub fn schema_in(file: &Path) -> Result<ProviderGenerator> {
    let schema = fs::read(file).map_err(|error| Failure::io("read", file, error))?;
    Ok(ProviderGenerator::from_schema(&schema)?)
}

pub fn stored_rules(folder: &Path) -> Option<String> {
    let text = iac_codegen::outline::decode(&fs::read(folder.join(RULES_FILE)).ok()?).ok()?;
    text.lines().next()?.contains("@generated").then_some(text)
}
