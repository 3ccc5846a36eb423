//! The inside of every generated builder.

use std::marker::PhantomData;
use std::panic::Location;

use crate::term::{At, Body, Extra, Term};
use crate::types::Any;
use crate::types::derived::Block;
use crate::types::value::{Built, IntoExpr, IntoOptional, converted};

/// The fields set so far. `State` says which required ones are among them; the generated method
/// that calls a setter decides the next state.
pub struct Draft<State> {
    body: Body,
    state: PhantomData<fn() -> State>,
}

impl<State> Draft<State> {
    /// No field of `T` is set.
    #[inline]
    pub fn new<T: Block>() -> Self {
        Self::from_body(Body::new(T::SCHEMA))
    }

    #[inline]
    fn from_body(body: Body) -> Self {
        Self {
            body,
            state: PhantomData,
        }
    }

    /// Sets a required field.
    #[inline]
    #[track_caller]
    pub fn set<T, Next>(mut self, index: u16, value: impl IntoExpr<T>) -> Draft<Next> {
        self.body
            .set(index, Some(converted(&value)), Some(Location::caller()));
        Draft::from_body(self.body)
    }

    /// Sets an optional field.
    #[inline]
    #[track_caller]
    pub fn set_optional<T>(mut self, index: u16, value: impl IntoOptional<T>) -> Self {
        self.body
            .set(index, value.optional_term(), Some(Location::caller()));
        self
    }

    /// Sets a field to the struct that `build` makes.
    #[inline]
    #[track_caller]
    pub fn build<T: Block, V: Built<T>, Next>(
        mut self,
        index: u16,
        build: impl FnOnce(T::Builder) -> V,
    ) -> Draft<Next> {
        let value = build(T::NEW_BUILDER()).built_term();
        self.body.set(index, Some(value), Some(Location::caller()));
        Draft::from_body(self.body)
    }

    /// Appends the struct that `build` makes to a field.
    #[inline]
    #[track_caller]
    pub fn append<T: Block, V: Built<T>, Next>(
        mut self,
        index: u16,
        build: impl FnOnce(T::Builder) -> V,
    ) -> Draft<Next> {
        append(
            &mut self.body,
            index,
            build(T::NEW_BUILDER()).built_term(),
            Location::caller(),
        );
        Draft::from_body(self.body)
    }

    /// Sets an option that has no field.
    #[track_caller]
    pub fn extra(mut self, name: &str, value: impl IntoExpr<Any>, secret: bool) -> Self {
        self.body.extras.retain(|extra| extra.name != name);
        self.body.extras.push(Extra {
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
        Term::structure(self.body.clone())
    }

    /// A copy.
    #[inline]
    pub fn duplicate(&self) -> Self {
        Self::from_body(self.body.clone())
    }
}

fn append(body: &mut Body, index: u16, item: Term, at: At) {
    let added = item.zero_or_one();
    let items = match body.take(index).filter(|items| !items.is_null()) {
        Some(items) => items.concat(added),
        None => added,
    };
    body.set(index, Some(items), Some(at));
}
