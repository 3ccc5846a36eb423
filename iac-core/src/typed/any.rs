//! The two types that are not known at compile time.

use serde::{Deserialize, Serialize};

/// A value of any type.
///
/// Everything fits an `Any` field; an `Expr<Any>` fits nothing else until
/// [`cast`](crate::Expr::cast) gives it a type. In a plain struct it holds JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Any(serde_json::Value);

impl Any {
    /// The value as JSON.
    pub fn as_json(&self) -> &serde_json::Value {
        &self.0
    }

    /// The value as JSON.
    pub fn into_json(self) -> serde_json::Value {
        self.0
    }
}

impl<T: Into<serde_json::Value>> From<T> for Any {
    fn from(value: T) -> Self {
        Self(value.into())
    }
}

/// The type of an expression that fits everywhere: [`raw!`](crate::raw), `Expr::null()`, and the
/// items of an empty [`list!`](crate::list).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Untyped;
