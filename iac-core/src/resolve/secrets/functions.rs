//! What functions and raw source make of a secret.

use super::secrecy::{Level, Secrecy};
use super::trace::Trace;
use crate::model::functions::{Function, Shows};
use crate::model::term::{Call, RawPart};

impl Trace<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Secrecy {
        let Function { name, shows, .. } = *call.function;
        match (name, &call.arguments[..]) {
            _ if matches!(shows, Shows::Nothing) => return Secrecy::default(),
            ("sensitive", _) => return Secrecy::of(Level::Marked),
            ("lookup", [map, key, default]) => return self.index(map, key).or(self.term(default)),
            ("zipmap", [keys, values]) => {
                let keys = self.term(keys).any();
                return self
                    .term(values)
                    .part(None)
                    .collected(false)
                    .with_keys(keys);
            }
            _ => {}
        }
        let mut all = Secrecy::default();
        for (position, argument) in call.arguments.iter().enumerate() {
            let is_spread = call.spread && position + 1 == call.arguments.len();
            let argument = self.term(argument);
            all = all.or(if is_spread {
                argument.part(None)
            } else {
                argument
            });
        }
        match (name, shows) {
            ("flatten", _) => all.flattened(),
            ("keys", _) => Secrecy::of(all.keys),
            (_, Shows::Same) => all,
            (_, Shows::Items) => all.listed(),
            (_, Shows::OneItem) => all.part(None),
            _ => Secrecy::of(all.any()),
        }
    }

    /// The source may pick any part of a hole, so only a hole that is all secret counts.
    pub(super) fn raw(&mut self, parts: &[RawPart]) -> Secrecy {
        let mut level = Level::Public;
        for part in parts {
            match part {
                RawPart::Code(text) if text.contains("nonsensitive") => {
                    return Secrecy::default();
                }
                RawPart::Code(_) => {}
                RawPart::Hole(hole) => level = level.max(self.term(hole).whole),
            }
        }
        Secrecy::of(level)
    }
}
