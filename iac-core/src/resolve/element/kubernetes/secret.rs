//! Writes a Secret's `stringData` into its `data`, as the API server does.
//!
//! The provider expects `data` to stay as it was unless the manifest changes it, even if computed.

use super::parts;
use crate::document::Syntax;
use crate::model::term::Operator;
use crate::resolve::timing::Timing;

pub(super) const PLAIN: &str = "stringData";
const ENCODED: &str = "data";

pub(super) fn encode(secret: &mut Syntax, timing: &mut Timing<'_>) {
    let added = match parts::take(secret, &[PLAIN]) {
        Syntax::Null => return,
        Syntax::Object(entries) => {
            let set = entries
                .into_iter()
                .filter(|it| !matches!(it.1, Syntax::Null));
            Syntax::Object(
                set.map(|(key, text)| (key, encoded(text, timing)))
                    .collect(),
            )
        }
        // `merge` makes an empty map of null.
        map => Syntax::call("merge", [map]).each(true, base64(Syntax::name("item")), None),
    };
    let all = match (parts::take(secret, &[ENCODED]), added) {
        (Syntax::Null, added) => added,
        (Syntax::Object(mut own), Syntax::Object(added)) => {
            let is_added = |key: &str| added.iter().any(|it| it.0.as_text() == Some(key));
            own.retain(|it| !it.0.as_text().is_some_and(is_added));
            Syntax::Object([own, added].concat())
        }
        (own, added) => Syntax::call("merge", [own, added]),
    };
    if let Syntax::Object(entries) = secret {
        entries.retain(|it| it.0.as_text() != Some(ENCODED));
        entries.push((Syntax::text(ENCODED), all));
    }
}

fn encoded(text: Syntax, timing: &mut Timing<'_>) -> Syntax {
    let facts = timing.of(&text);
    match facts.may_hold_null && !facts.is_late {
        true => (text.clone().binary(Operator::NotEqual, Syntax::Null))
            .choose(base64(text), Syntax::Null),
        false => base64(text),
    }
}

fn base64(text: Syntax) -> Syntax {
    Syntax::call("base64encode", [text])
}
