//! The macros of iac-core, which re-exports them. Depend on that crate instead.
//!
//! `read` parses a struct's `attributes` into the `model` and has the `checks` look at each part;
//! `expand` then writes the code. A mistake does not stop a derive: what is left is still
//! expanded, so that one typo gives one message.

mod attributes;
mod checks;
mod enumeration;
mod errors;
mod expand;
mod field_type;
mod functions;
mod model;
mod read;
mod rename;
mod rules;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::errors::Errors;
use crate::model::Derive;

#[doc = include_str!("../docs/resource.md")]
#[doc = include_str!("../docs/every_struct.md")]
#[proc_macro_derive(Resource, attributes(tf))]
pub fn derive_resource(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Resource, input)
}

#[doc = include_str!("../docs/block.md")]
#[doc = include_str!("../docs/every_struct.md")]
#[proc_macro_derive(Block, attributes(tf))]
pub fn derive_block(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Block, input)
}

#[doc = include_str!("../docs/variables.md")]
#[doc = include_str!("../docs/every_struct.md")]
#[proc_macro_derive(Variables, attributes(tf))]
pub fn derive_variables(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Variables, input)
}

#[doc = include_str!("../docs/provider.md")]
#[doc = include_str!("../docs/every_struct.md")]
#[proc_macro_derive(Provider, attributes(tf))]
pub fn derive_provider(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Provider, input)
}

#[doc = include_str!("../docs/backend.md")]
#[doc = include_str!("../docs/every_struct.md")]
#[proc_macro_derive(Backend, attributes(tf))]
pub fn derive_backend(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Backend, input)
}

#[doc = include_str!("../docs/module.md")]
#[doc = include_str!("../docs/every_struct.md")]
#[proc_macro_derive(Module, attributes(tf))]
pub fn derive_module(input: TokenStream) -> TokenStream {
    derive_struct(Derive::Module, input)
}

#[doc = include_str!("../docs/enum.md")]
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
        read::model(derive, &input, errors)
            .map(|model| expand::all(&model))
            .unwrap_or_default()
    })
}

fn with_errors(expand: impl FnOnce(&mut Errors) -> proc_macro2::TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let mut tokens = expand(&mut errors);
    tokens.extend(errors.into_tokens());
    tokens.into()
}
