//! From a type constraint, such as `list(object({ port = optional(number) }))`, to shapes.

use hcl_edit::expr::{Expression, Object, ObjectKey};

use crate::shape::{Member, Presence, Shapes, ValueType};
use crate::{Error, Result};

pub(super) fn lower(ty: &Expression, read_only: bool, shapes: &mut Shapes) -> Result<ValueType> {
    if let Expression::Parenthesis(inner) = ty {
        return lower(inner.inner(), read_only, shapes);
    }
    let (keyword, arguments) = parts(ty);
    Ok(match (keyword, &arguments[..]) {
        ("string", []) => ValueType::String,
        ("number", []) => ValueType::Number,
        ("bool", []) => ValueType::Bool,
        ("any", []) | ("tuple", [_]) => ValueType::Any,
        ("list", []) => ValueType::Any.list(),
        ("map", []) => ValueType::Any.map(),
        ("list", [item]) => lower(item, read_only, shapes)?.list(),
        ("set", [item]) => lower(item, read_only, shapes)?.set(),
        ("map", [item]) => lower(item, read_only, shapes)?.map(),
        ("object", [Expression::Object(keys)]) => object(keys, read_only, shapes)?,
        _ => return Err(not_a("type", ty.to_string())),
    })
}

fn object(keys: &Object, read_only: bool, shapes: &mut Shapes) -> Result<ValueType> {
    let mut members = Vec::new();
    for (key, value) in keys {
        let name = match key {
            ObjectKey::Ident(name) => name.as_str().to_owned(),
            // The parser reads a key named `null`, `true` or `false` as that value.
            ObjectKey::Expression(Expression::Null(_)) => "null".to_owned(),
            ObjectKey::Expression(Expression::Bool(value)) => value.value().to_string(),
            ObjectKey::Expression(other) => return Err(not_a("bare name", other.to_string())),
        };
        let (keyword, arguments) = parts(value.expr());
        let (ty, presence) = match (keyword, &arguments[..]) {
            ("optional", [ty] | [ty, _]) => (*ty, Presence::Optional),
            _ => (value.expr(), Presence::Required),
        };
        let presence = if read_only {
            Presence::Computed
        } else {
            presence
        };
        members.push(Member::new(&name, lower(ty, read_only, shapes)?, presence));
    }
    Ok(ValueType::Named(shapes.intern(members)))
}

/// The keyword of `string` or `list(string)`, and its arguments.
fn parts(ty: &Expression) -> (&str, Vec<&Expression>) {
    match ty {
        Expression::Variable(keyword) => (keyword.as_str(), Vec::new()),
        Expression::FuncCall(call) => (call.name.name.as_str(), call.args.iter().collect()),
        _ => ("", Vec::new()),
    }
}

fn not_a(expected: &str, source: String) -> Error {
    Error::new(format!("`{}` is not a {expected}", source.trim()))
}
