//! The files: one for each group version, and the modules that list them.

use std::collections::{BTreeMap, BTreeSet};

use super::KubernetesGenerator;
use super::catalog::Catalog;
use super::lower::{Lowering, Placed};
use super::schema::{Definition, OBJECT_META, Schema};
use crate::rust::model::{Item, SourceFile};
use crate::rust::names::{self, Namespace};
use crate::rust::{ALLOWED_LINTS, doc};
use crate::{Error, Files, Result};

/// The group of what all others share. It has no kinds, and no feature.
const SHARED_GROUP: &str = "meta";

/// The structs to write, by group and version.
type Groups<'a> = BTreeMap<&'a str, BTreeMap<&'a str, Vec<&'a Definition>>>;

pub(super) fn files(options: &KubernetesGenerator) -> Result<(Files, Catalog)> {
    let (used, settable) = (reachable(options, true)?, reachable(options, false)?);
    let mut groups = Groups::new();
    for (definition, _) in used.iter().map(|id| &options.definitions[*id]) {
        if matches!(definition.schema, Schema::Object(_)) {
            let versions = groups.entry(&definition.group).or_default();
            let members = versions.entry(&definition.version).or_default();
            members.push(definition);
        }
    }

    // Everything is named before anything is written, since files refer to each other.
    let (mut placed, mut modules) = (BTreeMap::new(), Vec::new());
    let mut group_names = Namespace::default();
    for (group, versions) in groups {
        let (folder, mut version_names) = (group_names.file(group), Namespace::default());
        let mut children = Vec::new();
        for (version, members) in versions {
            let module = version_names.file(version);
            let mut types = Namespace::default();
            let path = format!("{folder}::{module}");
            placed.extend(place(&members, &path, &settable, &mut types));
            children.push((module, path, members, types));
        }
        modules.push((group, folder, children));
    }

    let (mut files, mut root) = (Files::default(), Vec::new());
    let mut catalog = Catalog::default();
    for (group, folder, children) in modules {
        let directory = names::unraw(&folder);
        let mut versions = Vec::new();
        for (module, path, members, types) in children {
            let title = title(&members);
            let items = Lowering::new(options, &placed, &path, types, &mut catalog).items(&members);
            let name = format!("{directory}/{}.rs", names::unraw(&module));
            files.insert(name, file(title, items).print());
            versions.push(child(module, None));
        }
        let feature = (options.has_features && group != SHARED_GROUP).then(|| directory.to_owned());
        let mut title = format!("The versions of {}.", doc::code(group));
        title.extend(
            feature
                .iter()
                .map(|it| format!(" Needs the feature `{it}`.")),
        );
        files.insert(format!("{directory}/mod.rs"), file(title, versions).print());
        root.push(child(folder, feature));
    }
    let mut root = file("Kubernetes kinds, by group and version.".to_owned(), root);
    root.allow = [&ALLOWED_LINTS[..], &["clippy::upper_case_acronyms"]].concat();
    files.insert("mod.rs", root.print());
    Ok((files, catalog))
}

/// The kinds, and the definitions that they lead to, with or without going through a `status`.
fn reachable(options: &KubernetesGenerator, with_status: bool) -> Result<BTreeSet<&str>> {
    let all = &options.definitions;
    let is_kind = |entry: &&(Definition, String)| entry.0.kind.is_some();
    let mut pending: Vec<_> = all.values().filter(is_kind).collect();
    let mut found = BTreeSet::new();
    while let Some((definition, place)) = pending.pop() {
        if !found.insert(definition.id.as_str()) {
            continue;
        }
        let references = match &definition.schema {
            Schema::Object(properties) if definition.kind.is_some() && !with_status => properties
                .iter()
                .filter(|property| property.name != "status")
                .flat_map(|property| property.schema.references())
                .collect(),
            schema => schema.references(),
        };
        for id in references.into_iter().filter(|id| *id != OBJECT_META) {
            let message = || format!("`{}` refers to `{id}`, which is not defined", definition.id);
            pending.push(all.get(id).ok_or_else(|| Error::new(message()).at(place))?);
        }
    }
    Ok(found)
}

/// Names the members of one module. Kinds choose first, then their lists, then the rest.
fn place<'a>(
    members: &[&'a Definition],
    module: &str,
    settable: &BTreeSet<&str>,
    types: &mut Namespace,
) -> Vec<(&'a str, Placed)> {
    let name = |definition: &&'a Definition, types: &mut Namespace| {
        let placed = Placed {
            module: module.to_owned(),
            name: types.structure(type_name(&definition.name)),
            list: None,
            is_settable: settable.contains(definition.id.as_str()),
        };
        (definition.id.as_str(), placed)
    };
    let (kinds, others): (Vec<_>, Vec<_>) = members.iter().partition(|it| it.kind.is_some());
    let mut placed: Vec<_> = kinds.iter().map(|it| name(it, types)).collect();
    for (definition, (_, placed)) in kinds.iter().zip(&mut placed) {
        if definition.kind.as_ref().is_some_and(|kind| kind.is_stored) {
            placed.list = Some(types.structure(type_name(&definition.name) + "List"));
        }
    }
    placed.extend(others.iter().map(|it| name(it, types)));
    placed
}

/// The API's own spelling, as in `CSIDriver`, wherever Rust allows it.
fn type_name(name: &str) -> String {
    let is_legal = name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric());
    match is_legal {
        true => name.to_owned(),
        false => names::pascal(name),
    }
}

fn title(members: &[&Definition]) -> String {
    match members.iter().find_map(|member| member.kind.as_ref()) {
        Some(kind) => format!("The kinds of {}.", doc::code(&kind.api_version)),
        None => "Types that the kinds of other groups use.".to_owned(),
    }
}

fn file(doc: String, items: Vec<Item>) -> SourceFile {
    SourceFile {
        origin: "Kubernetes schemas".to_owned(),
        doc,
        allow: Vec::new(),
        items,
    }
}

fn child(name: String, feature: Option<String>) -> Item {
    Item::Child {
        name,
        feature,
        exports: Vec::new(),
    }
}
