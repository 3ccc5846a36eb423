//! Values that cross stacks.
//!
//! The producer has one sensitive output that maps each export's name to `{ value, sensitive }`: a
//! null output is not stored, and remote state forgets what was sensitive. The consumer reads each
//! through a local, so that a `try` around its use cannot hide a missing export.

use super::{Resolver, since};
use crate::document::{Block, Item, Str, Syntax};
use crate::manifest::{EXPORTS_OUTPUT, READS_KEY};
use crate::term::{At, Key, Kind, Term};
use crate::tree::element::locate;
use crate::tree::store::{Repetition, What};

/// The part of an element that is exported. For a loop, it is taken of every instance.
#[derive(Clone)]
pub(crate) enum Projection {
    Whole,
    /// Only a top-level attribute, which cannot fail to evaluate in the producer.
    Attribute(Key),
    /// The keys or indices of a loop's instances.
    Keys,
}

pub(crate) struct Export {
    pub element: usize,
    pub projection: Projection,
    /// The first line that needs it.
    pub at: At,
}

impl Resolver<'_> {
    /// Exports a part of `element` from its stack, and returns the export's name.
    fn export(&mut self, element: usize, projection: Projection) -> String {
        let (record, address) = (&self.state.elements[element], self.addresses.of(element));
        let name = match (&projection, &record.what) {
            (Projection::Whole, What::Output(_)) => self.addresses.name(element).to_string(),
            (Projection::Whole, _) => address.to_string(),
            (Projection::Keys, _) => format!("keys({address})"),
            (Projection::Attribute(key), _) if record.repeat.is_some() => {
                format!("{address}[*].{}", key.name())
            }
            (Projection::Attribute(key), _) => format!("{address}.{}", key.name()),
        };
        let export = Export {
            element,
            projection,
            at: self.place.at,
        };
        self.stacks[self.state.stack_of(element)]
            .exports
            .entry(name.clone())
            .or_insert(export);
        name
    }

    /// Keeps the export of the output `element`, and the one that its value would get by itself.
    pub(super) fn pin(&mut self, element: usize, mut value: &Term) {
        self.export(element, Projection::Whole);
        let mut key = None;
        let whole = loop {
            (value, key) = match value.kind() {
                Kind::Attribute(attribute) => (&attribute.0, Some(attribute.1.clone())),
                Kind::Payload(inner) => (&**inner, Some(Key::Name("object".into()))),
                Kind::Single { of, .. } => (&**of, None),
                Kind::Index(parts) if locate(value).is_none() => (&parts[0], None),
                _ => break locate(value),
            };
        };
        if let Some((origin, _)) =
            whole.filter(|(origin, _)| self.store.owns(origin) && !self.is_foreign(origin.index))
        {
            let key = key.filter(|_| self.state.elements[origin.index].resource().is_some());
            self.export(
                origin.index,
                key.map_or(Projection::Whole, Projection::Attribute),
            );
        }
    }

    /// A reference to a part of another stack's element.
    pub(super) fn import(&mut self, element: usize, projection: Projection) -> Syntax {
        let producer = self.state.stack_of(element);
        if !self.follow_stack(producer) {
            return Syntax::Null;
        }
        self.wait_for(element);
        let name = self.export(element, projection);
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
            self.state.stack_scope(producer).id,
            words.collect::<Vec<_>>().join("_")
        );
        while self.addresses.find(self.place.stack, &local).is_some()
            || !self.stack().import_locals.insert(local.clone())
        {
            local.push('_');
        }
        let outputs = Syntax::name(self.remote_state_address(producer)).attribute("outputs");
        let entry = outputs
            .attribute(EXPORTS_OUTPUT)
            .index(Syntax::text(name.clone()));
        let value = entry.clone().attribute("value");
        let position = entry
            .attribute("sensitive")
            .choose(Syntax::number(1), Syntax::number(0));
        let value =
            Syntax::List(vec![value.clone(), Syntax::call("sensitive", [value])]).index(position);
        let attribute = Item::attribute(local["local.".len()..].to_owned(), value);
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

    /// Orders the current stack after `other`, if both can be deployed.
    pub(super) fn follow_stack(&mut self, other: usize) -> bool {
        if [other, self.place.stack]
            .iter()
            .any(|stack| self.state.stacks[*stack].is_module)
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

    fn remote_state_address(&self, producer: usize) -> String {
        format!(
            "data.terraform_remote_state.iac_{}",
            self.state.stack_scope(producer).id
        )
    }

    /// The blocks that write the current stack's exports and read its imports.
    pub(super) fn crossing_blocks(&mut self) {
        let stack = self.place.stack;
        let producers: Vec<usize> = self.stack().imports.keys().copied().collect();
        for producer in producers {
            let names = self.stack().imports[&producer]
                .keys()
                .map(|name| Syntax::text(name.clone()))
                .collect();
            let id = Syntax::text(self.state.stack_scope(producer).id.clone());
            let reads = Syntax::object([("stack", id), ("exports", Syntax::List(names))]);
            let mut body = self.remote_state_of(producer);
            body.push(Item::attribute(
                "defaults",
                Syntax::object([(READS_KEY, reads)]),
            ));
            let address = self.remote_state_address(producer);
            let labels: Vec<Str> = address
                .split('.')
                .skip(1)
                .map(|label| label.to_owned().into())
                .collect();
            self.at(self.stacks[stack].depends_on[&producer], |resolver| {
                resolver.emit_reserved(Block::new("data", labels, body), &address)
            });
        }

        let exports = std::mem::take(&mut self.stack().exports);
        let Some(at) = exports.values().next().map(|export| export.at) else {
            return;
        };
        let entry = |(name, export): (&String, &Export)| {
            let value = self.exported_value(export);
            let sensitive =
                Syntax::call("issensitive", [Syntax::call("jsonencode", [value.clone()])]);
            (
                Syntax::text(name.clone()),
                Syntax::object([("value", value), ("sensitive", sensitive)]),
            )
        };
        let value = Syntax::Object(exports.iter().map(entry).collect());
        let body = vec![
            Item::attribute("value", value),
            Item::attribute("sensitive", Syntax::Bool(true)),
        ];
        self.needs_engine(since::function("issensitive"));
        self.at(at, |resolver| {
            resolver.emit_reserved(
                Block::new("output", [EXPORTS_OUTPUT.into()], body),
                &format!("output.{EXPORTS_OUTPUT}"),
            )
        });
        self.stack().exports = exports;
    }

    fn exported_value(&mut self, export: &Export) -> Syntax {
        let record = &self.state.elements[export.element];
        let whole = Syntax::name(self.addresses.of(export.element).clone());
        let keyed = record
            .repeat
            .as_ref()
            .map(|repeat| repeat.how == Repetition::Each);
        match (&export.projection, keyed) {
            (Projection::Attribute(key), None) => whole.attribute(key.name().to_owned()),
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
        match &self.state.elements[element].what {
            What::Output(declaration) if declaration.sensitive => {
                Syntax::call("sensitive", [value])
            }
            _ => value,
        }
    }

    /// Adds a block of iac's own, unless the program has taken its address.
    fn emit_reserved(&mut self, block: Block, address: &str) {
        match self.addresses.find(self.place.stack, address) {
            Some(element) => {
                let message = format!("iac needs `{address}` for references across stacks");
                self.at(self.state.elements[element].at, |resolver| {
                    resolver.error(message, "choose another id")
                });
            }
            None => self.emit(block, address),
        }
    }
}
