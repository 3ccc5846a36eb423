//! Input bytes as text, however they were saved.

use crate::{Error, Result};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and ends every line with `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err(Error::new("the file is UTF-32; save it as UTF-8"));
        }
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => {
            return Err(Error::new("the file is compressed; unpack it first"));
        }
        // Every format read here starts with ASCII, so a zero byte gives UTF-16 away.
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8(bytes)?,
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

fn utf8(bytes: &[u8]) -> Result<String> {
    let error = match std::str::from_utf8(bytes) {
        Ok(text) => return Ok(text.to_owned()),
        Err(error) => error,
    };
    if error.error_len().is_none() {
        return Err(truncated());
    }
    let valid = &bytes[..error.valid_up_to()];
    let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
    Err(Error::new(format!(
        "line {line} is neither UTF-8 nor UTF-16 text; save the file as UTF-8"
    )))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, []) = bytes.as_chunks::<2>() else {
        return Err(truncated());
    };
    char::decode_utf16(pairs.iter().map(|&pair| unit(pair)))
        .collect::<std::result::Result<_, _>>()
        .map_err(|_| Error::new("the file starts as UTF-16 but is damaged; save it as UTF-8"))
}

fn truncated() -> Error {
    Error::new("the file is truncated: it ends in the middle of a character")
}
