//! Provider schemas.

mod fixes;
mod functions;
mod identity;
mod lower;
mod rules;
mod schema;
mod tree;

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use crate::outline::Struct;
use crate::probe::Validator;
use crate::rule::stored;
use crate::{Error, Files, Result};
use identity::Identity;
pub use rules::RuleCounts;
use tree::{KINDS, Kind, Tree};

/// Generates the types of one provider from the output of `tofu providers schema -json`.
#[derive(Debug)]
#[must_use]
pub struct ProviderGenerator {
    providers: BTreeMap<String, schema::Provider>,
    provider: Option<String>,
    version: Option<String>,
    types: Vec<String>,
    /// The name and the source under which a project requires it. Then only `types` are wanted.
    requirement: Option<(String, String)>,
    descriptions: bool,
    feature: Option<fn(&str) -> Option<&'static str>>,
}

impl ProviderGenerator {
    /// Reads a schema: UTF-8 or UTF-16, with or without a byte order mark.
    pub fn from_schema(bytes: &[u8]) -> Result<Self> {
        Ok(Self {
            providers: schema::parse(bytes)?,
            provider: None,
            version: None,
            types: Vec::new(),
            requirement: None,
            descriptions: true,
            feature: None,
        })
    }

    /// The sources of the providers in the schema, such as `hashicorp/aws`.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.providers.keys().map(|full| identity::source(full))
    }

    /// Chooses a provider by name or source. Needed only if the schema has several.
    ///
    /// A source without a host suits both engines. Give the host to tie the types to one registry.
    pub fn provider(mut self, source: impl Into<String>) -> Self {
        self.provider = Some(source.into());
        self
    }

    /// The provider's version, which a schema does not record.
    ///
    /// Stacks then require a compatible one: `6.46.0` gives `~> 6.46`. A constraint is kept as it is.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.version = Some(version.into());
        self
    }

    /// Generates only these types. With none given, all are generated.
    ///
    /// `tls_private_key` chooses every kind of type with that name; `resource.`, `data.`,
    /// `ephemeral.` or `action.` before it chooses one. A trailing `*` matches any ending.
    pub fn types(mut self, types: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.types.extend(types.into_iter().map(Into::into));
        self
    }

    /// Whether the provider's description texts go into the doc comments. They do by default.
    pub fn descriptions(mut self, include: bool) -> Self {
        self.descriptions = include;
        self
    }

    /// Puts each type behind the cargo feature that `feature` gives for its Terraform name.
    pub fn features(mut self, feature: fn(&str) -> Option<&'static str>) -> Self {
        self.feature = Some(feature);
        self
    }

    /// The provider's configuration, its functions and the chosen types.
    pub fn generate(&self) -> Result<Files> {
        Ok(self.tree()?.build(HashMap::new())?.files)
    }

    /// The same types, with the rules that the real provider has for their fields: allowed values,
    /// ranges, lengths, formats and conflicts. It learns them by having junk validated.
    ///
    /// `folder` is a scratch folder in which the engine is initialized. Its configuration only
    /// requires the provider, under the last part of its source, such as `tls`. Files called
    /// `probe_*.tf` come and go there. `validate` runs `validate -json` in it and returns the
    /// standard output, whatever the exit code. It is called about ten times.
    pub fn generate_with_rules(
        &self,
        folder: impl AsRef<Path>,
        validate: impl FnMut() -> io::Result<Vec<u8>>,
    ) -> Result<(Files, RuleCounts)> {
        let (rules, counts) = self.learn_rules(folder, validate)?;
        Ok((self.generate_with_learnt(&rules)?, counts))
    }

    /// The types with the rules that [`learn_rules`](Self::learn_rules) gave for them.
    #[doc(hidden)]
    pub fn generate_with_learnt(&self, rules: &str) -> Result<Files> {
        Ok(self.tree()?.build(stored::from_text(rules)?)?.files)
    }

    /// The first half of [`generate_with_rules`](Self::generate_with_rules): the rules as text to keep.
    #[doc(hidden)]
    pub fn learn_rules(
        &self,
        folder: impl AsRef<Path>,
        mut validate: impl FnMut() -> io::Result<Vec<u8>>,
    ) -> Result<(String, RuleCounts)> {
        let (address, provider) = self.chosen_provider()?;
        let type_names = Vec::from_iter(provider.resource_schemas.keys().map(String::as_str));
        let name = Identity::new(address, None).name;
        let validator = Validator::new(folder.as_ref(), name, &mut validate);
        // A struct's rules depend on every path that uses it, which only the whole layout tells.
        let plain = self.tree()?.build(HashMap::new())?;
        let (rules, counts) = rules::learn(&plain.shapes, &plain.usages, &type_names, validator)?;
        Ok((stored::to_text(&rules), counts))
    }

    fn tree(&self) -> Result<Tree<'_>> {
        let (address, provider) = self.chosen_provider()?;
        let mut identity = Identity::new(address, self.version.as_deref());
        if self
            .provider
            .as_ref()
            .is_some_and(|it| it.eq_ignore_ascii_case(address))
        {
            identity.source = address;
        }
        for pattern in &self.types {
            check_pattern(pattern, provider, identity.source)?;
        }
        Ok(Tree::new(self, identity, provider))
    }

    /// Only `types`, which may be none, of the provider that a project requires as `name`.
    #[doc(hidden)]
    pub fn generate_as(&mut self, name: &str, source: &str, types: Vec<String>) -> Result<Files> {
        (self.requirement, self.types) = (Some((name.to_owned(), source.to_owned())), types);
        self.generate()
    }

    /// The struct of a `resource`, `data` or `ephemeral` type, or else of the configuration.
    #[doc(hidden)]
    pub fn outline(&self, kind: &str, type_name: &str) -> Result<Option<Struct>> {
        let (address, provider) = self.chosen_provider()?;
        let kind = KINDS.iter().find(|it| it.key == kind);
        Tree::new(self, Identity::new(address, None), provider).outline(kind.zip(Some(type_name)))
    }

    fn chosen_provider(&self) -> Result<(&String, &schema::Provider)> {
        let wanted = self.provider.as_deref().map(identity::source);
        let mut found = self.providers.iter().filter(|(address, _)| {
            let address = format!("/{}", address.to_lowercase());
            wanted.is_none_or(|wanted| address.ends_with(&format!("/{}", wanted.to_lowercase())))
        });
        let all = self.sources().collect::<Vec<_>>().join(", ");
        match (found.next(), found.next()) {
            (Some(provider), None) => Ok(provider),
            (Some(_), Some(_)) => Err(Error::new(format!(
                "the schema has several providers; choose one of {all}"
            ))),
            (None, _) => Err(Error::new(format!(
                "the schema has no provider `{}`, only {all}",
                wanted.unwrap_or_default()
            ))),
        }
    }

    fn wants(&self, kind: &Kind, type_name: &str) -> bool {
        (self.types.is_empty() && self.requirement.is_none())
            || self.types.iter().any(|p| matches(p, kind, type_name))
    }
}

fn matches(pattern: &str, kind: &Kind, type_name: &str) -> bool {
    let (key, name) = pattern.split_once('.').unwrap_or((kind.key, pattern));
    key == kind.key
        && match name.strip_suffix('*') {
            Some(start) => type_name.starts_with(start),
            None => type_name == name,
        }
}

/// A pattern that matches nothing is a mistake, which would otherwise show as a missing type.
fn check_pattern(pattern: &str, provider: &schema::Provider, source: &str) -> Result<()> {
    let types = || {
        let of_kind = |kind: &'static Kind| (kind.schemas)(provider).keys().map(move |n| (kind, n));
        KINDS.iter().flat_map(of_kind)
    };
    if types().any(|(kind, name)| matches(pattern, kind, name)) {
        return Ok(());
    }
    let name = pattern.rsplit('.').next().unwrap_or(pattern);
    let nearest = types()
        .map(|(_, known)| known)
        .min_by_key(|known| strsim::levenshtein(name, known));
    let hint = nearest.map_or(String::new(), |known| format!("; the nearest is `{known}`"));
    Err(Error::new(format!(
        "{source} has no type `{pattern}`{hint}"
    )))
}
