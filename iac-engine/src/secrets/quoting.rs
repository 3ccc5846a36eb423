//! The ways in which engines and providers spell a text inside their own.

use std::collections::BTreeSet;

/// Each gives a letter's escape, if it has one.
const QUOTINGS: [fn(char) -> Option<String>; 3] = [json, go_json, go_literal];

/// The text, quoted up to twice: an error quotes a request's body, which quotes the value.
pub(super) fn spellings(text: &str) -> BTreeSet<String> {
    let template = text.replace("${", "$${").replace("%{", "%%{");
    let mut spellings = BTreeSet::from([text.to_owned(), template]);
    for _ in 0..2 {
        let quoted = spellings.iter();
        let quoted = quoted.flat_map(|text| QUOTINGS.map(|escape| escaped(text, escape)));
        spellings.extend(quoted.collect::<Vec<_>>());
    }
    let in_url = escaped(text, url);
    spellings.extend([in_url.replace("%20", "+"), in_url]);
    spellings
}

fn escaped(text: &str, escape: fn(char) -> Option<String>) -> String {
    let mut result = String::with_capacity(text.len());
    for letter in text.chars() {
        match escape(letter) {
            Some(escape) => result.push_str(&escape),
            None => result.push(letter),
        }
    }
    result
}

/// HCL escapes the same letters.
fn json(letter: char) -> Option<String> {
    match letter {
        '"' | '\\' | '\n' | '\r' | '\t' => Some(letter.escape_default().to_string()),
        _ => letter.is_control().then(|| unicode(letter)),
    }
}

/// Go makes JSON safe for HTML.
fn go_json(letter: char) -> Option<String> {
    match letter {
        '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => Some(unicode(letter)),
        _ => json(letter),
    }
}

/// Go's `%q`.
fn go_literal(letter: char) -> Option<String> {
    match letter {
        '\u{7}' => Some("\\a".to_owned()),
        '\u{8}' => Some("\\b".to_owned()),
        '\u{b}' => Some("\\v".to_owned()),
        '\u{c}' => Some("\\f".to_owned()),
        '\n' | '\r' | '\t' | ' ' => json(letter),
        _ if letter.is_ascii_control() => Some(format!("\\x{:02x}", letter as u32)),
        _ if letter.is_whitespace() => Some(unicode(letter)),
        _ => json(letter),
    }
}

fn url(letter: char) -> Option<String> {
    let is_plain = letter.is_ascii_alphanumeric() || "-_.~".contains(letter);
    (!is_plain).then(|| {
        let bytes = letter.to_string().into_bytes().into_iter();
        bytes.map(|byte| format!("%{byte:02X}")).collect()
    })
}

fn unicode(letter: char) -> String {
    format!("\\u{:04x}", letter as u32)
}
