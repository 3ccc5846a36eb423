//! Turns generated text into tokens.
//!
//! Cargo builds a macro without optimisation, so `quote!` would take a sixth of a provider's build.
//! The compiler's own lexer does that work several times faster. Text has no spans, so the user's
//! are put in afterwards: `$3` stands for hole 3, and is looked for only in groups that follow an `@`.

use std::cell::RefCell;
use std::fmt;

use proc_macro::{Group, Ident, TokenStream, TokenTree};
use proc_macro2::Span;
use quote::ToTokens;
use syn::Path;

/// Stands in the text for tokens that keep their spans.
#[derive(Clone, Copy)]
pub struct Hole(usize);

impl fmt::Display for Hole {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "${} ", self.0)
    }
}

/// A span that text can be given.
#[derive(Clone, Copy)]
pub struct Place(Hole);

impl Place {
    /// `text`, with all its own tokens here. It needs no `@`.
    pub fn holding(self, text: &str) -> String {
        format!("{}{{ {text} }}", self.0)
    }
}

enum Filling {
    Tokens(Vec<TokenTree>),
    /// For the contents of the group that follows.
    Span(proc_macro::Span),
}

/// The holes of one expansion.
#[derive(Default)]
pub struct Code(RefCell<Vec<Filling>>);

impl Code {
    pub fn hole(&self, tokens: impl ToTokens) -> Hole {
        let tokens = TokenStream::from(tokens.into_token_stream());
        self.add(Filling::Tokens(tokens.into_iter().collect()))
    }

    /// The user's `tokens`, moved to `span`.
    pub fn hole_at(&self, tokens: impl ToTokens, span: Span) -> Hole {
        let tokens = moved(tokens.into_token_stream().into(), span.unwrap());
        self.add(Filling::Tokens(tokens))
    }

    /// A name that editors and error messages trace back to `span`.
    pub fn name(&self, name: &str, span: Span) -> Hole {
        let ident = match name.strip_prefix("r#") {
            Some(keyword) => Ident::new_raw(keyword, span.unwrap()),
            None => Ident::new(name, span.unwrap()),
        };
        self.add(Filling::Tokens(vec![ident.into()]))
    }

    pub fn place(&self, span: Span) -> Place {
        Place(self.add(Filling::Span(span.unwrap())))
    }

    fn add(&self, filling: Filling) -> Hole {
        let mut holes = self.0.borrow_mut();
        holes.push(filling);
        Hole(holes.len() - 1)
    }

    /// The path of iac-core's hidden module.
    pub fn runtime(&self, core: Option<&Path>) -> String {
        match core {
            Some(core) => format!("{}::__private", self.hole(core)),
            None => "::iac_core::__private".to_owned(),
        }
    }

    pub fn finish(&self, text: &str) -> proc_macro2::TokenStream {
        let tokens = text.parse().expect("generated code has matching brackets");
        TokenStream::from_iter(fill(tokens, &self.0.borrow(), None)).into()
    }
}

/// The user's `name` for text, which is read in this crate's edition and not in theirs.
pub fn spelt(name: &str) -> &str {
    if name == "gen" { "r#gen" } else { name }
}

/// Wraps `items` so that they reach `runtime` as `__iac`, and raise no lint.
pub fn scoped(runtime: &str, items: impl fmt::Display) -> String {
    format!(
        "#[allow(
            dead_code, deprecated, non_camel_case_types, non_snake_case, private_bounds,
            private_interfaces, unused_variables,
            clippy::all, clippy::pedantic, clippy::nursery, rustdoc::broken_intra_doc_links,
        )]
        const _: () = @{{ use {runtime} as __iac; {items} }};"
    )
}

fn fill(tokens: TokenStream, holes: &[Filling], span: Option<proc_macro::Span>) -> Vec<TokenTree> {
    let mut filled = Vec::new();
    let mut tokens = tokens.into_iter();
    let mut is_marked = false;
    while let Some(mut token) = tokens.next() {
        match &token {
            TokenTree::Punct(mark) if mark.as_char() == '$' => {
                let number = tokens.next().and_then(|it| it.to_string().parse().ok());
                let number: usize = number.expect("a hole has a number");
                match &holes[number] {
                    Filling::Tokens(tokens) => filled.extend_from_slice(tokens),
                    Filling::Span(span) => {
                        if let Some(TokenTree::Group(group)) = tokens.next() {
                            filled.append(&mut fill(group.stream(), holes, Some(*span)));
                        }
                    }
                }
                continue;
            }
            TokenTree::Punct(mark) if mark.as_char() == '@' => {
                is_marked = true;
                continue;
            }
            TokenTree::Group(group) if is_marked || span.is_some() => {
                is_marked = false;
                token = regroup(group, fill(group.stream(), holes, span));
            }
            _ => {}
        }
        if let Some(span) = span {
            token.set_span(span);
        }
        filled.push(token);
    }
    filled
}

fn moved(tokens: TokenStream, span: proc_macro::Span) -> Vec<TokenTree> {
    let tokens = tokens.into_iter().map(|mut token| {
        match &token {
            // Their spans say which crate it is, and that it is no keyword before edition 2024.
            TokenTree::Ident(name) if matches!(&*name.to_string(), "$crate" | "gen") => {
                return token;
            }
            TokenTree::Group(group) => token = regroup(group, moved(group.stream(), span)),
            _ => {}
        }
        token.set_span(span);
        token
    });
    tokens.collect()
}

fn regroup(group: &Group, tokens: Vec<TokenTree>) -> TokenTree {
    Group::new(group.delimiter(), tokens.into_iter().collect()).into()
}
