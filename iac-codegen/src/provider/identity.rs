//! What a provider is called, and where it is documented.

use crate::rust::{doc, names};

const DEFAULT_REGISTRIES: [&str; 2] = ["registry.terraform.io/", "registry.opentofu.org/"];

pub(super) struct Identity<'a> {
    /// As in `required_providers`, such as `hashicorp/aws`.
    pub source: &'a str,
    /// The last part of the source.
    pub name: &'a str,
    version: Option<&'a str>,
}

/// An address without either engine's default registry, so that it suits both.
pub(super) fn source(address: &str) -> &str {
    let stripped = |registry| address.strip_prefix(registry);
    DEFAULT_REGISTRIES
        .into_iter()
        .find_map(stripped)
        .unwrap_or(address)
}

impl<'a> Identity<'a> {
    pub fn new(address: &'a str, version: Option<&'a str>) -> Self {
        Self {
            source: source(address),
            name: address.rsplit('/').next().unwrap_or(address),
            version,
        }
    }

    pub fn struct_name(&self) -> String {
        format!("{}Provider", names::pascal(self.name))
    }

    /// `s3_bucket` for `aws_s3_bucket`. The types of `google-beta` start with `google_`.
    pub fn short_name<'t>(&self, type_name: &'t str) -> &'t str {
        let family = self.name.split('-').next().unwrap_or(self.name);
        [self.name, family]
            .into_iter()
            .find_map(|prefix| type_name.strip_prefix(prefix)?.strip_prefix('_'))
            .unwrap_or(type_name)
    }

    /// The version, unless it is a constraint.
    fn exact_version(&self) -> Option<[u64; 3]> {
        let parts = self.version?.split('.').map(|part| part.parse().ok());
        parts.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// Admits the later releases that promise to be compatible.
    pub fn constraint(&self) -> Option<String> {
        match self.exact_version() {
            Some([0, minor, patch]) => Some(format!("~> 0.{minor}.{patch}")),
            Some([major, minor, _]) => Some(format!("~> {major}.{minor}")),
            None => self.version.map(str::to_owned),
        }
    }

    /// Such as "`hashicorp/aws` 6.46.0".
    pub fn title(&self) -> String {
        match self.exact_version().and(self.version) {
            Some(version) => format!("{} {version}", doc::code(self.source)),
            None => doc::code(self.source),
        }
    }

    /// A sentence that links to `page` of the provider's docs; empty for a private registry.
    pub fn link(&self, page: &str) -> String {
        let source = source(self.source);
        let plain = |c: char| c.is_ascii_alphanumeric() || "/_-".contains(c);
        if source.matches('/').count() != 1 || !source.chars().chain(page.chars()).all(plain) {
            return String::new();
        }
        let version = self.exact_version().and(self.version).unwrap_or("latest");
        format!(
            "See [its documentation](https://registry.terraform.io/providers/{}/{version}/docs{page}).",
            source
        )
    }
}
