//! The handle: references to a struct's attributes, and changes to what was configured.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::{Expansion, Member, Names};
use crate::field_type::Leaf;
use crate::model::Role;

pub fn declaration(expansion: &Expansion, core: &TokenStream) -> TokenStream {
    let Expansion { model, handle, .. } = expansion;
    let visibility = &model.visibility;
    let docs = format!(
        "Refers to a [`{}`] in a stack. Cheap to clone.",
        model.ident
    );
    quote! {
        #[doc = #docs]
        #visibility struct #handle(#core::Cursor);
    }
}

pub fn impls(expansion: &Expansion) -> TokenStream {
    let Expansion {
        model,
        handle,
        members,
        ..
    } = expansion;
    let ident = &model.ident;
    let mut names = Names::new(model);
    let mut methods = TokenStream::new();
    for member in members {
        // A nested handle is also the way to change a block, so it exists where reading does not.
        if (model.is_readable() || member.field.nested().is_some())
            && !member.field.options.write_only.is_present()
            && !model.is_status(member.field)
        {
            methods.extend(getter(member));
        }
        if !member.field.is_computed() {
            methods.extend(inputs(member, &mut names));
        }
    }
    if let Role::Module {
        outputs: Some(outputs),
        ..
    } = &model.role
    {
        let name = names.free("outputs".into(), Span::call_site());
        methods.extend(quote! {
            /// Refers to the module's outputs.
            pub fn #name(&self) -> <#outputs as __iac::Block>::Handle { self.0.view::<#outputs>() }
        });
    }
    quote! {
        impl #handle { #methods }
        impl __iac::Value for #handle {
            type Type = #ident;
            type State = __iac::Given;
            #[inline]
            fn term(&self) -> __iac::Term { self.0.term() }
        }
        impl __iac::Clone for #handle {
            #[inline]
            fn clone(&self) -> Self { Self(self.0.duplicate()) }
        }
    }
}

fn getter(member: &Member) -> TokenStream {
    let Member {
        field,
        index,
        expression,
        ..
    } = member;
    let (name, docs) = (&field.ident, member.docs("Refers to"));
    if field.ty.collections.is_empty() && matches!(field.ty.leaf, Leaf::Other(_)) {
        quote_spanned! {member.span=>
            #[doc = #docs] #[inline]
            pub fn #name(&self) -> __iac::Ref<#expression> { self.0.reference::<#expression>(#index) }
        }
    } else {
        quote_spanned! {member.span=>
            #[doc = #docs] #[inline]
            pub fn #name(&self) -> __iac::Expr<#expression> { self.0.get(#index) }
        }
    }
}

fn inputs(member: &Member, names: &mut Names) -> TokenStream {
    let Member {
        field,
        index,
        expression,
        argument,
        store,
        deprecation,
        ..
    } = member;
    let input = names.around("", field, "_input");
    let input_docs = member.docs("What was configured for");
    let (prefix, verb) = if field.nested().is_some() {
        ("put_", "Replaces")
    } else {
        ("set_", "Sets")
    };
    let (setter, setter_docs) = (names.around(prefix, field, ""), member.docs(verb));
    let mut tokens = quote_spanned! {member.span=>
        #[doc = #input_docs] #[inline]
        pub fn #input(&self) -> __iac::Option<__iac::Expr<#expression>> { self.0.input(#index) }
        #[doc = #setter_docs] #[track_caller] #deprecation
        pub fn #setter(&self, value: #argument) -> &Self { self.0.#store(#index, value, self) }
    };
    if !field.is_required() {
        let (reset, docs) = (names.around("reset_", field, ""), member.docs("Unsets"));
        tokens.extend(quote_spanned! {member.span=>
            #[doc = #docs] #[inline] #[track_caller]
            pub fn #reset(&self) -> &Self { self.0.reset(#index, self) }
        });
    }
    tokens
}
