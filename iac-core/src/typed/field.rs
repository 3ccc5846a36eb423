//! The Rust types that a field can have, and the expression types that they map to.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use super::derived::Block;
use super::expr::Expr;
use super::expr::cursor::Cursor;
use super::read::Reader;
use super::registry::schema_of;
use super::value::{Given, Value};
use super::{Any, Map, Set, Untyped};
use crate::base::Number;
use crate::model::term;
use crate::model::term::{Body, Entry, MAX_DEPTH, Term};
use crate::schema::Shape;

/// A type that a field, a variable or a value that is read back can have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a supported field type",
    label = "unsupported type",
    note = "use `String`, `bool`, a number, `Any`, a struct that derives `Block`, an enum that derives `Enum`, or an `Option`, `Vec`, `Set`, `Map` or `Box` of those"
)]
pub trait Field: Sized + 'static {
    /// The type of an expression that stands for it: [`Number`] for `u16`, `T` for `Option<T>`.
    type Type: Type;
    /// Refers to the same constant of each struct that every value of this type holds. A struct
    /// that always holds itself has no value, so the compiler reports the circle, by this name.
    #[doc(hidden)]
    const NEEDS_OPTION_TO_HOLD_ITSELF: () = ();
    #[doc(hidden)]
    fn shape() -> Shape {
        Self::Type::struct_shape()
    }
    #[doc(hidden)]
    fn stored(&self) -> Term {
        Self::Type::struct_term(self)
    }
    #[doc(hidden)]
    fn read(reader: Reader<'_>) -> Self;
}

/// The `T` of an [`Expr<T>`]: `String`, [`Number`], `bool`, `Vec<T>`, [`Set<T>`], [`Map<T>`], a
/// derived struct, or [`Any`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the type of an expression",
    note = "use `String`, `Number`, `bool`, `Any`, a derived struct, or a `Vec`, `Set` or `Map` of those"
)]
pub trait Type: Field<Type = Self> {
    /// What reading such a value gives: a struct's handle, otherwise an [`Expr`].
    type Ref: Value<Type = Self, State = Given> + Clone + 'static;
    #[doc(hidden)]
    fn reference(term: Term) -> Self::Ref;
    /// Spares each derived struct a `shape` of its own. Every other field type has one.
    #[doc(hidden)]
    fn struct_shape() -> Shape {
        Shape::Any
    }
    /// Likewise for `stored`. `value` is of this type, which its caller cannot prove.
    #[doc(hidden)]
    fn struct_term(_value: &dyn std::any::Any) -> Term {
        Term::null()
    }
}

/// What reading a `T` gives: a struct's handle, otherwise an [`Expr<T>`].
pub type Ref<T> = <T as Type>::Ref;

#[diagnostic::do_not_recommend]
impl<T: Block> Type for T {
    type Ref = T::Handle;

    fn reference(term: Term) -> T::Handle {
        T::NEW_HANDLE(Cursor::new(term, schema_of::<T>()))
    }

    fn struct_shape() -> Shape {
        Shape::Struct(schema_of::<T>())
    }

    fn struct_term(value: &dyn std::any::Any) -> Term {
        value.downcast_ref().map_or_else(Term::null, T::PARTS.2)
    }
}

macro_rules! read_as_expressions {
    ($($ty:ty $(where $item:ident)?),*) => {$(
        impl$(<$item: Type>)? Type for $ty {
            type Ref = Expr<Self>;

            fn reference(term: Term) -> Expr<Self> {
                Expr::from_term(term)
            }
        }
    )*};
}

read_as_expressions!(String, Number, bool, Any, Untyped, Vec<T> where T, Set<T> where T, Map<T> where T);

macro_rules! fields {
    ($(
        impl$([$($generics:tt)*])? for $ty:ty as $expression:ty = $shape:expr;
        |$this:ident| $stored:expr; |$reader:ident| $read:expr;
    )*) => {$(
        impl$(<$($generics)*>)? Field for $ty {
            type Type = $expression;

            fn shape() -> Shape {
                $shape
            }

            fn stored(&self) -> Term {
                let $this = self;
                $stored
            }

            fn read($reader: Reader<'_>) -> Self {
                $read
            }
        }
    )*};
}

