//! Writes the generated items. Each method is one call into iac-core, which keeps builds fast.

mod builder;
mod handle;
mod role;
mod schema;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Path;
use syn::spanned::Spanned;

use crate::field_type::{Collection, Leaf};
use crate::model::{Field, Model};

pub fn all(model: &Model) -> TokenStream {
    let expansion = Expansion::new(model);
    let core = runtime(model.core.as_ref());
    let mut tokens = builder::declaration(&expansion, &core);
    tokens.extend(handle::declaration(&expansion, &core));

    let mut items = schema::impls(&expansion);
    items.extend(builder::impls(&expansion));
    items.extend(handle::impls(&expansion));
    items.extend(role::impls(&expansion));
    tokens.extend(with_runtime(model.core.as_ref(), &items));
    tokens
}

/// Wraps `items` so that they reach iac-core's hidden module as `__iac`, and raise no lint.
pub fn with_runtime(core: Option<&Path>, items: &TokenStream) -> TokenStream {
    let core = runtime(core);
    quote! {
        #[allow(
            dead_code, deprecated, non_snake_case, private_bounds, private_interfaces, unused_variables,
            clippy::all, clippy::pedantic, clippy::nursery, rustdoc::broken_intra_doc_links,
        )]
        const _: () = {
            use #core as __iac;
            #items
        };
    }
}

fn runtime(core: Option<&Path>) -> TokenStream {
    match core {
        Some(core) => quote!(#core::__private),
        None => quote!(::iac_core::__private),
    }
}

/// The model, with what several generated items share.
struct Expansion<'a> {
    model: &'a Model,
    builder: Ident,
    handle: Ident,
    members: Vec<Member<'a>>,
}

/// A field, with what the builder and the handle both need of it.
struct Member<'a> {
    field: &'a Field,
    index: Literal,
    /// Where the compiler reports a type that is no field type.
    span: Span,
    /// The type of the expression that reads it.
    expression: TokenStream,
    /// `impl IntoExpr<..>`, or the bound that also takes an `Option`.
    argument: TokenStream,
    /// The method of iac-core that stores such an argument.
    store: Ident,
    deprecation: TokenStream,
}

impl<'a> Expansion<'a> {
    fn new(model: &'a Model) -> Self {
        Self {
            model,
            builder: format_ident!("{}Builder", model.ident, span = Span::call_site()),
            handle: format_ident!("{}Handle", model.ident, span = Span::call_site()),
            members: model.fields.iter().enumerate().map(Member::new).collect(),
        }
    }
}

impl<'a> Member<'a> {
    fn new((index, field): (usize, &'a Field)) -> Self {
        let span = match &field.ty.leaf {
            Leaf::Other(ty) => Span::call_site().located_at(ty.span()),
            _ => Span::call_site(),
        };
        let expression = expression_type(field, span);
        let accepted = match field.nested() {
            Some(nested) if field.ty.is_sequence() => quote_spanned!(span=> __iac::Many<#nested>),
            _ => expression.clone(),
        };
        let (argument, store) = if field.is_required() {
            (
                quote_spanned!(span=> impl __iac::IntoExpr<#accepted>),
                "set",
            )
        } else {
            (
                quote_spanned!(span=> impl __iac::IntoOptional<#accepted>),
                "set_optional",
            )
        };
        let deprecation = match field.options.deprecated.clone().map(|note| note.explicit()) {
            Some(Some(note)) => quote!(#[deprecated = #note]),
            Some(None) => quote!(#[deprecated]),
            None => TokenStream::new(),
        };
        let (index, store) = (
            Literal::u16_suffixed(u16::try_from(index).unwrap_or(u16::MAX)),
            Ident::new(store, span),
        );
        Self {
            field,
            index,
            span,
            expression,
            argument,
            store,
            deprecation,
        }
    }

    /// "`verb` `name`.", then the field's own doc comment.
    fn docs(&self, verb: &str) -> String {
        let Field { name, docs, .. } = self.field;
        let gap = if docs.is_empty() { "" } else { "\n" };
        format!(" {verb} `{name}`.{gap}{docs}")
    }
}

/// Well-known types are spelt out, which spares the compiler a projection in each signature.
fn expression_type(field: &Field, span: Span) -> TokenStream {
    let leaf = match &field.ty.leaf {
        Leaf::String => quote!(__iac::String),
        Leaf::Bool => quote!(__iac::Bool),
        Leaf::Number => quote!(__iac::Number),
        Leaf::Any => quote!(__iac::Any),
        Leaf::Other(ty) if field.nested().is_some() => quote!(#ty),
        Leaf::Other(ty) => quote_spanned!(span=> <#ty as __iac::Field>::Type),
    };
    field
        .ty
        .collections
        .iter()
        .rev()
        .fold(leaf, |item, collection| match collection {
            Collection::List => quote!(__iac::Vec<#item>),
            Collection::Set => quote!(__iac::Set<#item>),
            Collection::Map => quote!(__iac::Map<#item>),
        })
}

/// Hands out method names. A field keeps its own; a generated one that meets it gets a `_`.
struct Names(std::collections::BTreeSet<String>);

impl Names {
    fn new(model: &Model) -> Self {
        use syn::ext::IdentExt;
        Self(
            model
                .fields
                .iter()
                .map(|field| field.ident.unraw().to_string())
                .collect(),
        )
    }

    fn free(&mut self, mut name: String, span: Span) -> Ident {
        while self.0.contains(&name) {
            name.push('_');
        }
        let ident = Ident::new(&name, span);
        self.0.insert(name);
        ident
    }

    fn around(&mut self, prefix: &str, field: &Field, suffix: &str) -> Ident {
        self.free([prefix, &field.stem, suffix].concat(), field.ident.span())
    }
}
