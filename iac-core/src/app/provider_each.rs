//! One configuration of a provider for each key of a collection.

use std::fmt;
use std::marker::PhantomData;

use super::loops::Keyed;
use super::scope::configuration;
use super::stack::Stack;
use crate::model::store::{Repetition, What};
use crate::model::term::Term;
use crate::typed::derived::Provider;
use crate::typed::expr::Expr;
use crate::typed::field::{Ref, Type};
use crate::typed::registry::schema_of;
use crate::typed::value::{Complete, IntoExpr, Value};

/// The configurations that [`Stack::provider_each`] makes.
pub struct EachProvider<P> {
    element: Term,
    ty: PhantomData<fn() -> P>,
}

impl Stack {
    /// Configures a provider under `alias` once for each key of a map, or each string of a set.
    /// `make` runs once, on the key and the value. It needs OpenTofu 1.9.
    ///
    /// The collection can only be made of literals and variables. A key must stay in it until the
    /// objects that its configuration manages are destroyed.
    #[track_caller]
    pub fn provider_each<C, V>(
        &self,
        alias: impl AsRef<str>,
        collection: C,
        make: impl FnOnce(Expr<String>, Ref<<C::Type as Keyed>::Item>) -> V,
    ) -> EachProvider<V::Type>
    where
        C: Value<Type: Keyed, State: Complete>,
        V: Value<Type: Provider, State: Complete>,
    {
        let repeat = self.repeat(Repetition::Each, C::Type::for_each(collection.term()));
        let value = make(
            Expr::from_term(repeat.variables.key()),
            <C::Type as Keyed>::Item::reference(repeat.variables.value()),
        );
        let schema = schema_of::<V::Type>();
        let what = What::Provider {
            info: V::Type::INFO,
            schema,
            aliased: true,
            is_inherited: false,
        };
        let value = configuration(value.term(), schema);
        EachProvider {
            element: self.insert(alias.as_ref(), what, value, Some(repeat)),
            ty: PhantomData,
        }
    }
}

impl<P: Provider> EachProvider<P> {
    /// The configuration with this key, for `use_provider` and `pass_provider`.
    pub fn get(&self, key: impl IntoExpr<String>) -> P::Handle {
        P::reference(self.element.clone().index(key.term()))
    }
}

impl<P> Clone for EachProvider<P> {
    fn clone(&self) -> Self {
        Self {
            element: self.element.clone(),
            ty: PhantomData,
        }
    }
}

impl<P> fmt::Debug for EachProvider<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("EachProvider")
    }
}
