//! The inside of every generated handle: a reference to a struct, and the way back to its inputs.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use super::Expr;
use super::draft::appended;
use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::model::store::{Records, Store};
use crate::model::term::{Access, Body, ElementId, Form, Key, Term, changed_through_loop};
use crate::schema::Schema;
use crate::typed::Any;
use crate::typed::derived::Block;
use crate::typed::field::{Ref, Type};
use crate::typed::value::{IntoExpr, IntoOptional, Value, converted};

/// A reference to a struct of a known schema.
#[derive(Clone)]
pub struct Cursor {
    term: Term,
    schema: &'static Schema,
    /// Unlike an expression, a handle keeps its app's elements alive.
    store: Option<Arc<Store>>,
}

/// One step from an element's body down to a nested struct.
enum Step {
    Field(&'static Schema, u16),
    Item(Term),
}

impl Cursor {
    pub(crate) fn new(term: Term, schema: &'static Schema) -> Self {
        let store = term.origin().and_then(|store| store.upgrade());
        Self {
            term,
            schema,
            store,
        }
    }

    pub(crate) fn as_term(&self) -> &Term {
        &self.term
    }

    pub(crate) fn store(&self) -> Option<&Arc<Store>> {
        self.store.as_ref()
    }

    pub(crate) fn schema(&self) -> &'static Schema {
        self.schema
    }

    /// The whole struct.
    pub fn term(&self) -> Term {
        self.term.clone()
    }

    /// A copy.
    pub fn duplicate(&self) -> Self {
        self.clone()
    }

