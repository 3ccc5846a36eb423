//! Turns a term into syntax.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{Attempt, Resolver};
use crate::base::code::Code;
use crate::document;
use crate::document::{Str, Syntax};
use crate::model::term::{
    Call, For, Form, Loop, Operator, RawPart, Role, Term, changed_through_loop,
};
use crate::resolve::place::{Bound, Mode, Sink};
use crate::resolve::since;

/// The names that mean something at the start of a reference.
const ROOT_NAMES: &[&str] = &[
    "count",
    "data",
    "each",
    "ephemeral",
    "local",
    "module",
    "path",
    "resource",
    "self",
    "terraform",
    "tofu",
    "var",
    "for",
    "if",
    "in",
    "null",
    "_",
    "true",
    "false",
];

impl Resolver<'_> {
    /// `term` in the current mode. Each arm is one call, which keeps this recursive frame small.
    pub fn expression(&mut self, term: &Term) -> Syntax {
        match term.form() {
            _ if self.place.sink.ends_at(term) => self.hidden(term),
            Form::Null => Syntax::Null,
            Form::Bool(value) => Syntax::Bool(*value),
            Form::Number(number) => Syntax::Number(number.clone()),
            Form::Text(text) => Syntax::text(text.clone()),
            Form::Template(parts) => self.template(parts),
            Form::List(items) => self.list(items),
            Form::Object(entries) => self.object(entries),
            Form::Struct(body) => self.structure(body),
            Form::Element(_)
            | Form::This(_)
            | Form::Attribute(_)
            | Form::Index(_)
            | Form::Single { .. }
            | Form::Payload(_) => self.reference(term),
            Form::Global(name) => Syntax::name(*name),
            Form::Binding(variables, role) => self.binding(variables, *role),
            Form::Call(call) => self.call(call),
            Form::Unary(symbol, inner) => Syntax::Unary(symbol, Box::new(self.value(inner))),
            Form::Binary(operator, parts) => self.binary(*operator, parts),
            Form::Choice { parts, exact } => self.choice(parts, *exact),
            Form::When(parts) => self.when(parts),
            Form::Fallback { candidates, exact } => self.fallback(candidates, *exact),
            Form::For(each) => self.comprehension(each, term.has_raw()),
            Form::Raw(parts) => self.raw(parts),
            Form::ProjectPath(path) => self.project_path(path),
            Form::Invalid(problem) => {
                self.error(Code::InvalidValue, &problem.message, problem.remedy)
            }
        }
    }

    /// `term` as the operand of something, whatever that is for.
    pub fn value(&mut self, term: &Term) -> Syntax {
        let outer = (self.place.mode, self.place.sink);
        (self.place.mode, self.place.sink) = (Mode::Value, Sink::Unseen);
        let syntax = self.expression(term);
        (self.place.mode, self.place.sink) = outer;
        syntax
    }

    /// `term` for a place that the engine reads before it evaluates anything.
    pub fn constant(&mut self, term: &Term, what: &str) -> Syntax {
        let Attempt { result, failed } = self.attempt(|resolver| {
            resolver.in_mode(Mode::Constant, |resolver| resolver.expression(term))
        });
        if failed || result.is_constant() {
            return result;
        }
        self.error(
            Code::InvalidValue,
            format!("{what} must be a literal, with no reference or function in it"),
            "work the value out in Rust",
        )
    }

    fn template(&mut self, parts: &[Term]) -> Syntax {
        Syntax::template(parts.iter().map(|part| self.value(part)))
    }

    fn list(&mut self, items: &[Term]) -> Syntax {
        let mut resolved = Vec::with_capacity(items.len());
        for item in items {
            resolved.push(self.expression(item));
        }
        Syntax::List(resolved)
    }

    fn object(&mut self, entries: &[(Term, Term)]) -> Syntax {
        let mut resolved = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            if key.is_null() {
                self.error(
                    Code::InvalidValue,
                    "a map's key is null",
                    "give the entry a key",
                );
            }
            resolved.push((self.entry_key(key), self.expression(value)));
        }
        self.refuse_repeated_keys(&resolved);
        Syntax::Object(resolved)
    }

    /// HCL would silently keep the last of two equal keys, and compares them after normalising.
    fn refuse_repeated_keys(&mut self, entries: &[(Syntax, Syntax)]) {
        let keys = || entries.iter().filter_map(|(key, _)| key.as_text());
        let is_plainly_distinct = |(position, key): (usize, &str)| {
            key.is_ascii() && !keys().take(position).any(|other| other == key)
        };
        if entries.len() <= 16 && keys().enumerate().all(is_plainly_distinct) {
            return;
        }
        let mut seen = HashSet::new();
        for key in keys() {
            if !seen.insert(if key.is_ascii() {
                Cow::Borrowed(key)
            } else {
                Cow::Owned(key.nfc().collect())
            }) {
                self.error(
                    Code::InvalidValue,
                    format!("the key {key:?} is in a map twice"),
                    "keep one, or use `func::merge` to let the later one win",
                );
            }
        }
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Term; 2]) -> Syntax {
        if right.is_null() {
            self.check_null_test(left);
        }
        self.value(left).binary(operator, self.value(right))
    }

    fn call(&mut self, call: &Call) -> Syntax {
        let mut name = Str::from(call.name);
        if let Some(provider) = call.provider {
            self.require(provider);
            self.needs_engine(since::PROVIDER_FUNCTIONS);
            name = format!("provider::{}::{}", provider.local_name(), call.name).into();
        }
        self.needs_engine(call.function.since);
        match (&*name, &call.arguments[..], self.place.mode) {
            ("toset" | "tolist", [inner], Mode::Constant | Mode::Payload)
                if inner.as_items().is_some() =>
            {
                let is_set_as_list = &*name == "tolist" && inner.as_call("toset").is_some();
                let items = self.expression(inner);
                return if is_set_as_list {
                    in_set_order(items)
                } else {
                    items
                };
            }
            ("length" | "keys", [collection], _) => {
                if let Some(keys) = self.foreign_keys(collection) {
                    return Syntax::call(name, [keys]);
                }
            }
            ("sensitive", [secret], _) => self.note_secret(secret),
            ("templatestring", [template, variables], _) => {
                return self.template_string(template, variables);
            }
            _ => {}
        }
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for argument in &call.arguments {
            arguments.push(if call.function.passes_items {
                self.expression(argument)
            } else {
                self.value(argument)
            });
        }
        Syntax::Call(Box::new(document::Call {
            name,
            arguments,
            spread: call.spread,
        }))
    }

    /// Terraform takes the template only from a plain reference, which a loop's variable is.
    fn template_string(&mut self, template: &Term, variables: &Term) -> Syntax {
        let name = self.fresh_name("template", variables.has_raw());
        let (template, variables) = (self.value(template), self.value(variables));
        if template.is_reference() {
            return Syntax::call("templatestring", [template, variables]);
        }
        let each = document::For {
            key_name: None,
            value_name: name.clone(),
            collection: Syntax::List(vec![template]),
            key: None,
            value: Syntax::call("templatestring", [Syntax::name(name), variables]),
            condition: None,
            grouped: false,
        };
        Syntax::For(Box::new(each)).index(Syntax::number(0))
    }

    fn comprehension(&mut self, each: &For, has_raw: bool) -> Syntax {
        let is_map = each.key.is_some();
        let (key_name, value_name) = (
            self.fresh_name("key", has_raw),
            self.fresh_name("item", has_raw),
        );
        let names = vec![key_name.clone(), value_name.clone()];
        let collection = self.bind(
            &each.collection,
            &each.variables,
            Syntax::name(key_name.clone()),
            Syntax::name(value_name.clone()),
            names,
        );
        let key = each.key.as_ref().map(|key| self.key(key));
        let value = self.expression(&each.value);
        let condition = each
            .condition
            .as_ref()
            .map(|condition| self.condition(condition));
        let key_name = self.unbind().then_some(key_name);
        let written = document::For {
            key_name,
            value_name,
            collection,
            key,
            value,
            condition,
            grouped: is_map && each.grouped,
        };
        match each.is_splat {
            true => super::splat::of(written),
            false => Syntax::For(Box::new(written)),
        }
    }

    /// Resolves a loop's collection, then brings its variables into scope until [`Self::unbind`].
    pub fn bind(
        &mut self,
        collection: &Term,
        variables: &Arc<Loop>,
        key: Syntax,
        value: Syntax,
        names: Vec<Str>,
    ) -> Syntax {
        if let Some(at) = variables.changed_at.get() {
            let diagnostic = changed_through_loop(at);
            self.at(at, |resolver| {
                resolver.error(
                    Code::InvalidChange,
                    diagnostic.message(),
                    diagnostic.remedy(),
                )
            });
        }
        let (syntax, foreign) = match self.foreign_keys(collection) {
            Some(keys) => (keys, Some(collection.clone().index(variables.key()))),
            None => (self.value(collection), None),
        };
        self.place.bound.push(Bound {
            variables: variables.clone(),
            collection: collection.clone(),
            key,
            value,
            foreign,
            is_from_cluster: self.is_from_cluster(collection),
            names,
            uses_key: false,
        });
        syntax
    }

    /// Ends the innermost loop, and returns whether its key was used.
    pub fn unbind(&mut self) -> bool {
        self.place.bound.pop().is_some_and(|bound| bound.uses_key)
    }

    fn binding(&mut self, variables: &Arc<Loop>, role: Role) -> Syntax {
        let Some(bound) = self
            .place
            .bound
            .iter_mut()
            .rev()
            .find(|bound| Arc::ptr_eq(&bound.variables, variables))
        else {
            return self.error(
                Code::InvalidLoop,
                "a loop's variable is used outside its loop",
                "use it only in the value that the loop's closure returns",
            );
        };
        match (role, bound.foreign.clone()) {
            (Role::Key, _) => {
                bound.uses_key = true;
                bound.key.clone()
            }
            (Role::Value, Some(instance)) => self.expression(&instance),
            (Role::Value, None) => bound.value.clone(),
        }
    }

    /// A name like `wanted` that hides nothing. Raw source in the loop may have variables of its
    /// own, so there the name is one that nobody would choose.
    pub fn fresh_name(&self, wanted: &'static str, has_raw: bool) -> Str {
        let is_free = |name: &str| {
            let is_bound = self
                .place
                .bound
                .iter()
                .any(|bound| bound.names.iter().any(|other| &**other == name));
            !is_bound
                && !ROOT_NAMES.contains(&name)
                && !self.records.index.resource_types.contains(name)
        };
        if !has_raw && is_free(wanted) {
            return wanted.into();
        }
        let prefix = if has_raw { "iac_" } else { "" };
        (2..)
            .map(|number| format!("{prefix}{wanted}_{number}"))
            .find(|name| is_free(name))
            .unwrap_or_default()
            .into()
    }

    fn raw(&mut self, parts: &[RawPart]) -> Syntax {
        let mut source = String::new();
        let mut resolved = Vec::with_capacity(parts.len());
        for part in parts {
            resolved.push(match part {
                RawPart::Code(text) => {
                    source.push_str(text);
                    document::RawPart::Code(text.clone().into())
                }
                RawPart::Hole(hole) => {
                    source.push(super::literals::HOLE);
                    document::RawPart::Hole(self.value(hole))
                }
            });
        }
        match super::literals::check_source(&source) {
            Ok(()) => Syntax::Raw(resolved),
            Err((message, remedy)) => self.error(Code::InvalidValue, message, remedy),
        }
    }

    pub fn project_path(&mut self, path: &str) -> Syntax {
        let relative = Syntax::text(self.records.path_from(self.place.stack, path));
        let is_module = self.records.stacks[self.place.stack].is_module;
        if (is_module || self.place.in_condition) && self.place.mode != Mode::Constant {
            Syntax::template([Syntax::name("path.module"), Syntax::text("/"), relative])
        } else {
            relative
        }
    }
}

/// A literal list of strings as the engine would list their set: sorted, and without repeats.
fn in_set_order(mut list: Syntax) -> Syntax {
    if let Syntax::List(items) = &mut list
        && items.iter().all(|item| item.as_text().is_some())
    {
        items.sort_by(|a, b| a.as_text().cmp(&b.as_text()));
        items.dedup_by(|a, b| a.as_text() == b.as_text());
    }
    list
}
