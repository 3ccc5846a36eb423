//! Parses `#[tf(...)]` and doc comments.

use darling::FromMeta;
use darling::ast::NestedMeta;
use darling::util::{Flag, Override, SpannedValue};
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Lit, LitStr, Meta, Path};

use crate::errors::Errors;
use crate::rename::RenameRule;

/// `#[tf(...)]` on a type. Each derive takes its own subset.
#[derive(Default, FromMeta)]
pub struct TypeOptions {
    pub resource: Option<LitStr>,
    #[darling(rename = "data")]
    pub data_source: Option<LitStr>,
    pub ephemeral: Option<LitStr>,
    pub action: Option<LitStr>,
    pub identity: Option<Path>,
    pub api_version: Option<LitStr>,
    pub kind: Option<LitStr>,
    pub provider: Option<ProviderOption>,
    pub source: Option<LitStr>,
    pub version: Option<LitStr>,
    pub name: Option<LitStr>,
    pub outputs: Option<Path>,
    pub define: Option<Path>,
    pub default: Flag,
    pub rename_all: Option<RenameRule>,
    #[darling(rename = "crate")]
    pub core: Option<Path>,
}

/// `#[tf(...)]` on a field or, for `rename`, on a variant.
#[derive(Default, FromMeta)]
pub struct FieldOptions {
    pub required: Flag,
    pub computed: Flag,
    pub block: Flag,
    pub object: Flag,
    pub list: Flag,
    pub set: Flag,
    pub always: Flag,
    pub sensitive: Flag,
    pub write_only: Flag,
    pub deprecated: Option<Override<String>>,
    pub rename: Option<LitStr>,
    pub min_items: Option<SpannedValue<u32>>,
    pub max_items: Option<SpannedValue<u32>>,
    pub default: Option<RustValue>,
    pub constraint: Option<LitStr>,
    pub description: Option<LitStr>,
    pub nullable: Option<bool>,
    pub ephemeral: Flag,
    pub one_of: Option<RustValue>,
    pub ignore_case: Flag,
    pub range: Option<RustValue>,
    pub whole: Flag,
    pub length: Option<RustValue>,
    pub format: Option<LitStr>,
    pub also: Option<RustValue>,
    pub conflicts_with: Option<RustValue>,
    pub exactly_one_of: Option<RustValue>,
    pub identifies: Option<LitStr>,
}

/// An expression as it was written: darling would read a string's content as one.
pub struct RustValue(pub Expr);

impl FromMeta for RustValue {
    fn from_expr(expr: &Expr) -> darling::Result<Self> {
        Ok(Self(expr.clone()))
    }
}

/// For a field that is a variable.
pub const VARIABLE_OPTIONS: &[&str] = &[
    "required",
    "object",
    "list",
    "set",
    "sensitive",
    "deprecated",
    "rename",
    "min_items",
    "max_items",
    "default",
    "constraint",
    "description",
    "nullable",
    "ephemeral",
];

/// For a field that may be part of a variable's type, beside [`FIELD_OPTIONS`].
pub const CONSTRAINT_OPTIONS: &[&str] = &["default", "constraint"];

/// For a field whose value the program gives.
pub const RULE_OPTIONS: &[&str] = &[
    "one_of",
    "ignore_case",
    "range",
    "whole",
    "length",
    "format",
    "also",
    "conflicts_with",
    "exactly_one_of",
    "identifies",
];

pub const FIELD_OPTIONS: &[&str] = &[
    "required",
    "computed",
    "block",
    "object",
    "list",
    "set",
    "always",
    "sensitive",
    "write_only",
    "deprecated",
    "rename",
    "min_items",
    "max_items",
];

pub enum ProviderOption {
    Source(LitStr),
    Type(Path),
}

impl FromMeta for ProviderOption {
    fn from_expr(expr: &Expr) -> darling::Result<Self> {
        match expr {
            Expr::Lit(syn::ExprLit {
                lit: Lit::Str(source),
                ..
            }) => Ok(Self::Source(source.clone())),
            Expr::Path(path) => Ok(Self::Type(path.path.clone())),
            Expr::Group(group) => Self::from_expr(&group.expr),
            _ => Err(darling::Error::custom(
                "expected a source such as \"hashicorp/aws\", or a type that derives `Provider`",
            )
            .with_span(expr)),
        }
    }
}

