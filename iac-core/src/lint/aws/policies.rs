//! IAM policies, in the JSON that AWS gets.

use super::{Place, one_or_more};
use crate::base::code::Code;
use crate::base::spelling::nearest;
use crate::evaluate::{Data, HOLE};
use crate::lint::Linter;

const VERSIONS: [&str; 2] = ["2012-10-17", "2008-10-17"];
const EFFECTS: [&str; 2] = ["Allow", "Deny"];
const STATEMENT: &str =
    "Sid Effect Principal NotPrincipal Action NotAction Resource NotResource Condition";
const PRINCIPAL: &str = "AWS CanonicalUser Federated Service";

impl Linter<'_> {
    pub(super) fn policy(&mut self, document: &Data, place: Place) {
        let part = |name: &str| document.entries()?.get(name);
        let version = part("Version").and_then(Data::as_str);
        let statements = part("Statement").map_or(&[][..], one_or_more);
        // Other things that are called policies have statements and versions of their own.
        let has_effect = |it: &Data| it.entries().is_some_and(|it| it.contains_key("Effect"));
        if !version.is_some_and(|it| VERSIONS.contains(&it)) && !statements.iter().any(has_effect) {
            return;
        }
        // The provider reads these itself, in any case, and writes them anew.
        let is_same = match self.type_name() {
            "aws_iam_policy_document" => str::eq_ignore_ascii_case,
            _ => <str as PartialEq>::eq,
        };
        self.keys(document, "Version Id Statement", "a policy", is_same, place);
        self.word(version, &VERSIONS, "a policy's `Version`", place);
        for statement in statements {
            self.keys(statement, STATEMENT, "a policy's statement", is_same, place);
            let part = |name: &str| statement.entries()?.get(name);
            self.word(
                part("Effect").and_then(Data::as_str),
                &EFFECTS,
                "a statement's `Effect`",
                place,
            );
            for principal in ["Principal", "NotPrincipal"].into_iter().filter_map(part) {
                let is_same =
                    |known: &str, key: &str| key == "*" || known.eq_ignore_ascii_case(key);
                self.keys(principal, PRINCIPAL, "a principal", is_same, place);
            }
            for actions in ["Action", "NotAction"].into_iter().filter_map(part) {
                one_or_more(actions)
                    .iter()
                    .for_each(|it| self.action(it, place));
            }
        }
    }

    fn word(&mut self, word: Option<&str>, [one, other]: &[&str; 2], subject: &str, place: Place) {
        if let Some(word) = word.filter(|it| !it.contains(HOLE) && it != one && it != other) {
            let remedy = place.remedy(nearest(word, [*one, *other]), "use one of those");
            self.warn(
                Code::InvalidPolicy,
                place.at,
                format!("{subject} must be {one:?} or {other:?}"),
                remedy,
            );
        }
    }
}
