//! Refuses ids that are illegal or that collide.

use std::collections::HashMap;

use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::naming::{Naming, is_name, is_name_part};
use crate::base::report::Report;
use crate::model::store::{Records, What};
use crate::model::term::token;

/// A stack's id names files, so it must leave room in a file name.
const MAX_STACK_ID: usize = 128;
const NAME_RULE: &str =
    "use ASCII letters, digits, `_` and `-`, and start a name with a letter or `_`";
const RESERVED_VARIABLES: &[&str] = &[
    "source",
    "version",
    "providers",
    "count",
    "for_each",
    "lifecycle",
    "depends_on",
    "locals",
];

/// Checks the ids of every scope and element.
pub(super) fn check_all(records: &Records, report: &mut Report) {
    let faulty_scopes = check_scopes(records, report);
    for (index, record) in records.live_elements() {
        // A faulty scope spoils every name in it, and is reported once.
        let is_spoilt = || records.ancestors(record.scope).any(|it| faulty_scopes[it]);
        report.extend(mistake(records, index).filter(|_| !is_spoilt()));
    }
}

/// What is wrong with an element's own name.
pub(super) fn mistake(records: &Records, element: usize) -> Option<Diagnostic> {
    let (record, addresses) = (&records.elements[element], &records.index.addresses);
    let given = record.meta().logical_id.as_ref();
    let at = given.map_or(record.at, |name| name.at);
    let found = check_name(records, element, addresses.name(element), at).or_else(|| {
        let first = addresses.collision(element)?;
        Some(collision(records, first, addresses.of(element), at))
    });
    found.map(|it| it.in_element(element, records.path(element)))
}

fn illegal(id: &str, what: &str, at: At) -> Diagnostic {
    if token::is_in(id) {
        let message = format!("{what} holds a token, but it must be known now");
        Diagnostic::error(
            Code::InvalidId,
            at,
            message,
            "use a fixed id; `add_each` makes one instance for each key of an expression",
        )
    } else {
        let shown: String = id.chars().take(80).collect();
        Diagnostic::error(
            Code::InvalidId,
            at,
            format!("{shown:?} is not legal as {what}"),
            NAME_RULE,
        )
    }
}

fn check_name(records: &Records, element: usize, name: &str, at: At) -> Option<Diagnostic> {
    let record = &records.elements[element];
    if record.id.is_empty() || token::is_in(&record.id) {
        Some(illegal(&record.id, "an id", record.at))
    } else if !is_name(name) {
        Some(illegal(name, "a name", at))
    } else if matches!(record.what, What::Variable(_)) && RESERVED_VARIABLES.contains(&name) {
        Some(Diagnostic::error(
            Code::InvalidId,
            at,
            format!("the engine reserves `{name}`, so no variable can have that name"),
            "choose another id",
        ))
    } else {
        None
    }
}

fn collision(records: &Records, first: usize, address: &str, at: At) -> Diagnostic {
    let (path, record) = (records.path(first), &records.elements[first]);
    let first_at = record.at;
    match record.what {
        What::Provider {
            info,
            aliased: false,
            ..
        } => Diagnostic::error(
            Code::DuplicateId,
            at,
            format!(
                "the provider `{}` is configured twice without an alias; the first time at {first_at}",
                info.local_name()
            ),
            "add one of them with `provider_alias`",
        ),
        What::Backend(..) => Diagnostic::error(
            Code::DuplicateId,
            at,
            format!("the stack has two backends; the first at {first_at}"),
            "keep one",
        ),
        _ => Diagnostic::error(
            Code::DuplicateId,
            at,
            format!("`{address}` is already the address of `{path}`, added at {first_at}"),
            "give one of them another id",
        ),
    }
}

/// Returns whether each scope makes the names in it faulty.
fn check_scopes(records: &Records, report: &mut Report) -> Vec<bool> {
    let mut seen = HashMap::new();
    let mut faulty = vec![false; records.scopes.len()];
    for (index, scope) in records
        .scopes
        .iter()
        .enumerate()
        .filter(|(_, scope)| !scope.retired)
    {
        let id = scope.id.as_str();
        let problem = match scope.parent {
            None if !is_name_part(id) || id.starts_with('-') => {
                Some(illegal(id, "a stack's id", scope.at))
            }
            None if id.len() > MAX_STACK_ID => Some(Diagnostic::error(
                Code::InvalidId,
                scope.at,
                format!("a stack's id has at most {MAX_STACK_ID} characters"),
                "shorten it",
            )),
            None => None,
            Some(parent) => {
                let is_legal = match records.naming_of(index) {
                    Naming::Joined if records.scopes[parent].parent.is_none() => is_name(id),
                    Naming::Joined => is_name_part(id),
                    #[cfg(feature = "cdktf")]
                    Naming::Cdktf => !id.is_empty() && !token::is_in(id),
                };
                (!is_legal).then(|| illegal(id, "a scope's id", scope.at))
            }
        };
        // Stacks become folders, and some file systems ignore case.
        let key = if scope.parent.is_none() {
            id.to_lowercase()
        } else {
            id.to_owned()
        };
        let first = &records.scopes[*seen.entry((scope.parent, key)).or_insert(index)];
        let problem = problem.or_else(|| {
            let what = if scope.parent.is_none() {
                "stack"
            } else {
                "scope"
            };
            let differs = if first.id == id {
                ""
            } else {
                ", which differs only in case"
            };
            let message = || {
                format!(
                    "there is already a {what} `{}`{differs}, added at {}",
                    first.id, first.at
                )
            };
            (!std::ptr::eq(first, scope)).then(|| {
                Diagnostic::error(
                    Code::DuplicateId,
                    scope.at,
                    message(),
                    "give one of them another id",
                )
            })
        });
        faulty[index] = problem.is_some() && scope.parent.is_some();
        report.extend(problem.map(|problem| problem.in_path(records.scope_path(index))));
    }
    faulty
}
