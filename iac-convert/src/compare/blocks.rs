//! A block's arguments as lines of a path and a value in normal form. The rewrites of blocks:
//!
//! - Blocks of different kinds have no order.
//! - A dynamic block over `[x]` or `condition ? [x] : []` has `x` in the place of its item.
//! - Blocks that stand for an attribute are the list of objects that they give, or null if they give none.

use std::collections::{BTreeMap, HashMap};

use super::normal::{Scope, UNLESS_EMPTY, comprehension, joined, sorted_object};
use crate::Place;
use crate::read::{Entry, Expr, Head};
use crate::types::{Field, Struct, Type, arguments};

/// By path, a value and where it is.
pub type Lines = BTreeMap<String, (String, Place)>;

pub fn add(lines: &mut Lines, path: &str, entries: &[Entry], structure: &Struct, scope: &Scope) {
    let (mut counts, unknown) = (HashMap::new(), Struct::default());
    for entry in entries {
        let (kind, field) = (entry.kind(), structure.field(entry.kind()));
        let count: &mut usize = counts.entry(kind).or_default();
        let position = std::mem::replace(count, *count + 1);
        let mut line =
            |path: String, value: String| drop(lines.insert(path, (value, entry.place.clone())));
        if entry.value().is_some() || field.is_some_and(|it| !it.is_block) {
            line(
                format!("{path}{kind}"),
                attribute(entries, kind, field, scope).to_string(),
            );
            continue;
        }
        let path = format!("{path}{kind}[{position}]");
        let (mut scope, mut body) = (scope.clone(), entry.body());
        let mut head = format!(
            "a block {}",
            entry.labels[usize::from(entry.is_dynamic())..].join(" ")
        );
        if let Some(collection) = entry.get("for_each").filter(|_| entry.is_dynamic()) {
            let others = entry
                .body()
                .iter()
                .filter(|it| !matches!(&*it.name, "for_each" | "iterator" | "content"));
            others.for_each(|it| {
                line(
                    format!("{path}.{}", it.name),
                    it.value().map(Expr::to_string).unwrap_or_default(),
                )
            });
            body = content(entry);
            let (key, item) = iterator_names(entry);
            let reads_key = body
                .iter()
                .flat_map(Entry::expressions)
                .any(|it| it.dotted().as_ref() == Some(&key));
            scope = match (collection.as_one_or_none(), &collection.parts[..]) {
                (Some((condition, only)), _) if !reads_key => {
                    head += &format!("if {}", scope.normal(condition, &Type::Bool));
                    scope.with_value(&item, only)
                }
                (_, [only]) if collection.head == Head::List && !reads_key => {
                    scope.with_value(&item, only)
                }
                _ => {
                    head += &format!("for each of {}", scope.normal(collection, &Type::Any));
                    scope.looping(&key, &item).0
                }
            };
        }
        line(path.clone(), head.trim_end().to_owned());
        let inner = field
            .and_then(|it| it.ty.structure())
            .map_or(&unknown, |it| it);
        add(
            lines,
            &format!("{path}."),
            &arguments(body, ""),
            inner,
            &scope,
        );
    }
}

fn content(dynamic: &Entry) -> &[Entry] {
    dynamic.all("content").next().map_or(&[], Entry::body)
}

fn iterator_names(dynamic: &Entry) -> (String, String) {
    let iterator = dynamic.iterator();
    (format!("{iterator}.key"), format!("{iterator}.value"))
}

/// The value of the attribute `name` among `entries`, however it is written.
fn attribute(entries: &[Entry], name: &str, field: Option<&Field>, scope: &Scope) -> Expr {
    let own: Vec<_> = entries.iter().filter(|it| it.kind() == name).collect();
    let (ty, line, unknown) = (
        field.map_or(&Type::Any, |it| &it.ty),
        own[0].place.line,
        Struct::default(),
    );
    if let Some(value) = own[0].value() {
        return scope.normal(value, ty);
    }
    let structure = ty.structure().map_or(&unknown, |it| it);
    let object = |body: &[Entry], scope: &Scope| {
        let mut names = Vec::from_iter(body.iter().map(Entry::kind));
        names.sort_unstable();
        names.dedup();
        let pair = |name: &str| {
            [
                Expr::text(name, line),
                attribute(body, name, structure.field(name), scope),
            ]
        };
        sorted_object(names.into_iter().map(pair).collect(), Some(structure), line)
    };
    let list = |block: &&Entry| match block.get("for_each").filter(|_| block.is_dynamic()) {
        Some(collection) => {
            let ((key, item), absent) = (iterator_names(block), || {
                collection.beside(Head::Absent, [])
            });
            let (inner, names) = scope.looping(&key, &item);
            comprehension(
                names,
                [
                    scope.normal(collection, &Type::Any),
                    absent(),
                    object(content(block), &inner),
                    absent(),
                ],
                line,
            )
        }
        None => Expr::new(Head::List, vec![object(block.body(), scope)], line),
    };
    let all = joined(own.iter().map(list).collect(), line);
    match own.iter().all(|it| it.is_dynamic()) && field.is_some_and(|it| !it.is_required) {
        true => Expr::call(UNLESS_EMPTY, vec![all], line),
        false => all,
    }
}
