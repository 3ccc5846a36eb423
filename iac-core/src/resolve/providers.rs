//! Which providers a stack requires, and which configuration each element uses.

use std::collections::BTreeMap;

use super::arguments::arguments;
use super::place::Mode;
use super::stack_parts::Requirement;
use super::value::Resolver;
use crate::base::code::Code;
use crate::base::naming::is_name;
use crate::base::{At, Placed};
use crate::document::{Block, Item, Str, Style, Syntax};
use crate::model::store::{Record, What};
use crate::model::term::{Body, Term, locate};
use crate::schema::{ProviderInfo, ResourceInfo};

/// A provider's element, as one that was chosen.
#[derive(Clone, Copy)]
struct Configuration {
    element: usize,
    info: &'static ProviderInfo,
    aliased: bool,
}

/// A resource's `provider`, or a module's `providers`, where the default would not do.
pub fn provider_argument(
    resolver: &mut Resolver<'_>,
    record: &Record,
    info: &'static ResourceInfo,
) -> Option<Item> {
    let records = resolver.records;
    // The innermost scope's choices come first, and within one the last.
    let inherited = records
        .ancestors(record.scope)
        .flat_map(|scope| records.scopes[scope].providers.iter().rev());
    let inherited: Vec<Configuration> = inherited
        .filter_map(|Placed { value, at }| configuration(resolver, value, at))
        .collect();
    match info.provider {
        Some(provider) => resource_provider(resolver, record, info.name, provider, &inherited),
        None => module_providers(resolver, record, &inherited),
    }
}

fn resource_provider(
    resolver: &mut Resolver<'_>,
    record: &Record,
    resource_type: &str,
    provider: &'static ProviderInfo,
    inherited: &[Configuration],
) -> Option<Item> {
    let own = record
        .meta()
        .providers
        .last()
        .and_then(|Placed { value, at }| {
            let own = configuration(resolver, &value.1, at)?;
            if !own.info.is(provider) {
                let message = format!(
                    "`{resource_type}` belongs to `{}`, and this provider is `{}`",
                    provider.source, own.info.source
                );
                resolver.at(at, |resolver| {
                    resolver.error(
                        Code::InvalidProvider,
                        message,
                        "pass a configuration of its own provider",
                    )
                });
            }
            Some(own)
        });
    if provider.is_built_in() {
        return None;
    }
    let chosen = own
        .or_else(|| {
            inherited
                .iter()
                .copied()
                .find(|choice| choice.info.is(provider))
        })
        .or_else(|| default_of(resolver, provider));
    let reference = match chosen {
        Some(choice) => {
            // Its versions count, but under the name that the configuration has.
            let requirement = resolver.require(choice.info);
            requirement
                .versions
                .extend(Some(provider.version).filter(|version| !version.is_empty()));
            resolver.wait_for(choice.element);
            provider_reference(resolver, choice)
        }
        None => {
            resolver.require(provider).uses_default = true;
            provider.local_name().into()
        }
    };
    // The engine takes the start of the type's name for its provider's.
    (resource_type.split('_').next() != Some(&*reference))
        .then(|| Item::styled("provider", Style::Bare, Syntax::Keyword(reference)))
}

fn module_providers(
    resolver: &mut Resolver<'_>,
    record: &Record,
    inherited: &[Configuration],
) -> Option<Item> {
    let mut passed: BTreeMap<String, Configuration> = BTreeMap::new();
    passed.extend(
        inherited
            .iter()
            .rev()
            .map(|choice| (choice.info.local_name().to_owned(), *choice)),
    );
    for Placed {
        value: (name, provider),
        at,
    } in &record.meta().providers
    {
        let Some(choice) = configuration(resolver, provider, at) else {
            continue;
        };
        let name = name.as_deref().unwrap_or(choice.info.local_name());
        if name.split('.').count() > 2 || !name.split('.').all(is_name) {
            resolver.at(at, |resolver| {
                resolver.error(
                    Code::InvalidProvider,
                    format!("{name:?} is not a provider's name"),
                    "write it as `aws` or `aws.alternate`",
                )
            });
        }
        passed.insert(name.to_owned(), choice);
    }
    let entries: Vec<_> = passed
        .into_iter()
        .map(|(name, choice)| {
            (
                Syntax::keyword(name),
                Syntax::Keyword(provider_reference(resolver, choice)),
            )
        })
        .collect();
    (!entries.is_empty()).then(|| Item::styled("providers", Style::Bare, Syntax::Object(entries)))
}

