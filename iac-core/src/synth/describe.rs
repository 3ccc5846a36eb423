//! A compiled stack as its text and its entry in the manifest.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::files::file_name;
use super::pins::Pins;
use super::setters::Tables;
use super::{Written, secrets};
use crate::base::manifest::{EngineFeature, Reading, Source, StackEntry, VariableEntry};
use crate::base::{At, Format};
use crate::document::{Attribute, Block, Item, Syntax};
use crate::model::store::{Records, What};
use crate::print::{inline, print};
use crate::resolve::Resolved;

pub(super) fn stack<'a>(
    app: &Resolved<'a>,
    stack: usize,
    format: Format,
    root: &Path,
    tables: &mut Tables<'a>,
) -> Written {
    let records = app.records;
    let (facts, document) = (&app.stacks[stack], &app.documents[stack]);
    let id = |stack: usize| records.stack_scope(stack).id.clone();
    let is_module = records.stacks[stack].is_module;
    let printed = print(document, format);
    let secrets = secrets::ranges(
        app.literal_secrets.of_stack(stack),
        document,
        &printed,
        format,
    );

    let mut files: HashMap<&str, String> = HashMap::new();
    let mut source = |address: String, at: At| Source {
        address,
        file: files
            .entry(at.file())
            .or_insert_with(|| portable(at.file(), root))
            .clone(),
        line: at.line(),
        column: at.column(),
        ..Source::default()
    };
    let (mut sources, mut scopes) = (Vec::new(), Vec::new());
    let mut setters: Vec<(u32, u32)> = Vec::new();
    let overrides = &records.stacks[stack].overrides;
    let mut numbers: HashMap<usize, u32> = HashMap::new();
    for (block, written_at) in document.blocks.iter().zip(printed.lines) {
        let Some(origin) = &block.origin else {
            continue;
        };
        let record = origin.element.map(|element| &records.elements[element]);
        let table = tables.number(record, block, overrides, root);
        if setters.last().is_none_or(|run| run.1 != table) {
            setters.push((written_at.0, table));
        }
        let can_move = matches!(&*block.kind, "resource" | "module");
        let scope = origin.element.filter(|_| can_move);
        let scope = scope.map(|element| records.elements[element].scope);
        for outer in scope.into_iter().flat_map(|scope| records.ancestors(scope)) {
            if records.scopes[outer].parent.is_none() || numbers.contains_key(&outer) {
                break;
            }
            numbers.insert(outer, scopes.len() as u32);
            let path = records.scope_ids(outer)[1..].join("/");
            scopes.push(source(path, records.scopes[outer].at));
        }
        sources.push(Source {
            written_at,
            scope: scope.and_then(|scope| numbers.get(&scope).copied()),
            ignores: ignored_arguments(block),
            ..source(origin.address.to_string(), origin.at)
        });
    }
    let features = Vec::from_iter(facts.features.iter().map(|(feature, at)| EngineFeature {
        source: source(feature.name.to_owned(), at),
        opentofu: feature.opentofu.map(u32::from),
        terraform: feature.terraform.map(u32::from),
    }));
    let reading = |producer: &usize| {
        let locals = facts.imports[producer].iter().map(|(export, local)| {
            (
                export.clone(),
                local.trim_start_matches("local.").to_owned(),
            )
        });
        let reading = Reading {
            remote_state: records
                .stack_naming(stack)
                .remote_state_name(&id(*producer)),
            locals: locals.collect(),
        };
        (id(*producer), reading)
    };
    let entry = StackEntry {
        id: id(stack),
        directory: records.directory(stack),
        file: file_name(format).to_owned(),
        assets: facts.assets.keys().cloned().collect(),
        removed: false,
        depends_on: facts.depends_on.keys().map(|other| id(*other)).collect(),
        modules: own_modules(app, stack).into_iter().map(id).collect(),
        variables: document
            .blocks
            .iter()
            .filter(|block| &*block.kind == "variable")
            .map(|block| variable(records, block))
            .collect(),
        variable_files: records.stacks[stack].variable_files.clone(),
        exports: facts.exports.keys().cloned().collect(),
        imports: facts
            .imports
            .iter()
            .map(|(producer, names)| (id(*producer), names.keys().cloned().collect()))
            .collect(),
        readings: facts.imports.keys().map(reading).collect(),
        sources,
        scopes,
        features,
        setters,
        secrets,
    };
    Written {
        entry,
        text: printed.text,
        pins: Pins::of(app, stack),
        is_module,
        assets: facts.assets.clone(),
    }
}

/// See [`StackEntry::modules`].
fn own_modules(app: &Resolved<'_>, stack: usize) -> BTreeSet<usize> {
    let records = app.records;
    let is_listed = |module: &usize| {
        let [caller, module] = [stack, *module].map(|it| &records.stacks[it]);
        [caller, module]
            .iter()
            .any(|it| it.definition.is_some() || it.folder.is_some())
    };
    let blocks = app.documents[stack].blocks.iter();
    blocks
        .filter(|block| &*block.kind == "module")
        .filter_map(|block| records.module_at(stack, block.attribute("source")?.as_text()?))
        .filter(is_listed)
        .collect()
}

fn variable(records: &Records, block: &Block) -> VariableEntry {
    // Unlike `any`, no type makes the engine take a value on its command line for a string.
    let what = block.element().map(|it| &records.elements[it].what);
    let is_untyped = matches!(what, Some(What::Variable(it)) if it.constraint == Some(""));
    let unstated = if is_untyped { "" } else { "any" };
    let is_true = |name| matches!(block.attribute(name), Some(Syntax::Bool(true)));
    VariableEntry {
        name: block
            .labels
            .first()
            .map(|name| name.to_string())
            .unwrap_or_default(),
        r#type: block
            .attribute("type")
            .map_or_else(|| unstated.to_owned(), inline),
        required: block.attribute("default").is_none(),
        sensitive: is_true("sensitive"),
        ephemeral: is_true("ephemeral"),
    }
}

/// A source file's name without this machine in it. The compiler gives an absolute one for a crate
/// outside the workspace, which is cut down to the crate's folder.
pub(super) fn portable(file: &str, root: &Path) -> String {
    let path = Path::new(file);
    let parts: Vec<_> = path
        .strip_prefix(root)
        .unwrap_or(path)
        .iter()
        .map(|part| part.to_string_lossy())
        .collect();
    let start = if path.is_absolute() && !path.starts_with(root) {
        let source = parts
            .iter()
            .rposition(|part| part == "src")
            .unwrap_or(parts.len().saturating_sub(1));
        source.saturating_sub(1).max(1)
    } else {
        0
    };
    parts.get(start..).unwrap_or_default().join("/")
}

fn ignored_arguments(block: &Block) -> Vec<String> {
    let blocks = block.body.iter().filter_map(Item::as_block);
    let lifecycle = blocks.filter(|it| &*it.kind == "lifecycle");
    let paths = lifecycle
        .flat_map(|it| &it.body)
        .flat_map(|item| match item {
            Item::Attribute(Attribute {
                name,
                value: Syntax::List(paths),
                ..
            }) if &**name == "ignore_changes" => &paths[..],
            _ => &[],
        });
    let whole = |path: &Syntax| match path {
        Syntax::Name(name) => Some(name.to_string()),
        _ => None,
    };
    paths.filter_map(whole).collect()
}
