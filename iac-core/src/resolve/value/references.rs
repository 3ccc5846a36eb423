//! References to elements and their attributes.

use std::sync::Arc;

use super::Resolver;
use crate::base::code::Code;
use crate::document::{Str, Syntax};
use crate::model::store::{ScopeId, What};
use crate::model::term::{ElementId, Form, Key, Role, Term};
use crate::resolve::export::Projection;
use crate::resolve::promises;
use crate::schema::NodeKind;

impl Resolver<'_> {
    pub fn reference(&mut self, term: &Term) -> Syntax {
        if let Some(imported) = self
            .import_nested(term)
            .or_else(|| self.import_public_part(term))
        {
            return imported;
        }
        match term.form() {
            Form::Element(element) => self.whole(element),
            Form::This(element) => self.this(element),
            Form::Attribute(attribute) => self.attribute(&attribute.0, &attribute.1),
            Form::Payload(instance) => self.attribute(instance, &Key::payload()),
            Form::Index(parts) => self.index(&parts[0], &parts[1]),
            // As a value of its own, an absent block is null.
            Form::Single { of, .. } => Syntax::call("one", [self.value(of)]),
            _ => self.value(term),
        }
    }

    fn index(&mut self, base: &Term, key: &Term) -> Syntax {
        let is_single = self
            .instance(base)
            .is_some_and(|(element, _)| self.records.elements[element].repeat.is_none());
        match key.as_text() {
            // The engine would take the key for that of an instance.
            Some(name) if is_single => self.attribute(base, &Key::Name(name.into())),
            _ => self.base(base).index(self.value(key)),
        }
    }

    /// `term` where an attribute or an index follows it.
    fn base(&mut self, term: &Term) -> Syntax {
        match term.form() {
            Form::Single { of, in_set: false } => self.value(of).index(Syntax::number(0)),
            Form::Single { of, in_set: true } => {
                Syntax::call("tolist", [self.value(of)]).index(Syntax::number(0))
            }
            _ => self.value(term),
        }
    }

    /// The index of an element of this app. One of another app is reported.
    pub fn own(&mut self, element: &ElementId) -> Option<usize> {
        if !self.store.owns(element) {
            self.error(
                Code::InvalidReference,
                "this refers to an element of another app",
                "add both to one app, or read the other's outputs with `remote_state`",
            );
        } else if self.records.is_promised(element.index) {
            self.error(
                Code::InvalidReference,
                promises::broken(self.records, element.index),
                promises::REMEDY,
            );
        } else if self.records.elements[element.index].retired {
            self.error(
                Code::InvalidReference,
                "this refers to an element that an aspect added in an earlier synthesis",
                "let the aspect use what it adds in the same run",
            );
        } else {
            return Some(element.index);
        }
        None
    }

    /// The stack of a scope of this app. One of another app is reported.
    pub fn own_stack(&mut self, scope: &ScopeId) -> Option<usize> {
        if std::ptr::eq(scope.store.as_ptr(), &**self.store) {
            return Some(self.records.scopes[scope.index].stack);
        }
        self.error(
            Code::InvalidReference,
            "this depends on a scope of another app",
            "add both to one app",
        );
        None
    }

    pub fn is_foreign(&self, element: usize) -> bool {
        self.records.stack_of(element) != self.place.stack
    }

    /// Notes that the current element waits for `element`.
    pub fn wait_for(&mut self, element: usize) {
        if self.waits.last().is_none_or(|(last, _)| *last != element) {
            self.waits.push((element, self.place.at));
        }
    }

    fn whole(&mut self, element: &ElementId) -> Syntax {
        let Some(index) = self.own(element) else {
            return Syntax::Null;
        };
        let record = &self.records.elements[index];
        if let Some(check) = record
            .meta()
            .check
            .filter(|check| self.place.element != Some(*check))
        {
            return self.error(
                Code::InvalidReference,
                format!(
                    "only `{}` can read its data source",
                    self.addresses.of(check)
                ),
                "add a data source to the stack instead",
            );
        }
        match record.what {
            What::Provider { .. } | What::Backend(..) | What::Check | What::Asset(_) => self.error(
                Code::InvalidReference,
                format!("{} cannot be read as a value", record.kind().noun()),
                "use the value that it was configured with",
            ),
            _ if record.kind() == NodeKind::Action => self.error(
                Code::InvalidReference,
                "an action cannot be read as a value",
                "use the value that it was configured with",
            ),
            _ if self.is_foreign(index) => self.import(index, Projection::Whole),
            _ if self.place.element == Some(index)
                && self.place.has_self
                && record.repeat.is_none() =>
            {
                Syntax::name("self")
            }
            What::Output(_) => self.error(
                Code::InvalidReference,
                "an output cannot be read in its own stack",
                "use the value that it was made from, or keep that in a local",
            ),
            // A variable's validation speaks of the variable.
            What::Variable(_) if self.place.element == Some(index) => {
                Syntax::name(self.addresses.of(index).clone())
            }
            _ => {
                self.wait_for(index);
                Syntax::name(self.addresses.of(index).clone())
            }
        }
    }

    fn this(&mut self, element: &ElementId) -> Syntax {
        if self.store.owns(element)
            && self.place.element == Some(element.index)
            && self.place.has_self
        {
            return Syntax::name("self");
        }
        self.error(
            Code::InvalidReference,
            "the resource that a closure was given is used outside that closure",
            "use the resource's own handle",
        )
    }

    fn attribute(&mut self, base: &Term, key: &Key) -> Syntax {
        let name: Str = match key {
            Key::Field(schema, index) => schema.field(*index).name.into(),
            Key::Name(name) => name.clone().into(),
        };
        if let Some(property) = self.asset_property(base, &name) {
            return property;
        }
        let Some((index, instance)) = self.instance(base) else {
            let value = self.base(base).attribute(name);
            // Remote state forgets what was sensitive.
            let is_secret = key.field().is_some_and(|field| field.sensitive)
                && self.records.is_remote_output(self.store, base);
            return if is_secret {
                Syntax::call("sensitive", [value])
            } else {
                value
            };
        };
        let record = &self.records.elements[index];
        if record.repeat.is_some() && instance.is_none() {
            let message = format!(
                "`{}` has many instances, so it has no one `{}`",
                self.addresses.of(index),
                &*name
            );
            return self.error(
                Code::InvalidReference,
                message,
                "choose an instance with `get`, or `map` over them",
            );
        }
        if record.kind() == NodeKind::Module
            && matches!(key, Key::Field(schema, _) if schema.is(record.schema()))
        {
            // An output may have the name of an input, but a nested handle means the input.
            let is_nested = key.field().is_some_and(|it| it.shape().schema().is_some());
            if is_nested || self.records.defining_stack(record.schema()).is_some() {
                return self.error(
                    Code::InvalidReference,
                    "a module's input cannot be read",
                    "read its outputs with `outputs()`",
                );
            }
        }
        if !self.is_foreign(index) {
            return self.base(base).attribute(name);
        }
        let all = self.import(index, Projection::Attribute(key.clone()));
        match instance {
            Some(instance) => all.index(self.value(&instance)),
            None => all,
        }
    }

    /// The resource or module that `term` is, with the key if it is one instance of a loop.
    fn instance(&self, term: &Term) -> Option<(usize, Option<Term>)> {
        let resource = |term: &Term| {
            self.store.element_of(term).filter(|element| {
                let record = &self.records.elements[*element];
                record
                    .resource()
                    .is_some_and(|it| it.kind != NodeKind::Action)
                    && !record.retired
                    && record.meta().check.is_none()
            })
        };
        match term.form() {
            Form::Index(parts) => resource(&parts[0])
                .filter(|index| self.records.elements[*index].repeat.is_some())
                .map(|index| (index, Some(parts[1].clone()))),
            Form::Binding(variables, Role::Value) => {
                let bound = self
                    .place
                    .bound
                    .iter()
                    .rev()
                    .find(|bound| Arc::ptr_eq(&bound.variables, variables))?;
                self.instance(bound.foreign.as_ref()?)
            }
            _ => resource(term).map(|index| (index, None)),
        }
    }

    /// If `collection` is the instances of another stack's loop, a collection with only their keys.
    /// The whole instances would bring every secret in them along.
    pub fn foreign_keys(&mut self, collection: &Term) -> Option<Syntax> {
        let (index, None) = self.instance(collection)? else {
            return None;
        };
        (self.is_foreign(index) && self.records.elements[index].repeat.is_some())
            .then(|| self.import(index, Projection::Keys))
    }
}
