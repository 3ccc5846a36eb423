//! `value!`: JSON-like syntax around Rust values.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Token, braced, bracketed, token};

syn::custom_keyword!(null);

pub struct Document {
    core: TokenTree,
    root: Node,
}

enum Node {
    Null,
    List(Vec<Node>),
    Object(Vec<(Expr, Node)>),
    Rust(Box<Expr>),
}

impl Parse for Document {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let document = Self {
            core: input.parse()?,
            root: input.parse()?,
        };
        input.parse::<Option<Token![,]>>()?;
        Ok(document)
    }
}

impl Parse for Node {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        // `[1, 2]` is a list, but `[1, 2].len()` is Rust.
        let after_first = input.fork();
        after_first.parse::<TokenTree>()?;
        let alone = after_first.is_empty() || after_first.peek(Token![,]);
        let content;
        if alone && input.peek(null) {
            input.parse::<null>().map(|_| Self::Null)
        } else if alone && input.peek(token::Bracket) {
            bracketed!(content in input);
            Ok(Self::List(
                content
                    .parse_terminated(Self::parse, Token![,])?
                    .into_iter()
                    .collect(),
            ))
        } else if alone && input.peek(token::Brace) {
            braced!(content in input);
            Ok(Self::Object(
                content
                    .parse_terminated(entry, Token![,])?
                    .into_iter()
                    .collect(),
            ))
        } else {
            input.parse().map(Self::Rust)
        }
    }
}

fn entry(input: ParseStream) -> syn::Result<(Expr, Node)> {
    let key = input.parse()?;
    input.parse::<Token![:]>()?;
    Ok((key, input.parse()?))
}

impl Document {
    pub fn expand(&self) -> TokenStream {
        let core = &self.core;
        let runtime = quote!(#core::__private);
        let root = self.root.expand(&runtime);
        quote!(#runtime::document(#root))
    }
}

impl Node {
    fn expand(&self, runtime: &TokenStream) -> TokenStream {
        match self {
            Self::Null => quote!(#runtime::null()),
            Self::Rust(value) => quote!(#runtime::item(&(#value))),
            Self::List(items) => {
                let items = items.iter().map(|item| item.expand(runtime));
                quote!(#runtime::list([#(#items),*]))
            }
            Self::Object(entries) => {
                let keys = entries.iter().map(|(key, _)| key);
                let values = entries.iter().map(|(_, value)| value.expand(runtime));
                quote!(#runtime::object([#((#runtime::key(&(#keys)), #values)),*]))
            }
        }
    }
}
