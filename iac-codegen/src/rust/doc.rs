//! Other people's text in doc comments. It stays text: never a doctest, a link or HTML.

const WIDTH: usize = 88;

/// Markdown that shows `text` as it was written, wrapped, with its inline code kept.
pub(crate) fn escape(text: &str) -> String {
    let text: String = text.chars().map(harmless).collect();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let paragraphs = lines
        .split(|line| line.is_empty())
        .filter(|lines| !lines.is_empty())
        .map(|lines| wrap(&words(&lines.join(" "))));
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

/// A name from the input as inline code.
pub(crate) fn code(name: &str) -> String {
    let plain = |c| match c {
        '`' | '\n' => ' ',
        other => harmless(other),
    };
    format!("`{}`", name.chars().map(plain).collect::<String>())
}

/// The paragraphs that are not empty, in order.
pub(crate) fn paragraphs(parts: &[&str]) -> String {
    let parts: Vec<_> = parts.iter().copied().filter(|p| !p.is_empty()).collect();
    parts.join("\n\n")
}

/// rustc refuses a carriage return or a change of text direction in a comment.
fn harmless(c: char) -> char {
    match c {
        '\n' => c,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => ' ',
        _ if c.is_control() => ' ',
        _ => c,
    }
}

/// Escaped words. Inline code is part of one word, so that no line starts inside it.
fn words(paragraph: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut rest = paragraph;
    while let Some(c) = rest.chars().next() {
        let word = words.last_mut().expect("there is always a current word");
        let mut used = c.len_utf8();
        if let Some(length) = inline_code(rest).filter(|_| !word.ends_with('`')) {
            used = length;
            word.push_str(&rest[..used]);
        } else if let Some(length) = url(rest) {
            used = length;
            word.extend(["<", &rest[..used], ">"]);
        } else if c.is_whitespace() {
            words.push(String::new());
        } else {
            let inside_word = c == '_' && word.ends_with(char::is_alphanumeric);
            if "\\`*_[]<>&~|".contains(c) && !inside_word {
                word.push('\\');
            }
            word.push(c);
        }
        rest = &rest[used..];
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The length of the code between single backticks that `text` starts with.
fn inline_code(text: &str) -> Option<usize> {
    let (code, after) = text.strip_prefix('`')?.split_once('`')?;
    (!code.is_empty() && !after.starts_with('`')).then_some(code.len() + 2)
}

/// The length of the URL that `text` starts with.
fn url(text: &str) -> Option<usize> {
    if !text.starts_with("https://") && !text.starts_with("http://") {
        return None;
    }
    let ends = |c: char| c.is_whitespace() || "<>()[]\"'`".contains(c);
    let url = text.split(ends).next()?;
    Some(url.trim_end_matches(['.', ',', ';', ':']).len())
}

fn wrap(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            _ => lines.push(line_start(word)),
        }
    }
    lines.join("\n")
}

/// Keeps the first word of a line from starting a list or a heading.
fn line_start(word: &str) -> String {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &word[..word.len() - rest.len()];
    let marks = match number {
        "" => rest.starts_with(['#', '-', '+', '=']),
        _ => matches!(rest, "." | ")"),
    };
    if marks {
        format!("{number}\\{rest}")
    } else {
        word.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn text_stays_text() {
        for (text, expected) in [
            ("a\n\n    panic!()", "a\n\npanic!()"),
            ("```\nx\n```", r"\`\`\` x \`\`\`"),
            ("`a[0]` or [b] <c>", r"`a[0]` or \[b\] \<c\>"),
            ("see https://a.test/b_c.", "see <https://a.test/b_c>."),
            ("# one\n\n1. two", "\\# one\n\n1\\. two"),
            ("a\rb\u{202e}c", "a b c"),
        ] {
            assert_eq!(escape(text), expected);
        }
    }
}
