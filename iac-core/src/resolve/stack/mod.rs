//! What belongs to a stack as a whole, and putting its document together.

mod exports;
mod removed;

use super::imports;
use super::moves::{Moves, OldAddresses};
use super::overrides::override_stack;
use super::providers::{implied_configurations, required_providers};
use super::state::encryption::encryption;
use super::state::{Backends, note_backend_secrets};
use super::value::Resolver;
use crate::base::Placed;
use crate::base::code::Code;
use crate::document::{Block, Document, Item, Style, Syntax};
use crate::model::term::token;

/// The stack's own statements, which may refer to other stacks.
pub(super) fn statements<'a>(
    resolver: &mut Resolver<'a>,
    stack: usize,
    moves: Moves<'a>,
) -> OldAddresses {
    let (record, scope) = (
        &resolver.records.stacks[stack],
        resolver.records.stack_scope(stack),
    );
    resolver.enter(stack, None, scope.at);
    for Placed { value: other, at } in &record.depends_on {
        resolver.at(at, |resolver| {
            resolver
                .own_stack(other)
                .map(|other| resolver.follow_stack(other))
        });
    }
    for Placed {
        value: (info, constraint),
        at,
    } in &record.required_providers
    {
        resolver.at(at, |resolver| {
            if !constraint.is_empty() {
                check_constraint(resolver, constraint);
            }
            resolver.require(info);
        });
    }
    for Placed {
        value: constraint,
        at,
    } in record
        .required_version
        .iter()
        .chain(&record.opentofu_version)
    {
        resolver.at(at, |resolver| check_constraint(resolver, constraint));
    }
    let old_addresses = moves.finish(resolver);
    removed::write(resolver);
    imports::of_stack(resolver);
    for (element, backend) in &record.read_backends {
        resolver.enter(stack, Some(*element), scope.at);
        note_backend_secrets(resolver, backend);
    }
    old_addresses
}

fn check_constraint(resolver: &mut Resolver<'_>, constraint: &str) {
    let is_clause = |clause: &str| {
        let version = clause
            .trim()
            .trim_start_matches(['=', '!', '<', '>', '~'])
            .trim_start();
        version
            .trim_start_matches('v')
            .starts_with(|first: char| first.is_ascii_digit())
            && !version.contains([' ', '*'])
    };
    if token::is_in(constraint) || !constraint.split(',').all(is_clause) {
        resolver.error(
            Code::InvalidSetting,
            "this is not a version constraint",
            "write it as in Terraform, such as `>= 1.9, < 2` or `~> 6.0`",
        );
    }
}

/// A stack's overrides are applied to its finished document. The exports, providers and engine
/// that their values need must be in that document, so the values are resolved here first.
pub(super) fn prepare_overrides(resolver: &mut Resolver<'_>, stack: usize) {
    resolver.enter_stack(stack);
    for change in &resolver.records.stacks[stack].overrides {
        // Its mistakes are reported when it is applied.
        let _ = resolver
            .apart(|resolver| resolver.at(change.at, |resolver| resolver.value(&change.value)));
    }
}

/// Writes the blocks that depend on all that the stack's elements and its readers need.
pub(super) fn complete(
    resolver: &mut Resolver<'_>,
    stack: usize,
    backends: &Backends,
    old_addresses: &OldAddresses,
) {
    resolver.enter_stack(stack);
    exports::write(resolver, backends, old_addresses);
    let record = &resolver.records.stacks[stack];
    if !record.is_module && !record.is_verbatim {
        implied_configurations(resolver);
    }
    nest_checked_data(resolver);
    let encryption = encryption(resolver);
    resolver.stack().settings.extend(encryption);
}

/// Adds the `terraform` block, puts the blocks in order and applies the stack's overrides.
pub(super) fn assemble(resolver: &mut Resolver<'_>, stack: usize) -> Document {
    resolver.enter_stack(stack);
    settings(resolver);
    let document = Document::new(std::mem::take(&mut resolver.stack().blocks));
    match &resolver.records.stacks[stack].overrides[..] {
        [] => document,
        // An index in a path counts blocks as they are written.
        overrides => Document::new(override_stack(resolver, overrides, document.blocks)),
    }
}

/// The `terraform` block.
fn settings(resolver: &mut Resolver<'_>) {
    let record = &resolver.records.stacks[resolver.place.stack];
    let needed = Some(resolver.stack().engine)
        .filter(|minor| *minor > 0 && !record.is_verbatim)
        .map(|minor| format!(">= 1.{minor}.0"));
    let asked = record
        .required_version
        .as_ref()
        .map(|constraint| constraint.value.clone());
    let constraint = [asked, needed]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ");
    let version = (!constraint.is_empty())
        .then(|| Item::styled("required_version", Style::Literal, Syntax::text(constraint)));
    let mut body = Vec::from_iter(version);
    body.extend(required_providers(resolver));
    body.append(&mut resolver.stack().settings);
    if !body.is_empty() {
        resolver.emit(Block::new("terraform", [], body), "terraform");
    }
}

fn nest_checked_data(resolver: &mut Resolver<'_>) {
    for (check, data) in std::mem::take(&mut resolver.stack().checked_data) {
        let is_check = |block: &&mut Block| block.element() == Some(check);
        let Some(block) = resolver.stack().blocks.iter_mut().find(is_check) else {
            continue;
        };
        let had_data = block.body.iter().any(|item| item.name() == "data");
        block.body.insert(0, Item::from(data));
        if had_data {
            resolver.at(resolver.records.elements[check].at, |resolver| {
                resolver.error(
                    Code::InvalidDeclaration,
                    "a check can have only one data source",
                    "split it into two checks",
                )
            });
        }
    }
}
