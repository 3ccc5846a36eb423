//! How the program reached a line that adds several elements, as one in a shared helper does.

use std::backtrace::Backtrace;
use std::collections::BTreeMap;
use std::mem::replace;
use std::sync::Arc;

use crate::base::At;

/// A stack trace costs more than an element does, so only the first few are taken.
const MAX_FOR_A_LINE: usize = 12;
const MAX_TRACES: usize = 1_000;
const MAX_SHOWN: usize = 3;

#[derive(Clone, Default)]
pub(crate) struct Callers {
    /// How many elements each place has added.
    counts: BTreeMap<usize, usize>,
    traces: BTreeMap<usize, Arc<Backtrace>>,
}

impl Callers {
    /// Notes that the running code, at `at`, adds `element`.
    pub fn note(&mut self, element: usize, at: At) {
        let count = self.counts.entry(place(at)).or_default();
        *count += 1;
        if *count <= MAX_FOR_A_LINE && self.traces.len() < MAX_TRACES {
            let trace = Arc::new(Backtrace::force_capture());
            self.traces.insert(element, trace);
        }
    }

    /// Whether `at` does not tell which element is meant.
    pub fn is_shared(&self, at: At) -> bool {
        self.counts.get(&place(at)).is_some_and(|count| *count > 1)
    }

    /// The calls that led to `at`, innermost first. A build without line tables has none.
    pub fn of(&self, element: usize, at: At) -> Vec<String> {
        let text = self.traces.get(&element).map(ToString::to_string);
        let text = text.unwrap_or_default();
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let mut callee = "";
        let places = lines.windows(2).filter_map(|frame| {
            let (function, place) = (frame[0].split_once(": ")?.1, frame[1].strip_prefix("at ")?);
            let is_library = place.starts_with("/rustc/")
                || place.contains("/rustlib/")
                || place.contains("iac-core")
                || function.trim_start_matches('<').starts_with("iac_core::");
            // `#[test]` calls its function from such a closure.
            let is_harness =
                function.strip_suffix("::{{closure}}") == Some(replace(&mut callee, function));
            (!is_library && !is_harness && place.contains(".rs:"))
                .then(|| place.trim_start_matches("./"))
        });
        let file = at.file().rsplit(['/', '\\']).next().unwrap_or_default();
        let own = format!("{file}:{}:", at.line());
        places
            .skip_while(|place| !place.contains(file))
            .skip(1)
            .filter(|place| !place.contains(&own))
            .take(MAX_SHOWN)
            .map(str::to_owned)
            .collect()
    }
}

fn place(at: At) -> usize {
    std::ptr::from_ref(at).addr()
}
