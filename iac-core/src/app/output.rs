//! Outputs.

use super::variable::declaration;
use crate::model::term::Term;
use crate::typed::field::{Field, Ref, Type};
use crate::typed::value::Value;

declaration! {
    /// An output of type `T`. Another stack that reads its [`value`](Self::value) gets it under the
    /// output's name.
    Output
}