    /// For `Debug`.
    pub fn describe(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}Handle", self.schema.name)
    }

    /// A reference to a field that is not a struct.
    #[inline]
    pub fn get<T>(&self, index: u16) -> Expr<T> {
        Expr::from_term(self.field(index))
    }

    /// A reference to a field of any type.
    #[inline]
    pub fn reference<T: Type>(&self, index: u16) -> Ref<T> {
        T::reference(self.field(index))
    }

    /// The same value, read as a `T`.
    pub fn view<T: Block>(&self) -> T::Handle {
        T::reference(self.term())
    }

    fn field(&self, index: u16) -> Term {
        self.term().field(self.schema, index)
    }

    /// A reference to an attribute by its name, as Terraform has it.
    pub(crate) fn attribute(&self, name: &str) -> Term {
        let key = self.schema.index_of(name).map_or_else(
            || Key::Name(name.into()),
            |index| Key::Field(self.schema, index),
        );
        match Term::string(name) {
            text if text.as_text().is_some() => self.term().attribute(key),
            computed => self.term().index(computed),
        }
    }

    /// What was configured for a field.
    #[inline]
    pub fn input<T>(&self, index: u16) -> Option<Expr<T>> {
        self.input_term(index).map(Expr::from_term)
    }

    pub(crate) fn input_term(&self, index: u16) -> Option<Term> {
        let field = self.term().attribute(Key::Field(self.schema, index));
        let value = match &self.store {
            Some(store) => configured(&field, Some((store, &store.lock()))),
            None => configured(&field, None),
        }?;
        let field = self.schema.field(index);
        let value = if field.set { value.into_set() } else { value };
        // A literal has no mark of its own, and would lose the field's.
        let is_secret = (field.sensitive || field.write_only) && !field.block && !value.is_null();
        Some(if is_secret && value.as_call("sensitive").is_none() {
            Term::call("sensitive", [value])
        } else {
            value
        })
    }

    /// Sets a required field.
    #[inline]
    #[track_caller]
    pub fn set<T>(&self, index: u16, value: impl IntoExpr<T>) {
        self.change(index, Some(converted(&value)), Location::caller());
    }

    /// Sets an optional field.
    #[inline]
    #[track_caller]
    pub fn set_optional<T>(&self, index: u16, value: impl IntoOptional<T>) {
        self.change(index, value.optional_term(), Location::caller());
    }

    /// Unsets a field.
    #[track_caller]
    pub fn reset(&self, index: u16) {
        self.change(index, None, Location::caller());
    }

    /// Adds an item to `list`, which must be a field of this element or of a block in it.
    pub(crate) fn append(&self, list: &Term, item: Term, at: At) {
        let element_of = |term| path(term).ok().map(|(id, _)| (id.index, id.store.as_ptr()));
        match list.last_step() {
            Some((owner, Access::Attribute(Key::Field(schema, index))))
                if element_of(list).is_some() && element_of(list) == element_of(&self.term) =>
            {
                let extend = |store: &Store, records: &Records| {
                    let (items, field) = (
                        configured(list, Some((store, records))),
                        schema.field(*index),
                    );
                    Some(match field.block {
                        true => appended(items, item),
                        false => with_value(items, item, field.set),
                    })
                };
                Self::new(owner.clone(), schema).change_by(*index, extend, at);
            }
            _ => self.report(Diagnostic::error(
                Code::InvalidChange,
                at,
                "this list is no field of the element, so nothing can be appended to it",
                "pass a getter of the same handle, as in `group.append_to(group.ingress(), rule)`",
            )),
        }
    }

    pub(crate) fn change(&self, index: u16, value: Option<Term>, at: At) {
        self.change_by(index, |_, _| value, at);
    }

    /// The new value is worked out under the same lock that it is stored under.
    fn change_by(&self, index: u16, value: impl FnOnce(&Store, &Records) -> Option<Term>, at: At) {
        let (element, mut steps) = match path(&self.term) {
            Ok(found) => found,
            Err(root) => return self.refuse(root, at),
        };
        let Some(store) = element.store.upgrade() else {
            return;
        };
        steps.push(Step::Field(self.schema, index));
        let mut records = store.lock();
        let value = value(&store, &records);
        let record = &mut records.elements[element.index];
        // An object from YAML may have got its type since this handle was made.
        if let Step::Field(schema, index) = steps[0]
            && record.kubernetes_kind().is_some()
            && let Some(index) = record.schema().index_of(schema.field(index).name)
        {
            steps[0] = Step::Field(record.schema(), index);
        }
        let refusal = if record.repeat.is_some() && matches!(steps[0], Step::Item(_)) {
            Some((
                "one instance of a loop cannot be changed",
                "set it on the builder that the loop or `add_if` is given, with `select` where instances differ",
            ))
        } else {
            match replaced(Some(&record.value), &steps, value, at) {
                Ok(changed) => {
                    record.value = changed.unwrap_or_else(|| record.value.clone());
                    None
                }
                Err(message) => Some((
                    message,
                    "put the whole value with the `put_*` method of its parent",
                )),
            }
        };
        if let Some((message, remedy)) = refusal {
            records.report(
                element.index,
                Diagnostic::error(Code::InvalidChange, at, message, remedy),
            );
        }
    }

    /// Reports a change through something that is not a place in an element.
    pub(crate) fn refuse(&self, root: &Term, at: At) {
        if self.store.is_some() {
            let diagnostic = match root.form() {
                Form::Binding(..) => changed_through_loop(at),
                _ if root.as_call("tolist").is_some() => Diagnostic::error(
                    Code::InvalidChange,
                    at,
                    "an item of a set cannot be changed through `get`: the engine decides the order",
                    "put the whole set with `put_*`",
                ),
                _ => Diagnostic::error(
                    Code::InvalidChange,
                    at,
                    "this handle is the result of an expression, and cannot be changed",
                    "change the element that it is made from",
                ),
            };
            self.report(diagnostic);
        } else if let Form::Binding(variables, _) = root.form() {
            variables.changed_at.get_or_init(|| at);
        }
    }

    fn report(&self, diagnostic: Diagnostic) {
        let Some(store) = &self.store else { return };
        let mut records = store.lock();
        match first_element(&self.term, store) {
            Some(element) => records.report(element, diagnostic),
            None => records.problems.push(diagnostic),
        }
    }
}

/// A list or set with one more item. Its length stays known even if that item is not.
fn with_value(items: Option<Term>, item: Term, is_set: bool) -> Term {
    let listed = |items: Term| {
        if items.as_items().is_some() || items.as_call("concat").is_some() {
            return items;
        }
        let [items, none] = [items, Term::list([])].map(Expr::<Any>::from_term);
        let items = items.or_else(none).term();
        if is_set { items.into_list() } else { items }
    };
    let added = match item.form() {
        Form::Null | Form::When(_) => item.zero_or_one(),
        _ => Term::list([item]),
    };
    let items = items.filter(|items| !items.is_null());
    items.map_or_else(|| Term::list([]), listed).concat(added)
}

