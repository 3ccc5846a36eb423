//! What every struct's handle can do, beside its generated methods.
//!
//! A field with the same name as one of these hides it; call it as `Handle::equals(&handle, ..)`.

use super::Expr;
use super::cursor::Cursor;
use crate::model::term::{Form, Term};
use crate::typed::derived::Block;
use crate::typed::field::{Field, Ref, Type};
use crate::typed::registry::schema_of;
use crate::typed::value::{Complete, IntoExpr, Value, converted};
use crate::typed::{Any, kind};

/// The methods of an [`Expr`], on the handle of a struct.
pub trait Handle: Value<Type: Block> + Sized {
    /// The whole struct as an expression.
    fn expr(&self) -> Expr<Self::Type> {
        Expr::from_term(self.term())
    }

    /// See [`Expr::is_null`]. An absent block is null.
    fn is_null(&self) -> Expr<bool> {
        self.expr().is_null()
    }

    /// See [`Expr::equals`].
    fn equals(&self, other: impl IntoExpr<Self::Type>) -> Expr<bool> {
        self.expr().equals(other)
    }

    /// See [`Expr::not_equals`].
    fn not_equals(&self, other: impl IntoExpr<Self::Type>) -> Expr<bool> {
        self.expr().not_equals(other)
    }

    /// See [`Expr::or_else`].
    fn or_else(&self, fallback: impl IntoExpr<Self::Type>) -> Ref<Self::Type> {
        self.expr()
            .or_else(Expr::<Self::Type>::from_term(converted(&fallback)))
    }

    /// See [`Expr::if_set`].
    fn if_set<V: Value<State: Complete>>(
        &self,
        make: impl FnOnce(Ref<Self::Type>) -> V,
    ) -> Ref<V::Type> {
        self.expr().if_set(make)
    }
}

impl<H: Value<Type: Block<Handle = H>>> Handle for H {}

/// What a nested handle shares with an [`Element`](crate::Element).
pub trait NestedHandle: Handle {
    /// A reference to an attribute that the struct has no field for.
    fn get_attribute<T: Field>(&self, name: &str) -> Ref<T::Type> {
        T::Type::reference(Cursor::new(self.term(), schema_of::<Self::Type>()).attribute(name))
    }

    /// A single block as Terraform has it: a collection of at most one.
    fn as_list(&self) -> Expr<Vec<Self::Type>> {
        let term = self.term();
        Expr::from_term(match term.form() {
            Form::Single { of, .. } => Term::clone(of),
            _ => term.zero_or_one(),
        })
    }

    /// A reference to the whole block or object.
    fn fqn(&self) -> Expr<Any> {
        Expr::from_term(self.term())
    }
}

impl<H: Value<Type: Block<Handle = H, Kind = kind::Nested>>> NestedHandle for H {}
