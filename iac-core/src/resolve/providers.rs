//! Which providers a stack requires, and which configuration each element uses.

use std::collections::{BTreeMap, BTreeSet};

use super::{Mode, Resolver};
use crate::base::naming::is_name;
use crate::base::{At, Placed};
use crate::document::{Block, Item, Str, Style, Syntax};
use crate::model::store::{Record, What};
use crate::model::term::{Body, Term, locate};
use crate::schema::{ProviderInfo, ResourceInfo};

/// One entry of `required_providers`.
pub(super) struct Requirement {
    info: &'static ProviderInfo,
    /// The first line that needs it.
    at: At,
    versions: BTreeSet<&'static str>,
    pub aliases: Vec<Str>,
    /// Something uses the configuration that has no alias.
    uses_default: bool,
}

/// A provider's element, as one that was chosen.
#[derive(Clone, Copy)]
struct Configuration {
    element: usize,
    info: &'static ProviderInfo,
    aliased: bool,
}

fn is_same(a: &ProviderInfo, b: &ProviderInfo) -> bool {
    a.source == b.source || a.source.eq_ignore_ascii_case(b.source)
}

impl Resolver<'_> {
    /// Finds each stack's backend and default providers, which may be added after their users.
    pub(super) fn find_configurations(&mut self) {
        for (index, record) in self.records.live_elements() {
            let stack = &mut self.stacks[self.records.stack_of(index)];
            match record.what {
                What::Provider { aliased: false, .. } => stack.default_providers.push(index),
                What::Backend(..) => stack.backend = stack.backend.or(Some(index)),
                _ => {}
            }
        }
    }

    pub(super) fn require(&mut self, info: &'static ProviderInfo) -> &mut Requirement {
        let (name, at) = (info.local_name(), self.place.at);
        if let Some(first) = self
            .stack()
            .providers
            .get(name)
            .filter(|first| !is_same(first.info, info))
        {
            let message = format!(
                "`{}` and `{}`, used at {}, are both called `{name}`",
                info.source, first.info.source, first.at
            );
            self.error(message, "derive `Provider` for one of them with another `name`, and point its types at that");
        }
        let new = || Requirement {
            info,
            at,
            versions: BTreeSet::new(),
            aliases: Vec::new(),
            uses_default: false,
        };
        let requirement = self.stack().providers.entry(name).or_insert_with(new);
        if !info.version.is_empty() {
            requirement.versions.insert(info.version);
        }
        if requirement.info.schema.is_none() && is_same(requirement.info, info) {
            requirement.info = info;
        }
        requirement
    }

    /// A resource's `provider`, or a module's `providers`, where the default would not do.
    pub(super) fn provider_argument(
        &mut self,
        record: &Record,
        info: &'static ResourceInfo,
    ) -> Option<Item> {
        let records = self.records;
        // The innermost scope's choices come first, and within one the last.
        let inherited = records
            .ancestors(record.scope)
            .flat_map(|scope| records.scopes[scope].providers.iter().rev());
        let inherited: Vec<Configuration> = inherited
            .filter_map(|Placed { value, at }| self.configuration(value, at))
            .collect();
        match info.provider {
            Some(provider) => self.resource_provider(record, info.name, provider, &inherited),
            None => self.module_providers(record, &inherited),
        }
    }

    fn resource_provider(
        &mut self,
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
                let own = self.configuration(&value.1, at)?;
                if !is_same(own.info, provider) {
                    let message = format!(
                        "`{resource_type}` belongs to `{}`, and this provider is `{}`",
                        provider.source, own.info.source
                    );
                    self.at(at, |resolver| {
                        resolver.error(message, "pass a configuration of its own provider")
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
                    .find(|choice| is_same(choice.info, provider))
            })
            .or_else(|| self.default_of(provider));
        let reference = match chosen {
            Some(choice) => {
                // Its versions count, but under the name that the configuration has.
                let requirement = self.require(choice.info);
                requirement
                    .versions
                    .extend(Some(provider.version).filter(|version| !version.is_empty()));
                self.wait_for(choice.element);
                self.provider_reference(choice)
            }
            None => {
                self.require(provider).uses_default = true;
                provider.local_name().into()
            }
        };
        // The engine takes the start of the type's name for its provider's.
        (resource_type.split('_').next() != Some(&*reference))
            .then(|| Item::styled("provider", Style::Bare, Syntax::Keyword(reference)))
    }

    fn module_providers(&mut self, record: &Record, inherited: &[Configuration]) -> Option<Item> {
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
            let Some(choice) = self.configuration(provider, at) else {
                continue;
            };
            let name = name.as_deref().unwrap_or(choice.info.local_name());
            if name.split('.').count() > 2 || !name.split('.').all(is_name) {
                self.at(at, |resolver| {
                    resolver.error(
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
                    Syntax::Keyword(self.provider_reference(choice)),
                )
            })
            .collect();
        (!entries.is_empty())
            .then(|| Item::styled("providers", Style::Bare, Syntax::Object(entries)))
    }

    fn provider_reference(&self, choice: Configuration) -> Str {
        let name = choice.info.local_name();
        if choice.aliased {
            format!("{name}.{}", self.addresses.name(choice.element)).into()
        } else {
            name.into()
        }
    }

    fn as_configuration(&self, element: usize) -> Option<Configuration> {
        match self.records.elements[element].what {
            What::Provider { info, aliased, .. } => Some(Configuration {
                element,
                info,
                aliased,
            }),
            _ => None,
        }
    }

    fn default_of(&self, provider: &ProviderInfo) -> Option<Configuration> {
        let defaults = self.stacks[self.place.stack].default_providers.iter();
        defaults
            .filter_map(|element| self.as_configuration(*element))
            .find(|choice| is_same(choice.info, provider))
    }

    fn configuration(&mut self, provider: &Term, at: At) -> Option<Configuration> {
        self.at(at, |resolver| {
            let element = match locate(provider) {
                Some((element, _)) => Some(resolver.own(element)?),
                None => None,
            };
            let choice = element
                .filter(|element| !resolver.is_foreign(*element))
                .and_then(|element| resolver.as_configuration(element));
            if choice.is_none() {
                resolver.error(
                    "this is not a provider of the same stack",
                    "configure the provider in this stack too",
                );
            }
            choice
        })
    }

    /// A provider with a block that must always be there needs a configuration even if it is empty.
    pub(super) fn implied_configurations(&mut self) {
        let used = self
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
            self.at(at, |resolver| {
                let body =
                    resolver.arguments(&Term::structure(Body::new(schema)), Mode::Argument, &[]);
                resolver.emit(
                    Block::new("provider", [name.into()], body),
                    format!("provider.{name}"),
                );
            });
        }
    }

    pub(super) fn required_providers(&mut self) -> Option<Item> {
        let stack = &self.records.stacks[self.place.stack];
        let entry = |(name, requirement): (&&'static str, &Requirement)| {
            let pinned = stack
                .required_providers
                .iter()
                .rev()
                .find(|pinned| is_same(pinned.value.0, requirement.info));
            let asked = || {
                requirement
                    .versions
                    .iter()
                    .copied()
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            let version = pinned.map_or_else(asked, |pinned| pinned.value.1.clone());
            let mut entries = vec![("source", Syntax::text(requirement.info.source))];
            if !version.is_empty() {
                entries.push(("version", Syntax::text(version)));
            }
            if stack.is_module && !requirement.aliases.is_empty() {
                let aliases = requirement
                    .aliases
                    .iter()
                    .map(|alias| Syntax::keyword(format!("{name}.{}", &**alias)));
                entries.push(("configuration_aliases", Syntax::List(aliases.collect())));
            }
            Item::styled(*name, Style::Literal, Syntax::object(entries))
        };
        let entries: Vec<Item> = self.stacks[self.place.stack]
            .providers
            .iter()
            .map(entry)
            .collect();
        (!entries.is_empty()).then(|| Item::block("required_providers", entries))
    }
}
