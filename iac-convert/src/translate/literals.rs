//! Scalars, lists, objects and templates.

use super::translator::Translator;
use super::value::{Form, Value};
use crate::Result;
use crate::model::{Bracket, Code};
use crate::read::{Content, Entry, Expr, Head};
use crate::types::relations::{is_scalar, mix};
use crate::types::{Struct, Type};

/// Each item of `list!` is one more call for the compiler to go through.
const LONGEST_MIXED_LIST: usize = 400;

impl Translator<'_> {
    pub fn number(&mut self, digits: &str, at: &Expr) -> Value {
        let is_exact = digits
            .parse::<f64>()
            .is_ok_and(|it| it.to_string() == digits && it.fract() != 0.0);
        let code = match (
            digits.parse::<i128>(),
            digits.parse::<i32>(),
            digits.parse::<i64>(),
        ) {
            _ if digits == "-0" => {
                return self.raw(digits, Vec::new(), at, "Rust has no such whole number");
            }
            (_, Ok(_), _) => digits.to_owned(),
            (_, _, Ok(_)) => format!("{digits}_i64"),
            (Ok(_), ..) => format!("{digits}_i128"),
            _ if is_exact => digits.to_owned(),
            _ => {
                return self.raw(
                    digits,
                    Vec::new(),
                    at,
                    "no Rust literal has this number's digits",
                );
            }
        };
        Value::plain(Code::Atom(code), Type::Number)
    }

    /// A literal as the `wanted` that the engine would make of it.
    pub fn literal_as(&mut self, expr: &Expr, wanted: &Type) -> Result<Option<Value>> {
        Ok(match (&expr.head, wanted) {
            (_, Type::String) => expr
                .as_printed()
                .map(|text| Value::plain(Code::Text(text), Type::String)),
            (_, Type::Bool) => expr
                .as_bool()
                .map(|it| Value::plain(Code::Atom(it.to_string()), Type::Bool)),
            (_, Type::Number) => expr.as_number().map(|digits| self.number(digits, expr)),
            (Head::List, Type::List(item) | Type::Set(item)) => Some(self.list(expr, Some(item))?),
            (Head::Object, Type::Map(item)) => Some(self.object(expr, Some(item))?),
            (Head::Object, Type::Struct(structure)) if structure.path.is_some() => {
                match self.as_arguments(expr, structure) {
                    Some(arguments) => {
                        let builder = self.builder(structure);
                        Some(Value::plain(
                            self.fill(builder, &arguments, structure, None)?,
                            wanted.clone(),
                        ))
                    }
                    None => None,
                }
            }
            _ => None,
        })
    }

    /// The entries of a literal object, if a builder of `structure` can take them all.
    pub fn as_arguments(&self, object: &Expr, structure: &Struct) -> Option<Vec<Entry>> {
        let entry = |(key, value): (&Expr, &Expr)| {
            let field = structure
                .field(key.as_text()?)
                .filter(|it| !it.is_computed)?;
            let entry = Entry::new(
                &field.name,
                Content::Value(value.clone()),
                self.place.on_line(key.line),
            );
            Some(Entry {
                comments: key.comments.clone(),
                ..entry
            })
        };
        let mut required = structure.fields.iter().filter(|it| it.is_required);
        let is_complete =
            object.head == Head::Object && required.all(|it| object.get(&it.name).is_some());
        is_complete.then(|| object.pairs().map(entry).collect())?
    }

    fn item(&mut self, expr: &Expr, wanted: Option<&Type>) -> Result<Value> {
        match wanted {
            Some(wanted) => self.converting_item(expr, wanted),
            None => self.value(expr),
        }
    }

    pub fn list(&mut self, list: &Expr, wanted: Option<&Type>) -> Result<Value> {
        let items = list
            .parts
            .iter()
            .map(|it| self.item(it, wanted))
            .collect::<Result<Vec<_>>>()?;
        let ty = mix(items.iter().map(|it| &it.ty));
        // One Rust type: text, booleans, or small whole numbers.
        let is_uniform = ty.as_ref().is_some_and(is_scalar)
            && items.iter().all(|it| {
                it.form == Form::Plain
                    && !matches!(&it.code, Code::Atom(number) if number.contains(['.', '_']))
            });
        let codes: Vec<_> = items
            .into_iter()
            .zip(&list.parts)
            .map(|(it, source)| it.code.commented(&source.comments))
            .collect();
        Ok(match ty {
            Some(ty) if is_uniform => Value::plain(Code::Group(Bracket::Array, codes), ty.list()),
            Some(ty) if codes.len() <= LONGEST_MIXED_LIST => {
                Value::new(Code::Group(Bracket::List, codes), ty.list())
            }
            _ => Value::new(
                Code::Document(Code::Group(Bracket::List, codes).into()),
                Type::Any,
            ),
        })
    }

    pub fn object(&mut self, object: &Expr, wanted: Option<&Type>) -> Result<Value> {
        let (mut pairs, mut types) = (Vec::new(), Vec::new());
        for (key, value) in object.pairs() {
            let (name, value) = (
                self.converting(key, &Type::String)?,
                self.item(value, wanted)?,
            );
            pairs.push(Code::Pair([name.code, value.code].into()).commented(&key.comments));
            types.push(value.ty);
        }
        let is_record = |ty: &Type| {
            *ty == Type::Any && wanted.is_none() && types.iter().any(|it| *it != Type::Any)
        };
        let ty = mix(&types).filter(|ty| !is_record(ty) && pairs.len() <= LONGEST_MIXED_LIST);
        let code = Code::Group(Bracket::Map, pairs);
        Ok(match ty {
            Some(ty) => Value::new(code, ty.map()),
            None => Value::new(Code::Document(code.into()), Type::Any),
        })
    }

    pub fn template(&mut self, parts: &[Expr]) -> Result<Value> {
        let (mut format, mut arguments) = (String::new(), Vec::new());
        for part in parts {
            if let Some(text) = part.as_text() {
                format += &text.replace('{', "{{").replace('}', "}}");
                continue;
            }
            match self.printable(part)?.code {
                Code::Binding(name) if !name.contains(['.', '#']) => {
                    format += &format!("{{{name}}}")
                }
                code => {
                    format += "{}";
                    arguments.push(code);
                }
            }
        }
        arguments.insert(0, Code::Text(format));
        Ok(Value::new(
            Code::Call("template!".to_owned(), arguments),
            Type::String,
        ))
    }

    /// A value whose type does not matter, in the form that reads best.
    pub fn document(&mut self, expr: &Expr) -> Result<Code> {
        Ok(match self.value(expr)?.code {
            code @ Code::Group(Bracket::List | Bracket::Map, _) => Code::Document(code.into()),
            code => code,
        })
    }
}
