//! The values that a provider is shown. A junk value carries the number of its slot, so that a
//! complaint which quotes it cannot be laid at another field's door.

use super::subject::SlotId;

const TEXT_MARK: &str = "zq";
/// Above nearly every maximum, and still within 32 bits.
const HIGH: usize = 1_900_000_000;
const FRACTION: usize = 7_700_000;
const MOST_SLOTS: usize = 100_000;
/// Above most maximum lengths. The others show themselves on an empty text.
const LONG: usize = 4_200;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Sample {
    Text(String),
    /// Letters and digits, this many.
    Filled(usize),
    Number(f64),
    /// `""`, `0`, `false` or an empty collection, as the type has it.
    Zero,
    /// Not known before the plan, so that no validator looks at it.
    Unknown,
}

impl Sample {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn junk(slot: SlotId, is_number: bool) -> Self {
        match is_number {
            true => Self::Number((HIGH + slot) as f64),
            false => Self::Text(format!("{TEXT_MARK}{slot}x")),
        }
    }

    /// Junk that errs on the other side: a long text, or a low number.
    pub fn opposite(slot: SlotId, is_number: bool) -> Self {
        match is_number {
            true => Self::Number(-((HIGH + slot) as f64)),
            false => Self::Filled(LONG),
        }
    }

    pub fn fraction(slot: SlotId) -> Self {
        Self::Number((FRACTION + slot) as f64 + 0.5)
    }

    /// As a rule's `one_of` and `also` spell it.
    pub fn spelling(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// As HCL, where the slot is text or a number.
    pub fn hcl(&self, slot: SlotId) -> String {
        match self {
            Self::Text(text) => quoted(text),
            Self::Filled(length @ ..32) => quoted(&"a".repeat(*length)),
            // The engine parses a file again for each complaint, so the file stays short.
            Self::Filled(length) => {
                let mark = format!("{TEXT_MARK}{slot}x");
                format!("format(\"{mark}%0{}d\", 0)", length - mark.len())
            }
            Self::Number(number) => number.to_string(),
            Self::Zero => quoted(""),
            Self::Unknown => "var.probe_unknown".to_owned(),
        }
    }
}

pub(super) fn quoted(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace("${", "$${").replace("%{", "%%{")
}

/// The slots whose junk `text` quotes.
pub(super) fn marks(text: &str) -> impl Iterator<Item = SlotId> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter_map(|word| match word.strip_prefix(TEXT_MARK) {
        Some(rest) => rest.split_once('x')?.0.parse().ok(),
        None => {
            let number: usize = word.parse().ok()?;
            let mut slots = [HIGH, FRACTION].into_iter();
            slots.find_map(|base| number.checked_sub(base).filter(|slot| *slot < MOST_SLOTS))
        }
    })
}
