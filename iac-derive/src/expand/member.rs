//! What the builder and the handle both need of a field.

use std::collections::HashSet;

use proc_macro2::Span;

use super::Expansion;
use super::code::{Code, Hole, Place};
use crate::field_type::{Collection, Leaf};
use crate::model::Field;

pub struct Member<'a> {
    pub field: &'a Field,
    /// Its Rust name, as text and as the user's token.
    pub ident: String,
    pub name: Hole,
    /// Its position, with the suffix that spares the compiler an inference.
    pub index: String,
    /// The type inside it, unless the derive knows that type by name.
    pub custom: Option<Custom>,
    /// That type, if it is the derived struct of a `block` or `object` field.
    pub nested: Option<Hole>,
    /// The type of the expression that reads it.
    pub expression: String,
    /// The attributes that every setter has.
    pub setter: String,
    /// Its name and its own doc comment, escaped for a string literal.
    subject: String,
}

/// A type that may lack its derive.
///
/// The compiler reports that wherever generated code needs the derive, but prints equal messages
/// once. They are equal if each such place has one span, and names one trait before any other.
#[derive(Clone, Copy)]
pub struct Custom {
    pub place: Place,
    pub ty: Hole,
    is_nested: bool,
}

impl Custom {
    fn new(ty: &syn::Type, is_nested: bool, code: &Code) -> Self {
        let span = Span::call_site().located_at(name_span(ty));
        let ty = code.hole_at(ty, span);
        Self {
            place: code.place(span),
            ty,
            is_nested,
        }
    }

    /// A statement to begin a body with, which needs the type's derive.
    pub fn claim(self) -> String {
        let needed = if self.is_nested {
            "Block>::Kind"
        } else {
            "Field>::Type"
        };
        self.place
            .holding(&format!("let _: <{} as __iac::{needed};", self.ty))
    }
}

impl<'a> Member<'a> {
    pub fn new(index: usize, field: &'a Field, code: &Code) -> Self {
        let ident = field.ident.to_string();
        let custom = match &field.ty.leaf {
            Leaf::Other(ty) => Some(Custom::new(ty, field.nested().is_some(), code)),
            _ => None,
        };
        let gap = if field.docs.is_empty() { "" } else { "\n" };
        let subject = format!(
            "`{}`.{gap}{}{}",
            field.name,
            field.docs,
            field.rules.docs(&field.docs)
        );
        let deprecation = match field.options.deprecated.clone().map(|note| note.explicit()) {
            Some(Some(note)) => format!("#[deprecated = {note:?}]"),
            Some(None) => "#[deprecated]".to_owned(),
            None => String::new(),
        };
        Self {
            field,
            name: code.name(&ident, field.ident.span()),
            ident,
            index: format!("{}u16", u16::try_from(index).unwrap_or(u16::MAX)),
            custom,
            nested: custom.filter(|it| it.is_nested).map(|it| it.ty),
            expression: expression_type(field, custom),
            setter: format!("#[track_caller] {deprecation}"),
            subject: format!("{subject:?}").split_off(1),
        }
    }

    /// The part of the field's type that may turn out to be no field type.
    pub fn doubt(&self, code: &Code) -> Option<Custom> {
        let Field { ty, declared, .. } = self.field;
        let whole = || ty.has_keys.then(|| Custom::new(declared, false, code));
        self.custom.or_else(whole)
    }

    /// `text`, located at the field's type if that may lack its derive.
    pub fn at_type(&self, text: String) -> String {
        match self.custom {
            Some(custom) => custom.place.holding(&text),
            None => text,
        }
    }

    /// The same for a method that names only the type of the field's expression.
    pub fn at_expression(&self, text: String) -> String {
        match self.nested {
            Some(_) => text,
            None => self.at_type(text),
        }
    }

    /// The attribute for "`verb` `name`.", then the field's own doc comment.
    pub fn docs(&self, verb: &str) -> String {
        format!("#[doc = \" {verb} {}]", self.subject)
    }

    /// A setter's parameters after its `receiver`.
    pub fn parameters(&self, receiver: &str) -> String {
        let bound = if self.field.is_required() {
            "IntoExpr"
        } else {
            "IntoOptional"
        };
        let accepted = match self.nested {
            Some(nested) if self.field.ty.is_sequence() => &format!("__iac::Many<{nested}>"),
            _ => &self.expression,
        };
        let mark = if self.custom.is_some() { "@" } else { "" };
        format!("{mark}({receiver}, value: impl __iac::{bound}<{accepted}>)")
    }
}

/// The last name of a path.
fn name_span(ty: &syn::Type) -> Span {
    let last = match ty {
        syn::Type::Path(path) => path.path.segments.last(),
        _ => None,
    };
    last.map_or_else(Span::call_site, |last| last.ident.span())
}

/// Well-known types are spelt out, which spares the compiler a projection in each signature.
fn expression_type(field: &Field, custom: Option<Custom>) -> String {
    let leaf = match (custom, &field.ty.leaf) {
        (Some(custom), _) if custom.is_nested => custom.ty.to_string(),
        (Some(custom), _) => format!("<{} as __iac::Field>::Type", custom.ty),
        (_, Leaf::String) => "__iac::String".to_owned(),
        (_, Leaf::Bool) => "__iac::Bool".to_owned(),
        (_, Leaf::Number) => "__iac::Number".to_owned(),
        (_, Leaf::Any | Leaf::Other(_)) => "__iac::Any".to_owned(),
    };
    let collections = field.ty.collections.iter().rev();
    collections.fold(leaf, |item, collection| match collection {
        Collection::List => format!("__iac::Vec<{item}>"),
        Collection::Set => format!("__iac::Set<{item}>"),
        Collection::Map => format!("__iac::Map<{item}>"),
    })
}

/// Hands out method names. A field keeps its own; a generated one that meets it gets a `_`.
pub struct Names<'a> {
    code: &'a Code,
    taken: HashSet<String>,
}

impl<'a> Names<'a> {
    pub fn new(expansion: &Expansion<'a>) -> Self {
        let members = expansion.members.iter();
        Self {
            code: expansion.code,
            taken: members
                .map(|member| member.ident.trim_start_matches("r#").to_owned())
                .collect(),
        }
    }

    pub fn free(&mut self, mut name: String, span: Span) -> Hole {
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        self.code.name(&name, span)
    }

    pub fn around(&mut self, prefix: &str, field: &Field, suffix: &str) -> Hole {
        let name = format!("{prefix}{}{suffix}", field.stem);
        self.free(name, field.ident.span())
    }
}
