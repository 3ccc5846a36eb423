//! From a type constraint, such as `list(object({ port = optional(number) }))`, to shapes.

use iac_hcl::{Expr, Kind};

use crate::shape::{Member, Presence, Shapes, ValueType};
use crate::{Error, Result};

/// The source of a constraint.
#[derive(Debug)]
pub(super) struct Constraint(pub String);

impl Constraint {
    pub fn lower(&self, read_only: bool, shapes: &mut Shapes) -> Result<ValueType> {
        let ty = iac_hcl::parse_expression(&self.0);
        let ty = ty.map_err(|_| Error::new(format!("`{}` is not a type", self.0)))?;
        self.value_type(&ty, read_only, shapes)
    }

    fn value_type(&self, ty: &Expr, read_only: bool, shapes: &mut Shapes) -> Result<ValueType> {
        let mut inner = |item| self.value_type(item, read_only, shapes);
        Ok(match parts(ty) {
            ("string", []) => ValueType::String,
            ("number", []) => ValueType::Number,
            ("bool", []) => ValueType::Bool,
            ("any", []) | ("tuple", [_]) => ValueType::Any,
            ("list", []) => ValueType::Any.list(),
            ("map", []) => ValueType::Any.map(),
            ("list", [item]) => inner(item)?.list(),
            ("set", [item]) => inner(item)?.set(),
            ("map", [item]) => inner(item)?.map(),
            (
                "object",
                [
                    Expr {
                        kind: Kind::Object(keys),
                        ..
                    },
                ],
            ) => self.object(keys, read_only, shapes)?,
            _ => return Err(self.not_a("type", ty)),
        })
    }

    fn object(
        &self,
        keys: &[(Expr, Expr)],
        read_only: bool,
        shapes: &mut Shapes,
    ) -> Result<ValueType> {
        let mut members: Vec<Member> = Vec::new();
        for (key, value) in keys {
            let name = key.as_text().filter(|name| name.len() == key.span.len());
            let name = name.ok_or_else(|| self.not_a("bare name", key))?;
            let (ty, presence) = match parts(value) {
                ("optional", [ty] | [ty, _]) => (ty, Presence::Optional),
                _ => (value, Presence::Required),
            };
            let presence = if read_only {
                Presence::Computed
            } else {
                presence
            };
            members.retain(|earlier| earlier.name != name);
            members.push(Member::new(
                name,
                self.value_type(ty, read_only, shapes)?,
                presence,
            ));
        }
        Ok(ValueType::Named(shapes.intern(members)))
    }

    fn not_a(&self, expected: &str, part: &Expr) -> Error {
        Error::new(format!(
            "`{}` is not a {expected}",
            &self.0[part.span.clone()]
        ))
    }
}

/// The keyword of `string` or `list(string)`, and its arguments.
fn parts(ty: &Expr) -> (&str, &[Expr]) {
    match &ty.kind {
        Kind::Name(keyword) => (keyword, &[]),
        Kind::Call {
            name, arguments, ..
        } => (name, arguments),
        _ => ("", &[]),
    }
}
