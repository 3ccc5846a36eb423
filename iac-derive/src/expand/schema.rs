//! The struct itself: its schema, its use as a literal, and reading it back.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::{Expansion, Member, builder, role};
use crate::field_type::Collection;
use crate::model::Field;

pub fn impls(expansion: &Expansion) -> TokenStream {
    let Expansion {
        model,
        handle,
        members,
        ..
    } = expansion;
    let ident = &model.ident;
    let name = ident.to_string();
    let (kind, empty) = (role::kind(&model.role), builder::empty_type(expansion));
    let fields = model.fields.iter().map(field_schema);
    let stored = members.iter().map(|Member { field, span, .. }| {
        let name = &field.ident;
        quote_spanned!(*span=> &self.#name)
    });
    let reads = members.iter().map(
        |Member {
             field, span, index, ..
         }| {
            let name = &field.ident;
            quote_spanned!(*span=> #name: source.field(schema, #index))
        },
    );
    let read = if model.incomplete {
        quote!(::core::unreachable!("the derive reported an error"))
    } else {
        quote!(let schema = <Self as __iac::Block>::SCHEMA; Self { #(#reads),* })
    };
    quote! {
        impl __iac::Block for #ident {
            type Handle = #handle;
            type Builder = #empty;
            type Kind = #kind;
            const PARTS: __iac::Parts<#empty, #handle> =
                __iac::Parts(&__iac::Schema::of::<Self>(#name, &[#(#fields),*]), Self::builder, #handle);
        }
        impl __iac::Field for #ident {
            type Type = Self;
            #[inline]
            fn stored(&self) -> __iac::Term { __iac::struct_term::<Self>(&[#(#stored),*]) }
            #[inline]
            fn read(source: __iac::Source<'_>) -> Self { #read }
        }
        impl __iac::Value for #ident {
            type Type = Self;
            type State = __iac::Given;
            #[inline]
            fn term(&self) -> __iac::Term { __iac::Field::stored(self) }
        }
    }
}

fn field_schema(field: &Field) -> TokenStream {
    let Field {
        name,
        declared,
        options,
        ty,
        ..
    } = field;
    let single = ty.collections.is_empty();
    let flags = [
        ("required", field.is_required()),
        ("computed", field.is_computed()),
        ("block", options.block.is_present()),
        ("in_list", single && options.list.is_present()),
        ("in_set", single && options.set.is_present()),
        ("set", ty.collections.first() == Some(&Collection::Set)),
        ("always", options.always.is_present()),
        ("sensitive", options.sensitive.is_present()),
        ("write_only", options.write_only.is_present()),
    ];
    let flags = flags
        .into_iter()
        .filter(|flag| flag.1)
        .map(|flag| Ident::new(flag.0, Span::call_site()));
    let mut tokens = quote!(__iac::FieldSchema::of::<#declared>(#name) #(.#flags())*);
    for (method, bound) in [
        ("min_items", &options.min_items),
        ("max_items", &options.max_items),
    ] {
        if let Some(bound) = bound {
            let (method, bound) = (Ident::new(method, Span::call_site()), **bound);
            quote!(.#method(#bound)).to_tokens(&mut tokens);
        }
    }
    tokens
}
