//! Where a stack's text holds its literal secrets.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::base::Format;
use crate::base::secret_range::SecretRange;
use crate::document::Document;
use crate::print::{Printed, locate};
use crate::resolve::secrets::{Literal, credentials};

/// One range for each secret. One that an override took out again has none.
pub(super) fn ranges(
    noted: &[Literal],
    document: &Document,
    printed: &Printed,
    format: Format,
) -> Vec<SecretRange> {
    let blocks = || document.blocks.iter().enumerate();
    let mut secrets = Vec::new();
    if !noted.is_empty() {
        // An element's own block comes before its `import` and `moved` blocks.
        let own: HashMap<usize, usize> = (blocks().rev())
            .filter_map(|(position, block)| Some((block.element()?, position)))
            .collect();
        secrets.extend(noted.iter().map(|Literal { text, element }| {
            let block = element.and_then(|element| own.get(&element).copied());
            (text.clone(), block)
        }));
    }
    for (position, block) in blocks() {
        secrets.extend(
            credentials(block)
                .into_iter()
                .zip(std::iter::repeat(Some(position))),
        );
    }
    if secrets.is_empty() {
        return Vec::new();
    }

    let all = 0..printed.text.len();
    let ends = printed.text.match_indices('\n').map(|(at, _)| at + 1);
    let starts: Vec<usize> = [0].into_iter().chain(ends).collect();
    let bytes = |block: usize| {
        let (first, last) = *printed.lines.get(block)?;
        Some(*starts.get(first as usize - 1)?..*starts.get(last as usize)?)
    };
    let (mut seen, mut ranges) = (HashSet::new(), Vec::<SecretRange>::new());
    for (text, block) in secrets {
        if seen.contains(&text) {
            continue;
        }
        let block = block.and_then(bytes).unwrap_or(all.clone());
        // A block's secrets mostly come in order, and one block may have thousands.
        let onward = ranges.last().map(|last| last.1..block.end);
        let onward = onward.filter(|onward| block.contains(&onward.start));
        let find = |text: &str| {
            let in_part = |part: Range<usize>| locate(text, &printed.text, part, format);
            onward.iter().chain([&block]).cloned().find_map(in_part)
        };
        // Before an interpolation, the `$`s that end a text are written apart from it.
        let trimmed = Some(text.trim_end_matches('$')).filter(|trimmed| !trimmed.is_empty());
        if let Some(range) = find(&text).or_else(|| find(trimmed?)) {
            ranges.push(range);
            seen.insert(text);
        }
    }
    ranges
}
