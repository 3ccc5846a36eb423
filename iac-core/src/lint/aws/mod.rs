//! What is particular to AWS, and which its provider does not check.

mod actions;
mod containers;
mod policies;
mod references;

pub(super) use self::actions::Actions;
pub(super) use self::references::wanted;
use super::Linter;
use crate::base::At;
use crate::base::code::Code;
use crate::base::spelling::nearest;
use crate::evaluate::{Data, HOLE, json};
use crate::model::term::Term;
use crate::schema::FieldSchema;

/// Where a document is given.
#[derive(Clone, Copy)]
struct Place {
    at: At,
    is_secret: bool,
}

impl Place {
    /// A word of the document, for a message.
    fn quote(self, word: &str) -> String {
        match self.is_secret {
            true => "in this secret".to_owned(),
            false => format!("{:?}", String::from_iter(word.chars().take(80))),
        }
    }

    fn remedy(self, meant: Option<&str>, otherwise: &str) -> String {
        let meant = meant.filter(|_| !self.is_secret);
        meant.map_or_else(
            || otherwise.to_owned(),
            |it| format!("did you mean {it:?}?"),
        )
    }
}

impl<'a> Linter<'a> {
    /// Looks into an argument that may hold a policy or container definitions.
    pub(super) fn aws_document(&mut self, field: &FieldSchema, term: &'a Term, at: At) {
        let check = match (field.name, self.type_name()) {
            ("actions" | "not_actions", "aws_iam_policy_document") => Self::action,
            ("container_definitions", "aws_ecs_task_definition") => Self::containers,
            ("content", "aws_organizations_policy" | "aws_organizations_resource_policy") => {
                Self::policy
            }
            (name, _) if name.contains("polic") && field.shape().schema().is_none() => Self::policy,
            _ => return,
        };
        let answer = self.ask(term.unconverted());
        let is_secret = answer.is_secret;
        let place = Place { at, is_secret };
        for text in one_or_more(&answer.data) {
            match field.name.ends_with("actions") {
                true => check(self, text, place),
                false => json::document_in(text, self.root)
                    .iter()
                    .for_each(|it| check(self, it, place)),
            }
        }
    }

    /// Warns of each key of `object` that is not among the `known`, which are parted by spaces.
    fn keys(
        &mut self,
        object: &Data,
        known: &str,
        owner: &str,
        is_same: fn(&str, &str) -> bool,
        place: Place,
    ) {
        for (key, value) in object.entries().into_iter().flatten() {
            let known = || known.split_whitespace();
            if !value.is_null() && !key.contains(HOLE) && !known().any(|it| is_same(it, key)) {
                let otherwise = format!("use one of {}", Vec::from_iter(known()).join(", "));
                let message = format!("{owner} has no key {}", place.quote(key));
                self.warn(
                    Code::UnknownKey,
                    place.at,
                    message,
                    place.remedy(nearest(key, known()), &otherwise),
                );
            }
        }
    }
}

/// AWS takes one value for a list of one.
fn one_or_more(data: &Data) -> &[Data] {
    data.items().unwrap_or(std::slice::from_ref(data))
}
