//! The three kinds of escaping: for a template, an HCL string and a JSON string.

use std::fmt::Write;

/// Keeps the engine from reading `${` and `%{` in `text`.
pub fn template(text: &str, out: &mut String, plain: impl Fn(&str, &mut String)) {
    let mut rest = text;
    while let Some(brace) = rest.find('{') {
        let before = &rest[..brace];
        plain(before, out);
        if let Some(sigil) = before
            .chars()
            .next_back()
            .filter(|last| matches!(last, '$' | '%'))
        {
            out.push(sigil);
        }
        out.push('{');
        rest = &rest[brace + 1..];
    }
    plain(rest, out);
}

/// Text before an interpolation, and the `$`s at its end, which would turn that into text.
pub fn split_dollars(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches('$').len())
}

/// The inside of a quoted HCL string, templates aside.
pub fn hcl(text: &str, out: &mut String) {
    quoted(text, out, |letter| {
        letter.is_control() || matches!(letter, '\u{feff}' | '\u{2028}' | '\u{2029}')
    });
}

/// The inside of a JSON string.
pub fn json(text: &str, out: &mut String) {
    quoted(text, out, |letter| letter < ' ');
}

fn quoted(text: &str, out: &mut String, is_hidden: impl Fn(char) -> bool) {
    if text
        .bytes()
        .all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\')
    {
        return out.push_str(text);
    }
    for letter in text.chars() {
        match letter {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if is_hidden(letter) => drop(write!(out, "\\u{:04x}", u32::from(letter))),
            _ => out.push(letter),
        }
    }
}
