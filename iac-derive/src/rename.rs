//! The cases of `rename_all`.

use darling::FromMeta;

#[derive(Clone, Copy)]
pub struct RenameRule {
    first_word: Case,
    later_words: Case,
    separator: &'static str,
}

#[derive(Clone, Copy)]
enum Case {
    Lower,
    Upper,
    Title,
}

const RULES: &[(&str, Case, Case, &str)] = &[
    ("lowercase", Case::Lower, Case::Lower, ""),
    ("UPPERCASE", Case::Upper, Case::Upper, ""),
    ("camelCase", Case::Lower, Case::Title, ""),
    ("PascalCase", Case::Title, Case::Title, ""),
    ("snake_case", Case::Lower, Case::Lower, "_"),
    ("SCREAMING_SNAKE_CASE", Case::Upper, Case::Upper, "_"),
    ("kebab-case", Case::Lower, Case::Lower, "-"),
    ("SCREAMING-KEBAB-CASE", Case::Upper, Case::Upper, "-"),
];

impl FromMeta for RenameRule {
    fn from_string(name: &str) -> darling::Result<Self> {
        match RULES.iter().find(|rule| rule.0 == name) {
            Some(&(_, first_word, later_words, separator)) => Ok(Self {
                first_word,
                later_words,
                separator,
            }),
            None => {
                let names: Vec<_> = RULES.iter().map(|rule| rule.0).collect();
                Err(darling::Error::custom(format!(
                    "the cases are {}",
                    names.join(", ")
                )))
            }
        }
    }
}

impl RenameRule {
    /// Renames a `snake_case` field. As in serde, the two plain cases keep its underscores.
    pub fn field(self, name: &str) -> String {
        let plain = self.separator.is_empty() && !matches!(self.later_words, Case::Title);
        let separator = if plain { "_" } else { self.separator };
        Self { separator, ..self }.join(name.split('_'))
    }

    /// Renames a `PascalCase` variant.
    pub fn variant(self, name: &str) -> String {
        let mut words: Vec<String> = Vec::new();
        for letter in name.chars() {
            match words.last_mut() {
                Some(word) if !letter.is_uppercase() => word.push(letter),
                _ => words.push(letter.into()),
            }
        }
        self.join(words.iter().map(String::as_str))
    }

    fn join<'a>(self, words: impl Iterator<Item = &'a str>) -> String {
        let cased = words.enumerate().map(|(position, word)| {
            match if position == 0 {
                self.first_word
            } else {
                self.later_words
            } {
                Case::Lower => word.to_lowercase(),
                Case::Upper => word.to_uppercase(),
                Case::Title => {
                    let mut letters = word.chars();
                    let first = letters.next().into_iter().flat_map(char::to_uppercase);
                    first.chain(letters).collect()
                }
            }
        });
        cased.collect::<Vec<String>>().join(self.separator)
    }
}
