//! Finds the paths, types and inherent `impl`s of one file. It reads tokens, not a syntax tree, so
//! it sees into macros too.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

#[derive(Default)]
pub struct Scanned {
    pub paths: Vec<CratePath>,
    /// The structs and enums that the file defines.
    pub types: Vec<String>,
    /// The line and the type of each `impl` that has no trait.
    pub inherent_impls: Vec<(usize, String)>,
}

/// A path into this crate. `use crate::model::Term as Own` has the `first` segment `model` and the
/// `name` `Own`.
pub struct CratePath {
    pub line: usize,
    pub first: String,
    pub name: String,
}

pub fn scan(path: &str, text: &str) -> Scanned {
    let module = path.trim_end_matches(".rs").trim_end_matches("/mod");
    let module: Vec<String> = module.split('/').map(str::to_owned).collect();
    let mut scanned = Scanned::default();
    scanned.tokens(text.parse().unwrap(), &module);
    scanned
}

impl Scanned {
    fn tokens(&mut self, stream: TokenStream, module: &[String]) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        for (position, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..position], &tokens[position + 1..]);
            let follows = |word: &str| before.last().is_some_and(|last| is(last, word));
            match token {
                TokenTree::Group(group) => match before {
                    [.., keyword, name] if is(keyword, "mod") => {
                        self.tokens(group.stream(), &[module, &[name.to_string()]].concat())
                    }
                    // A visibility names no item.
                    _ if follows("pub") => {}
                    _ => self.tokens(group.stream(), module),
                },
                TokenTree::Ident(word) => match word.to_string().as_str() {
                    // An exported macro expands in the user's crate, which has only the root.
                    "crate" if follows("$") && !names_a_layer(after) => {}
                    "crate" | "iac_core" => self.path(&tokens[position..], Vec::new()),
                    "super" if !is_path_separator(before.last_chunk()) => {
                        self.path(&tokens[position..], module.to_vec())
                    }
                    "struct" | "enum" => self.types.extend(after.first().map(ToString::to_string)),
                    "impl" if before.last().is_none_or(ends_an_item) => {
                        let line = word.span().start().line;
                        let found = inherent_type(after).map(|name| (line, name));
                        self.inherent_impls.extend(found);
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }

    /// Notes the path that `tokens` start with, or each one of a `use` with braces.
    fn path(&mut self, tokens: &[TokenTree], mut segments: Vec<String>) {
        let [token, rest @ ..] = tokens else { return };
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                let inner: Vec<TokenTree> = group.stream().into_iter().collect();
                for part in inner.split(|token| is(token, ",")) {
                    self.path(part, segments.clone());
                }
                return;
            }
            _ if is(token, "super") => drop(segments.pop()),
            _ if is(token, "crate") || is(token, "iac_core") || is(token, "self") => {}
            _ => segments.push(token.to_string()),
        }
        if is_path_separator(rest.first_chunk()) {
            return self.path(&rest[2..], segments);
        }
        let or_root = |segment: Option<&String>| segment.map_or("self", |it| it).to_owned();
        self.paths.push(CratePath {
            line: token.span().start().line,
            first: or_root(segments.first()),
            name: match rest {
                [keyword, alias, ..] if is(keyword, "as") => alias.to_string(),
                _ => or_root(segments.last()),
            },
        });
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(mark) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

/// Whether the tokens after `$crate` go on to anything but the hidden module.
fn names_a_layer(tokens: &[TokenTree]) -> bool {
    is_path_separator(tokens.first_chunk()) && !is(&tokens[2], "__private")
}

fn is_path_separator(pair: Option<&[TokenTree; 2]>) -> bool {
    let is_joined = |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint);
    pair.is_some_and(|[first, second]| is(first, ":") && is_joined(first) && is(second, ":"))
}

/// Whether an item, and not a type such as `impl Iterator`, can follow `token`.
fn ends_an_item(token: &TokenTree) -> bool {
    is(token, ";") || matches!(token, TokenTree::Group(_))
}

/// The type in the tokens after `impl`, unless they name a trait or a macro's variable.
fn inherent_type(tokens: &[TokenTree]) -> Option<String> {
    let (mut depth, mut name) = (0, None);
    for (position, token) in tokens.iter().enumerate() {
        let is_arrow = position > 0 && is(&tokens[position - 1], "-");
        match token {
            _ if is(token, "<") => depth += 1,
            _ if is(token, ">") && !is_arrow => depth -= 1,
            _ if depth > 0 => {}
            _ if is(token, "for") || is(token, "$") || is(token, ";") => return None,
            _ if is(token, "where") => return name,
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => return name,
            TokenTree::Ident(word) => name = Some(word.to_string()),
            _ => {}
        }
    }
    None
}
