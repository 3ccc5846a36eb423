//! Calls of functions. One that iac would write otherwise takes its exact form, or else `raw!`.

use super::translator::Translator;
use super::value::{Form, Value};
use crate::Result;
use crate::model::{Bracket, Code};
use crate::read::{Expr, Head};
use crate::types::relations::{
    common, converted, fits, is_scalar, leaf, mapping_item, mix, sequence_item,
};
use crate::types::{Type, functions};

/// Of the tuples that iac's functions take.
const LONGEST_TUPLE: usize = 12;

fn call(name: &str, arguments: impl IntoIterator<Item = Code>, ty: Type) -> Result<Value> {
    Ok(Value::new(
        Code::call(format!("func::{name}"), arguments),
        ty,
    ))
}

impl Translator<'_> {
    pub fn call(&mut self, name: &str, spreads: bool, expr: &Expr, wanted: &Type) -> Result<Value> {
        let arguments = &expr.parts[..];
        let is_short = arguments.len() <= LONGEST_TUPLE;
        match (name, arguments, spreads) {
            ("replace", [_, _, _], false) => self.replace(arguments),
            (_, _, false) if functions::fixed(name).is_some_and(|it| it.0 == arguments.len()) => {
                let ty = functions::fixed(name).map_or(Type::Any, |it| it.1);
                call(name, self.typed_arguments(name, arguments)?, ty)
            }
            ("max" | "min" | "range", [_, ..], _)
            | ("format" | "cidrsubnets", [_, ..], _)
            | ("formatlist", [_, _, ..], false)
                if is_short && (!spreads || arguments.len() == 1 + leading(name)) =>
            {
                self.variadic(name, spreads, arguments)
            }
            (
                "concat" | "coalescelist" | "setunion" | "setintersection" | "merge",
                [_, ..],
                false,
            )
            | ("setproduct", [_, _, ..], false)
                if is_short =>
            {
                self.collections(name, arguments)
            }
            ("merge", [maps], true) => {
                let (maps, item) = self.sequence(maps, false)?;
                match mapping_item(&item) {
                    Some(item) => call(name, [maps.code], item.map()),
                    None => call(name, [maps.erased().code], Type::Any.map()),
                }
            }
            ("try" | "coalesce", [_, _, ..], false) if is_short => self.candidates(name, arguments),
            ("try" | "coalesce", [only], false) => {
                let only = self.value(only)?;
                let list = Code::Group(Bracket::List, vec![only.code]);
                call(if name == "try" { "r#try" } else { name }, [list], only.ty)
            }
            ("templatefile", [path, variables], false) => {
                self.template_file(path, variables, wanted)
            }
            ("templatestring", [template, variables], false)
                if *wanted == Type::String && template.dotted().is_some() =>
            {
                let template = self.value(template)?;
                call(
                    name,
                    [
                        self.fitting(template, &Type::String, expr).code,
                        self.document(variables)?,
                    ],
                    Type::String,
                )
            }
            (_, _, false) => match self.generic(name, arguments).transpose() {
                Some(value) => value,
                None => self.raw_call(name, spreads, expr),
            },
            _ => self.raw_call(name, spreads, expr),
        }
    }

    fn raw_call(&mut self, name: &str, spreads: bool, expr: &Expr) -> Result<Value> {
        let parts = expr
            .parts
            .iter()
            .map(|it| self.document(it))
            .collect::<Result<Vec<_>>>()?;
        let source = format!(
            "{name}({}{})",
            vec!["{}"; parts.len()].join(", "),
            if spreads { "..." } else { "" }
        );
        Ok(self.raw(
            &source,
            parts,
            expr,
            format!("iac has no `{name}` for these arguments"),
        ))
    }

    fn typed_arguments(&mut self, name: &str, arguments: &[Expr]) -> Result<Vec<Code>> {
        let argument = |(position, argument): (usize, &Expr)| match argument.as_text() {
            Some(path)
                if position == 0 && functions::reads_files(name) && self.would_rebase(path) =>
            {
                Ok(Code::call("path::relative", [Code::text(path)]))
            }
            _ => Ok(self
                .converting(argument, &functions::parameter(name, position))?
                .code),
        };
        arguments.iter().enumerate().map(argument).collect()
    }

    /// Whether iac, which starts a literal path from the project's root, would write another.
    fn would_rebase(&self, path: &str) -> bool {
        let is_at_root = self.configuration.folder.is_empty() && !self.in_condition;
        !path.starts_with(['/', '~']) && (!is_at_root || path.is_empty() || path.starts_with("./"))
    }

    fn replace(&mut self, arguments: &[Expr]) -> Result<Value> {
        let mut codes = self.typed_arguments("replace", arguments)?;
        let from = arguments[1].as_text();
        let name = match from.and_then(|it| it.strip_prefix('/')?.strip_suffix('/')) {
            Some(pattern) => {
                codes[1] = Code::text(pattern);
                "replace_regex"
            }
            None if from.is_some() => "replace",
            None => "exact::replace",
        };
        call(name, codes, Type::String)
    }

    fn template_file(&mut self, path: &Expr, variables: &Expr, wanted: &Type) -> Result<Value> {
        let (name, ty, mut arguments) = match wanted {
            Type::String => (
                "templatefile",
                Type::String,
                self.typed_arguments("templatefile", std::slice::from_ref(path))?,
            ),
            _ => (
                "exact::templatefile",
                Type::Untyped,
                vec![self.value(path)?.code],
            ),
        };
        arguments.push(self.document(variables)?);
        call(name, arguments, ty)
    }

    fn variadic(&mut self, name: &str, spreads: bool, arguments: &[Expr]) -> Result<Value> {
        let (first, rest) = arguments.split_at(leading(name));
        let (mut codes, item) = (
            self.typed_arguments(name, first)?,
            functions::parameter(name, 1),
        );
        codes.push(match rest {
            [] => Code::Group(Bracket::List, Vec::new()),
            [list] if spreads => {
                let value = self.value(list)?;
                self.fitting(value, &item.list(), list).code
            }
            _ => Code::tuple(
                rest.iter()
                    .map(|it| Ok(self.converting(it, &item)?.code))
                    .collect::<Result<Vec<_>>>()?,
            ),
        });
        let ty = match name {
            "format" => Type::String,
            "formatlist" | "cidrsubnets" => Type::String.list(),
            "range" => Type::Number.list(),
            _ => Type::Number,
        };
        call(name, codes, ty)
    }

    /// A list, and the type of its items. iac converts a set, unless the function takes one.
    fn sequence(&mut self, expr: &Expr, takes_set: bool) -> Result<(Value, Type)> {
        let value = self.value(expr)?;
        Ok(
            match sequence_item(&value.ty)
                .filter(|_| takes_set || !matches!(value.ty, Type::Set(_)))
            {
                Some(item) => (value, item),
                None => (value.erased(), Type::Any),
            },
        )
    }

    fn mapping(&mut self, expr: &Expr) -> Result<(Value, Type)> {
        let value = self.value(expr)?;
        Ok(match mapping_item(&value.ty) {
            Some(item) => (value, item),
            None => (value.erased(), Type::Any),
        })
    }

    fn collections(&mut self, name: &str, arguments: &[Expr]) -> Result<Value> {
        let makes_set = matches!(name, "setunion" | "setintersection");
        let one = |it: &Expr| {
            if name == "merge" {
                self.mapping(it)
            } else {
                self.sequence(it, makes_set)
            }
        };
        let mut parts = arguments.iter().map(one).collect::<Result<Vec<_>>>()?;
        let item = mix(parts.iter().rev().map(|it| &it.1));
        if item.is_none() {
            parts = parts
                .into_iter()
                .map(|(value, _)| (value.erased(), Type::Any))
                .collect();
        }
        let item = item.unwrap_or(Type::Any);
        let ty = match name {
            "merge" => item.map(),
            "setproduct" => item.list().list(),
            _ if makes_set => item.set(),
            _ => item.list(),
        };
        call(
            name,
            [Code::tuple(parts.into_iter().map(|it| it.0.code))],
            ty,
        )
    }

    fn candidates(&mut self, name: &str, arguments: &[Expr]) -> Result<Value> {
        let mut others = arguments
            .iter()
            .map(|it| self.value(it))
            .collect::<Result<Vec<_>>>()?;
        let (first, is_short) = (others.remove(0), name == "try" && others.len() == 1);
        if is_short && arguments[1].head == Head::Null {
            let ty = first.ty.clone();
            return Ok(first.then("try_or_null", [], ty));
        }
        let (mut first, mut ty) = self.alike(first, &others[0], is_short);
        if is_short {
            return Ok(first.then("try_or", others.into_iter().map(|it| it.code), ty));
        }
        if !others[1..].iter().all(|it| fits(&it.ty, &ty)) {
            (first, ty) = (first.erased(), Type::Any);
        }
        let codes = [first].into_iter().chain(others).map(|it| it.code);
        call(
            if name == "try" { "r#try" } else { name },
            [Code::tuple(codes)],
            ty,
        )
    }

    /// The functions whose types follow from their arguments'. Nothing, if this is none of them.
    fn generic(&mut self, name: &str, arguments: &[Expr]) -> Result<Option<Value>> {
        let value = match (name, arguments) {
            ("jsonencode" | "yamlencode", [value]) => {
                call(name, [self.document(value)?], Type::String)
            }
            ("can" | "issensitive", [value]) => call(name, [self.value(value)?.code], Type::Bool),
            ("sensitive" | "nonsensitive" | "ephemeralasnull", [value]) => self
                .value(value)
                .and_then(|it| call(name, [it.code], it.ty)),
            ("tostring" | "tonumber" | "tobool", [value]) => call(
                name,
                [self.printable(value)?.code],
                functions::spelt(&name[2..]),
            ),
            ("length", [value]) => {
                let value = self.value(value)?;
                let has_length = !matches!(value.ty, Type::Number | Type::Bool | Type::Struct(_));
                call(
                    name,
                    [if has_length { value } else { value.erased() }.code],
                    Type::Number,
                )
            }
            ("parseint", [digits, base]) => {
                let text = self.value(digits)?;
                call(
                    name,
                    [
                        self.fitting(text, &Type::String, digits).code,
                        self.converting(base, &Type::Number)?.code,
                    ],
                    Type::Number,
                )
            }
            ("sum", [list]) => {
                let numbers = self.value(list)?;
                call(
                    name,
                    [self.fitting(numbers, &Type::Number.list(), list).code],
                    Type::Number,
                )
            }
            ("keys" | "values" | "tomap", [map]) => self.mapping(map).and_then(|(map, item)| {
                let ty = match name {
                    "keys" => Type::String.list(),
                    "values" => item.list(),
                    _ => item.map(),
                };
                call(name, [map.code], ty)
            }),
            ("lookup", [map, key, default]) => self.lookup(map, key, default),
            ("zipmap", [keys, values]) => {
                let (keys, (values, item)) = (
                    self.converting(keys, &Type::String.list())?,
                    self.sequence(values, false)?,
                );
                call(name, [keys.code, values.code], item.map())
            }
            ("contains" | "index", [list, wanted]) => {
                let is_null = wanted.head == Head::Null;
                let (list, wanted) = (self.value(list)?, self.value(wanted)?);
                let item = sequence_item(&list.ty)
                    .filter(|_| name == "contains" || !matches!(list.ty, Type::Set(_)));
                let is_same = item.is_some_and(|it| is_scalar(&it) && fits(&wanted.ty, &it));
                let ty = if name == "index" {
                    Type::Number
                } else {
                    Type::Bool
                };
                call(
                    &if is_same && !is_null {
                        name.to_owned()
                    } else {
                        format!("exact::{name}")
                    },
                    [list.code, wanted.code],
                    ty,
                )
            }
            ("setsubtract", [set, removed]) => {
                let ((mut set, mut item), mut others) =
                    (self.sequence(set, true)?, self.value(removed)?);
                let takes = |ty: &Type, item: &Type| {
                    fits(ty, &item.clone().set()) || converted(ty, &item.clone().set()).is_some()
                };
                if !takes(&others.ty, &item) {
                    (set, item) = (set.erased(), Type::Any);
                }
                if !takes(&others.ty, &item) {
                    others = self.cast(others, &Type::Any.set(), removed);
                }
                call(name, [set.code, others.code], item.set())
            }
            ("distinct" | "flatten" | "one" | "reverse" | "tolist" | "toset", [_])
            | ("element" | "chunklist", [_, _])
            | ("slice", [_, _, _]) => self.of_list(name, arguments),
            _ => return Ok(None),
        };
        value.map(Some)
    }

    fn of_list(&mut self, name: &str, arguments: &[Expr]) -> Result<Value> {
        let (list, item) = self.sequence(
            &arguments[0],
            !matches!(name, "reverse" | "element" | "slice"),
        )?;
        let mut codes = vec![list.code];
        for number in &arguments[1..] {
            codes.push(self.converting(number, &Type::Number)?.code);
        }
        let ty = match name {
            "one" | "element" => item,
            "flatten" => leaf(&item).clone().list(),
            "toset" => item.set(),
            "chunklist" => item.list().list(),
            _ => item.list(),
        };
        call(name, codes, ty)
    }

    fn lookup(&mut self, map: &Expr, key: &Expr, default: &Expr) -> Result<Value> {
        let ((map, item), default) = (self.mapping(map)?, self.value(default)?);
        let structure = map
            .ty
            .structure()
            .filter(|it| map.ty.item().is_none() && it.outputs.get().is_none());
        let field = structure
            .zip(key.as_text())
            .and_then(|(structure, name)| structure.field(name));
        if let Some(field) = field
            .filter(|it| it.wrapper.is_none() && !it.is_write_only && map.form == Form::Reference)
            .cloned()
        {
            return call(
                "exact::lookup_field",
                [map.code.method(field.ident, []), default.code],
                field.ty,
            );
        }
        let key = self.converting(key, &Type::String)?;
        match common(&default.ty, &item) {
            Some(ty) => call("lookup", [map.code, key.code, default.code], ty),
            None => call("exact::lookup", [map.code, key.code, default.code], item),
        }
    }
}

/// How many arguments come before those that iac takes as one tuple.
fn leading(name: &str) -> usize {
    usize::from(!matches!(name, "max" | "min" | "range"))
}
