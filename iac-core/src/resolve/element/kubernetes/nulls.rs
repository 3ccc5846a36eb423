//! Leaves nulls out of a manifest: the provider plans a change for each of them, every time.
//!
//! A manifest that holds none keeps its value and its type, so what is deployed plans no change.

use crate::document::{For, Syntax};
use crate::model::term::Operator;
use crate::resolve::timing::Timing;

/// A null entry of an object in JSON, where a quote inside a text has a backslash before it.
const NULL_ENTRY: &str = r#""[A-Za-z0-9$][A-Za-z0-9$_./-]*":null"#;

pub(super) fn leave_out(syntax: &mut Syntax, timing: &mut Timing<'_>) {
    match syntax {
        Syntax::List(items) => items.iter_mut().for_each(|it| leave_out(it, timing)),
        Syntax::Object(entries) => {
            let mut optional = Vec::new();
            for (key, mut value) in std::mem::take(entries) {
                if matches!(value, Syntax::Null) {
                    continue;
                }
                let condition = is_present(&value, timing);
                leave_out(&mut value, timing);
                match condition {
                    Some(condition) => optional.push(entry_if(key, value, condition)),
                    None => entries.push((key, value)),
                }
            }
            if !optional.is_empty() {
                optional.insert(0, std::mem::replace(syntax, Syntax::Null));
                *syntax = Syntax::call("merge", optional);
            }
        }
        _ if may_be_null_now(syntax, timing) => {
            *syntax = without_inner_nulls(std::mem::replace(syntax, Syntax::Null));
        }
        _ => {}
    }
}

/// The provider cannot plan an object whose keys are unknown.
fn may_be_null_now(syntax: &Syntax, timing: &mut Timing<'_>) -> bool {
    let facts = timing.of(syntax);
    facts.may_hold_null && !facts.is_late
}

/// The condition under which `value` is not null, if it can be and a plan knows that.
fn is_present(value: &Syntax, timing: &mut Timing<'_>) -> Option<Syntax> {
    match value {
        Syntax::List(_) | Syntax::Object(_) | Syntax::For(_) => None,
        _ if may_be_null_now(value, timing) => {
            Some(value.clone().binary(Operator::NotEqual, Syntax::Null))
        }
        Syntax::Conditional(parts) if matches!(parts[2], Syntax::Null) => {
            (!timing.of(&parts[0]).is_late).then(|| parts[0].clone())
        }
        _ => None,
    }
}

/// An object of one entry or of none. A conditional would convert the value.
fn entry_if(key: Syntax, value: Syntax, condition: Syntax) -> Syntax {
    let both = vec![
        Syntax::Object(Vec::new()),
        Syntax::Object(vec![(key, value)]),
    ];
    Syntax::List(both).index(condition.choose(Syntax::number(1), Syntax::number(0)))
}

fn without_inner_nulls(value: Syntax) -> Syntax {
    let item = || Syntax::name("item");
    let json = || Syntax::call("jsonencode", [item()]);
    let replace = |text, pattern: String, by| {
        Syntax::call("replace", [text, Syntax::text(pattern), Syntax::text(by)])
    };
    let rest = replace(json(), format!("/,{NULL_ENTRY}/"), "");
    let rest = replace(rest, format!("/\\{{{NULL_ENTRY},?/"), "{");
    let has_null = super::matches(format!("[{{,]{NULL_ENTRY}"), json());
    let both = Syntax::List(vec![item(), Syntax::call("jsondecode", [rest])]);
    let once = For {
        key_name: None,
        value_name: "item".into(),
        collection: Syntax::List(vec![value]),
        key: None,
        value: both.index(has_null.choose(Syntax::number(1), Syntax::number(0))),
        condition: None,
        grouped: false,
    };
    Syntax::For(Box::new(once)).index(Syntax::number(0))
}
