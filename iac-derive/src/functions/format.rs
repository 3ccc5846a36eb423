//! `template!` and `raw!`: a format string and its arguments.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Expr, Ident, LitStr, Token};

pub struct Format {
    core: TokenTree,
    pieces: Vec<Piece>,
    arguments: Vec<Argument>,
}

enum Piece {
    Text(String),
    Argument(usize),
}

struct Argument {
    name: Option<String>,
    value: Expr,
    used: bool,
}

impl Parse for Format {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let core = input.parse()?;
        let literal: LitStr = input.parse()?;
        let mut format = Self {
            core,
            pieces: Vec::new(),
            arguments: Vec::new(),
        };
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let mut name = None;
            if input.peek(Ident::peek_any) && input.peek2(Token![=]) && !input.peek2(Token![==]) {
                name = Some(Ident::parse_any(input)?.unraw().to_string());
                input.parse::<Token![=]>()?;
            }
            format.arguments.push(Argument {
                name,
                value: input.parse()?,
                used: false,
            });
        }
        format
            .split(&literal.value(), literal.span())
            .map_err(|message| syn::Error::new(literal.span(), message))?;
        match format.arguments.iter().find(|argument| !argument.used) {
            Some(unused) => Err(syn::Error::new_spanned(
                &unused.value,
                "this argument is never used; add a `{}` for it",
            )),
            None => Ok(format),
        }
    }
}

impl Format {
    fn split(&mut self, source: &str, span: Span) -> Result<(), String> {
        let given = self.arguments.len();
        let mut next_position = 0;
        let mut text = String::new();
        let mut rest = source;
        while let Some(brace) = rest.find(['{', '}']) {
            text.push_str(&rest[..brace]);
            rest = &rest[brace..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                text.push_str(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            let hole = rest.strip_prefix('{').and_then(|open| open.split_once('}'));
            let Some((name, after)) = hole else {
                return Err("a brace has no partner; write `{{` or `}}` for a literal one".into());
            };
            let position = match name.parse::<usize>() {
                Ok(position) => Some(position),
                Err(_) if name.is_empty() => {
                    next_position += 1;
                    Some(next_position - 1)
                }
                Err(_) => None,
            };
            let index = match position {
                Some(position) if position < given => position,
                Some(position) => {
                    return Err(format!(
                        "there is no argument {position}; pass one for each `{{}}`"
                    ));
                }
                None => self.named(name, span)?,
            };
            self.arguments[index].used = true;
            self.pieces.extend([
                Piece::Text(std::mem::take(&mut text)),
                Piece::Argument(index),
            ]);
            rest = after;
        }
        self.pieces.push(Piece::Text(text + rest));
        Ok(())
    }

    /// The argument called `name`; without one, the variable of that name is captured.
    fn named(&mut self, name: &str, span: Span) -> Result<usize, String> {
        if let Some(index) = self
            .arguments
            .iter()
            .position(|argument| argument.name.as_deref() == Some(name))
        {
            return Ok(index);
        }
        let parsed =
            syn::parse_str::<Ident>(name).or_else(|_| syn::parse_str(&format!("r#{name}")));
        let Ok(mut variable) = parsed else {
            return Err(format!(
                "`{{{name}}}` is not a position or a name; write `{{{{` and `}}}}` for literal braces, \
                 or use `func::format` for widths and precision"
            ));
        };
        // The literal's span makes the name resolve where the user wrote it.
        variable.set_span(span);
        self.arguments.push(Argument {
            name: Some(name.to_owned()),
            value: syn::parse_quote!(#variable),
            used: false,
        });
        Ok(self.arguments.len() - 1)
    }

    pub fn template(&self) -> TokenStream {
        let core = &self.core;
        let (pieces, values) = (
            self.pieces(),
            self.arguments.iter().map(|argument| {
                let value = &argument.value;
                // See `Hole` in iac-core for why this takes references to a reference.
                quote_spanned!(value.span()=> (&&&#core::__private::Hole(&(#value))).iac_text())
            }),
        );
        quote!({
            #[allow(unused_imports)]
            use #core::__private::{AnyHole as _, NumberHole as _, StringHole as _};
            #core::__private::template(#pieces, &[#(#values),*])
        })
    }

    pub fn raw(&self) -> TokenStream {
        let core = &self.core;
        let (pieces, values) = (
            self.pieces(),
            self.arguments.iter().map(|argument| &argument.value),
        );
        quote!(#core::__private::raw(#pieces, &[#(#core::__private::item(&(#values))),*]))
    }

    fn pieces(&self) -> TokenStream {
        let core = &self.core;
        let pieces = self.pieces.iter().filter_map(|piece| match piece {
            Piece::Text(text) if text.is_empty() => None,
            Piece::Text(text) => Some(quote!(#core::__private::Piece::Text(#text))),
            Piece::Argument(index) => Some(quote!(#core::__private::Piece::Argument(#index))),
        });
        quote!(&[#(#pieces),*])
    }
}
