//! Input bytes as text, however they were saved.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and ends every line with `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    // Every format read here starts with ASCII, so a zero byte gives UTF-16 without a mark away.
    let unmarked = match bytes {
        [1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, _, is_damaged) = unmarked.decode(bytes);
    match text.split_once(char::REPLACEMENT_CHARACTER) {
        Some((good, _)) if is_damaged => Err(format!(
            "line {} is neither UTF-8 nor UTF-16 text: the file is truncated, compressed or in \
             another encoding",
            good.split('\n').count()
        )),
        _ => Ok(text.replace("\r\n", "\n")),
    }
}