/// The options that could be read, and whether any could not.
pub struct Parsed<T> {
    pub options: T,
    pub faulty: bool,
}

/// Reads every `#[tf(...)]` in `attributes`, reporting and skipping each faulty item.
pub fn parse<T: FromMeta + Default>(
    attributes: &[Attribute],
    allowed: &[&str],
    all_errors: &mut Errors,
) -> Parsed<T> {
    let mut errors = Errors::default();
    let mut seen = Vec::new();
    let mut items = Vec::new();
    for item in items_of(attributes, &mut errors) {
        let (name, span) = name_of(&item);
        if !allowed.contains(&name.as_str()) {
            errors.at(span, unknown(&name, allowed));
        } else if seen.contains(&name) {
            errors.at(span, format!("`{name}` is given twice; remove one"));
        } else {
            seen.push(name);
            items.push(item);
        }
    }
    let options = T::from_list(&items).unwrap_or_else(|_| {
        items.retain(|item| match T::from_list(std::slice::from_ref(item)) {
            Ok(_) => true,
            Err(error) => {
                let (name, _) = name_of(item);
                errors.on(item, format!("{error}; write it as `{}`", example(&name)));
                false
            }
        });
        T::from_list(&items).unwrap_or_default()
    });
    Parsed {
        options,
        faulty: all_errors.absorb(errors),
    }
}

/// The lines of a doc comment, joined.
pub fn docs(attributes: &[Attribute]) -> String {
    let mut text = String::new();
    for attribute in attributes {
        if let Meta::NameValue(doc) = &attribute.meta
            && doc.path.is_ident("doc")
            && let Expr::Lit(syn::ExprLit {
                lit: Lit::Str(line),
                ..
            }) = &doc.value
        {
            text.push('\n');
            text.push_str(&line.value());
        }
    }
    text
}

fn items_of(attributes: &[Attribute], errors: &mut Errors) -> Vec<NestedMeta> {
    let mut items = Vec::new();
    for attribute in attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("tf"))
    {
        let list = attribute.meta.require_list();
        match list.and_then(|list| NestedMeta::parse_meta_list(list.tokens.clone())) {
            Ok(parsed) => items.extend(parsed),
            Err(error) => errors.push(error),
        }
    }
    items
}

fn name_of(item: &NestedMeta) -> (String, Span) {
    let path = match item {
        NestedMeta::Meta(meta) => meta.path(),
        NestedMeta::NameValueInvalidExpr(invalid) => &invalid.path,
        NestedMeta::Lit(literal) => return (quote::quote!(#literal).to_string(), literal.span()),
    };
    match path.get_ident() {
        Some(ident) => (ident.to_string(), ident.span()),
        None => (darling::util::path_to_string(path), path.span()),
    }
}

fn unknown(name: &str, allowed: &[&str]) -> String {
    let distance = |known: &&&str| strsim::osa_distance(name, known);
    let nearest = allowed.iter().min_by_key(distance);
    let near = nearest.filter(|known| distance(known) <= name.len().div_ceil(4));
    match near {
        Some(known) => format!("unknown attribute `{name}`; did you mean `{known}`?"),
        None => format!(
            "unknown attribute `{name}`; use one of `{}`",
            allowed.join("`, `")
        ),
    }
}

pub fn example(name: &str) -> String {
    match name {
        "min_items" | "max_items" => format!("{name} = 2"),
        "rename_all" => "rename_all = \"camelCase\"".into(),
        "outputs" | "identity" => format!("{name} = SomeBlock"),
        "crate" => "crate = path::to::iac_core".into(),
        "define" => "define = some_function".into(),
        "nullable" => "nullable = false".into(),
        "rename" => "rename = \"...\"".into(),
        "one_of" | "also" => format!("{name} = [\"a\", \"b\"]"),
        "range" | "length" => format!("{name} = 1..=64"),
        "conflicts_with" | "exactly_one_of" => format!("{name} = [a_field, another]"),
        _ if matches!(name, "default" | "ephemeral" | "ignore_case" | "whole")
            || FIELD_OPTIONS.contains(&name) =>
        {
            name.into()
        }
        _ => format!("{name} = \"...\""),
    }
}
