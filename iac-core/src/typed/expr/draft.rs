//! The inside of every generated builder.

use std::borrow::BorrowMut;
use std::marker::PhantomData;
use std::panic::Location;

use crate::base::At;
use crate::model::term::{Body, Extra, Form, Term};
use crate::typed::Any;
use crate::typed::derived::Block;
use crate::typed::registry::schema_of;
use crate::typed::value::{Given, IntoExpr, IntoOptional, Value, converted};

/// The fields set so far. `State` says which required ones are among them; the generated method
/// that calls a setter decides the next state.
pub struct Draft<State> {
    /// Always a `Body`. Hiding that spares the compiler a walk through all of a term's types, in
    /// the drop check of each builder.
    body: Box<dyn BorrowMut<Body> + Send + Sync>,
    state: PhantomData<fn() -> State>,
}

impl<State> Draft<State> {
    /// No field of `T` is set.
    #[inline]
    pub fn new<T: Block>() -> Self {
        Self::from_body(Body::new(schema_of::<T>()))
    }

    #[inline]
    fn from_body(body: Body) -> Self {
        Self {
            body: Box::new(body),
            state: PhantomData,
        }
    }

    #[inline]
    fn body(&mut self) -> &mut Body {
        (*self.body).borrow_mut()
    }

    #[inline]
    fn next<Next>(self) -> Draft<Next> {
        Draft {
            body: self.body,
            state: PhantomData,
        }
    }

    /// Sets a required field.
    #[inline]
    #[track_caller]
    pub fn set<T, Next>(mut self, index: u16, value: impl IntoExpr<T>) -> Draft<Next> {
        self.replace(index, Some(converted(&value)));
        self.next()
    }

    /// Sets an optional field.
    #[inline]
    #[track_caller]
    pub fn set_optional<T>(&mut self, index: u16, value: impl IntoOptional<T>) {
        self.replace(index, value.optional_term());
    }

    #[inline]
    #[track_caller]
    fn replace(&mut self, index: u16, value: Option<Term>) {
        replace(self.body(), index, value, Location::caller());
    }

    #[inline]
    #[track_caller]
    pub(crate) fn put<Next>(mut self, index: u16, value: Term) -> Draft<Next> {
        self.body().give(index, Some(value), Location::caller());
        self.next()
    }

    #[inline]
    #[track_caller]
    pub(crate) fn build<Next>(self, index: u16, built: Term, is_many: bool) -> Draft<Next> {
        self.put(
            index,
            if is_many {
                Term::call("one", [built])
            } else {
                built
            },
        )
    }

    #[inline]
    #[track_caller]
    pub(crate) fn append<Next>(mut self, index: u16, built: Term, is_many: bool) -> Draft<Next> {
        append(self.body(), index, built, is_many, Location::caller());
        self.next()
    }

    /// Sets an option that has no field.
    #[track_caller]
    pub fn extra(mut self, name: &str, value: impl IntoExpr<Any>, secret: bool) -> Self {
        self.body().extras.retain(|extra| extra.name != name);
        self.body().extras.push(Extra {
            name: name.to_owned(),
            value: value.term(),
            secret,
            at: Location::caller(),
        });
        self
    }

    /// The struct as it stands.
    #[inline]
    pub fn term(&self) -> Term {
        Term::structure((*self.body).borrow().clone())
    }

    /// A copy.
    #[inline]
    pub fn duplicate(&self) -> Self {
        Self::from_body((*self.body).borrow().clone())
    }
}

/// The builder of a struct that has nothing to set.
#[must_use = "a builder does nothing until it is added to a scope or put into a field"]
pub struct Bare<T>(PhantomData<fn() -> T>);

/// Such a builder.
pub fn bare<T>() -> Bare<T> {
    Bare(PhantomData)
}

impl<T> Clone for Bare<T> {
    fn clone(&self) -> Self {
        bare()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Block> Value for Bare<T> {
    type Type = T;
    type State = Given;

    fn term(&self) -> Term {
        Term::structure(Body::new(schema_of::<T>()))
    }
}

fn replace(body: &mut Body, index: u16, value: Option<Term>, at: At) {
    // For a nested struct this is `put_*`, whose name says that it replaces.
    match body.get(index).is_some() && body.schema.field(index).shape().schema().is_some() {
        true => body.set(index, value, Some(at)),
        false => body.give(index, value, at),
    }
}

fn append(body: &mut Body, index: u16, built: Term, is_many: bool, at: At) {
    let (earlier, field) = (body.take(index), body.schema.field(index));
    let was_unless_empty = earlier.as_ref().and_then(Term::as_unless_empty).is_some();
    // Adding no item leaves an argument unset, where `[]` would remove what others added.
    let may_stay_unset = match is_many {
        true => {
            was_unless_empty
                || earlier
                    .as_ref()
                    .is_none_or(Term::has_only_conditional_items)
        }
        false => was_unless_empty && matches!(built.form(), Form::When(_) | Form::Null),
    };
    let mut items = match is_many {
        true => joined(earlier, built),
        false => appended(earlier, built),
    };
    if may_stay_unset && !field.block && !field.required {
        items = items.unless_empty();
    }
    body.set(index, Some(items), Some(at));
}

pub(super) fn appended(items: Option<Term>, item: Term) -> Term {
    joined(items, item.zero_or_one())
}

fn joined(items: Option<Term>, added: Term) -> Term {
    match items.filter(|items| !items.is_null()) {
        Some(items) => items
            .as_unless_empty()
            .cloned()
            .unwrap_or(items)
            .concat(added),
        None => added,
    }
}
