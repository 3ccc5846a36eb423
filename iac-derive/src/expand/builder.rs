//! The builder: one type parameter for each required field, and none for the others.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::{Expansion, Member, Names};
use crate::model::Role;

pub fn declaration(expansion: &Expansion, core: &TokenStream) -> TokenStream {
    let Expansion { model, builder, .. } = expansion;
    let (visibility, states) = (&model.visibility, states(expansion));
    let docs = format!(
        "Configures a [`{}`]. Without parameters, this names a finished builder.",
        model.ident
    );
    quote! {
        #[doc = #docs]
        #[must_use = "a builder does nothing until it is added to a scope or put into a field"]
        #visibility struct #builder<#(#states = #core::Given),*>(#core::Draft<(#(#states,)*)>);
    }
}

/// The builder with no field set.
pub fn empty_type(expansion: &Expansion) -> TokenStream {
    let builder = &expansion.builder;
    let missing = required(expansion).map(|_| quote!(__iac::Missing));
    quote!(#builder<#(#missing),*>)
}

pub fn impls(expansion: &Expansion) -> TokenStream {
    let Expansion { model, builder, .. } = expansion;
    let (ident, states, empty) = (&model.ident, states(expansion), empty_type(expansion));
    let generics = quote!(<#(#states),*>);
    let methods = methods(expansion, &states);
    let (state, completeness) = if states.is_empty() {
        (quote!(__iac::Given), TokenStream::new())
    } else {
        (quote!(Self), completeness(expansion, &states))
    };
    quote! {
        impl #ident {
            /// Starts a builder with no field set.
            #[inline]
            pub fn builder() -> #empty { #builder(__iac::Draft::new::<Self>()) }
        }
        impl #generics #builder #generics { #methods }
        impl #generics __iac::Value for #builder #generics {
            type Type = #ident;
            type State = #state;
            #[inline]
            fn term(&self) -> __iac::Term { self.0.term() }
        }
        impl #generics __iac::Clone for #builder #generics {
            #[inline]
            fn clone(&self) -> Self { Self(self.0.duplicate()) }
        }
        #completeness
    }
}

fn required<'a>(expansion: &'a Expansion) -> impl Iterator<Item = &'a Member<'a>> {
    expansion
        .members
        .iter()
        .filter(|member| member.field.is_required())
}

fn states(expansion: &Expansion) -> Vec<Ident> {
    (0..required(expansion).count())
        .map(|position| format_ident!("__S{position}"))
        .collect()
}

/// A trait for each required field, so that the compiler's message can name the field.
fn completeness(expansion: &Expansion, states: &[Ident]) -> TokenStream {
    let Expansion { model, builder, .. } = expansion;
    let traits: Vec<_> = required(expansion)
        .map(|member| format_ident!("__{}_is_set", member.field.stem))
        .collect();
    let messages = required(expansion)
        .map(|member| format!("required argument `{}` is not set", member.field.stem));
    let labels = required(expansion).map(|member| {
        format!(
            "call `.{}(..)` on this `{}` builder",
            member.field.ident, model.ident
        )
    });
    quote! {
        #(
            #[allow(non_camel_case_types)]
            #[diagnostic::on_unimplemented(message = #messages, label = #labels)]
            pub trait #traits {}
            impl #traits for __iac::Given {}
        )*
        impl<#(#states: #traits),*> __iac::Complete for #builder<#(#states),*> {}
    }
}

fn methods(expansion: &Expansion, states: &[Ident]) -> TokenStream {
    let builder = &expansion.builder;
    let mut names = Names::new(expansion.model);
    let mut tokens = TokenStream::new();
    let mut position = 0;
    for member in expansion
        .members
        .iter()
        .filter(|member| !member.field.is_computed())
    {
        let Member {
            field,
            index,
            argument,
            store,
            deprecation,
            ..
        } = member;
        let returned = if field.is_required() {
            let next = states.iter().enumerate().map(|(other, state)| {
                if other == position {
                    quote!(__iac::Given)
                } else {
                    quote!(#state)
                }
            });
            let returned = quote!(#builder<#(#next),*>);
            position += 1;
            returned
        } else {
            quote!(Self)
        };

        let mut setter = field.ident.clone();
        if let Some(nested) = field.nested() {
            let closure = if field.ty.is_sequence() {
                Some(("Appends an item to", quote!(append)))
            } else {
                field
                    .ty
                    .collections
                    .is_empty()
                    .then(|| ("Builds", quote!(build)))
            };
            let put = names.around("put_", field, "");
            let name = std::mem::replace(&mut setter, put);
            tokens.extend(match closure {
                Some((verb, method)) => {
                    let docs = member.docs(verb);
                    quote_spanned! {member.span=>
                        #[doc = #docs] #[track_caller] #deprecation
                        pub fn #name<__V: __iac::Built<#nested>>(
                            self,
                            build: impl __iac::FnOnce(<#nested as __iac::Block>::Builder) -> __V,
                        ) -> #returned { #builder(self.0.#method::<#nested, _, _>(#index, build)) }
                    }
                }
                // A map or a nested collection has no single item to build.
                None => {
                    let docs = member.docs("Sets");
                    quote_spanned! {member.span=>
                        #[doc = #docs] #[track_caller] #deprecation
                        pub fn #name(self, value: #argument) -> #returned { #builder(self.0.#store(#index, value)) }
                    }
                }
            });
        }
        let docs = member.docs(if field.nested().is_some() {
            "Replaces"
        } else {
            "Sets"
        });
        tokens.extend(quote_spanned! {member.span=>
            #[doc = #docs] #[track_caller] #deprecation
            pub fn #setter(self, value: #argument) -> #returned { #builder(self.0.#store(#index, value)) }
        });
    }
    if let Role::Backend { .. } = expansion.model.role {
        tokens.extend(backend_options(&mut names));
    }
    tokens
}

fn backend_options(names: &mut Names) -> TokenStream {
    let option = names.free("option".into(), Span::call_site());
    let secret_option = names.free("secret_option".into(), Span::call_site());
    quote! {
        /// Sets an option that this type has no field for. Stacks that read this state get it too.
        #[track_caller]
        pub fn #option(self, name: &__iac::Str, value: impl __iac::IntoExpr<__iac::Any>) -> Self {
            Self(self.0.extra(name, value, false))
        }
        /// Sets a credential that this type has no field for. It is never copied to another stack.
        #[track_caller]
        pub fn #secret_option(self, name: &__iac::Str, value: impl __iac::IntoExpr<__iac::Any>) -> Self {
            Self(self.0.extra(name, value, true))
        }
    }
}
