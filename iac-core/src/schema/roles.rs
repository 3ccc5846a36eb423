//! What a derived struct stands for: a provider, a resource or a module.

use super::{HasShape, NodeKind, Shape};

const REGISTRIES: [&str; 2] = ["registry.opentofu.org", "registry.terraform.io"];

/// A provider, as a type that uses it names it.
pub struct ProviderInfo {
    pub(crate) source: &'static str,
    /// Empty for any version.
    pub(crate) version: &'static str,
    name: &'static str,
    /// Its configuration, if a type derives it.
    pub(crate) schema: Option<fn() -> Shape>,
}

impl ProviderInfo {
    /// A provider without a type for its configuration.
    pub const fn new(source: &'static str, version: &'static str) -> Self {
        Self {
            source,
            version,
            name: "",
            schema: None,
        }
    }

    /// `T` configures it. `name` is its local name, or empty for the end of its source.
    pub const fn configured_by<T: HasShape>(self, name: &'static str) -> Self {
        Self {
            name,
            schema: Some(T::SHAPE),
            ..self
        }
    }

    pub(crate) fn local_name(&self) -> &'static str {
        match self.name {
            "" => self.source.rsplit('/').next().unwrap_or(self.source),
            name => name,
        }
    }

    /// Whether both have one source. Case does not count, and a source without a host is on the
    /// engine's own registry, whichever that is.
    pub(crate) fn is(&self, other: &Self) -> bool {
        let is_on_registry = |long: &str, short: &str| {
            let (host, rest) = long.split_once('/').unwrap_or_default();
            rest.eq_ignore_ascii_case(short)
                && REGISTRIES.iter().any(|it| it.eq_ignore_ascii_case(host))
        };
        self.source == other.source
            || self.source.eq_ignore_ascii_case(other.source)
            || is_on_registry(self.source, other.source)
            || is_on_registry(other.source, self.source)
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.source == "terraform.io/builtin/terraform"
    }
}

/// What [`Scope::add`](crate::Scope::add) makes of a type.
pub struct ResourceInfo {
    pub(crate) kind: NodeKind,
    /// The resource's type, or the module's source.
    pub(crate) name: &'static str,
    pub(crate) provider: Option<&'static ProviderInfo>,
    /// A module's version, or empty.
    pub(crate) version: &'static str,
    pub(crate) outputs: Option<fn() -> Shape>,
    /// The `apiVersion` and `kind` of a Kubernetes kind.
    pub(crate) kubernetes: Option<(&'static str, &'static str)>,
}

impl ResourceInfo {
    /// A resource.
    pub const fn managed(name: &'static str, provider: &'static ProviderInfo) -> Self {
        Self {
            kind: NodeKind::Resource,
            provider: Some(provider),
            ..Self::module(name, "")
        }
    }

    /// A data source.
    pub const fn data(name: &'static str, provider: &'static ProviderInfo) -> Self {
        Self {
            kind: NodeKind::Data,
            ..Self::managed(name, provider)
        }
    }

    /// An ephemeral resource.
    pub const fn ephemeral(name: &'static str, provider: &'static ProviderInfo) -> Self {
        Self {
            kind: NodeKind::Ephemeral,
            ..Self::managed(name, provider)
        }
    }

    /// An action.
    pub const fn action(name: &'static str, provider: &'static ProviderInfo) -> Self {
        Self {
            kind: NodeKind::Action,
            ..Self::managed(name, provider)
        }
    }

    /// A Kubernetes kind.
    pub const fn kubernetes(
        api_version: &'static str,
        kind: &'static str,
        provider: &'static ProviderInfo,
    ) -> Self {
        Self {
            kubernetes: Some((api_version, kind)),
            ..Self::managed("kubernetes_manifest", provider)
        }
    }

    /// A module.
    pub const fn module(source: &'static str, version: &'static str) -> Self {
        Self {
            kind: NodeKind::Module,
            name: source,
            provider: None,
            version,
            outputs: None,
            kubernetes: None,
        }
    }

    /// Whether the struct describes one attribute of the resource, and not the resource itself.
    pub(crate) fn has_payload(&self) -> bool {
        self.kubernetes.is_some()
    }

    /// `T` holds the module's outputs.
    pub const fn outputs<T: HasShape>(self) -> Self {
        Self {
            outputs: Some(T::SHAPE),
            ..self
        }
    }
}
