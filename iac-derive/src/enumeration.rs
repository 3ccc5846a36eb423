//! `#[derive(Enum)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields};

use crate::attributes::{self, FieldOptions, TypeOptions};
use crate::errors::Errors;
use crate::expand::code::{Code, scoped};

pub fn expand(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let options =
        attributes::parse::<TypeOptions>(&input.attrs, &["rename_all", "crate"], errors).options;
    let ident = &input.ident;
    let Data::Enum(data) = &input.data else {
        errors.on(ident, "`Enum` needs an enum; a struct can derive `Block`");
        return TokenStream::new();
    };
    if data.variants.is_empty() || !input.generics.params.is_empty() {
        errors.on(ident, "`Enum` needs at least one variant, and no generics");
        return TokenStream::new();
    }

    let mut names: Vec<String> = Vec::new();
    for variant in &data.variants {
        if !matches!(variant.fields, Fields::Unit) {
            errors.on(
                &variant.fields,
                "a variant is written as a string, so it cannot hold data; remove this",
            );
        }
        let rename = attributes::parse::<FieldOptions>(&variant.attrs, &["rename"], errors)
            .options
            .rename;
        let own = variant.ident.unraw().to_string();
        let name = match (rename, options.rename_all) {
            (Some(name), _) => name.value(),
            (None, Some(rule)) => rule.variant(&own),
            (None, None) => own,
        };
        if names.contains(&name) {
            errors.on(
                &variant.ident,
                format!("another variant is already written as \"{name}\"; `rename` one of them"),
            );
        }
        names.push(name);
    }

    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let units = data
        .variants
        .iter()
        .filter(|variant| matches!(variant.fields, Fields::Unit));
    let read = if units.count() == variants.len() {
        let (first, later, positions) = (variants[0], &variants[1..], 1..variants.len());
        quote!(match source.variant(NAMES) { #(#positions => Self::#later,)* _ => Self::#first })
    } else {
        quote!(::core::unreachable!("the derive reported an error"))
    };
    let items = quote! {
        const NAMES: &[&__iac::Str] = &[#(#names),*];

        #[automatically_derived]
        impl __iac::Field for #ident {
            type Type = __iac::String;
            fn shape() -> __iac::Shape {
                __iac::Shape::Enum(NAMES)
            }
            fn stored(&self) -> __iac::Term {
                __iac::text(match self { #(Self::#variants { .. } => #names,)* })
            }
            fn read(source: __iac::Reader<'_>) -> Self {
                #read
            }
        }

        #[automatically_derived]
        impl __iac::Value for #ident {
            type Type = __iac::String;
            type State = __iac::Given;
            fn term(&self) -> __iac::Term {
                __iac::Field::stored(self)
            }
        }
    };
    let code = Code::default();
    let runtime = code.runtime(options.core.as_ref());
    code.finish(&scoped(&runtime, code.hole(items)))
}
