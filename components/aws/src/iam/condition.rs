//! The conditions of a statement.

use iac_core::prelude::*;

/// How a [`Condition`] compares. Each has the name that IAM gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operator {
    /// The text is one of the values.
    StringEquals,
    /// It is none of them.
    StringNotEquals,
    /// It is one of them, in any case.
    StringEqualsIgnoreCase,
    /// It is none of them, in any case.
    StringNotEqualsIgnoreCase,
    /// It matches one of the patterns, which have `*` and `?`.
    StringLike,
    /// It matches none of them.
    StringNotLike,
    /// The number is one of the values.
    NumericEquals,
    /// It is none of them.
    NumericNotEquals,
    /// It is less.
    NumericLessThan,
    /// It is less, or the same.
    NumericLessThanEquals,
    /// It is greater.
    NumericGreaterThan,
    /// It is greater, or the same.
    NumericGreaterThanEquals,
    /// The time is earlier.
    DateLessThan,
    /// It is later.
    DateGreaterThan,
    /// The flag is `"true"` or `"false"`, as given.
    Bool,
    /// The address is in one of the ranges.
    IpAddress,
    /// It is in none of them.
    NotIpAddress,
    /// The ARN matches one of the patterns.
    ArnLike,
    /// It matches none of them.
    ArnNotLike,
    /// The request lacks the key, for `"true"`, or has it, for `"false"`.
    Null,
}

/// A test of a request, for [`Statement::when`](crate::Statement::when).
#[derive(Clone, Debug)]
#[must_use = "a condition does nothing until it is given to a statement"]
pub struct Condition {
    operator: Operator,
    quantifier: &'static str,
    ending: &'static str,
    pub(super) key: String,
    pub(super) values: Expr<Vec<String>>,
}

impl Condition {
    /// Compares the request's `key`, such as `aws:SourceVpc`, with `values`.
    pub fn new(
        key: impl Into<String>,
        operator: Operator,
        values: impl IntoExpr<Vec<String>>,
    ) -> Self {
        Self {
            operator,
            quantifier: "",
            ending: "",
            key: key.into(),
            values: values.into_expr(),
        }
    }

    /// Also holds for a request that lacks the key.
    pub fn if_exists(mut self) -> Self {
        self.ending = "IfExists";
        self
    }

    /// For a key with many values: all must pass, which they do if there is none.
    pub fn for_all_values(mut self) -> Self {
        self.quantifier = "ForAllValues:";
        self
    }

    /// For a key with many values: one must pass.
    pub fn for_any_value(mut self) -> Self {
        self.quantifier = "ForAnyValue:";
        self
    }

    pub(super) fn test(&self) -> String {
        format!("{}{:?}{}", self.quantifier, self.operator, self.ending)
    }
}
