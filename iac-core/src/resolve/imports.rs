//! Values that cross stacks, as their consumer reads them: each through a local, so that a `try`
//! around its use cannot hide a missing export.

use super::Resolver;
use super::exports::Projection;
use crate::base::manifest::{EXPORTS_OUTPUT, READS_KEY};

use crate::document::{Block, Item, Str, Syntax};
use crate::model::path::Step;
use crate::model::term::Term;

impl Resolver<'_> {
    /// `term`, if it is a nested attribute that crosses stacks by itself.
    pub(super) fn import_nested(&mut self, term: &Term) -> Option<Syntax> {
        let (element, key, steps) = self
            .nested_reference(term)
            .filter(|(element, ..)| self.is_foreign(*element))?;
        Some(self.import_part(element, Projection::Attribute(key), steps))
    }

    /// A reference to a part of another stack's element.
    pub(super) fn import(&mut self, element: usize, projection: Projection) -> Syntax {
        self.import_part(element, projection, Vec::new())
    }

    fn import_part(&mut self, element: usize, projection: Projection, steps: Vec<Step>) -> Syntax {
        let producer = self.records.stack_of(element);
        if !self.follow_stack(producer) {
            return Syntax::Null;
        }
        self.wait_for(element);
        let name = self.export(element, projection, steps);
        if let Some(local) = self
            .stack()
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
            .imports
            .entry(producer)
            .or_default()
            .insert(name, local.clone());
        Syntax::name(local)
    }

    fn imported_value(&self, producer: usize, name: String) -> Syntax {
        let outputs = Syntax::name(self.remote_state_address(producer)).attribute("outputs");
        if !self.stack_naming(producer).packs_exports() {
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
    pub(super) fn follow_stack(&mut self, other: usize) -> bool {
        if [other, self.place.stack]
            .iter()
            .any(|stack| self.records.stacks[*stack].is_module)
        {
            self.error(
                "a stack that is emitted as a module has no state for a reference to cross",
                "use the module's variables and outputs",
            );
            return false;
        }
        let at = self.place.at;
        self.stack().depends_on.entry(other).or_insert(at);
        true
    }

    /// The name of the data source through which the current stack reads `producer`.
    pub(super) fn remote_state_name(&self, producer: usize) -> String {
        let id = &self.records.stack_scope(producer).id;
        self.stack_naming(self.place.stack).remote_state_name(id)
    }

    fn remote_state_address(&self, producer: usize) -> String {
        format!(
            "data.terraform_remote_state.{}",
            self.remote_state_name(producer)
        )
    }

    pub(super) fn remote_state_block(&mut self, producer: usize) {
        let Some(imports) = self.stack().imports.get(&producer) else {
            return;
        };
        let names = imports
            .keys()
            .map(|name| Syntax::text(name.clone()))
            .collect();
        let id = Syntax::text(self.records.stack_scope(producer).id.clone());
        let reads = Syntax::object([("stack", id), ("exports", Syntax::List(names))]);
        let mut body = self.remote_state_of(producer);
        body.push(Item::attribute(
            "defaults",
            Syntax::object([(READS_KEY, reads)]),
        ));
        let labels = [
            "terraform_remote_state".into(),
            self.remote_state_name(producer).into(),
        ];
        self.emit_reserved(
            Block::new("data", labels, body),
            &self.remote_state_address(producer),
        );
    }
}
