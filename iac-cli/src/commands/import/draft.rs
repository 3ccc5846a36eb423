//! The configuration that the engine writes for an object, less what need not or must not be said.

use std::ops::Range;

use iac_hcl::{Body, Kind};

pub struct Draft {
    source: String,
    comments: Vec<Range<usize>>,
    arguments: Vec<Argument>,
}

struct Argument {
    /// The top-level attribute or block that it is, or is in.
    owner: String,
    name: String,
    span: Range<usize>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Kept,
    /// An empty value, which mostly is how a provider says "unset". It comes back if it matters.
    Doubted,
    Dropped,
}

impl Draft {
    /// Nothing, unless `source` has a resource.
    pub fn new(source: String) -> Option<Self> {
        let file = iac_hcl::parse_body(&source).ok()?;
        let mut arguments = Vec::new();
        collect(
            &file.blocks_of("resource").next()?.body,
            None,
            &mut arguments,
        );
        Some(Self {
            comments: file.comments.clone(),
            source,
            arguments,
        })
    }

    /// Each line is where it was.
    pub fn text(&self) -> String {
        let left_out = self
            .arguments
            .iter()
            .filter(|it| it.state != State::Kept)
            .map(|it| &it.span);
        let mut bytes = self.source.clone().into_bytes();
        for span in left_out.chain(&self.comments) {
            bytes[span.clone()]
                .iter_mut()
                .filter(|it| **it != b'\n')
                .for_each(|it| *it = b' ');
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Changes what a refusal points at, and says whether there was anything.
    pub fn answer(&mut self, lines: &[usize], text: &str) -> bool {
        let is_named = |it: &&mut Argument| {
            it.state == State::Doubted && text.contains(&format!("\"{}\" is required", it.name))
        };
        let required = self
            .arguments
            .iter_mut()
            .filter(is_named)
            .map(|it| it.state = State::Kept)
            .count();
        let line_of = |offset: usize| self.source[..offset].matches('\n').count() + 1;
        let is_meant = |it: &&mut Argument| {
            it.state == State::Kept
                && lines
                    .iter()
                    .any(|line| (line_of(it.span.start)..=line_of(it.span.end)).contains(line))
        };
        // Of two that conflict, one must stay.
        required > 0
            || self
                .arguments
                .iter_mut()
                .rfind(is_meant)
                .map(|it| it.state = State::Dropped)
                .is_some()
    }

    /// Brings back the empty values in these attributes, and says whether there were any.
    pub fn restore(&mut self, changed: &[String]) -> bool {
        let doubted = self
            .arguments
            .iter_mut()
            .filter(|it| it.state == State::Doubted && changed.contains(&it.owner));
        doubted.map(|it| it.state = State::Kept).count() > 0
    }
}

fn collect(body: &Body, owner: Option<&str>, found: &mut Vec<Argument>) {
    for attribute in &body.attributes {
        let state = match &attribute.value.kind {
            // The provider works these out from `tags` and its own settings.
            _ if owner.is_none() && ["tags_all", "provider"].contains(&&*attribute.name) => {
                State::Dropped
            }
            Kind::Null => State::Dropped,
            Kind::Bool(false) => State::Doubted,
            Kind::Number(text) if text == "0" => State::Doubted,
            Kind::Text(text) if text.is_empty() => State::Doubted,
            Kind::Tuple(items) if items.is_empty() => State::Doubted,
            Kind::Object(entries) if entries.is_empty() => State::Doubted,
            _ => State::Kept,
        };
        let (owner, name) = (
            owner.unwrap_or(&attribute.name).to_owned(),
            attribute.name.clone(),
        );
        found.push(Argument {
            owner,
            name,
            span: attribute.start..attribute.value.span.end,
            state,
        });
    }
    for block in &body.blocks {
        collect(&block.body, owner.or(Some(&block.kind)), found);
    }
}
