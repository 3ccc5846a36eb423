//! Values that cross stacks, as their producer writes them.
//!
//! The producer has one sensitive output that maps each export's name to `{ value, sensitive }`: a
//! null output is not stored, and remote state forgets what was sensitive.
//!
//! Under CDKTF's naming each export is an output of its own, as the state of a ported program has it.

use super::Resolver;
use crate::base::At;
use crate::base::manifest::EXPORTS_OUTPUT;
use crate::base::naming::Naming;
use crate::document::{Block, Item, Syntax};
use crate::model::functions;
use crate::model::path::Step;
use crate::model::store::{Repetition, What};
use crate::model::term::{Access, Form, Key, Term, locate};

/// The part of an element that is exported. For a loop, it is taken of every instance.
#[derive(Clone)]
pub(crate) enum Projection {
    Whole,
    /// Only a top-level attribute, which cannot fail to evaluate in the producer.
    Attribute(Key),
    /// The keys or indices of a loop's instances.
    Keys,
}

#[derive(Clone)]
pub(crate) struct Export {
    pub element: usize,
    pub projection: Projection,
    /// The first line that needs it.
    pub at: At,
    /// The way into the attribute, where CDKTF exports a nested one.
    steps: Vec<Step>,
    naming: Naming,
}

impl Resolver<'_> {
    pub(super) fn stack_naming(&self, stack: usize) -> Naming {
        self.records.naming_of(self.records.stacks[stack].scope)
    }

    /// What is exported, if the element is at `address`.
    fn exported_reference(&self, export: &Export, address: &str) -> String {
        let record = &self.records.elements[export.element];
        let mut reference = match &export.projection {
            Projection::Whole => address.to_owned(),
            Projection::Keys => format!("keys({address})"),
            Projection::Attribute(key) if record.repeat.is_some() => {
                format!("{address}[*].{}", key.name())
            }
            Projection::Attribute(key) => format!("{address}.{}", key.name()),
        };
        reference.extend(export.steps.iter().map(|step| match step {
            Step::Index(index) => format!("[{index}]"),
            Step::Name(name) | Step::Key(name) => format!(".{name}"),
        }));
        reference
    }

    fn export_name(&self, export: &Export, address: &str) -> String {
        let reference = self.exported_reference(export, address);
        match self.records.elements[export.element].what {
            What::Output(_) => self.addresses.name(export.element).to_string(),
            _ => export.naming.export_name(&reference),
        }
    }

    /// Exports a part of `element` from its stack, and returns the export's name.
    pub(super) fn export(
        &mut self,
        element: usize,
        projection: Projection,
        steps: Vec<Step>,
    ) -> String {
        let stack = self.records.stack_of(element);
        let export = Export {
            element,
            projection,
            at: self.place.at,
            steps,
            naming: self.stack_naming(stack),
        };
        let address = self.addresses.of(element);
        let (name, reference) = (
            self.export_name(&export, address),
            self.exported_reference(&export, address),
        );
        let first = self.stacks[stack]
            .exports
            .entry(name.clone())
            .or_insert(export)
            .clone();
        let other = self.exported_reference(&first, self.addresses.of(first.element));
        if other != reference {
            let message =
                format!("`{reference}` and `{other}` would both cross stacks as `{name}`");
            self.error(message, "`export` one of them under a name, and read that");
        }
        name
    }

    /// Keeps the export of the output `element`, and the one that its value would get by itself.
    pub(super) fn pin(&mut self, element: usize, value: &Term) {
        self.export(element, Projection::Whole, Vec::new());
        let (mut part, mut key) = (value, None);
        let whole = loop {
            (part, key) = match part.last_step() {
                Some((_, Access::Index(_))) if locate(part).is_some() => break locate(part),
                Some((base, Access::Attribute(key))) => (base, Some(key.clone())),
                Some((base, Access::Payload)) => (base, Some(Key::payload())),
                Some((base, _)) => (base, None),
                // A set is indexed as a list.
                None if matches!(part.as_call("tolist"), Some([_])) => (part.unconverted(), None),
                None => break locate(part),
            };
        };
        let Some((origin, _)) =
            whole.filter(|(origin, _)| self.store.owns(origin) && !self.is_foreign(origin.index))
        else {
            return;
        };
        let record = &self.records.elements[origin.index];
        if !matches!(record.what, What::Asset(_)) {
            let steps = self
                .nested_reference(value)
                .map(|(.., steps)| steps)
                .unwrap_or_default();
            let key = key.filter(|_| record.resource().is_some());
            self.export(
                origin.index,
                key.map_or(Projection::Whole, Projection::Attribute),
                steps,
            );
        }
    }

    /// The element, attribute and further steps of `term`, if CDKTF would export just that part.
    pub(super) fn nested_reference(&self, term: &Term) -> Option<(usize, Key, Vec<Step>)> {
        let Some((_, Access::Attribute(_))) = term.last_step() else {
            return None;
        };
        let Some((root, Access::Attribute(key))) = term.steps_back().skip(1).last() else {
            return None;
        };
        let element = self.store.element_of(root)?;
        let record = &self.records.elements[element];
        let is_plain = record.resource().is_some() && record.repeat.is_none() && !record.retired;
        if !is_plain
            || self
                .stack_naming(self.records.stack_of(element))
                .packs_exports()
        {
            return None;
        }
        let step = |(_, access)| match access {
            Access::Attribute(key) => Some(Step::Name(key.name().to_owned())),
            Access::Single { in_set: false } => Some(Step::Index(0)),
            Access::Index(index) => match index.form() {
                Form::Number(index) => index.parse().map(Step::Index),
                _ => None,
            },
            Access::Single { in_set: true } | Access::Payload => None,
        };
        let mut steps: Vec<Step> = term.steps_back().map(step).collect::<Option<_>>()?;
        steps.pop();
        steps.reverse();
        Some((element, key.clone(), steps))
    }

    /// The blocks that write the current stack's exports and read its imports.
    pub(super) fn crossing_blocks(&mut self) {
        for (producer, at) in self.stack().depends_on.clone() {
            self.at(at, |resolver| resolver.remote_state_block(producer));
        }
        self.keep_old_export_names();
        let exports = self.stack().exports.clone();
        let (packed, separate): (Vec<_>, Vec<_>) = exports
            .into_iter()
            .partition(|(_, export)| export.naming.packs_exports());
        for (name, export) in separate {
            if !matches!(self.records.elements[export.element].what, What::Output(_)) {
                let value = self.exported_value(&export);
                self.sensitive_output(&name, value, export.at);
            }
        }
        let Some(at) = packed.first().map(|(_, export)| export.at) else {
            return;
        };
        let entry = |(name, export): (String, Export)| {
            let value = self.exported_value(&export);
            let sensitive =
                Syntax::call("issensitive", [Syntax::call("jsonencode", [value.clone()])]);
            (
                Syntax::text(name),
                Syntax::object([("value", value), ("sensitive", sensitive)]),
            )
        };
        let value = Syntax::Object(packed.into_iter().map(entry).collect());
        self.needs_engine(functions::named("issensitive").since);
        self.sensitive_output(EXPORTS_OUTPUT, value, at);
    }

    /// A deployed reader knows a moved element by its old name until it is applied again, which it
    /// can only be after the producer. So the export has both names for as long as the move is declared.
    fn keep_old_export_names(&mut self) {
        let stack = self.place.stack;
        let old_naming = self
            .records
            .stack_scope(stack)
            .old_naming
            .as_ref()
            .map(|naming| naming.value);
        if self.stacks[stack].moves.is_empty() && old_naming.is_none() {
            return;
        }
        for export in self.stacks[stack].exports.clone().into_values() {
            let current = self.addresses.of(export.element).to_string();
            let mut addresses = self.old_addresses(&current);
            if addresses.is_empty() {
                addresses.push(current);
            }
            for naming in [export.naming].into_iter().chain(old_naming) {
                for address in &addresses {
                    let alias = Export {
                        naming,
                        ..export.clone()
                    };
                    let name = self.export_name(&alias, address);
                    self.stack().exports.entry(name).or_insert(alias);
                }
            }
        }
    }

    fn sensitive_output(&mut self, name: &str, value: Syntax, at: At) {
        let body = vec![
            Item::attribute("value", value),
            Item::attribute("sensitive", Syntax::Bool(true)),
        ];
        let block = Block::new("output", [name.to_owned().into()], body);
        self.at(at, |resolver| {
            resolver.emit_reserved(block, &format!("output.{name}"))
        });
    }

    fn exported_value(&mut self, export: &Export) -> Syntax {
        let record = &self.records.elements[export.element];
        let whole = Syntax::name(self.addresses.of(export.element).clone());
        let keyed = record
            .repeat
            .as_ref()
            .map(|repeat| repeat.how == Repetition::Each);
        match (&export.projection, keyed) {
            (Projection::Attribute(key), None) => {
                export
                    .steps
                    .iter()
                    .fold(
                        whole.attribute(key.name().to_owned()),
                        |base, step| match step {
                            Step::Index(index) => base.index(Syntax::Number((*index).into())),
                            Step::Name(name) | Step::Key(name) => base.attribute(name.clone()),
                        },
                    )
            }
            (Projection::Attribute(key), Some(keyed)) => whole.each(
                keyed,
                Syntax::name("item").attribute(key.name().to_owned()),
                None,
            ),
            (Projection::Keys, Some(keyed)) => whole.each(keyed, Syntax::name("key"), None),
            _ if matches!(record.what, What::Output(_)) => self.output_value(export.element),
            _ => whole,
        }
    }

    /// The value of an output's block, as no expression can refer to an output.
    fn output_value(&mut self, element: usize) -> Syntax {
        let is_own = |block: &&Block| {
            block
                .origin
                .as_ref()
                .is_some_and(|origin| origin.element == Some(element))
        };
        let body = self.stacks[self.place.stack]
            .blocks
            .iter()
            .find(is_own)
            .map_or(&[][..], |block| &block.body);
        let attribute = |name: &str| {
            body.iter().find_map(|item| match item {
                Item::Attribute(attribute) if &*attribute.name == name => {
                    Some(attribute.value.clone())
                }
                _ => None,
            })
        };
        let value = attribute("value").unwrap_or(Syntax::Null);
        match &self.records.elements[element].what {
            What::Output(declaration) if declaration.sensitive => {
                Syntax::call("sensitive", [value])
            }
            _ => value,
        }
    }

    /// Adds a block of iac's own, unless the program has taken its address.
    pub(super) fn emit_reserved(&mut self, block: Block, address: &str) {
        match self.addresses.find(self.place.stack, address) {
            Some(element) => {
                let message = format!("iac needs `{address}` for references across stacks");
                self.at(self.records.elements[element].at, |resolver| {
                    resolver.error(message, "choose another id")
                });
            }
            None => self.emit(block, address),
        }
    }
}
