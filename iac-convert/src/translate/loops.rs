//! `for` expressions and splats.

use super::translator::{Parameter, Translator};
use super::value::Value;
use crate::Result;
use crate::model::Code;
use crate::read::{Expr, Head, Loop};
use crate::types::Type;
use crate::types::relations::{entry_types, is_unknown, sequence_item};

impl Translator<'_> {
    /// A collection to loop over, and the types of its key and item.
    pub fn iterable(&mut self, collection: &Expr) -> Result<(Value, Type, Type)> {
        let value = self.value(collection)?;
        Ok(match entry_types(&value.ty) {
            Some((key, item)) => (value, key, item),
            None => (value.erased(), Type::Any, Type::Any),
        })
    }

    pub fn splat(&mut self, collection: &Expr, part: &Expr) -> Result<Value> {
        let of = self.value(collection)?;
        let (of, item) = match sequence_item(&of.ty) {
            Some(item) => (of, item),
            None => (of.erased(), Type::Any),
        };
        let (closure, ty) = self.closure(&[("*", "it", item)], |it| it.value(part))?;
        Ok(of.then("splat", [closure], ty.list()))
    }

    pub fn comprehension(&mut self, each: &Loop, parts: &[Expr], wanted: &Type) -> Result<Value> {
        let (key, value, condition) = (&parts[1], &parts[2], &parts[3]);
        let (over, key_type, item_type) = self.iterable(&parts[0])?;
        let key_name = each.key.as_deref().unwrap_or_default();
        let both: &[Parameter] = &[
            (key_name, key_name, key_type),
            (&each.value, &each.value, item_type),
        ];
        let is_name =
            |expr: &Expr, name: &str| matches!(&expr.head, Head::Name(own) if own == name);
        let (keeps_key, keeps_item) = (is_name(key, key_name), is_name(value, &each.value));
        let (makes_map, filters) = (key.head != Head::Absent, condition.head != Head::Absent);
        let reads_key = parts[1..].iter().any(|it| it.mentions(key_name));
        let wanted = wanted
            .item()
            .filter(|_| !each.is_grouped && makes_map == matches!(wanted, Type::Map(_)));
        // Only a literal gains from the type that it will have.
        let make = |it: &mut Self| match wanted.filter(|_| value.head == Head::Object) {
            Some(wanted) => it
                .literal_as(value, wanted)
                .transpose()
                .unwrap_or_else(|| it.value(value)),
            None => it.value(value),
        };
        let keep = |it: &mut Self| it.converting(condition, &Type::Bool);

        let (is_list, is_map) = (
            matches!(over.ty, Type::List(_)),
            matches!(over.ty, Type::Map(_)),
        );
        let is_sequence = is_list || matches!(over.ty, Type::Set(_));
        let same_keys = is_map && keeps_key && !each.is_grouped;
        let own = if is_map || reads_key {
            both
        } else {
            &both[1..]
        };
        if filters && keeps_item && (same_keys || (is_list && !makes_map && !reads_key)) {
            let (closure, ty) = (self.closure(own, keep)?.0, over.ty.clone());
            return Ok(over.then("filter", [closure], ty));
        }
        if !filters
            && (same_keys
                || (!makes_map
                    && (is_list || (!reads_key && (is_sequence || is_unknown(&over.ty))))))
        {
            let (closure, ty) = self.closure(own, make)?;
            let method = if is_list && reads_key {
                "map_indexed"
            } else {
                "map"
            };
            return Ok(over.then(
                method,
                [closure],
                if makes_map { ty.map() } else { ty.list() },
            ));
        }
        if !filters && keeps_item && is_sequence && makes_map && !reads_key {
            let (closure, _) = self.closure(own, |it| it.converting(key, &Type::String))?;
            let item = both[1].2.clone();
            return Ok(match each.is_grouped {
                true => over.then("group_by", [closure], item.list().map()),
                false => over.then("key_by", [closure], item.map()),
            });
        }

        let mut entries = over.expr().method("entries", []);
        if filters {
            entries = entries.method("filter", [self.closure(both, keep)?.0]);
        }
        if !makes_map {
            let (closure, ty) = self.closure(both, make)?;
            return Ok(Value::new(entries.method("to_list", [closure]), ty.list()));
        }
        let (names, pair) = self.with(both, |it| Ok((it.printable(key)?, make(it)?)));
        let (new_key, new_value) = pair?;
        let is_read_again = matches!(&key.head, Head::Name(name) if value.mentions(name));
        let pair = Code::tuple([
            owned(new_key.code, &names, is_read_again),
            owned(new_value.code, &names, false),
        ]);
        let (method, ty) = if each.is_grouped {
            ("to_groups", new_value.ty.list())
        } else {
            ("to_map", new_value.ty)
        };
        Ok(Value::new(
            entries.method(method, [Code::Closure(names.join(", "), pair.into())]),
            ty.map(),
        ))
    }
}

/// A closure cannot return a reference to one of its own `parameters`.
fn owned(code: Code, parameters: &[String], is_read_again: bool) -> Code {
    match code {
        Code::Binding(name) if parameters.contains(&name) && is_read_again => {
            Code::Atom(name).method("clone", [])
        }
        Code::Binding(name) if parameters.contains(&name) => Code::Atom(name),
        other => other,
    }
}
