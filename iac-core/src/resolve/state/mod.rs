//! Where a stack's state is, as the stack itself and its readers are told.

mod credentials;
mod encryption;
mod location;
mod reader;

pub(super) use self::credentials::{connection_pairs, is_secret_name};
use super::{Mode, Resolver, TO_ROOT};
use crate::base::naming::is_name;
use crate::base::state_place::{LOCAL_PATHS, workspaces_beside};
use crate::document::{Block, Item, Style, Syntax};
use crate::model::store::{Record, What};
use crate::model::term::{Body, Form, Term};

/// The options that older engines lack: the backend, the option and the first minor version.
const NEWER_OPTIONS: &[(&str, &str, u8)] = &[
    ("s3", "assume_role", 6),
    ("s3", "assume_role_with_web_identity", 6),
    ("s3", "endpoints", 6),
    ("s3", "use_path_style", 6),
    ("s3", "use_lockfile", 10),
    ("azurerm", "use_cli", 11),
    ("azurerm", "use_aks_workload_identity", 11),
];

/// A backend's name. The `cloud` block has none but its kind.
fn name_of(backend: &Block) -> &str {
    backend.labels.first().unwrap_or(&backend.kind)
}

/// The value at `path`, through blocks and objects alike.
fn setting<'a>(items: &'a [Item], path: &[&str]) -> Option<&'a Syntax> {
    let (name, rest) = path.split_first()?;
    match items.iter().find(|item| item.name() == *name)? {
        Item::Block(block) => setting(&block.body, rest),
        Item::Attribute(attribute) => rest.iter().try_fold(&attribute.value, |value, name| {
            let Syntax::Object(entries) = value else {
                return None;
            };
            entries
                .iter()
                .find(|(key, _)| key.as_text() == Some(name))
                .map(|(_, value)| value)
        }),
    }
}

