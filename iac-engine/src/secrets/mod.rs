//! Masks known secrets in text from the engine, since providers and provisioners repeat them.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

const MASK: &str = "(sensitive value)";
/// Masking shorter text would garble messages, and show where the secret's letters are.
const SHORTEST: usize = 4;

#[derive(Default)]
pub(crate) struct Secrets(Mutex<BTreeSet<String>>);

impl Secrets {
    /// Remembers every string in a value: as it is, as it is quoted, and line by line.
    pub fn learn(&self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.learn(item)),
            Value::Object(entries) => entries.values().for_each(|item| self.learn(item)),
            Value::String(text) => {
                let quoted = value.to_string();
                let forms = [text, &quoted[1..quoted.len() - 1]].into_iter();
                let forms = forms.chain(text.lines().map(str::trim));
                let forms = forms.filter(|form| form.trim().len() >= SHORTEST);
                let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
                known.extend(forms.map(str::to_owned));
            }
            _ => {}
        }
    }

    pub fn mask(&self, text: &str) -> String {
        let known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut spans: Vec<_> = known
            .iter()
            .flat_map(|secret| text.match_indices(secret.as_str()))
            .map(|(start, secret)| (start, start + secret.len()))
            .collect();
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
}
