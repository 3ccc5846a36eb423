//! Elements with many instances: `for_each` and `count`.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::ahead::Addable;
use super::element::Element;
use super::scope::{Scope, instance};
use crate::base::Number;
use crate::model::store::{Repeat, Repetition};
use crate::model::term::{Loop, Operator, Term};
use crate::typed::derived::Resource;
use crate::typed::expr::Expr;
use crate::typed::expr::cursor::Cursor;
use crate::typed::field::{Ref, Type};
use crate::typed::fits::Fits;
use crate::typed::registry::schema_of;
use crate::typed::seal::Seal;
use crate::typed::value::{Complete, Given, IntoExpr, Value};
use crate::typed::{Any, Map, Set, Untyped};

/// What `for_each` can go over: a map, or a set or list of strings.
#[diagnostic::on_unimplemented(
    message = "`add_each` needs a map or a set of strings, and this is a `{Self}`",
    note = "give each item a lasting key with `key_by`"
)]
pub trait Keyed {
    /// The type of each value.
    type Item: Type;
    /// The collection as `for_each` takes it.
    #[doc(hidden)]
    fn for_each(term: Term) -> Term {
        term
    }

    #[doc(hidden)]
    fn __sealed(_: Seal)
    where
        Self: Sized;
}

impl<T: Type> Keyed for Map<T> {
    type Item = T;

    fn __sealed(_: Seal) {}
}

impl Keyed for Untyped {
    type Item = Any;

    fn __sealed(_: Seal) {}
}

impl Keyed for Any {
    type Item = Self;

    fn __sealed(_: Seal) {}
}

macro_rules! sets_of_strings {
    ($($collection:ident)*) => {$(
        impl<T: Fits<String>> Keyed for $collection<T> {
            type Item = String;

            fn for_each(term: Term) -> Term {
                term.into_set()
            }

            fn __sealed(_: Seal) {}
        }
    )*};
}

sets_of_strings!(Vec Set);

impl Scope {
    /// Adds one instance for each key of a map, or each string of a set. `make` runs once, on the
    /// key and the value.
    #[track_caller]
    pub fn add_each<C, V>(
        &self,
        id: impl AsRef<str>,
        collection: C,
        make: impl FnOnce(Expr<String>, Ref<<C::Type as Keyed>::Item>) -> V,
    ) -> Each<V::Type>
    where
        C: Value<Type: Keyed, State: Complete>,
        V: Value<Type: Resource, State: Complete>,
    {
        let repeat = self.repeat(Repetition::Each, C::Type::for_each(collection.term()));
        let value = make(
            Expr::from_term(repeat.variables.key()),
            <C::Type as Keyed>::Item::reference(repeat.variables.value()),
        );
        Each(Instances::new(self, id.as_ref(), value.term(), repeat))
    }

    /// Adds `count` instances. `make` runs once, on the index.
    #[track_caller]
    pub fn add_count<V>(
        &self,
        id: impl AsRef<str>,
        count: impl IntoExpr<Number>,
        make: impl FnOnce(Expr<Number>) -> V,
    ) -> Counted<V::Type>
    where
        V: Value<Type: Resource, State: Complete>,
    {
        let repeat = self.repeat(Repetition::Count, count.term());
        let value = make(Expr::from_term(repeat.variables.key()));
        Counted(Instances::new(self, id.as_ref(), value.term(), repeat))
    }

    /// Adds one instance if `condition` is true at plan, otherwise none.
    #[track_caller]
    pub fn add_if<V>(
        &self,
        id: impl AsRef<str>,
        condition: impl IntoExpr<bool>,
        value: V,
    ) -> Maybe<V::Type>
    where
        V: Value<Type: Resource, State: Complete>,
    {
        Maybe(Instances::new(
            self,
            id.as_ref(),
            value.term(),
            self.repeat(Repetition::If, condition.term()),
        ))
    }

    pub(super) fn repeat(&self, how: Repetition, over: Term) -> Repeat {
        Repeat {
            how,
            variables: Loop::new(Some(Arc::downgrade(&self.app.store))),
            over,
        }
    }
}

struct Instances<T> {
    cursor: Cursor,
    variables: Arc<Loop>,
    ty: PhantomData<fn() -> T>,
}

impl<T: Resource> Instances<T> {
    #[track_caller]
    fn new(scope: &Scope, id: &str, value: Term, repeat: Repeat) -> Self {
        let variables = repeat.variables.clone();
        let term = scope.insert_resource::<T>(id, value, Some(repeat));
        Self {
            cursor: Cursor::new(term, schema_of::<T>()),
            variables,
            ty: PhantomData,
        }
    }

    fn get(&self, key: Term) -> T::Handle {
        instance::<T>(self.cursor.term().index(key))
    }