fn provider_reference(resolver: &Resolver<'_>, choice: Configuration) -> Str {
    let name = choice.info.local_name();
    if choice.aliased {
        format!("{name}.{}", resolver.addresses.name(choice.element)).into()
    } else {
        name.into()
    }
}

fn as_configuration(resolver: &Resolver<'_>, element: usize) -> Option<Configuration> {
    match resolver.records.elements[element].what {
        What::Provider { info, aliased, .. } => Some(Configuration {
            element,
            info,
            aliased,
        }),
        _ => None,
    }
}

fn default_of(resolver: &Resolver<'_>, provider: &ProviderInfo) -> Option<Configuration> {
    let defaults = resolver
        .records
        .index
        .default_providers(resolver.place.stack)
        .iter();
    defaults
        .filter_map(|element| as_configuration(resolver, *element))
        .find(|choice| choice.info.is(provider))
}

fn configuration(resolver: &mut Resolver<'_>, provider: &Term, at: At) -> Option<Configuration> {
    resolver.at(at, |resolver| {
        let element = match locate(provider) {
            Some((element, _)) => Some(resolver.own(element)?),
            None => None,
        };
        let choice = element
            .filter(|element| !resolver.is_foreign(*element))
            .and_then(|element| as_configuration(resolver, element));
        if choice.is_none() {
            resolver.error(
                Code::InvalidProvider,
                "this is not a provider of the same stack",
                "configure the provider in this stack too",
            );
        }
        choice
    })
}

/// A provider with a block that must always be there needs a configuration even if it is empty.
pub fn implied_configurations(resolver: &mut Resolver<'_>) {
    let used = resolver
        .stack()
        .providers
        .values()
        .filter(|requirement| requirement.uses_default);
    let schemas: Vec<_> = used
        .filter_map(|used| {
            Some((
                used.info.local_name(),
                used.info.schema?().schema()?,
                used.at,
            ))
        })
        .collect();
    for (name, schema, at) in schemas
        .into_iter()
        .filter(|(_, schema, _)| schema.fields.iter().any(|field| field.always))
    {
        resolver.at(at, |resolver| {
            let body = arguments(
                resolver,
                &Term::structure(Body::new(schema)),
                Mode::Argument,
                &[],
            );
            resolver.emit(
                Block::new("provider", [name.into()], body),
                format!("provider.{name}"),
            );
        });
    }
}

pub fn required_providers(resolver: &mut Resolver<'_>) -> Option<Item> {
    let stack = &resolver.records.stacks[resolver.place.stack];
    let entry = |(name, requirement): (&&'static str, &Requirement)| {
        let pinned = stack
            .required_providers
            .iter()
            .rev()
            .filter(|pinned| pinned.value.0.is(requirement.info))
            .min_by_key(|pinned| pinned.value.0.local_name() != *name);
        let asked = || {
            requirement
                .versions
                .iter()
                .copied()
                .filter(|_| !stack.is_verbatim)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let version = pinned.map_or_else(asked, |pinned| pinned.value.1.clone());
        let mut entries = vec![("source", Syntax::text(requirement.info.source))];
        if !version.is_empty() {
            entries.push(("version", Syntax::text(version)));
        }
        if !requirement.aliases.is_empty() {
            let aliases = requirement
                .aliases
                .iter()
                .map(|alias| Syntax::keyword(format!("{name}.{}", &**alias)));
            entries.push(("configuration_aliases", Syntax::List(aliases.collect())));
        }
        Item::styled(*name, Style::Literal, Syntax::object(entries))
    };
    let entries: Vec<Item> = resolver.stacks[resolver.place.stack]
        .providers
        .iter()
        .map(entry)
        .collect();
    (!entries.is_empty()).then(|| Item::block("required_providers", entries))
}
