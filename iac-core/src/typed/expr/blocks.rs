//! A collection as what the closure of a nested struct returns.

use std::marker::PhantomData;

use super::Expr;
use crate::model::term::{Form, Term};
use crate::typed::derived::Block;
use crate::typed::fits::{Fits, Many};
use crate::typed::value::{Built, Value};
use crate::typed::{Map, Set};

/// Any number of the struct `T`, from [`Expr::blocks`].
// It is no `Value`: a closure may return any value that fits `T`, and the two must not overlap.
#[must_use = "return it from the closure of a nested struct"]
pub struct Blocks<T>(Term, PhantomData<fn() -> T>);

#[diagnostic::do_not_recommend]
impl<T> Built<T> for Blocks<T> {
    fn built_term(&self) -> Term {
        self.0.clone()
    }

    fn is_many(&self) -> bool {
        true
    }
}

macro_rules! collections {
    ($($collection:ident)*) => {$(
        impl<T: Block> Expr<$collection<T>> {
            /// Its items, for the closure of a nested struct to return in place of one builder:
            /// `.rule(|rule| ports.map(|port| rule.port(port)).blocks())`.
            pub fn blocks(&self) -> Blocks<T> {
                let listed = <$collection<T> as Fits<Many<T>>>::convert;
                Blocks(present_items(self.term(), listed), PhantomData)
            }
        }
    )*};
}

collections!(Vec Set Map);

/// `condition.then(collection)` has no items, and is not null, when the condition is false.
fn present_items(collection: Term, listed: fn(Term) -> Term) -> Term {
    match collection.form() {
        Form::Null => Term::list([]),
        Form::When(parts) => {
            let items = present_items(parts[1].clone(), listed);
            let parts = [parts[0].clone(), items, Term::list([])].into();
            Term::new(Form::Choice { parts, exact: true })
        }
        _ => listed(collection),
    }
}
