//! Outputs.

use super::variable::declaration;
use crate::term::Term;
use crate::types::field::{Field, Ref, Type};
use crate::types::value::Value;

declaration! {
    /// An output of type `T`. Another stack that reads its [`value`](Self::value) gets it under the
    /// output's name.
    Output
}
