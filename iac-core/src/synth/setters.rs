//! The manifest's tables of setters. Elements that the same code made share one.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::path::Path;

use super::describe::portable;
use crate::base::At;
use crate::base::setter::{Setter, Step};
use crate::document::Block;
use crate::model::meta::Override;
use crate::model::path;
use crate::model::payload::PAYLOAD_ARGUMENT;
use crate::model::store::{Record, What};
use crate::model::term::{Body, Form, Term};
use crate::resolve::for_each_block;

#[derive(Default)]
pub(super) struct Tables<'a> {
    pub tables: Vec<Vec<Setter>>,
    numbers: HashMap<Vec<Mark<'a>>, u32>,
    marks: Marks<'a>,
    previous: Marks<'a>,
    previous_number: Option<u32>,
}

/// What a table is made from. Listing and comparing these allocates nothing.
#[derive(Default)]
struct Marks<'a>(Vec<Mark<'a>>);

/// A step from the last mark that is less deep.
#[derive(Clone, Copy, Eq)]
struct Mark<'a> {
    depth: usize,
    /// Empty for an item.
    name: &'a str,
    index: usize,
    at: Option<At>,
}

impl<'a> Tables<'a> {
    /// The number of the table for the `block` of `record`, in a stack with these `overrides`.
    pub fn number(
        &mut self,
        record: Option<&'a Record>,
        block: &Block,
        overrides: &'a [Override],
        root: &Path,
    ) -> u32 {
        self.marks.0.clear();
        // An element's `import` and `moved` blocks hold none of its arguments.
        if let Some(record) = record.filter(|_| !block.labels.is_empty()) {
            self.marks.element(record);
        }
        for change in overrides {
            let mut steps = change.steps().iter();
            let mut head = [&block.kind].into_iter().chain(&block.labels);
            if head.all(|name| steps.next().and_then(path::Step::text) == Some(name)) {
                self.marks.change(change, steps.as_slice());
            }
        }
        // Blocks are sorted by type and name, so most are like the one before.
        if let Some(number) = self.previous_number
            && self.marks.0 == self.previous.0
        {
            return number;
        }
        let number = self.numbers.get(&self.marks.0).copied().unwrap_or_else(|| {
            let number = self.tables.len() as u32;
            self.tables.push(self.marks.table(root));
            self.numbers.insert(self.marks.0.clone(), number);
            number
        });
        std::mem::swap(&mut self.marks, &mut self.previous);
        *self.previous_number.insert(number)
    }
}

impl<'a> Marks<'a> {
    fn element(&mut self, record: &'a Record) {
        match (&record.what, record.value.form()) {
            (What::Resource(info, _), Form::Struct(body)) if info.has_payload() => {
                self.name(0, PAYLOAD_ARGUMENT, None);
                self.body(1, body, false);
                if let Some(options) = &record.meta().manifest.arguments {
                    self.body(0, options, true);
                }
            }
            (What::Resource(..) | What::Provider { .. }, Form::Struct(body)) => {
                self.body(0, body, true)
            }
            _ => {}
        }
        if let Some(meta) = &record.meta {
            for change in &meta.overrides {
                self.change(change, change.steps());
            }
        }
    }

    /// In an object, which is no `is_block`, every field is a value.
    fn body(&mut self, depth: usize, body: &'a Body, is_block: bool) {
        for entry in &body.entries {
            let field = body.schema.field(entry.index);
            self.name(depth, field.name, entry.at);
            let (first, mut count) = (self.0.len(), 0);
            let is_block = is_block && field.block;
            let mut item = |value: &'a Term| {
                if let Form::Struct(body) = value.form() {
                    // A field remembers only its last call, so an item goes by its own first setter.
                    let places = body.entries.iter().filter_map(|entry| entry.at);
                    self.item(depth + 1, count, places.min_by_key(|at| at.line()));
                    self.body(depth + 2, body, is_block);
                }
                count += 1;
            };
            match entry.value.form() {
                _ if is_block => for_each_block(field, &entry.value, &mut item),
                Form::Struct(_) => item(&entry.value),
                Form::List(_) | Form::Call(_) => {
                    let items = entry.value.unconverted().as_items();
                    items.unwrap_or_default().iter().for_each(item)
                }
                _ => continue,
            }
            if let Some(only) = self.0.get_mut(first).filter(|_| count == 1) {
                only.at = None;
            }
        }
    }

    fn change(&mut self, change: &Override, steps: &'a [path::Step]) {
        let steps = match steps {
            // The items after a removed one move up, so their own setters no longer count.
            [list @ .., path::Step::Index(_)] if change.value.is_null() => list,
            _ => steps,
        };
        for (depth, step) in steps.iter().enumerate() {
            let at = (depth + 1 == steps.len()).then_some(change.at);
            match step {
                path::Step::Name(name) | path::Step::Key(name) => self.name(depth, name, at),
                path::Step::Index(index) => self.item(depth, *index, at),
            }
        }
    }

    fn name(&mut self, depth: usize, name: &'a str, at: Option<At>) {
        self.0.push(Mark {
            depth,
            name,
            index: 0,
            at,
        });
    }

    fn item(&mut self, depth: usize, index: usize, at: Option<At>) {
        self.0.push(Mark {
            depth,
            name: "",
            index,
            at,
        });
    }

    fn table(&self, root: &Path) -> Vec<Setter> {
        let (mut path, mut table) = (Vec::new(), Vec::new());
        for mark in &self.0 {
            path.truncate(mark.depth);
            path.push(match mark.name {
                "" => Step::Index(mark.index),
                name => Step::Name(name.to_owned()),
            });
            table.extend(mark.at.filter(is_users).map(|at| Setter {
                path: path.clone(),
                file: portable(at.file(), root),
                line: at.line(),
                column: at.column(),
            }));
        }
        table
    }
}

/// The bundled aspects call setters from this crate, which is no place to send a user to.
fn is_users(at: &At) -> bool {
    let own = Path::new(file!()).ancestors().nth(2);
    own.is_none_or(|own| !Path::new(at.file()).starts_with(own))
}

// The same code gives the same pointers, which spares comparing the texts.
impl PartialEq for Mark<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.depth == other.depth
            && self.index == other.index
            && (std::ptr::eq(self.name, other.name) || self.name == other.name)
            && match (self.at, other.at) {
                (Some(own), Some(other)) => std::ptr::eq(own, other) || own == other,
                (own, other) => own.is_none() && other.is_none(),
            }
    }
}

impl Hash for Mark<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.at.map_or(0, |at| at.line() << 8 ^ at.column()));
    }
}
