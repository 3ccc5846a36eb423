//! Any expression, and among them the operators and conditionals.

use super::translator::Translator;
use super::value::{Form, Value};
use crate::Result;
use crate::model::Code;
use crate::read::{Expr, Head};
use crate::types::Type;
use crate::types::relations::{common, fits, is_easy_to_unify, is_scalar};

impl Translator<'_> {
    /// `expr` with the type that it has by itself. iac writes for it what the source has.
    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.value_for(expr, &Type::Any)
    }

    /// Likewise, where the engine goes on to convert it to `wanted`.
    pub fn value_for(&mut self, expr: &Expr, wanted: &Type) -> Result<Value> {
        let parts = &expr.parts[..];
        match &expr.head {
            Head::Null | Head::Absent => Ok(Value::new(Code::Null, Type::Untyped)),
            Head::Bool(value) => Ok(Value::plain(Code::Atom(value.to_string()), Type::Bool)),
            Head::Number(digits) => Ok(self.number(digits, expr)),
            Head::Text(text) => Ok(Value::plain(Code::text(text), Type::String)),
            Head::Template => self.template(parts),
            Head::List => self.list(expr, None),
            Head::Object => self.object(expr, None),
            Head::Name(_) | Head::Index | Head::Item => self.access(expr),
            Head::Splat => self.splat(&parts[0], &parts[1]),
            Head::Call { name, spreads } => self.call(name, *spreads, expr, wanted),
            Head::Unary(symbol) => {
                let ty = if *symbol == "!" {
                    Type::Bool
                } else {
                    Type::Number
                };
                let operand = self.operand(&parts[0], &ty)?.expr().borrowed();
                Ok(Value::new(Code::Prefix(symbol, operand.into()), ty))
            }
            Head::Binary(symbol) => self.binary(symbol, &parts[0], &parts[1]),
            Head::Conditional => self.conditional(&parts[0], &parts[1], &parts[2]),
            Head::For(each) => self.comprehension(each, parts, wanted),
        }
    }

    /// Never in `tobool`: where the other operand decides, the engine drops a call's error, but not its own.
    fn logical_operand(&mut self, expr: &Expr) -> Result<Value> {
        let value = match self.literal_as(expr, &Type::Bool)? {
            Some(value) => value,
            None => self.value_for(expr, &Type::Bool)?,
        };
        Ok(match value.ty {
            Type::Bool => value,
            _ => self.cast(value, &Type::Bool, expr),
        })
    }

    fn binary(&mut self, symbol: &'static str, left: &Expr, right: &Expr) -> Result<Value> {
        let method = match symbol {
            "==" | "!=" => return self.equality(symbol == "==", left, right),
            "&&" | "||" => {
                let (left, right) = (self.logical_operand(left)?, self.logical_operand(right)?);
                let method = if symbol == "&&" { "and" } else { "or" };
                return Ok(left.then(method, [right.code], Type::Bool));
            }
            "<" => "less_than",
            "<=" => "at_most",
            ">" => "greater_than",
            ">=" => "at_least",
            _ => "",
        };
        let ty = Type::Number;
        let (left, right) = (self.operand(left, &ty)?, self.converting(right, &ty)?);
        if !method.is_empty() {
            return Ok(left.then(method, [right.code], Type::Bool));
        }
        // Rust must not work out two literals itself: its division differs.
        let is_small = matches!(&left.code, Code::Atom(it) if !it.contains('_'));
        let stays = is_small && right.form == Form::Reference && right.ty == Type::Number;
        let left = if stays {
            left.code
        } else {
            left.expr().borrowed()
        };
        Ok(Value::new(
            Code::Binary(symbol, [left, right.code.borrowed()].into()),
            ty,
        ))
    }

    fn equality(&mut self, is_equal: bool, left: &Expr, right: &Expr) -> Result<Value> {
        let (own, other) = (self.value(left)?, self.value(right)?);
        let method = if is_equal { "equals" } else { "not_equals" };
        // iac compares anything else by its content.
        let is_plain =
            is_scalar(&own.ty) || right.as_printed().is_some() || right.head == Head::Template;
        Ok(if right.head == Head::Null {
            own.then(if is_equal { "is_null" } else { "is_set" }, [], Type::Bool)
        } else if is_plain && own.form == Form::Reference && fits(&other.ty, &own.ty) {
            own.then(method, [other.code], Type::Bool)
        } else {
            Value::new(
                Code::call(format!("func::exact::{method}"), [own.code, other.code]),
                Type::Bool,
            )
        })
    }

    fn conditional(&mut self, condition: &Expr, yes: &Expr, no: &Expr) -> Result<Value> {
        let (first, second) = (self.value(yes)?, self.value(no)?);
        let tests_first = condition.head == Head::Binary("!=")
            && condition.parts[1].head == Head::Null
            && yes.path().is_some()
            && condition.parts[0].to_string() == yes.to_string();
        if let Some(ty) =
            common(&second.ty, &first.ty).filter(|ty| tests_first && is_easy_to_unify(ty))
        {
            return Ok(first.then("or_else", [second.code], ty));
        }
        let condition = self.test(condition)?;
        // In a list of structs, `then` would leave its item out.
        if no.head == Head::Null && !matches!(first.ty, Type::Struct(_)) {
            return Ok(condition.then("then", [first.code], first.ty));
        }
        let (first, ty) = self.alike(first, &second, true);
        let is_same = condition.ty == Type::Bool
            && fits(&second.ty, &first.ty)
            && (is_easy_to_unify(&ty) || yes.head == Head::Null);
        Ok(condition.then(
            if is_same { "select" } else { "choose" },
            [first.code, second.code],
            ty,
        ))
    }
}
