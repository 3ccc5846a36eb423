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
    quoted(text, out, |letter, out| match u32::from(letter) {
        code @ ..=0xffff => drop(write!(out, "\\u{code:04x}")),
        code => drop(write!(out, "\\U{code:08x}")),
    });
}

/// The inside of a JSON string.
pub fn json(text: &str, out: &mut String) {
    quoted(text, out, |letter, out| {
        for unit in letter.encode_utf16(&mut [0; 2]) {
            let _ = write!(out, "\\u{unit:04x}");
        }
    });
}

/// Whether a character is unsafe to write as it is: it cannot be seen, or it is one of Unicode's
/// "prepend" characters. The engine reads those as one with whatever follows, even a closing quote.
pub fn is_hidden(letter: char) -> bool {
    let is_prepend = matches!(
        u32::from(letter),
        0x600..=0x605 | 0x6dd | 0x70f | 0x890..=0x891 | 0x8e2 | 0xd4e | 0x110bd | 0x110cd | 0x111c2..=0x111c3
            | 0x113d1 | 0x1193f | 0x11941 | 0x11a3a | 0x11a84..=0x11a89 | 0x11d46 | 0x11f02
    );
    is_prepend || letter.is_control() || matches!(letter, '\u{feff}' | '\u{2028}' | '\u{2029}')
}

/// Whether `text` needs no escaping anywhere, as nearly all text does.
pub fn is_inert(text: &str) -> bool {
    const INERT: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = b' ';
        while byte <= b'~' {
            table[byte as usize] = !matches!(byte, b'"' | b'\\' | b'{');
            byte += 1;
        }
        table
    };
    // Programs run in debug builds, where an iterator costs several calls for each byte.
    let mut rest = text.as_bytes();
    while let [byte, tail @ ..] = rest
        && INERT[*byte as usize]
    {
        rest = tail;
    }
    rest.is_empty()
}

fn quoted(text: &str, out: &mut String, by_code: fn(char, &mut String)) {
    if is_inert(text) {
        return out.push_str(text);
    }
    for letter in text.chars() {
        match letter {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if is_hidden(letter) => by_code(letter, out),
            _ => out.push(letter),
        }
    }
}
