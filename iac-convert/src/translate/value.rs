//! Code with its type, and the ways to make it one of another type.

use super::translator::Translator;
use crate::Result;
use crate::model::{Bracket, Code, FallbackKind};
use crate::read::{Entry, Expr, Head};
use crate::types::Type;
use crate::types::relations::{common, converted, fits, is_nameable, is_scalar};

#[derive(Clone)]
pub struct Value {
    pub code: Code,
    pub ty: Type,
    pub form: Form,
}

/// Which Rust type the code has, and so which methods.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// An `Expr`, or a struct's handle.
    Reference,
    /// A literal or a builder.
    Plain,
    Loop(Repeat),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repeat {
    Each,
    Counted,
    Maybe,
}

impl Repeat {
    pub fn of(element: &Entry) -> Option<Self> {
        if element.get("for_each").is_some() {
            return Some(Self::Each);
        }
        let count = element.get("count")?;
        let is_flag = count.head == Head::Conditional
            && count.parts[1].is_number("1")
            && count.parts[2].is_number("0");
        let has_index = element
            .expressions()
            .any(|it| matches!(&it.head, Head::Name(name) if name == "count"));
        Some(if is_flag && !has_index {
            Self::Maybe
        } else {
            Self::Counted
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Each => "Each",
            Self::Counted => "Counted",
            Self::Maybe => "Maybe",
        }
    }
}

impl Value {
    pub fn new(code: Code, ty: Type) -> Self {
        Self {
            code,
            ty,
            form: Form::Reference,
        }
    }

    pub fn plain(code: Code, ty: Type) -> Self {
        Self {
            code,
            ty,
            form: Form::Plain,
        }
    }

    /// As an `Expr`, to call one of its methods.
    pub fn expr(self) -> Code {
        match (self.form, self.code, &self.ty) {
            (Form::Loop(_), code, _) => code.method("instances", []),
            (Form::Reference, code, Type::Struct(it)) if it.field("expr").is_some() => {
                Code::call("Handle::expr", [Code::Prefix("&", code.into())])
            }
            (Form::Reference, code, Type::Struct(_)) => code.method("expr", []),
            (Form::Reference, code, _) => code,
            (Form::Plain, Code::Group(Bracket::Array, items), _) => {
                Code::Group(Bracket::List, items)
            }
            (Form::Plain, code, Type::Number) => Code::call("Expr::<Number>::new", [code]),
            (Form::Plain, code, Type::Struct(_)) => Code::Document(code.into()),
            (Form::Plain, code, _) => Code::call("Expr::from", [code]),
        }
    }

    /// The result of one of the methods of `Expr`.
    pub fn then(self, method: &str, arguments: impl IntoIterator<Item = Code>, ty: Type) -> Self {
        Self::new(self.expr().method(method, arguments), ty)
    }

    /// The same value as an `Any`.
    pub fn erased(self) -> Self {
        match self.ty {
            Type::Any => self,
            _ => Self::new(Code::Document(self.code.into()), Type::Any),
        }
    }
}

impl Translator<'_> {
    /// `expr` for a place where the engine converts it to `wanted`, so that converting it first changes nothing.
    pub fn converting(&mut self, expr: &Expr, wanted: &Type) -> Result<Value> {
        let value = match self.literal_as(expr, wanted)? {
            Some(value) => value,
            None => self.value_for(expr, wanted)?,
        };
        if fits(&value.ty, wanted) || converted(&value.ty, wanted).is_some() {
            return Ok(value);
        }
        let function = match (&value.ty, wanted) {
            (Type::Number | Type::Bool, Type::String) => "func::tostring",
            (Type::String, Type::Number) => "func::tonumber",
            (Type::String, Type::Bool) => "func::tobool",
            _ => return Ok(self.cast(value, wanted, expr)),
        };
        Ok(Value::new(
            Code::call(function, [value.code]),
            wanted.clone(),
        ))
    }

