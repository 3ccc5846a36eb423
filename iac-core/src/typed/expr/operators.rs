//! Arithmetic, comparison and logic. The engine does all of it: nothing is folded in Rust.

use std::ops::{Add, Div, Mul, Neg, Not, Rem, Sub};
use std::sync::Arc;

use super::Expr;
use crate::base::Number;
use crate::model::term::{Form, Operator, Term};
use crate::typed::field::{Field, Ref, Type};
use crate::typed::fits::{Alike, Fits};
use crate::typed::value::{Complete, IntoExpr, Value};
use crate::typed::{Any, Untyped};

fn binary<T>(left: &impl Value, operator: Operator, right: &impl Value) -> Expr<T> {
    Expr::from_term(left.term().binary(operator, right.term()))
}

macro_rules! arithmetic {
    ($($operation:ident::$method:ident => $operator:ident),*) => {$(
        arithmetic!(@one $operation::$method, $operator, [R: IntoExpr<Number>] Expr<Number>, R);
        arithmetic!(@one $operation::$method, $operator, [R: IntoExpr<Number>] &Expr<Number>, R);
        // One integer and one float type, so that the type of `1 - expr` can be inferred.
        arithmetic!(@one $operation::$method, $operator, [] i32, Expr<Number>);
        arithmetic!(@one $operation::$method, $operator, [] i32, &Expr<Number>);
        arithmetic!(@one $operation::$method, $operator, [] f64, Expr<Number>);
        arithmetic!(@one $operation::$method, $operator, [] f64, &Expr<Number>);
    )*};
    (@one $operation:ident::$method:ident, $operator:ident, [$($generics:tt)*] $left:ty, $right:ty) => {
        impl<$($generics)*> $operation<$right> for $left {
            type Output = Expr<Number>;

            fn $method(self, right: $right) -> Expr<Number> {
                binary(&self, Operator::$operator, &right)
            }
        }
    };
}

arithmetic!(Add::add => Add, Sub::sub => Subtract, Mul::mul => Multiply, Div::div => Divide, Rem::rem => Remainder);

macro_rules! unary {
    ($($operation:ident::$method:ident => $symbol:literal for $operand:ty as $ty:ty;)*) => {$(
        impl $operation for $operand {
            type Output = Expr<$ty>;

            fn $method(self) -> Expr<$ty> {
                Expr::from_term(Term::new(Form::Unary($symbol, Arc::new(self.term()))))
            }
        }
    )*};
}

unary! {
    Neg::neg => "-" for Expr<Number> as Number;
    Neg::neg => "-" for &Expr<Number> as Number;
    Not::not => "!" for Expr<bool> as bool;
    Not::not => "!" for &Expr<bool> as bool;
}

impl Expr<Number> {
    /// `self < other`.
    pub fn less_than(&self, other: impl IntoExpr<Number>) -> Expr<bool> {
        binary(self, Operator::Less, &other)
    }

    /// `self <= other`.
    pub fn at_most(&self, other: impl IntoExpr<Number>) -> Expr<bool> {
        binary(self, Operator::AtMost, &other)
    }

    /// `self > other`.
    pub fn greater_than(&self, other: impl IntoExpr<Number>) -> Expr<bool> {
        binary(self, Operator::Greater, &other)
    }

    /// `self >= other`.
    pub fn at_least(&self, other: impl IntoExpr<Number>) -> Expr<bool> {
        binary(self, Operator::AtLeast, &other)
    }
}

impl Expr<bool> {
    /// `self && other`. Older engines evaluate both sides; guard a null with [`select`](Self::select).
    pub fn and(&self, other: impl IntoExpr<bool>) -> Self {
        binary(self, Operator::And, &other)
    }

    /// `self || other`. Older engines evaluate both sides; guard a null with [`select`](Self::select).
    pub fn or(&self, other: impl IntoExpr<bool>) -> Self {
        binary(self, Operator::Or, &other)
    }

    /// `yes` when this is true, otherwise `no`. The chosen value keeps its own types.
    pub fn select<A, B>(&self, yes: A, no: B) -> Ref<<B::Type as Alike<A::Type>>::Either>
    where
        A: Value<State: Complete>,
        B: Value<Type: Alike<A::Type>, State: Complete>,
    {
        let parts = Arc::new([
            self.term(),
            yes.term(),
            <B::Type as Fits<A::Type>>::convert(no.term()),
        ]);
        let exact = <B::Type as Alike<A::Type>>::Either::shape().is_hard_to_unify();
        <B::Type as Alike<A::Type>>::Either::reference(Term::new(Form::Choice { parts, exact }))
    }

    /// Terraform's `? :`. Unlike [`select`](Self::select), it converts both branches to one type.
    pub fn choose<A, B>(&self, yes: A, no: B) -> Ref<<B::Type as Alike<A::Type>>::Either>
    where
        A: Value<State: Complete>,
        B: Value<Type: Alike<A::Type>, State: Complete>,
    {
        <B::Type as Alike<A::Type>>::Either::reference(self.term().choose(yes.term(), no.term()))
    }

    /// `value` when this is true, otherwise null. In a block field, that is one block or none.
    pub fn then<V: Value<State: Complete>>(&self, value: V) -> Ref<V::Type> {
        V::Type::reference(self.term().when(value.term()))
    }
}

macro_rules! conditions_of_unknown_type {
    ($($ty:ty)*) => {$(
        impl Expr<$ty> {
            /// As on a boolean, which the engine requires this to be.
            pub fn choose<A, B>(&self, yes: A, no: B) -> Ref<<B::Type as Alike<A::Type>>::Either>
            where
                A: Value<State: Complete>,
                B: Value<Type: Alike<A::Type>, State: Complete>,
            {
                self.cast::<bool>().choose(yes, no)
            }

            /// Likewise.
            pub fn then<V: Value<State: Complete>>(&self, value: V) -> Ref<V::Type> {
                self.cast::<bool>().then(value)
            }
        }
    )*};
}

conditions_of_unknown_type!(Any Untyped);
