//! The mistakes in one derive, which are all reported at once.

use std::fmt::Display;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn push(&mut self, error: syn::Error) {
        self.0.push(error);
    }

    pub fn at(&mut self, span: Span, message: impl Display) {
        self.push(syn::Error::new(span, message));
    }

    pub fn on(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    /// Takes in `others`, and says whether there were any.
    pub fn absorb(&mut self, others: Self) -> bool {
        let had_any = !others.0.is_empty();
        self.0.extend(others.0);
        had_any
    }

    pub fn into_tokens(self) -> impl Iterator<Item = TokenStream> {
        self.0.into_iter().map(syn::Error::into_compile_error)
    }
}
