//! From a line of the configuration to the argument that it is part of.

use std::collections::BTreeMap;
use std::ops::Range;

use iac_core::manifest::Step;
use iac_hcl::{Body, Expr, Kind};
use serde_json::value::RawValue;

/// The steps to `line` from the top-level block on the lines `block`, alike for both formats.
pub(super) fn path(file: &str, text: &str, block: (u32, u32), line: u32) -> Option<Vec<Step>> {
    let whole = bytes(text, block.0, block.1)?;
    let line = bytes(text, line, line)?;
    let line = line.start.checked_sub(whole.start)?..line.end - whole.start;
    let mut search = Search {
        text: &text[whole],
        line,
        path: Vec::new(),
    };
    if file.ends_with(".json") {
        // The block's first line starts with its name.
        let start = search.text.lines().next()?.rfind('{')?;
        search.json(search.text[start..].trim_end().trim_end_matches(','));
    } else {
        search.body(&iac_hcl::parse_body(search.text).ok()?.blocks.first()?.body);
    }
    Some(search.path)
}

/// Those of the lines from `first` to `last`, which count from 1.
fn bytes(text: &str, first: u32, last: u32) -> Option<Range<usize>> {
    let mut starts = [0]
        .into_iter()
        .chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let start = starts.nth(first.checked_sub(1)? as usize)?;
    Some(start..starts.nth(last.checked_sub(first)? as usize)?)
}

struct Search<'a> {
    text: &'a str,
    line: Range<usize>,
    path: Vec<Step>,
}

impl<'a> Search<'a> {
    fn touches(&self, span: &Range<usize>) -> bool {
        span.start < self.line.end && self.line.start < span.end
    }

    /// The same for a slice of the text.
    fn touches_part(&self, part: &str) -> bool {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        self.touches(&(start..start + part.len()))
    }

    /// A `_` block only holds the arguments that are named like the engine's own.
    fn enter(&mut self, name: &str) {
        if name != "_" {
            self.path.push(Step::Name(name.to_owned()));
        }
    }

    fn json(&mut self, value: &'a str) {
        if let Some((index, item)) = self.item(value) {
            self.path.push(Step::Index(index));
            return self.json(item);
        }
        let Some((name, inner)) = self.entry(value) else {
            return;
        };
        let dynamic = self.entry(inner).filter(|_| name == "dynamic");
        let Some((kind, blocks)) = dynamic else {
            self.enter(&name);
            return self.json(inner);
        };
        let plain = entries(value).remove(&kind);
        let plain = plain.map_or(0, |it| items(it.get()).len().max(1));
        let (index, block) = self.item(blocks).unwrap_or((0, blocks));
        self.path
            .extend([Step::Name(kind), Step::Index(plain + index)]);
        if let Some((_, content)) = self.entry(block).filter(|(name, _)| name == "content") {
            self.json(content);
        }
    }

    fn item(&self, list: &'a str) -> Option<(usize, &'a str)> {
        let mut items = items(list).into_iter().map(RawValue::get).enumerate();
        items.find(|(_, item)| self.touches_part(item))
    }

    fn entry(&self, object: &'a str) -> Option<(String, &'a str)> {
        let mut entries = entries(object).into_iter().map(|(key, it)| (key, it.get()));
        entries.find(|(_, value)| self.touches_part(value))
    }

    fn body(&mut self, body: &Body) {
        let mut attributes = body.attributes.iter();
        if let Some(attribute) = attributes.find(|it| self.touches(&it.value.span)) {
            self.enter(&attribute.name);
            return self.expression(&attribute.value);
        }
        let Some(position) = body.blocks.iter().position(|it| self.touches(&it.span)) else {
            return;
        };
        let block = &body.blocks[position];
        let earlier = body.blocks[..position].iter();
        let index = earlier.filter(|it| kind(it) == kind(block)).count();
        if block.kind != "_" {
            self.enter(kind(block));
            self.path.push(Step::Index(index));
        }
        match block.kind == "dynamic" {
            true => block
                .body
                .blocks_of("content")
                .for_each(|it| self.body(&it.body)),
            false => self.body(&block.body),
        }
    }

    /// Where several parts share the line, it is about the whole.
    fn expression(&mut self, value: &Expr) {
        let parts = match &value.kind {
            Kind::Tuple(items) => Vec::from_iter((0..).map(Step::Index).zip(items)),
            Kind::Object(entries) => {
                Vec::from_iter(entries.iter().filter_map(|(key, value)| {
                    Some((Step::Name(key.as_text()?.to_owned()), value))
                }))
            }
            _ => return,
        };
        let mut found = parts.into_iter().filter(|(_, it)| self.touches(&it.span));
        if let (Some((step, part)), None) = (found.next(), found.next()) {
            self.path.push(step);
            self.expression(part);
        }
    }
}

fn items(list: &str) -> Vec<&RawValue> {
    serde_json::from_str(list).unwrap_or_default()
}

fn entries(object: &str) -> BTreeMap<String, &RawValue> {
    serde_json::from_str(object).unwrap_or_default()
}

/// The kind of the blocks that this one stands for.
fn kind(block: &iac_hcl::Block) -> &str {
    match &block.labels[..] {
        [kind] if block.kind == "dynamic" => kind,
        _ => &block.kind,
    }
}
