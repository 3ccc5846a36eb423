//! Where a configuration holds a literal secret, and how to read it back from there.

use serde::{Deserialize, Serialize};

/// The start and end of a secret in bytes, and how it is written there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SecretRange(pub usize, pub usize, pub Quoting);

/// The escapes that a text has gone through.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Quoting {
    /// In a JSON string that the engine takes as it is.
    Literal,
    /// In a template: a string of HCL, or one of JSON that the engine evaluates.
    Template,
    /// In a string in an expression, which is in a JSON string.
    Nested,
    /// In a heredoc that is indented by so many spaces.
    Heredoc(usize),
}

impl SecretRange {
    /// Nothing if the range does not fit `configuration`.
    pub fn read(&self, configuration: &str) -> Option<String> {
        let Self(start, end, quoting) = *self;
        let written = configuration.get(start..end)?;
        let template = match quoting {
            Quoting::Literal => return unquoted(written),
            Quoting::Template => unquoted(written)?,
            Quoting::Nested => unquoted(&unquoted(written)?)?,
            Quoting::Heredoc(indent) => written.replace(
                &format!("\n{}", " ".repeat(indent.min(written.len()))),
                "\n",
            ),
        };
        Some(template.replace("$${", "${").replace("%%{", "%{"))
    }
}

/// Undoes the backslashes of a JSON string or an HCL string.
fn unquoted(text: &str) -> Option<String> {
    let mut units = Vec::new();
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (letter, after) = escape.split_at_checked(1)?;
        rest = after;
        let mut code = |digits: usize| {
            let (code, after) = rest.split_at_checked(digits)?;
            rest = after;
            u32::from_str_radix(code, 16).ok()
        };
        match letter {
            "u" => units.push(code(4)?.try_into().ok()?),
            "U" => units.extend(&*char::from_u32(code(8)?)?.encode_utf16(&mut [0; 2])),
            "n" => units.push(b'\n'.into()),
            "r" => units.push(b'\r'.into()),
            "t" => units.push(b'\t'.into()),
            "\"" | "\\" => units.extend(letter.encode_utf16()),
            _ => return None,
        }
    }
    units.extend(rest.encode_utf16());
    String::from_utf16(&units).ok()
}
