//! Masks known secrets in text from the engine, since providers and provisioners repeat them.

mod quoting;
mod sources;

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use aho_corasick::AhoCorasick;
use serde_json::Value;
pub(crate) use sources::is_credential;

const MASK: &str = "(sensitive value)";
/// Masking shorter text would garble messages, and show where the secret's letters are.
const SHORTEST: usize = 4;

#[derive(Default)]
pub(crate) struct Secrets(Mutex<Known>);

#[derive(Default)]
struct Known {
    spellings: BTreeSet<String>,
    /// Built on first use after something is learnt.
    finder: Option<AhoCorasick>,
}

impl Secrets {
    /// Remembers every string and number in a value.
    pub fn learn(&self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.learn(item)),
            Value::Object(entries) => entries.values().for_each(|item| self.learn(item)),
            Value::String(text) => self.learn_text(text),
            Value::Number(number) => self.learn_text(&number.to_string()),
            Value::Bool(_) | Value::Null => {}
        }
    }

    /// Remembers a text whole, line by line, and by its parts if it is JSON.
    pub fn learn_text(&self, text: &str) {
        if text.trim_start().starts_with(['{', '['])
            && let Ok(parts) = serde_json::from_str(text)
        {
            self.learn(&parts);
        }
        let pieces = BTreeSet::from_iter(text.lines().map(str::trim).chain([text]));
        let pieces = pieces.into_iter().filter(|it| it.trim().len() >= SHORTEST);
        let mut known = self.known();
        for spelling in pieces.flat_map(quoting::spellings) {
            if known.spellings.insert(spelling) {
                known.finder = None;
            }
        }
    }

    /// Remembers the parts of `value` that a plan's `marks`, of the same shape, call sensitive.
    pub fn learn_marked(&self, value: &Value, marks: &Value) {
        match marks {
            Value::Bool(true) => self.learn(value),
            Value::Array(marks) => {
                let marks = marks.iter().enumerate();
                marks.for_each(|(index, mark)| self.learn_marked(&value[index], mark));
            }
            Value::Object(marks) => {
                let marks = marks.iter();
                marks.for_each(|(name, mark)| self.learn_marked(&value[name], mark));
            }
            _ => {}
        }
    }

    /// Remembers those of a stack's packed exports that say they are sensitive.
    pub fn learn_exports(&self, exports: &Value) {
        let all = exports.as_object().into_iter().flatten();
        for (name, export) in all.filter(|(_, export)| export["sensitive"] == true) {
            self.learn_export(name, &export["value"], exports);
        }
    }

    /// A part that is also exported by itself says whether it is a secret.
    fn learn_export(&self, name: &str, value: &Value, exports: &Value) {
        let Value::Object(parts) = value else {
            return self.learn(value);
        };
        for (key, part) in parts {
            let name = format!("{name}.{key}");
            if !(name.starts_with("local.") && exports[&name]["sensitive"] == false) {
                self.learn_export(&name, part, exports);
            }
        }
    }

    /// Remembers what stood `before` where a known secret stands `after`. A secret that has been
    /// changed is known from nowhere else once its copy has lost the engine's mark.
    pub fn learn_predecessors(&self, before: &Value, after: &Value) {
        let is_secret = |text: &str| self.mask(text) != text;
        match (before, after) {
            _ if before == after => {}
            (Value::Array(old), Value::Array(new)) => {
                let pairs = old.iter().zip(new).filter(|(old, _)| !new.contains(old));
                pairs.for_each(|(old, new)| self.learn_predecessors(old, new));
            }
            (Value::Object(old), Value::Object(new)) => {
                let has_secret_key = new.keys().any(|it| !old.contains_key(it) && is_secret(it));
                for (name, item) in old {
                    match new.get(name) {
                        Some(next) => self.learn_predecessors(item, next),
                        None if has_secret_key => self.learn_text(name),
                        None => {}
                    }
                }
            }
            (Value::String(old), Value::String(new)) if is_secret(new) && !is_secret(old) => {
                let masked = self.mask(new);
                let start = masked.split(MASK).next().unwrap_or_default();
                let end = masked.rsplit(MASK).next().unwrap_or_default();
                let old = old.strip_prefix(start).unwrap_or(old);
                self.learn_text(old.strip_suffix(end).unwrap_or(old));
            }
            (Value::Number(_), _) if self.mask_value(after).is_none() => self.learn(before),
            _ => {}
        }
    }

    pub fn mask(&self, text: &str) -> String {
        let mut known = self.known();
        if known.finder.is_none() {
            known.finder = AhoCorasick::new(&known.spellings).ok();
        }
        let Some(finder) = &known.finder else {
            return MASK.to_owned();
        };
        let found = finder.find_overlapping_iter(text);
        let mut spans: Vec<_> = found.map(|found| (found.start(), found.end())).collect();
        spans.sort_unstable();
        let (mut masked, mut done) = (String::new(), 0);
        for (start, end) in spans {
            if start >= done {
                masked.extend([&text[done..start], MASK]);
            }
            done = done.max(end);
        }
        masked + &text[done..]
    }

    /// A value with the secrets inside it masked, or nothing if it is one.
    pub fn mask_value(&self, value: &Value) -> Option<Value> {
        let part = |value| self.mask_value(value).unwrap_or_else(|| MASK.into());
        Some(match value {
            Value::String(text) => Some(self.mask(text)).filter(|it| it != MASK)?.into(),
            Value::Number(number) if self.known().spellings.contains(&number.to_string()) => {
                return None;
            }
            Value::Array(items) => items.iter().map(part).collect(),
            Value::Object(entries) => entries
                .iter()
                .map(|(name, item)| (self.mask(name), part(item)))
                .collect(),
            other => other.clone(),
        })
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn overlapping_quoted_and_multi_line_secrets_vanish_whole() {
        let secrets = Secrets::default();
        secrets.learn(&json!({ "a": ["abcdef", "defghi"], "b": "q\"uote", "c": "one1\ntwo2" }));
        secrets.learn(&json!("x"));
        assert_eq!(
            secrets.mask(r#"x abcdefghi "q\"uote" two2"#),
            format!(r#"x {MASK} "{MASK}" {MASK}"#)
        );
    }

    #[test]
    fn what_a_secret_replaces_is_a_secret_and_its_surroundings_are_not() {
        let secrets = Secrets::default();
        secrets.learn(&json!(["second", 2222]));
        secrets.learn_predecessors(
            &json!({ "url": "db://first@host", "pin": 1111, "keys": { "early": 1 }, "tier": "small" }),
            &json!({ "url": "db://second@host", "pin": 2222, "keys": { "second": 1 }, "tier": "large" }),
        );
        assert_eq!(
            secrets.mask("db://first@host 1111 early small"),
            format!("db://{MASK}@host {MASK} {MASK} small")
        );
    }

    #[test]
    fn every_spelling_and_part_is_found() {
        let secrets = Secrets::default();
        secrets.learn(&json!([r#"{"pin": 48151623, "word": "a<\"${b}\u0007"}"#]));
        for spelling in [
            "48151623",
            "a<\"${b}\u{7}",
            r#"a\u003c\"${b}\u0007"#,
            r#"a<\"${b}\a"#,
            r#"a<\"$${b}\u0007"#,
            r#"a\\u003c\\\"${b}\\u0007"#,
            "a%3C%22%24%7Bb%7D%07",
        ] {
            assert_eq!(secrets.mask(spelling), MASK, "{spelling}");
        }
    }
}
