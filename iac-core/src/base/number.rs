//! The number type.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The largest exponent that [`Number::from_str`] writes out.
const MAX_EXPONENT: u32 = 4096;

/// A Terraform number: a decimal that is kept exactly, never passed through `f64`.
///
/// ```
/// # use iac_core::Number;
/// let large: Number = "123456789012345678901234567890.5".parse()?;
/// assert_eq!(large.to_string(), "123456789012345678901234567890.5");
/// assert_eq!(Number::from(2.0), 2);
/// # Ok::<(), iac_core::ParseNumberError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(Digits);

/// Each number has one form, so the derived equality is right.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Digits {
    Small(i64),
    /// No exponent, no padding zeros, and not a `Small`.
    Decimal(Arc<str>),
    /// NaN or an infinity, which synthesis reports.
    NotFinite,
}

impl Number {
    /// The number, if it is whole and fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Digits::Small(small) => Some(small),
            _ => None,
        }
    }

    /// The number, if it is whole and fits.
    pub fn as_u64(&self) -> Option<u64> {
        self.parse()
    }

    /// The nearest `f64`.
    pub fn as_f64(&self) -> f64 {
        self.parse().unwrap_or(f64::NAN)
    }

    pub(crate) fn parse<T: FromStr>(&self) -> Option<T> {
        self.to_string().parse().ok()
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.0 != Digits::NotFinite
    }

    pub(crate) fn is_negative(&self) -> bool {
        match &self.0 {
            Digits::Small(small) => *small < 0,
            Digits::Decimal(digits) => digits.starts_with('-'),
            Digits::NotFinite => false,
        }
    }
}

impl Default for Number {
    fn default() -> Self {
        Self(Digits::Small(0))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Digits::Small(small) => fmt::Display::fmt(small, formatter),
            Digits::Decimal(digits) => formatter.write_str(digits),
            Digits::NotFinite => formatter.write_str("NaN"),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// The text is not a decimal number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseNumberError;

impl fmt::Display for ParseNumberError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "not a decimal number with an exponent of at most {MAX_EXPONENT}"
        )
    }
}

impl std::error::Error for ParseNumberError {}

impl FromStr for Number {
    type Err = ParseNumberError;

    fn from_str(text: &str) -> Result<Self, ParseNumberError> {
        let (sign, unsigned) = text
            .strip_prefix('-')
            .map_or(("", text), |rest| ("-", rest));
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        let exponent: i32 = exponent.parse().map_err(|_| ParseNumberError)?;
        let is_digits =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        if !is_digits(whole) || !is_digits(fraction) || exponent.unsigned_abs() > MAX_EXPONENT {
            return Err(ParseNumberError);
        }

        let padding = "0".repeat(exponent.unsigned_abs() as usize);
        let (digits, point) = if exponent < 0 {
            ([&padding, whole, fraction].concat(), whole.len())
        } else {
            (
                [whole, fraction, &padding].concat(),
                whole.len() + padding.len(),
            )
        };
        let whole = Some(digits[..point].trim_start_matches('0'))
            .filter(|whole| !whole.is_empty())
            .unwrap_or("0");
        let canonical = match digits[point..].trim_end_matches('0') {
            "" => format!("{sign}{whole}"),
            fraction => format!("{sign}{whole}.{fraction}"),
        };
        Ok(Self(canonical.parse().map_or_else(
            |_| Digits::Decimal(canonical.into()),
            Digits::Small,
        )))
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Number {
            #[allow(clippy::useless_conversion, clippy::unnecessary_fallible_conversions)]
            fn from(value: $integer) -> Self {
                Self(i64::try_from(value).map_or_else(|_| Digits::Decimal(value.to_string().into()), Digits::Small))
            }
        }
    )*};
}

from_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! from_floats {
    ($($float:ty)*) => {$(
        /// Takes the shortest decimal that reads back as the float: `0.1`, not `0.1000000000000000055`.
        impl From<$float> for Number {
            fn from(value: $float) -> Self {
                value.to_string().parse().unwrap_or(Self(Digits::NotFinite))
            }
        }
    )*};
}

from_floats!(f32 f64);

macro_rules! compare {
    ($($other:ty)*) => {$(
        impl PartialEq<$other> for Number {
            fn eq(&self, other: &$other) -> bool {
                self.0 == Self::from(*other).0
            }
        }
    )*};
}

compare!(i32 i64 u64 f64);

/// A number that is not a 128-bit integer goes through `f64`, as serde has nothing more exact.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.as_i64(), self.parse(), self.parse()) {
            (Some(small), ..) => serializer.serialize_i64(small),
            (_, Some(unsigned), _) => serializer.serialize_u128(unsigned),
            (_, _, Some(signed)) => serializer.serialize_i128(signed),
            _ => serializer.serialize_f64(self.as_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::Number::deserialize(deserializer)?
            .to_string()
            .parse()
            .map_err(serde::de::Error::custom)
    }
}