    /// Likewise inside a collection, where iac must not be left to convert it.
    pub fn converting_item(&mut self, expr: &Expr, wanted: &Type) -> Result<Value> {
        let value = self.converting(expr, wanted)?;
        Ok(match converted(&value.ty, wanted) {
            Some(_) => {
                let item = value.ty.item().cloned().unwrap_or(Type::Any);
                let (function, ty) = if matches!(wanted, Type::Set(_)) {
                    ("func::toset", item.set())
                } else {
                    ("func::tolist", item.list())
                };
                Value::new(Code::call(function, [value.code]), ty)
            }
            None => value,
        })
    }

    /// Likewise, as a value whose methods are those of `wanted`.
    pub fn operand(&mut self, expr: &Expr, wanted: &Type) -> Result<Value> {
        let value = self.converting(expr, wanted)?;
        Ok(if value.ty == *wanted {
            value
        } else {
            self.cast(value, wanted, expr)
        })
    }

    /// A value to `choose` by.
    pub fn test(&mut self, expr: &Expr) -> Result<Value> {
        let value = match self.literal_as(expr, &Type::Bool)? {
            Some(value) => value,
            None => self.value(expr)?,
        };
        Ok(match value.ty {
            Type::Bool | Type::Any | Type::Untyped => value,
            Type::String => Value::new(Code::call("func::tobool", [value.code]), Type::Bool),
            _ => self.cast(value, &Type::Bool, expr),
        })
    }

    /// `value` for a place where nothing converts it.
    pub fn fitting(&mut self, value: Value, wanted: &Type, source: &Expr) -> Value {
        if fits(&value.ty, wanted) {
            value
        } else {
            self.cast(value, wanted, source)
        }
    }

    pub fn cast(&mut self, value: Value, wanted: &Type, source: &Expr) -> Value {
        let reason = format!("{} is used as {}", describe(&value.ty), describe(wanted));
        self.fall_back(source.line, FallbackKind::Cast, reason);
        match is_nameable(wanted) {
            true => value.then(
                &format!("cast::<{}>", self.spell(wanted)),
                [],
                wanted.clone(),
            ),
            false => value.then("untyped", [], Type::Untyped),
        }
    }

    /// Makes `first` a value of which `second` can be the other branch, and gives the type of the choice.
    /// With `may_differ`, a list can stand for a set.
    pub fn alike(&mut self, first: Value, second: &Value, may_differ: bool) -> (Value, Type) {
        let (own, other) = (&first.ty, &second.ty);
        if let Some(ty) =
            common(other, own).or_else(|| converted(other, own).filter(|_| may_differ))
        {
            return (first, ty);
        }
        match common(own, other)
            .filter(|ty| is_nameable(ty) && ty.item().is_some() && fits(other, ty))
        {
            Some(ty) => (
                Value::new(
                    Code::call(format!("Expr::<{}>::new", self.spell(&ty)), [first.code]),
                    ty.clone(),
                ),
                ty,
            ),
            None => (first.erased(), Type::Any),
        }
    }

    /// Terraform `source` with a hole for each of `parts`.
    pub fn raw(
        &mut self,
        source: &str,
        parts: Vec<Code>,
        at: &Expr,
        reason: impl Into<String>,
    ) -> Value {
        self.fall_back(at.line, FallbackKind::Raw, reason);
        let arguments = [vec![Code::text(source)], parts].concat();
        Value::new(Code::Call("raw!".to_owned(), arguments), Type::Untyped)
    }

    /// A value that can be part of text.
    pub fn printable(&mut self, expr: &Expr) -> Result<Value> {
        let value = self.value(expr)?;
        Ok(match is_scalar(&value.ty) || value.ty == Type::Untyped {
            true => value,
            false => value.erased(),
        })
    }
}

fn describe(ty: &Type) -> String {
    match ty {
        Type::String => "a string".to_owned(),
        Type::Number => "a number".to_owned(),
        Type::Bool => "a boolean".to_owned(),
        Type::Any | Type::Untyped => "a value of any type".to_owned(),
        Type::List(item) => format!("a list with {} in it", describe(item)),
        Type::Set(item) => format!("a set with {} in it", describe(item)),
        Type::Map(item) => format!("a map with {} in it", describe(item)),
        Type::Struct(it) => it
            .path
            .as_ref()
            .map_or("a nested struct".to_owned(), |path| format!("a `{path}`")),
    }
}
