//! Values that cross stacks, as their consumer reads them: each through a local, so that a `try`
//! around its use cannot hide a missing export.

use super::Resolver;
use crate::base::code::Code;
use crate::base::manifest::EXPORTS_OUTPUT;
use crate::document::{Block, Item, Str, Syntax};
use crate::model::path::Step;
use crate::model::store::What;
use crate::model::term::{Access, Form, Key, Term, locate};
use crate::resolve::export::{Export, Projection};

impl Resolver<'_> {
    /// `term`, if it is a nested attribute that crosses stacks by itself.
    pub fn import_nested(&mut self, term: &Term) -> Option<Syntax> {
        let (element, key, steps) = self
            .nested_reference(term)
            .filter(|(element, ..)| self.is_foreign(*element))?;
        Some(self.import_part(element, Projection::Attribute(key), steps))
    }

    /// A reference to a part of another stack's element.
    pub fn import(&mut self, element: usize, projection: Projection) -> Syntax {
        self.import_part(element, projection, Vec::new())
    }

    pub(super) fn import_part(
        &mut self,
        element: usize,
        projection: Projection,
        steps: Vec<Step>,
    ) -> Syntax {
        let producer = self.records.stack_of(element);
        if !self.follow_stack(producer) {
            return Syntax::Null;
        }
        self.wait_for(element);
        let name = self.export(element, projection, steps);
        if let Some(local) = self
            .stack()
            .facts
            .imports
            .get(&producer)
            .and_then(|imports| imports.get(&name))
        {
            return Syntax::name(local.clone());
        }

        let words = name
            .split(|letter: char| !letter.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let mut local = format!(
            "local.from_{}_{}",
            self.records.stack_scope(producer).id,
            words.collect::<Vec<_>>().join("_")
        );
        while self.addresses.find(self.place.stack, &local).is_some()
            || !self.stack().import_locals.insert(local.clone())
        {
            local.push('_');
        }
        let attribute = Item::attribute(
            local["local.".len()..].to_owned(),
            self.imported_value(producer, name.clone()),
        );
        let reader = self.place.element.take();
        self.emit(Block::new("locals", [], vec![attribute]), local.as_str());
        self.place.element = reader;

        let local = Str::from(local);
        self.stack()
            .facts
            .imports
            .entry(producer)
            .or_default()
            .insert(name, local.clone());
        Syntax::name(local)
    }

    fn imported_value(&self, producer: usize, name: String) -> Syntax {
        let outputs = Syntax::name(self.remote_state_address(producer)).attribute("outputs");
        if !self.records.stack_naming(producer).packs_exports() {
            return outputs.attribute(name);
        }
        let entry = outputs.attribute(EXPORTS_OUTPUT).index(Syntax::text(name));
        let value = entry.clone().attribute("value");
        let position = entry
            .attribute("sensitive")
            .choose(Syntax::number(1), Syntax::number(0));
        Syntax::List(vec![value.clone(), Syntax::call("sensitive", [value])]).index(position)
    }

    /// Orders the current stack after `other`, if both can be deployed.
    pub fn follow_stack(&mut self, other: usize) -> bool {
        if [other, self.place.stack]
            .iter()
            .any(|stack| self.records.stacks[*stack].is_module)
        {
            self.error(
                Code::InvalidReference,
                "a stack that is emitted as a module has no state for a reference to cross",
                "use the module's variables and outputs",
            );
            return false;
        }
        let at = self.place.at;
        self.stack().facts.depends_on.entry(other).or_insert(at);
        true
    }

    /// The name of the data source through which the current stack reads `producer`.
    pub fn remote_state_name(&self, producer: usize) -> String {
        let id = &self.records.stack_scope(producer).id;
        self.records
            .stack_naming(self.place.stack)
            .remote_state_name(id)
    }

    pub fn remote_state_address(&self, producer: usize) -> String {
        format!(
            "data.terraform_remote_state.{}",
            self.remote_state_name(producer)
        )
    }

    /// Exports a part of `element` from its stack, and returns the export's name.
    pub fn export(&mut self, element: usize, projection: Projection, steps: Vec<Step>) -> String {
        let stack = self.records.stack_of(element);
        let export = Export {
            element,
            projection,
            at: self.place.at,
            steps,
            naming: self.records.stack_naming(stack),
        };
        let address = self.addresses.of(element);
        let (name, reference) = (
            export.name(self.records, address),
            export.reference(self.records, address),
        );
        let first = self.stacks[stack]
            .facts
            .exports
            .entry(name.clone())
            .or_insert(export)
            .clone();
        let other = first.reference(self.records, self.addresses.of(first.element));
        if other != reference {
            let message =
                format!("`{reference}` and `{other}` would both cross stacks as `{name}`");
            self.error(
                Code::InvalidReference,
                message,
                "`export` one of them under a name, and read that",
            );
        }
        name
    }

    /// Keeps the export of the output `element`, and the one that its value would get by itself.
    pub fn pin(&mut self, element: usize, value: &Term) {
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
    pub fn nested_reference(&self, term: &Term) -> Option<(usize, Key, Vec<Step>)> {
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
                .records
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
}
