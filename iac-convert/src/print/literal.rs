//! Users' text as Rust literals and comments.

/// A literal whose lines are those of `text`, if it has several and nothing that an editor would change.
pub fn string(text: &str) -> String {
    let is_plain = |letter: char| {
        matches!(letter, '\n' | '"' | '\'' | '\\') || letter.escape_debug().len() == 1
    };
    let has_lines = text.trim_end().contains('\n');
    let wants_raw = has_lines || (text.contains(['"', '\\']) && !text.contains('\n'));
    if !wants_raw || !text.chars().all(is_plain) || text.contains(" \n") {
        return escaped(text);
    }
    let after_quotes = text.split('"').skip(1);
    let longest = after_quotes
        .map(|rest| 1 + rest.len() - rest.trim_start_matches('#').len())
        .max();
    match longest.unwrap_or(0) {
        0 if !text.contains('\\') => format!("\"{text}\""),
        count @ ..=255 => format!("r{0}\"{text}\"{0}", "#".repeat(count)),
        _ => escaped(text),
    }
}

/// Lines stay lines. A space at the end of one is spelt out, since rustfmt refuses it.
fn escaped(text: &str) -> String {
    let line = |line: &str| {
        let quoted = format!("{line:?}");
        let inside = &quoted[1..quoted.len() - 1];
        inside
            .strip_suffix(' ')
            .map_or_else(|| inside.to_owned(), |start| format!("{start}\\x20"))
    };
    match text.trim_end().contains('\n') {
        true => format!(
            "\"{}\"",
            Vec::from_iter(text.split('\n').map(line)).join("\n")
        ),
        false => format!("{text:?}"),
    }
}

/// The lines of a comment. None can be taken for a doc comment, or turn the text's direction.
pub fn comment(text: &str) -> impl Iterator<Item = String> {
    text.split('\n').map(|line| {
        let safe = |letter: char| match letter {
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\r' => {
                letter.escape_unicode().to_string()
            }
            _ => letter.to_string(),
        };
        let line = String::from_iter(line.trim_end().chars().map(safe));
        format!("// {line}").trim_end().to_owned()
    })
}
