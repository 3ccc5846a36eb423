//! The parts of the `terraform` block.

use std::collections::HashSet;

use super::elements::on_stack;
use super::translator::Translator;
use crate::Result;
use crate::model::{Code, Definition, Statement};
use crate::read::{Content, Entry, Expr, provider_of, requirements};
use crate::types::{Struct, builtin};

/// The struct of a backend that iac lacks, or whose required settings are left to `init`.
const OWN_BACKEND: &str = "StateBackend";

impl Translator<'_> {
    /// Adds to `structs` what the statements need.
    pub fn settings(&mut self, structs: &mut Vec<Definition>) -> Result<Vec<Statement>> {
        let configuration = self.configuration;
        let mut statements = Vec::new();
        let versions: Vec<_> = configuration
            .settings("required_version")
            .filter_map(|it| it.value()?.as_printed())
            .collect();
        if !versions.is_empty() {
            statements.push(Statement::new(
                None,
                on_stack("required_version", [Code::Text(versions.join(", "))]),
            ));
        }
        let parts = configuration
            .entries
            .iter()
            .flat_map(|it| [it].into_iter().chain(it.all("data")));
        let in_use: HashSet<_> = parts.filter_map(provider_of).collect();
        for (name, need) in requirements(configuration) {
            if !need.version.is_empty() || !in_use.contains(&*name) {
                let structure = self
                    .catalog
                    .provider(&configuration.folder, &name, &need.place)?
                    .structure("provider", "", &need.place)?;
                let method = format!("require_provider::<{}>", self.path_of(&structure, ""));
                let own = configuration
                    .settings("required_providers")
                    .filter(|it| it.label(1) == name);
                let comments = own.flat_map(Entry::all_comments).cloned().collect();
                let is_configured = configuration.all("provider").any(|it| it.label(0) == name);
                let statement = Statement {
                    comments,
                    ..Statement::new(None, on_stack(&method, [Code::text(&need.version)]))
                };
                statements
                    .extend((!need.version.is_empty() || !is_configured).then_some(statement));
            }
        }
        for setting in configuration.all("terraform") {
            self.place = setting.place.clone();
            let first = statements.len();
            match setting.label(0) {
                "required_version" | "required_providers" => continue,
                "backend" | "cloud" if self.catalog.project.module(&configuration.folder).is_none() => {
                    statements.push(Statement::new(None, self.backend(setting, structs)?));
                }
                "provider_meta" => {
                    self.override_with(setting, Some(String::new()), 0)?;
                    statements.extend(self.stack_overrides()?);
                }
                other => return Err(setting.place.error(format!("iac cannot convert this `{other}`; take it out, and write it in Rust afterwards"))),
            }
            statements[first].comments.clone_from(&setting.comments);
        }
        Ok(statements)
    }

    fn backend(&mut self, block: &Entry, structs: &mut Vec<Definition>) -> Result<Code> {
        let kind = block.labels.last().map_or("", |it| it);
        if let Some(computed) = block
            .descendants()
            .filter_map(Entry::value)
            .find(|it| !it.is_constant())
        {
            return Err(self.error(computed, "a backend's settings must be literals for iac; give this one with --backend-config"));
        }
        // The engines take a null for an absent setting.
        let given: Vec<_> = block
            .body()
            .iter()
            .filter(|it| {
                it.value()
                    .is_none_or(|it| it.head != crate::read::Head::Null)
            })
            .cloned()
            .collect();
        let is_complete = |it: &Struct| {
            it.fields
                .iter()
                .all(|field| !field.is_required || given.iter().any(|it| it.name == field.name))
        };
        let structure = builtin::backend(kind)
            .filter(is_complete)
            .unwrap_or_else(|| {
                let attributes = vec!["derive(Backend)".to_owned(), format!("tf(name = {kind:?})")];
                structs.push(Definition {
                    name: OWN_BACKEND.to_owned(),
                    attributes,
                    fields: Vec::new(),
                });
                Struct {
                    path: Some(OWN_BACKEND.to_owned()),
                    ..Struct::default()
                }
            });
        let (mut fields, mut options): (Vec<_>, Vec<_>) = given
            .into_iter()
            .partition(|it| structure.field(&it.name).is_some() || it.value().is_none());
        // A plain path there would start from the project's root.
        if kind == "local" && !self.configuration.folder.is_empty() {
            fields.iter_mut().for_each(|it| self.start_from_root(it));
        }
        let builder = self.builder(&structure);
        let mut builder = self.fill(builder, &fields, &structure, Some(""))?;
        for option in options.drain(..) {
            if let Content::Value(value) = &option.content {
                builder = builder
                    .method("option", [Code::text(&option.name), self.document(value)?])
                    .explained(&option.comments);
            }
        }
        Ok(self
            .override_calls()?
            .into_iter()
            .fold(on_stack("backend", [builder]), Code::linked))
    }

    fn start_from_root(&self, setting: &mut Entry) {
        if let Content::Value(value) = &mut setting.content
            && let Some(path) = value
                .as_text()
                .filter(|it| std::path::Path::new(it).is_relative())
        {
            *value = Expr::text(
                crate::read::relative_to_root(&self.configuration.folder, path),
                value.line,
            );
        }
    }
}
