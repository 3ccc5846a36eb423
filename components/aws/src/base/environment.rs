//! The environment variables of a function or a container.

use std::collections::BTreeMap;

use iac_core::Expr;

use super::mistake::Mistake;

pub(crate) type Environment = BTreeMap<String, Expr<String>>;

/// Whether `name` can be added to the variables in `taken`.
pub(crate) fn check_name(name: &str, taken: &[&Environment]) -> Result<(), Mistake> {
    let is_legal = name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name.len() > 1
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_');
    if !is_legal {
        let remedy = "use two or more letters, digits and `_`, starting with a letter";
        Err((format!("{name:?} cannot be the name of a variable"), remedy))
    } else if taken.iter().any(|it| it.contains_key(name)) {
        Err((
            format!("the variable {name} is set twice"),
            "keep one of the two calls",
        ))
    } else {
        Ok(())
    }
}