fields! {
    impl for String as String = Shape::String;
    |text| Term::string(text); |reader| reader.string();

    impl for bool as bool = Shape::Bool;
    |value| Term::bool(*value); |reader| reader.bool();

    impl for Number as Number = Shape::Number;
    |number| Term::number(number.clone()); |reader| reader.number();

    impl for Any as Any = Shape::Any;
    |any| term::from_serialize(any); |reader| Any::from(reader.json());

    impl for Untyped as Untyped = Shape::Any;
    |_untyped| Term::null(); |reader| reader.mismatch("a type", Untyped);

    impl[T: Field] for Option<T> as T::Type = Shape::Optional(T::shape);
    |option| option.as_ref().map_or_else(Term::null, T::stored); |reader| reader.present().map(T::read);

    impl[T: Field] for Vec<T> as Vec<T::Type> = Shape::List(T::shape);
    |items| Term::list(items.iter().map(T::stored)); |reader| reader.items();

    impl[T: Field] for Set<T> as Set<T::Type> = Shape::Set(T::shape);
    |items| Term::list(items.iter().map(T::stored)).into_set(); |reader| reader.items();

    impl[T: Field + Ord] for BTreeSet<T> as Set<T::Type> = Shape::Set(T::shape);
    |items| Term::list(items.iter().map(T::stored)).into_set(); |reader| reader.items();

    impl[T: Field + Eq + Hash, S: BuildHasher + Default + 'static] for HashSet<T, S> as Set<T::Type> = Shape::Set(T::shape);
    |items| Term::sorted_set(items.iter().map(T::stored)); |reader| reader.items();

    impl[T: Field] for BTreeMap<String, T> as Map<T::Type> = Shape::Map(T::shape);
    |map| Term::object(map.iter().map(entry)); |reader| reader.entries();

    impl[T: Field, S: BuildHasher + Default + 'static] for HashMap<String, T, S> as Map<T::Type> = Shape::Map(T::shape);
    |map| Term::sorted_object(map.iter().map(entry)); |reader| reader.entries();
}

impl<T: Field> Field for Box<T> {
    type Type = T::Type;
    const NEEDS_OPTION_TO_HOLD_ITSELF: () = T::NEEDS_OPTION_TO_HOLD_ITSELF;

    fn shape() -> Shape {
        T::shape()
    }

    fn stored(&self) -> Term {
        T::stored(self)
    }

    fn read(reader: Reader<'_>) -> Self {
        Box::new(T::read(reader))
    }
}

fn entry<T: Field>((key, value): (&String, &T)) -> (Term, Term) {
    (Term::string(key), value.stored())
}

macro_rules! numbers {
    ($($ty:ty = $shape:expr;)*) => {
        fields! {$(
            impl for $ty as Number = $shape;
            |number| Term::number(*number); |reader| reader.primitive(stringify!($ty));
        )*}
    };
    ($($integer:ty)*) => {
        numbers!($($integer = Shape::Integer(<$integer>::MIN as i128, <$integer>::MAX as u128);)*);
    };
}

numbers!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128);
// The engine's machine is not this one, so these two have the bounds of a 64-bit one everywhere.
numbers!(isize = i64::shape(); usize = u64::shape(); f32 = Shape::Number; f64 = Shape::Number;);

/// A field of a struct literal, with its type erased so that the derive needs no call for each.
#[allow(unnameable_types, reason = "only generated code uses it")]
pub trait Stored {
    /// The field's value.
    fn stored_term(&self) -> Term;
}

impl<T: Field> Stored for T {
    fn stored_term(&self) -> Term {
        self.stored()
    }
}

/// A struct literal, from all its fields in order.
pub fn struct_term<T: Block>(fields: &[&dyn Stored]) -> Term {
    literal(Body::new(schema_of::<T>()), fields)
}

fn literal(mut body: Body, fields: &[&dyn Stored]) -> Term {
    thread_local! {
        /// The conversion of a recursive struct goes down before any term knows its depth.
        static DEPTH: Cell<u16> = const { Cell::new(0) };
    }
    let depth = DEPTH.get();
    if depth >= MAX_DEPTH {
        return Term::too_deep();
    }
    DEPTH.set(depth + 1);
    for ((index, field), value) in body.schema.indexed().zip(fields) {
        let value = value.stored_term();
        let no_blocks = field.block && value.as_items().is_some_and(<[_]>::is_empty);
        if !value.is_null() && !no_blocks {
            body.entries.push(Entry {
                index,
                value,
                at: None,
                replaces: None,
            });
        }
    }
    DEPTH.set(depth);
    Term::structure(body)
}
