//! What makes a struct a resource, provider, backend or module.

use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

use super::Expansion;
use crate::attributes::ProviderOption;
use crate::model::{Mode, Role};

pub fn kind(role: &Role) -> TokenStream {
    match role {
        Role::Block => quote!(__iac::kind::Nested),
        Role::Resource {
            mode: Mode::Data, ..
        } => quote!(__iac::kind::Data),
        Role::Resource {
            mode: Mode::Ephemeral,
            ..
        } => quote!(__iac::kind::Ephemeral),
        Role::Resource { .. } => quote!(__iac::kind::Managed),
        Role::Provider { .. } => quote!(__iac::kind::Provider),
        Role::Backend { .. } => quote!(__iac::kind::Backend),
        Role::Module { .. } => quote!(__iac::kind::Module),
    }
}

pub fn impls(expansion: &Expansion) -> TokenStream {
    let Expansion { model, handle, .. } = expansion;
    let ident = &model.ident;
    let resource = |info| quote!(impl __iac::Resource for #ident { const INFO: &'static __iac::ResourceInfo = &__iac::ResourceInfo::#info; });
    let role = match &model.role {
        Role::Block => return TokenStream::new(),
        Role::Resource {
            mode,
            name,
            provider,
            version,
        } => {
            let provider = provider_info(provider.as_ref(), version.as_ref());
            resource(match mode {
                Mode::Managed => quote!(managed(#name, #provider)),
                Mode::Data => quote!(data(#name, #provider)),
                Mode::Ephemeral => quote!(ephemeral(#name, #provider)),
                Mode::Kubernetes { api_version } => {
                    quote!(kubernetes(#api_version, #name, #provider))
                }
            })
        }
        Role::Module {
            source,
            version,
            outputs,
        } => {
            let (version, outputs) = (text(version.as_ref()), outputs.iter());
            resource(quote!(module(#source, #version) #(.outputs::<#outputs>())*))
        }
        Role::Provider {
            source,
            version,
            name,
        } => {
            let (version, name) = (text(version.as_ref()), text(name.as_ref()));
            quote! {
                impl __iac::Provider for #ident {
                    const INFO: &'static __iac::ProviderInfo =
                        &__iac::ProviderInfo::new(#source, #version).configured_by::<Self>(#name);
                }
            }
        }
        Role::Backend { name } => {
            quote!(impl __iac::Backend for #ident { const NAME: &'static __iac::Str = #name; })
        }
    };
    let (kind, kubernetes) = (kind(&model.role), kubernetes(expansion));
    quote! {
        #role
        #kubernetes
        impl __iac::Debug for #handle {
            #[inline]
            fn fmt(&self, formatter: &mut __iac::Formatter<'_>) -> __iac::FmtResult { self.0.describe(formatter) }
        }
        impl __iac::Element for #handle {
            type Of = #ident;
            type Kind = #kind;
            #[inline]
            fn __cursor(&self) -> &__iac::Cursor { &self.0 }
        }
    }
}

/// Lookups and a manifest's own methods are generic in iac-core, and need only these.
fn kubernetes(Expansion { model, members, .. }: &Expansion) -> Option<TokenStream> {
    let ident = &model.ident;
    let status = members.iter().filter(|it| model.is_status(it.field));
    let status = status.map(|member| &member.expression);
    model.is_kubernetes_kind().then(|| {
        quote! {
            impl __iac::KubernetesKind for #ident {}
            #(impl __iac::HasStatus for #ident { type Status = #status; })*
        }
    })
}

fn provider_info(provider: Option<&ProviderOption>, version: Option<&LitStr>) -> TokenStream {
    let source = match provider {
        Some(ProviderOption::Type(ty)) => return quote!(<#ty as __iac::Provider>::INFO),
        Some(ProviderOption::Source(source)) => source.value(),
        // Only a Kubernetes kind may leave its provider out.
        None => "hashicorp/kubernetes".to_owned(),
    };
    let version = text(version);
    quote!(&__iac::ProviderInfo::new(#source, #version))
}

/// iac-core reads an empty text as "not given".
fn text(option: Option<&LitStr>) -> String {
    option.map(LitStr::value).unwrap_or_default()
}
