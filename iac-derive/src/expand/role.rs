//! What makes a struct a resource, provider, backend or module.

use syn::LitStr;

use super::Expansion;
use super::code::Code;
use crate::attributes::ProviderOption;
use crate::model::{Mode, Role};

/// The name of one of iac-core's kinds.
pub fn kind(role: &Role) -> &'static str {
    match role {
        Role::Block => "Nested",
        Role::Resource { mode, .. } => match mode {
            Mode::Data => "Data",
            Mode::Ephemeral => "Ephemeral",
            Mode::Action => "Action",
            Mode::Managed | Mode::Kubernetes { .. } => "Managed",
        },
        Role::Provider { .. } => "Provider",
        Role::Backend { .. } => "Backend",
        Role::Module { .. } => "Module",
    }
}

pub fn impls(expansion: &Expansion) -> String {
    let Some(role) = role(expansion) else {
        return String::new();
    };
    let Expansion { name, handle, .. } = expansion;
    let (kind, kubernetes) = (kind(&expansion.model.role), kubernetes(expansion));
    format!(
        "{role} {kubernetes}
        impl __iac::Debug for {handle} {{
            #[inline]
            fn fmt(&self, formatter: &mut __iac::Formatter<'_>) -> __iac::FmtResult {{
                self.0.describe(formatter)
            }}
        }}
        impl __iac::Element for {handle} {{
            type Of = {name};
            type Kind = __iac::kind::{kind};
            #[inline]
            fn __cursor(&self) -> &__iac::Cursor {{ &self.0 }}
        }}"
    )
}

fn role(expansion: &Expansion) -> Option<String> {
    let (ty, code) = (&expansion.name, expansion.code);
    let definition = match &expansion.model.role {
        Role::Module {
            define: Some(define),
            ..
        } => format!(
            "const DEFINE: __iac::Option<fn(&dyn __iac::Erased)> =
                __iac::Option::Some @(|module| __iac::define::<Self> @(module, {}));",
            code.hole(define)
        ),
        _ => String::new(),
    };
    let resource = |info: String| {
        format!(
            "impl __iac::Resource for {ty} @{{
                {definition}
                const INFO: &'static __iac::ResourceInfo = &__iac::ResourceInfo::{info};
            }}"
        )
    };
    Some(match &expansion.model.role {
        Role::Block => return None,
        Role::Resource {
            mode,
            name,
            provider,
            identity,
            version,
        } => {
            let provider = provider_info(provider.as_ref(), version.as_ref(), code);
            let identity = identity.as_ref().map_or_else(String::new, |it| {
                format!(
                    "impl __iac::HasIdentity for {ty} @{{ type Identity = {}; }}",
                    code.hole(it)
                )
            });
            identity
                + &resource(match mode {
                    Mode::Managed => format!("managed @({name:?}, {provider})"),
                    Mode::Data => format!("data @({name:?}, {provider})"),
                    Mode::Ephemeral => format!("ephemeral @({name:?}, {provider})"),
                    Mode::Action => format!("action @({name:?}, {provider})"),
                    Mode::Kubernetes { api_version } => {
                        format!("kubernetes @({api_version:?}, {name:?}, {provider})")
                    }
                })
        }
        Role::Module {
            source,
            version,
            outputs,
            ..
        } => {
            let version = text(version.as_ref());
            let outputs = outputs.as_ref().map_or_else(String::new, |outputs| {
                format!(".outputs::<{}>()", code.hole(outputs))
            });
            resource(format!("module({source:?}, {version:?}){outputs}"))
        }
        Role::Provider {
            source,
            version,
            name,
        } => {
            let (version, name) = (text(version.as_ref()), text(name.as_ref()));
            let source = with_legal_name(source);
            format!(
                "impl __iac::Provider for {ty} {{
                    const INFO: &'static __iac::ProviderInfo =
                        &__iac::ProviderInfo::new({source:?}, {version:?}).configured_by::<Self>({name:?});
                }}"
            )
        }
        Role::Backend { name } => {
            format!(
                "impl __iac::Backend for {ty} {{ const NAME: &'static __iac::Str = {name:?}; }}"
            )
        }
    })
}

/// Lookups and a manifest's own methods are generic in iac-core, and need only these.
fn kubernetes(expansion: &Expansion) -> String {
    let Expansion { model, name, .. } = expansion;
    if !model.is_kubernetes_kind() {
        return String::new();
    }
    let mut text = format!("impl __iac::KubernetesKind for {name} {{}}");
    let mut members = expansion.members.iter();
    if let Some(status) = members.find(|member| model.is_status(member.field)) {
        let status = &status.expression;
        text += &format!("impl __iac::HasStatus for {name} @{{ type Status = {status}; }}");
    }
    text
}

fn provider_info(
    provider: Option<&ProviderOption>,
    version: Option<&LitStr>,
    code: &Code,
) -> String {
    let source = match provider {
        Some(ProviderOption::Type(ty)) => {
            return format!("<{} as __iac::Provider>::INFO", code.hole(ty));
        }
        Some(ProviderOption::Source(source)) => with_legal_name(&source.value()),
        // Only a Kubernetes kind may leave its provider out.
        None => "hashicorp/kubernetes".to_owned(),
    };
    format!("&__iac::ProviderInfo::new({source:?}, {:?})", text(version))
}

/// Case does not count in a source, but its last part is also a local name, which must be lower case.
fn with_legal_name(source: &str) -> String {
    let (namespace, name) = source.split_at(source.rfind('/').unwrap_or(0));
    format!("{namespace}{}", name.to_lowercase())
}

/// iac-core reads an empty text as "not given".
fn text(option: Option<&LitStr>) -> String {
    option.map(LitStr::value).unwrap_or_default()
}