    fn map(&self, keyed: bool, make: impl FnOnce(Term, T::Handle) -> Term) -> Term {
        self.cursor.term().comprehension(|each| {
            each.key = keyed.then(|| each.variables.key());
            each.value = make(each.variables.key(), instance::<T>(each.value.clone()));
        })
    }

    fn all(&self, keyed: bool) -> Term {
        match T::INFO.has_payload() {
            true => self.map(keyed, |_, instance| instance.term()),
            false => self.cursor.term(),
        }
    }
}

/// The instances that [`Scope::add_each`] makes. As a value, it is the map of them.
pub struct Each<T>(Instances<T>);

/// The instances that [`Scope::add_count`] makes. As a value, it is the list of them.
pub struct Counted<T>(Instances<T>);

/// The instance that [`Scope::add_if`] may make. As a value, it is a list of none or one.
pub struct Maybe<T>(Instances<T>);

impl<T: Resource> Each<T> {
    /// The instance with this key.
    pub fn get(&self, key: impl IntoExpr<String>) -> T::Handle {
        self.0.get(key.term())
    }

    /// What `make` gives for each instance, by key.
    pub fn map<V: Value<State: Complete>>(
        &self,
        make: impl FnOnce(Expr<String>, T::Handle) -> V,
    ) -> Expr<Map<V::Type>> {
        Expr::from_term(self.0.map(true, |key, instance| {
            make(Expr::from_term(key), instance).term()
        }))
    }

    /// `each.key`, for this element's own meta-arguments.
    pub fn key(&self) -> Expr<String> {
        Expr::from_term(self.0.variables.key())
    }

    /// `each.value`, likewise.
    pub fn value(&self) -> Expr<Untyped> {
        Expr::from_term(self.0.variables.value())
    }

    /// All instances, for the methods of a map.
    pub fn instances(&self) -> Expr<Map<T>> {
        Expr::new(self)
    }
}

impl<T: Resource> Counted<T> {
    /// The instance at this index.
    pub fn get(&self, index: impl IntoExpr<Number>) -> T::Handle {
        self.0.get(index.term())
    }

    /// What `make` gives for each instance, in order.
    pub fn map<V: Value<State: Complete>>(
        &self,
        make: impl FnOnce(T::Handle) -> V,
    ) -> Expr<Vec<V::Type>> {
        Expr::from_term(self.0.map(false, |_, instance| make(instance).term()))
    }

    /// `count.index`, for this element's own meta-arguments.
    pub fn index(&self) -> Expr<Number> {
        Expr::from_term(self.0.variables.key())
    }

    /// All instances, for the methods of a list.
    pub fn instances(&self) -> Expr<Vec<T>> {
        Expr::new(self)
    }
}

impl<T: Resource> Maybe<T> {
    /// The instance. Reading it where there is none is an error at plan.
    pub fn get(&self) -> T::Handle {
        self.0.get(Term::number(0))
    }

    /// The list of none or one, for the methods of a list.
    pub fn instances(&self) -> Expr<Vec<T>> {
        Expr::new(self)
    }

    /// Whether there is an instance.
    pub fn exists(&self) -> Expr<bool> {
        Expr::from_term(
            Term::call("length", [self.0.cursor.term()]).binary(Operator::Greater, Term::number(0)),
        )
    }

    /// What `make` gives for the instance, or null where there is none.
    pub fn map<V: Value<State: Complete>>(
        &self,
        make: impl FnOnce(T::Handle) -> V,
    ) -> Ref<V::Type> {
        self.exists().then(make(self.get()))
    }
}

macro_rules! loops {
    ($($name:ident is $collection:ident, $keyed:literal;)*) => {$(
        impl<T: Resource> Element for $name<T> {
            type Of = T;
            type Kind = T::Kind;

            fn __cursor(&self) -> &Cursor {
                &self.0.cursor
            }
        }

        impl<T: Resource> Addable for $name<T> {
            type Of = T;
            type Handle = Self;

            fn __sealed(_: Seal) {}

            fn __handle(element: Term) -> Self {
                let cursor = Cursor::new(element, schema_of::<T>());
                Self(Instances { cursor, variables: Loop::new(None), ty: PhantomData })
            }
        }

        impl<T: Resource> Value for $name<T> {
            type Type = $collection<T>;
            type State = Given;

            fn term(&self) -> Term {
                self.0.all($keyed)
            }
        }

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                Self(Instances { cursor: self.0.cursor.clone(), variables: self.0.variables.clone(), ty: PhantomData })
            }
        }

        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "{}<{}>", stringify!($name), self.0.cursor.schema().name)
            }
        }
    )*};
}

loops! {
    Each is Map, true;
    Counted is Vec, false;
    Maybe is Vec, false;
}
