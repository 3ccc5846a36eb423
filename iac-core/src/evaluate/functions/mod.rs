//! The pure functions that are worked out. Each gives up where it could differ from the engine.

mod collections;
mod network;
mod scalars;

pub(super) use self::collections::differ_in_type;
use super::{Data, Outline, Unknown, json};

/// A function that looks into its arguments is given no more values than this.
const MAX_VALUES: usize = 1_000_000;

/// Why a call has no value.
pub(super) enum Refusal {
    Unsure,
    /// It needs this unknown part of an argument.
    Waits(Unknown),
    /// The engine would stop: why, and what to do.
    Fails(String, &'static str),
}

/// No argument is itself unknown, but its parts may be.
pub(super) fn call(name: &str, arguments: &[Data]) -> Result<Data, Refusal> {
    if let Some(result) = collections::rearrange(name, arguments) {
        return Ok(result);
    }
    if !arguments.iter().all(|it| it.has_at_most(MAX_VALUES)) {
        return Err(Refusal::Unsure);
    }
    if let Some(result) = collections::convert(name, arguments) {
        return Ok(result);
    }
    if let Some(unknown) = arguments.iter().find_map(Data::first_unknown) {
        let outline = (name == "jsonencode").then(|| Outline::Json(arguments[0].clone()));
        return Err(Refusal::Waits(
            after(name, unknown.clone()).derived(outline),
        ));
    }
    match (name, arguments) {
        ("jsonencode", [value]) => json::encode(value).map(Data::from),
        ("jsondecode", [Data::Text(text)]) if !json::is_valid(text) => {
            return Err(Refusal::Fails(
                "the text is not JSON".into(),
                "mend it, or write the value with `value!`",
            ));
        }
        ("jsondecode", [text]) => text.as_str().and_then(json::decode),
        _ if name.starts_with("cidr") => return network::call(name, arguments),
        _ => collections::search(name, arguments).or_else(|| scalars::call(name, arguments)),
    }
    .ok_or(Refusal::Unsure)
}

/// What is known of the result of `function`, given what is known of a part of its arguments.
pub(super) fn after(function: &str, unknown: Unknown) -> Unknown {
    // Others may have a result, or at least a length, without knowing all of their arguments.
    const NEED_ALL: [&str; 13] = [
        "compact", "concat", "distinct", "flatten", "format", "join", "lower", "merge", "split",
        "tolist", "tomap", "toset", "zipmap",
    ];
    match NEED_ALL.contains(&function) && unknown.outline.is_none() || function == "toset" {
        true => unknown.derived(None),
        false => unknown.derived(None).perhaps_known_at_plan(),
    }
}