impl Resolver<'_> {
    /// The current stack's `backend` or `cloud` block, before the stack's own overrides.
    pub(super) fn backend(&mut self) -> Item {
        let (stack, at, element) = (self.place.stack, self.place.at, self.stack().backend);
        let record = element.map(|element| &self.records.elements[element]);
        self.enter(stack, element, record.map_or(at, |record| record.at));
        let mut block = match record {
            Some(
                record @ Record {
                    what: What::Backend(name, _),
                    ..
                },
            ) => self.configured_backend(name, record),
            _ => Block::new("backend", ["local".into()], Vec::new()),
        };
        if name_of(&block) == "local" {
            self.add_local_defaults(&mut block.body);
        }
        self.need_engine_for(&block);
        self.enter(stack, None, at);
        block.into()
    }

    fn configured_backend(&mut self, name: &'static str, record: &Record) -> Block {
        let mut record = record.clone();
        if name == "local" {
            rebase_paths(&mut record);
        }
        self.note_backend_secrets(&record.value);
        let items = match record.value.form() {
            Form::Struct(body) => {
                self.in_mode(Mode::Constant, |resolver| resolver.backend_settings(body))
            }
            _ => {
                self.expression(&record.value);
                Vec::new()
            }
        };
        let mut block = match name {
            "cloud" => Block::new(name, [], items),
            _ => Block::new("backend", [name.into()], items),
        };
        self.override_element(&record, &mut block);
        self.make_literal(&mut block.body);
        block
    }

    fn backend_settings(&mut self, body: &Body) -> Vec<Item> {
        let mut settings = Vec::new();
        for (field, entry) in body.fields().filter(|(field, _)| !field.computed) {
            let mut items = Vec::new();
            self.in_field(field, entry, |resolver| {
                if field.block {
                    resolver.blocks(field, &entry.value, &mut items);
                } else {
                    items.push(Item::attribute(
                        field.name,
                        resolver.field_value(field, &entry.value),
                    ));
                }
            });
            self.at(entry.at.unwrap_or(self.place.at), |resolver| {
                resolver.make_literal(&mut items)
            });
            settings.append(&mut items);
        }
        for extra in &body.extras {
            self.at(extra.at, |resolver| {
                if !is_name(&extra.name) {
                    resolver.error(
                        "this is not the name of an option",
                        "write it as the engine's documentation does",
                    );
                } else if settings.iter().any(|item: &Item| item.name() == extra.name) {
                    resolver.error(
                        format!("the backend's `{}` is set twice", extra.name),
                        "keep the field, and drop the option",
                    );
                }
                let mut items = vec![Item::attribute(
                    extra.name.clone(),
                    resolver.expression(&extra.value),
                )];
                resolver.make_literal(&mut items);
                settings.append(&mut items);
            });
        }
        settings
    }

    /// Keeps the settings that both engines read alike, and reports the others. Nulls go, as the
    /// engines differ in which keys a nested setting has.
    fn make_literal(&mut self, items: &mut Vec<Item>) {
        const NOT_LITERAL: &str =
            "the engine reads it before anything else: work the value out in Rust";
        items.retain_mut(|item| match item {
            Item::Block(block) if &*block.kind == "dynamic" => {
                self.error(format!("the backend's `{}` must be a literal, with no reference or function in it", block.effective_kind()), NOT_LITERAL);
                false
            }
            Item::Block(block) => {
                self.make_literal(&mut block.body);
                true
            }
            Item::Attribute(attribute) => {
                let name = &*attribute.name;
                let has_no_marker = |leaf: &Syntax| leaf.as_text().is_none_or(|text| !text.contains("${") && !text.contains("%{"));
                if !attribute.value.is_constant() {
                    self.error(format!("the backend's `{name}` must be a literal, with no reference or function in it"), NOT_LITERAL);
                    return false;
                }
                if !attribute.value.all_leaves(&has_no_marker) {
                    self.error(
                        format!("OpenTofu would evaluate the `${{` or `%{{` in the backend's `{name}`, and Terraform would not"),
                        "work the value out in Rust; give a credential with these characters through the environment",
                    );
                    return false;
                }
                attribute.style = Style::Literal;
                drop_nulls(&mut attribute.value);
                !matches!(attribute.value, Syntax::Null)
            }
        });
    }

    /// The engine's own defaults are in the stack's folder, which must be safe to delete.
    fn add_local_defaults(&self, items: &mut Vec<Item>) {
        let scope = self.records.stacks[self.place.stack].scope;
        let id = &self.records.scopes[scope].id;
        let own = |name: String| format!("{TO_ROOT}/{name}");
        let path = setting(items, &["path"]).and_then(Syntax::as_text);
        let defaults = [
            own(self.records.naming_of(scope).state_file(id)),
            path.map_or_else(
                || {
                    own(format!(
                        "{}/{id}.workspaces",
                        crate::base::manifest::STATE_DIRECTORY
                    ))
                },
                workspaces_beside,
            ),
        ];
        for (name, default) in LOCAL_PATHS.into_iter().zip(defaults) {
            if setting(items, &[name]).is_none() {
                items.push(Item::styled(name, Style::Literal, Syntax::text(default)));
            }
        }
    }

    fn need_engine_for(&mut self, backend: &Block) {
        for (name, option, minor) in NEWER_OPTIONS {
            if *name == name_of(backend) && setting(&backend.body, &[option]).is_some() {
                self.needs_engine(*minor);
            }
        }
    }

    /// The backends of a stack as they will be written: one, unless the stack's overrides say otherwise.
    fn written_backends(&mut self, stack: usize) -> Vec<Block> {
        let (outer, element, at) = (self.place.stack, self.place.element, self.place.at);
        // The stack reports its own mistakes.
        let reported = self.diagnostics.len();
        self.enter(stack, None, self.records.stack_scope(stack).at);
        let mut overrides = self.records.stacks[stack].overrides.clone();
        overrides.retain(|change| change.first_name() == Some("terraform"));
        let settings = Block::new("terraform", [], vec![self.backend()]);
        let blocks = self.override_stack(&overrides, vec![settings]);
        self.diagnostics.truncate(reported);
        self.enter(outer, element, at);
        let items = blocks.into_iter().flat_map(|block| block.body);
        items
            .filter_map(|item| match item {
                Item::Block(block) if matches!(&*block.kind, "backend" | "cloud") => Some(*block),
                _ => None,
            })
            .collect()
    }
}

/// Makes the relative paths of a local backend start from the root, however they were set.
fn rebase_paths(record: &mut Record) {
    let rebase = |name: &str, value: &mut Term| {
        if LOCAL_PATHS.contains(&name) {
            *value = value.clone().rebased();
        }
    };
    if let Form::Struct(body) = record.value.form() {
        let mut body = Body::clone(body);
        for entry in &mut body.entries {
            rebase(body.schema.field(entry.index).name, &mut entry.value);
        }
        body.extras
            .iter_mut()
            .for_each(|extra| rebase(&extra.name, &mut extra.value));
        record.value = Term::structure(body);
    }
    for change in &mut record.meta_mut().overrides {
        rebase(&change.path, &mut change.value);
    }
}

fn drop_nulls(value: &mut Syntax) {
    match value {
        Syntax::List(items) => items.iter_mut().for_each(drop_nulls),
        Syntax::Object(entries) => entries.retain_mut(|(_, value)| {
            drop_nulls(value);
            !matches!(value, Syntax::Null)
        }),
        _ => {}
    }
}
