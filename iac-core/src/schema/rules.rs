//! What a field's value must be, beyond its type.

use serde::Deserialize;

/// The derive writes these as JSON, which is read when the field is first checked.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Rules {
    pub one_of: Vec<String>,
    pub ignore_case: bool,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub whole: bool,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    pub format: Option<TextFormat>,
    /// Values that pass whatever the others say.
    pub also: Vec<String>,
    /// Fields of the same struct, by index.
    pub conflicts_with: Vec<u16>,
    /// Likewise, and this field is among them.
    pub exactly_one_of: Vec<u16>,
    /// The kind of object whose id an argument takes, or an attribute is.
    pub identifies: Option<String>,
}

impl Rules {
    pub fn concern_the_value(&self) -> bool {
        !self.one_of.is_empty()
            || self.whole
            || self.min.or(self.max).is_some()
            || self.min_length.or(self.max_length).is_some()
            || self.format.is_some()
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TextFormat {
    Arn,
    Cidr,
    Json,
}
