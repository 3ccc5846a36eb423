//! Which providers a stack requires, and which configuration each element uses.

use std::collections::BTreeMap;

use super::arguments::arguments;
use super::place::Mode;
use super::stack_parts::Requirement;
use super::value::Resolver;
use crate::base::code::Code;
use crate::base::naming::is_name;
use crate::base::{At, Placed};
use crate::document::{Block, Item, Style, Syntax};
use crate::model::store::{Record, What};
use crate::model::term::{Body, Term, locate};
use crate::schema::{ProviderInfo, ResourceInfo};

/// A provider's element, as one that was chosen.
#[derive(Clone)]
struct Configuration {
    element: usize,
    /// The key, if it is one of a loop.
    instance: Option<Term>,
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
            own_configuration(resolver, &value.1, at, resource_type, provider)
        });
    if provider.is_built_in() {
        return None;
    }
    let chosen = own
        .or_else(|| {
            inherited
                .iter()
                .find(|choice| choice.info.is(provider))
                .cloned()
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
            provider_reference(resolver, &choice)
        }
        None => {
            resolver.require(provider).uses_default = true;
            Syntax::keyword(provider.local_name())
        }
    };
    // The engine takes the start of the type's name for its provider's.
    let implied = resource_type.split('_').next();
    let is_implied = matches!(&reference, Syntax::Keyword(name) if implied == Some(name));
    (!is_implied).then(|| Item::styled("provider", Style::Bare, reference))
}

/// The configuration `chosen`, which must be one of the `provider` of that type.
fn own_configuration(
    resolver: &mut Resolver<'_>,
    chosen: &Term,
    at: At,
    resource_type: &str,
    provider: &ProviderInfo,
) -> Option<Configuration> {
    let own = configuration(resolver, chosen, at)?;
    if !own.info.is(provider) {
        let message = format!(
            "`{resource_type}` belongs to `{}`, and this provider is `{}`",
            provider.source, own.info.source
        );
        let remedy = "pass a configuration of its own provider";
        resolver.at(at, |resolver| {
            resolver.error(Code::InvalidProvider, message, remedy)
        });
    }
    Some(own)
}

/// How a block names the configuration `chosen` of the `provider` of that type.
pub fn chosen_reference(
    resolver: &mut Resolver<'_>,
    chosen: &Term,
    resource_type: &str,
    provider: &ProviderInfo,
) -> Syntax {
    let own = own_configuration(resolver, chosen, resolver.place.at, resource_type, provider);
    own.map_or(Syntax::Null, |it| provider_reference(resolver, &it))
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
            .map(|choice| (choice.info.local_name().to_owned(), choice.clone())),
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
        .map(|(name, choice)| (Syntax::keyword(name), provider_reference(resolver, &choice)))
        .collect();
    (!entries.is_empty()).then(|| Item::styled("providers", Style::Bare, Syntax::Object(entries)))
}

fn provider_reference(resolver: &mut Resolver<'_>, choice: &Configuration) -> Syntax {
    let name = choice.info.local_name();
    if !choice.aliased {
        return Syntax::keyword(name);
    }
    let name = format!("{name}.{}", resolver.addresses.name(choice.element));
    match &choice.instance {
        Some(key) => Syntax::name(name).index(resolver.value(key)),
        None => Syntax::keyword(name),
    }
}

fn as_configuration(resolver: &Resolver<'_>, element: usize) -> Option<Configuration> {
    match resolver.records.elements[element].what {
        What::Provider { info, aliased, .. } => Some(Configuration {
            element,
            instance: None,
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
        let (element, instance) = match locate(provider) {
            Some((element, instance)) => (Some(resolver.own(element)?), instance.cloned()),
            None => (None, None),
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
        choice.map(|choice| Configuration { instance, ..choice })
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
        let mut entries = vec![("source", Syntax::text(requirement.source))];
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
