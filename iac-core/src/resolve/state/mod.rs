//! Where a stack's state is, as the stack itself and its readers are told.

pub(super) mod encryption;
mod location;
mod paths;
mod reader;

use super::arguments::blocks;
use super::overrides::{override_element, override_stack};
use super::place::Mode;
use super::since;
use super::timing::Timing;
use super::value::Resolver;
use crate::base::code::Code;
use crate::base::naming::is_name;
use crate::base::state_place::{LOCAL_PATHS, workspaces_beside};
use crate::document::{Block, Item, Style, Syntax, setting};
use crate::model::meta::Override;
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

/// Each stack's backends as they will be written: one, unless its overrides say otherwise.
pub(super) struct Backends(Vec<Vec<Block>>);

impl Backends {
    /// Gives each stack its backend, and notes where its state is.
    pub fn resolve(resolver: &mut Resolver<'_>) -> Self {
        let records = resolver.records;
        let of_stack = |stack: usize| {
            if records.stacks[stack].is_module {
                return Vec::new();
            }
            resolver.enter_stack(stack);
            let backend = backend(resolver);
            let is_in_folder = records.stacks[stack].folder.is_some();
            if !is_in_folder || records.index.backend(stack).is_some() {
                resolver.stack().settings.push(backend.clone().into());
            }
            let mut written = overridden(resolver, backend);
            if is_in_folder {
                written.iter_mut().for_each(add_engine_defaults);
            }
            if !records.stack_scope(stack).retired {
                location::note(resolver, &written);
            }
            written
        };
        Self((0..records.stacks.len()).map(of_stack).collect())
    }
}

/// The current stack's overrides of the `terraform` block.
fn settings_overrides(resolver: &Resolver<'_>) -> Vec<Override> {
    let all = resolver.records.stacks[resolver.place.stack]
        .overrides
        .iter();
    all.filter(|change| change.first_name() == Some("terraform"))
        .cloned()
        .collect()
}

/// What the current stack's overrides will make of its `backend`.
fn overridden(resolver: &mut Resolver<'_>, backend: Block) -> Vec<Block> {
    let changes = settings_overrides(resolver);
    let settings = Block::new("terraform", [], vec![backend.into()]);
    // Their mistakes are reported when they are applied to the whole document.
    let (blocks, _) = resolver.apart(|resolver| override_stack(resolver, &changes, vec![settings]));
    let items = blocks.into_iter().flat_map(|block| block.body);
    items
        .filter_map(|item| match item {
            Item::Block(block) if matches!(&*block.kind, "backend" | "cloud") => Some(*block),
            _ => None,
        })
        .collect()
}

/// Notes the literals of a backend's sensitive fields and secret options.
pub fn note_backend_secrets(resolver: &mut Resolver<'_>, settings: &Term) {
    if let Form::Struct(body) = settings.form() {
        for (field, entry) in body.fields() {
            resolver.note_if_secret(field, &entry.value);
        }
        for extra in body.extras.iter().filter(|extra| extra.secret) {
            resolver.note_secret(&extra.value);
        }
    }
    settings
        .form()
        .for_each_child(&mut |child| note_backend_secrets(resolver, child));
}

/// The current stack's `backend` or `cloud` block, before the stack's own overrides.
fn backend(resolver: &mut Resolver<'_>) -> Block {
    let (stack, at, element) = (
        resolver.place.stack,
        resolver.place.at,
        resolver.records.index.backend(resolver.place.stack),
    );
    let record = element.map(|element| &resolver.records.elements[element]);
    resolver.enter(stack, element, record.map_or(at, |record| record.at));
    let mut block = match record {
        Some(
            record @ Record {
                what: What::Backend(name, _),
                ..
            },
        ) => configured_backend(resolver, name, record),
        _ => Block::new("backend", ["local".into()], Vec::new()),
    };
    if block.backend_name() == "local" && resolver.records.stacks[stack].folder.is_none() {
        add_local_defaults(resolver, &mut block.body);
    }
    need_engine_for(resolver, &block);
    resolver.enter(stack, None, at);
    block
}

fn configured_backend(resolver: &mut Resolver<'_>, name: &'static str, record: &Record) -> Block {
    let mut record = record.clone();
    if name == "local" {
        rebase_paths(&mut record);
    }
    note_backend_secrets(resolver, &record.value);
    let items = match record.value.form() {
        Form::Struct(body) => {
            resolver.in_mode(Mode::Constant, |resolver| backend_settings(resolver, body))
        }
        _ => {
            resolver.expression(&record.value);
            Vec::new()
        }
    };
    let mut block = match name {
        "cloud" => Block::new(name, [], items),
        _ => Block::new("backend", [name.into()], items),
    };
    override_element(resolver, &record, &mut block);
    make_literal(resolver, &mut block.body);
    block
}

