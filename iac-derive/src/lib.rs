//! The macros of iac-core, which re-exports and documents them. Depend on that crate instead.
//!
//! A derive goes through one module a stage: `attributes`, `model`, `checks`, `expand`. A mistake
//! does not stop it: what is left is still expanded, so that one typo gives one message.

mod attributes;
mod checks;
mod enumeration;
mod expand;
mod field_type;
mod functions;
mod model;
mod rename;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::model::{Derive, Model};

/// Makes a struct a resource, a data source, an ephemeral resource or a Kubernetes kind.
#[proc_macro_derive(Resource, attributes(tf))]
pub fn derive_resource(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Resource, input)
}

/// Makes a struct a nested block or object, or the type of a variable, output or loop value.
#[proc_macro_derive(Block, attributes(tf))]
pub fn derive_block(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Block, input)
}

/// Makes a struct a provider's configuration.
#[proc_macro_derive(Provider, attributes(tf))]
pub fn derive_provider(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Provider, input)
}

/// Makes a struct a state backend's configuration.
#[proc_macro_derive(Backend, attributes(tf))]
pub fn derive_backend(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Backend, input)
}

/// Makes a struct the inputs of a Terraform module.
#[proc_macro_derive(Module, attributes(tf))]
pub fn derive_module(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Module, input)
}

/// Makes a unit enum a field type that is written as a string.
#[proc_macro_derive(Enum, attributes(tf))]
pub fn derive_enum(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    with_errors(|errors| enumeration::expand(&input, errors))
}

#[doc(hidden)]
#[proc_macro]
pub fn __template(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as functions::Format)
        .template()
        .into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __raw(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as functions::Format).raw().into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __value(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as functions::Document)
        .expand()
        .into()
}

fn derive_struct(derive: Derive, input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    with_errors(|errors| {
        Model::new(derive, &input, errors)
            .map(|model| expand::all(&model))
            .unwrap_or_default()
    })
}

fn with_errors(expand: impl FnOnce(&mut Errors) -> proc_macro2::TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let mut tokens = expand(&mut errors);
    tokens.extend(errors.0.into_iter().map(syn::Error::into_compile_error));
    tokens.into()
}

/// Every mistake in one derive.
#[derive(Default)]
struct Errors(Vec<syn::Error>);

impl Errors {
    fn at(&mut self, span: proc_macro2::Span, message: impl std::fmt::Display) {
        self.0.push(syn::Error::new(span, message));
    }

    fn on(&mut self, tokens: impl quote::ToTokens, message: impl std::fmt::Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }
}
