//! Turns any serde value into a term, laid out as serde_json would.
//!
//! Going through `serde_json::Value` would turn NaN into null, refuse 128-bit integers and recurse
//! without a limit.

use std::fmt;

use serde::ser::{self, Serialize};

use super::{Form, MAX_DEPTH, Term};
use crate::base::Number;

/// The struct name under which serde_json's `arbitrary_precision` feature passes a number's text.
const EXACT_NUMBER: &str = "$serde_json::private::Number";

pub(crate) fn from_serialize(value: &(impl Serialize + ?Sized)) -> Term {
    value
        .serialize(Serializer { depth: 0 })
        .unwrap_or_else(|error| match error {
            Error::TooDeep => Term::too_deep(),
            Error::Refused(why) => Term::invalid(
                format!("a value could not be serialized: {why}"),
                "fix its `Serialize`, or build it with `value!`",
            ),
        })
}

#[derive(Debug)]
enum Error {
    TooDeep,
    Refused(String),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooDeep => formatter.write_str("nested too deeply"),
            Self::Refused(why) => formatter.write_str(why),
        }
    }
}

impl std::error::Error for Error {}

impl ser::Error for Error {
    fn custom<T: fmt::Display>(why: T) -> Self {
        Self::Refused(why.to_string())
    }
}

#[derive(Clone, Copy)]
struct Serializer {
    depth: u16,
}

/// A list or an object that is being filled.
struct Compound {
    inner: Serializer,
    /// An enum's variant, which becomes the only key of an object around the rest.
    variant: Option<&'static str>,
    keys: Vec<Term>,
    values: Vec<Term>,
}

impl Serializer {
    fn nested(self, value: &(impl Serialize + ?Sized)) -> Result<Term, Error> {
        if self.depth >= MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        value.serialize(Self {
            depth: self.depth + 1,
        })
    }

    fn compound(self, variant: Option<&'static str>) -> Result<Compound, Error> {
        Ok(Compound {
            inner: self,
            variant,
            keys: Vec::new(),
            values: Vec::new(),
        })
    }
}

fn tagged(variant: Option<&'static str>, value: Term) -> Result<Term, Error> {
    Ok(match variant {
        Some(variant) => Term::object([(Term::text(variant), value)]),
        None => value,
    })
}

macro_rules! numbers {
    ($($method:ident($ty:ty))*) => {$(
        fn $method(self, value: $ty) -> Result<Term, Error> {
            Ok(Term::number(value))
        }
    )*};
}

impl ser::Serializer for Serializer {
    type Ok = Term;
    type Error = Error;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    numbers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_f32(f32) serialize_f64(f64)
    }

    fn serialize_bool(self, value: bool) -> Result<Term, Error> {
        Ok(Term::bool(value))
    }

    fn serialize_char(self, value: char) -> Result<Term, Error> {
        Ok(Term::text(&value.to_string()))
    }

    fn serialize_str(self, value: &str) -> Result<Term, Error> {
        Ok(Term::untyped_string(value))
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<Term, Error> {
        Ok(Term::list(value.iter().map(|byte| Term::number(*byte))))
    }

    fn serialize_none(self) -> Result<Term, Error> {
        Ok(Term::null())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Term, Error> {
        self.nested(value)
    }

    fn serialize_unit(self) -> Result<Term, Error> {
        Ok(Term::null())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<Term, Error> {
        Ok(Term::null())
    }

    fn serialize_unit_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
    ) -> Result<Term, Error> {
        Ok(Term::text(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<Term, Error> {
        self.nested(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Term, Error> {
        tagged(Some(variant), self.nested(value)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound, Error> {
        self.compound(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound, Error> {
        self.compound(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound, Error> {
        self.compound(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound, Error> {
        self.compound(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound, Error> {
        self.compound(None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound, Error> {
        self.compound(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound, Error> {
        self.compound(Some(variant))
    }
}

impl Compound {
    fn push(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        self.values.push(self.inner.nested(value)?);
        Ok(())
    }
}

macro_rules! lists {
    ($($serializer:ident::$method:ident)*) => {$(
        impl ser::$serializer for Compound {
            type Ok = Term;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
                self.push(value)
            }

            fn end(self) -> Result<Term, Error> {
                tagged(self.variant, Term::list(self.values))
            }
        }
    )*};
}

lists! {
    SerializeSeq::serialize_element SerializeTuple::serialize_element
    SerializeTupleStruct::serialize_field SerializeTupleVariant::serialize_field
}

macro_rules! structs {
    ($($serializer:ident)*) => {$(
        impl ser::$serializer for Compound {
            type Ok = Term;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Result<(), Error> {
                self.keys.push(Term::text(key));
                self.push(value)
            }

            fn end(self) -> Result<Term, Error> {
                if let ([key], [digits]) = (&self.keys[..], &self.values[..])
                    && key.as_text() == Some(EXACT_NUMBER)
                {
                    let number = digits.as_text().unwrap_or_default().parse::<Number>();
                    return number.map(Term::number).map_err(ser::Error::custom);
                }
                tagged(self.variant, Term::object(self.keys.into_iter().zip(self.values)))
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);

impl ser::SerializeMap for Compound {
    type Ok = Term;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let key = self.inner.nested(key)?;
        self.keys.push(match key.form() {
            Form::Null | Form::List(_) | Form::Object(_) => {
                return Err(Error::Refused("a map's key is not text".into()));
            }
            Form::Number(_) | Form::Bool(_) => Term::template([key]),
            _ => key,
        });
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.push(value)
    }

    fn end(self) -> Result<Term, Error> {
        Ok(Term::sorted_object(self.keys.into_iter().zip(self.values)))
    }
}