fn first_element(term: &Term, store: &Store) -> Option<usize> {
    let mut found = store.element_of(term);
    term.form()
        .for_each_child(&mut |child| found = found.or_else(|| first_element(child, store)));
    found
}

/// The element that `term` is a place in and the steps there, or else the term at which the path
/// breaks off.
fn path(term: &Term) -> Result<(&ElementId, Vec<Step>), &Term> {
    let (mut part, mut steps) = (term, Vec::new());
    for (base, access) in term.steps_back() {
        match access {
            Access::Attribute(Key::Field(schema, index)) => steps.push(Step::Field(schema, *index)),
            Access::Attribute(Key::Name(_)) => return Err(part),
            Access::Index(key) => steps.push(Step::Item(key.clone())),
            Access::Single { .. } | Access::Payload => {}
        }
        part = base;
    }
    steps.reverse();
    match part.form() {
        Form::Element(element) => Ok((element, steps)),
        _ => Err(part),
    }
}

/// The value that `term` was configured as, if it is a place in a literal.
fn configured(term: &Term, app: Option<(&Store, &Records)>) -> Option<Term> {
    let Some((base, access)) = term.last_step() else {
        return match term.form() {
            Form::Struct(_) | Form::List(_) | Form::Object(_) => Some(term.clone()),
            _ => app.and_then(|(store, records)| {
                Some(records.elements[store.element_of(term)?].value.clone())
            }),
        };
    };
    let base = configured(base, app)?;
    match (access, base.form()) {
        (Access::Attribute(key), Form::Struct(body)) => body.named(key.name()).cloned(),
        (Access::Index(key), Form::List(items)) => Some(items[position(&base, key)?].clone()),
        (Access::Index(key), Form::Object(entries)) => {
            Some(entries[position(&base, key)?].1.clone())
        }
        // The instances of a loop share one body.
        (Access::Index(_), Form::Struct(_)) | (Access::Single { .. } | Access::Payload, _) => {
            Some(base)
        }
        _ => None,
    }
}

/// Where the literal `key` is in the literal `collection`.
fn position(collection: &Term, key: &Term) -> Option<usize> {
    match (collection.form(), key.form()) {
        (Form::List(items), Form::Number(index)) => {
            index.parse().filter(|index| *index < items.len())
        }
        (Form::Object(entries), Form::Text(name)) => entries
            .iter()
            .position(|(key, _)| key.as_text() == Some(name)),
        _ => None,
    }
}

/// `current` with `value` at the end of `steps`. An absent struct on the way is created, unless
/// there is nothing to put in it.
fn replaced(
    current: Option<&Term>,
    steps: &[Step],
    value: Option<Term>,
    at: At,
) -> Result<Option<Term>, &'static str> {
    const NOT_LITERAL: &str =
        "this value is a reference or a dynamic block, so its parts cannot be changed";
    let Some((step, rest)) = steps.split_first() else {
        return Ok(value);
    };
    let current = current.filter(|current| !current.is_null());
    match step {
        Step::Field(schema, index) => {
            let mut body = match current.map(Term::form) {
                Some(Form::Struct(body)) if body.schema.is(schema) => Body::clone(body),
                Some(Form::Invalid(_)) => return Ok(current.cloned()),
                Some(_) => return Err(NOT_LITERAL),
                None if value.is_none() => return Ok(None),
                None => Body::new(schema),
            };
            if schema.field(*index).computed {
                return Err("a computed attribute cannot be changed");
            }
            let inner = replaced(body.get(*index), rest, value, at)?;
            body.set(*index, inner, Some(at));
            Ok(Some(Term::structure(body)))
        }
        Step::Item(key) => {
            let missing = "no item is configured at this index or key";
            let collection = current.ok_or(missing)?;
            let change = |item: &mut Term| {
                *item = replaced(Some(item), rest, value, at)?.unwrap_or_else(Term::null);
                Ok(())
            };
            match collection.form() {
                Form::List(items) => {
                    let mut items = items.to_vec();
                    change(&mut items[position(collection, key).ok_or(missing)?])
                        .map(|()| Some(Term::list(items)))
                }
                Form::Object(entries) => {
                    let mut entries = entries.to_vec();
                    change(&mut entries[position(collection, key).ok_or(missing)?].1)
                        .map(|()| Some(Term::object(entries)))
                }
                _ => Err(NOT_LITERAL),
            }
        }
    }
}