fn backend_settings(resolver: &mut Resolver<'_>, body: &Body) -> Vec<Item> {
    let mut settings = Vec::new();
    for (field, entry) in body.fields().filter(|(field, _)| !field.computed) {
        let mut items = Vec::new();
        resolver.in_field(field, entry, |resolver| {
            if field.block {
                blocks::write(resolver, field, &entry.value, &mut items);
            } else {
                items.push(Item::attribute(
                    field.name,
                    resolver.field_value(field, &entry.value),
                ));
            }
        });
        resolver.at(entry.at.unwrap_or(resolver.place.at), |resolver| {
            make_literal(resolver, &mut items)
        });
        settings.append(&mut items);
    }
    for extra in &body.extras {
        resolver.at(extra.at, |resolver| {
            if !is_name(&extra.name) {
                resolver.error(
                    Code::InvalidBackend,
                    "this is not the name of an option",
                    "write it as the engine's documentation does",
                );
            } else if settings.iter().any(|item: &Item| item.name() == extra.name) {
                resolver.error(
                    Code::InvalidBackend,
                    format!("the backend's `{}` is set twice", extra.name),
                    "keep the field, and drop the option",
                );
            }
            let mut items = vec![Item::attribute(
                extra.name.clone(),
                resolver.expression(&extra.value),
            )];
            make_literal(resolver, &mut items);
            settings.append(&mut items);
        });
    }
    settings
}

/// Keeps the settings that both engines read alike, or that OpenTofu works out from variables, and
/// reports the others. Nulls go, as the engines differ in which keys a nested setting has.
fn make_literal(resolver: &mut Resolver<'_>, items: &mut Vec<Item>) {
    const NOT_LITERAL: &str =
        "the engine reads it before anything else: work the value out in Rust";
    items.retain_mut(|item| match item {
        Item::Block(block) if &*block.kind == "dynamic" => {
            resolver.error(Code::InvalidBackend, format!("the backend's `{}` must be a literal, with no reference or function in it", block.effective_kind()), NOT_LITERAL);
            false
        }
        Item::Block(block) => {
            make_literal(resolver, &mut block.body);
            true
        }
        Item::Attribute(attribute) => {
            let name = &*attribute.name;
            let has_no_marker = |leaf: &Syntax| leaf.as_text().is_none_or(|text| !text.contains("${") && !text.contains("%{"));
            if !attribute.value.is_constant() && reads_variables(resolver, &attribute.value) {
                resolver.needs(since::EARLY_VARIABLES);
                attribute.style = Style::Template;
                drop_nulls(&mut attribute.value);
                return true;
            }
            if !attribute.value.is_constant() {
                resolver.error(Code::InvalidBackend, format!("the backend's `{name}` must be a literal, with no reference or function in it"), NOT_LITERAL);
                return false;
            }
            if !attribute.value.all_leaves(&has_no_marker) {
                resolver.error(
                    Code::InvalidBackend,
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

/// iac reads local state by itself, so it must know the paths.
fn reads_variables(resolver: &Resolver<'_>, value: &Syntax) -> bool {
    let facts = Timing::new(resolver, None).of(value);
    let backend = resolver.records.index.backend(resolver.place.stack);
    let what = backend.map(|it| &resolver.records.elements[it].what);
    matches!(what, Some(What::Backend(name, _)) if *name != "local")
        && facts.has_variable
        && !facts.is_late
}

/// The engine's own defaults are in the stack's folder, which must be safe to delete.
fn add_local_defaults(resolver: &Resolver<'_>, items: &mut Vec<Item>) {
    let scope = resolver.records.stacks[resolver.place.stack].scope;
    let id = &resolver.records.scopes[scope].id;
    let own = |name: String| resolver.records.path_from(resolver.place.stack, &name);
    let path = setting(items, &["path"]).and_then(Syntax::as_text);
    let defaults = [
        own(resolver.records.naming_of(scope).state_file(id)),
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
    add_paths(items, defaults);
}

/// In a folder of the user's, state stays where the engine puts it. Only iac itself is told so.
fn add_engine_defaults(backend: &mut Block) {
    if backend.backend_name() == "local" {
        let defaults = ["terraform.tfstate", "terraform.tfstate.d"];
        add_paths(&mut backend.body, defaults.map(str::to_owned));
    }
}

fn add_paths(items: &mut Vec<Item>, defaults: [String; 2]) {
    for (name, default) in LOCAL_PATHS.into_iter().zip(defaults) {
        if setting(items, &[name]).is_none() {
            items.push(Item::styled(name, Style::Literal, Syntax::text(default)));
        }
    }
}

pub fn need_engine_for(resolver: &mut Resolver<'_>, backend: &Block) {
    for (name, option, minor) in NEWER_OPTIONS {
        if *name == backend.backend_name() && setting(&backend.body, &[option]).is_some() {
            resolver.needs_engine(*minor);
        }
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
