//! Finds a text again in what was printed.

use std::ops::Range;

use super::escape;
use crate::base::Format;
use crate::base::secret_range::{Quoting, SecretRange};

/// Where `text` is written `within` that part of `printed`. Any place will do, since all read alike.
pub(crate) fn locate(
    text: &str,
    printed: &str,
    within: Range<usize>,
    format: Format,
) -> Option<SecretRange> {
    let part = printed.get(within.clone())?;
    let find = |quoting: Quoting| {
        let written = written(text, quoting, format);
        let start = within.start + part.find(&written)?;
        Some(SecretRange(start, start + written.len(), quoting))
    };
    match format {
        _ if escape::is_inert(text) => find(Quoting::Literal),
        Format::Json => [Quoting::Template, Quoting::Nested, Quoting::Literal]
            .into_iter()
            .find_map(find),
        Format::Hcl => find(Quoting::Template).or_else(|| {
            let openings = part.lines().filter(|line| line.ends_with("<<-EOT"));
            let mut indents: Vec<_> = openings
                .map(|line| line.len() - line.trim_start().len() + 2)
                .collect();
            indents.sort_unstable();
            indents.dedup();
            indents.into_iter().map(Quoting::Heredoc).find_map(find)
        }),
    }
}

fn written(text: &str, quoting: Quoting, format: Format) -> String {
    let template = |plain: fn(&str, &mut String)| {
        let mut out = String::new();
        escape::template(text, &mut out, plain);
        out
    };
    let json = |text: &str| {
        let mut out = String::new();
        escape::json(text, &mut out);
        out
    };
    match (quoting, format) {
        (Quoting::Literal, _) => json(text),
        (Quoting::Template, Format::Json) => template(escape::json),
        (Quoting::Template, Format::Hcl) => template(escape::hcl),
        (Quoting::Nested, _) => json(&template(escape::hcl)),
        (Quoting::Heredoc(indent), _) => {
            let plain = template(|text, out| out.push_str(text));
            let lines = plain.split('\n').enumerate().map(|(number, line)| {
                let is_indented = number > 0 && !line.is_empty();
                " ".repeat(if is_indented { indent } else { 0 }) + line
            });
            lines.collect::<Vec<_>>().join("\n")
        }
    }
}
