//! Input bytes as text, however they were saved.

use crate::{Error, Result};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and ends every line with `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    iac_yaml::decode(bytes).map_err(Error::new)
}
