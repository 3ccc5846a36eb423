//! What the engine must know at plan, and will not on the first one.

use std::collections::HashMap;

use super::Linter;
use crate::base::code::Code;
use crate::evaluate::{Data, Unknown};
use crate::model::kubernetes::DEFINITION;
use crate::model::payload::PAYLOAD_ARGUMENT;
use crate::model::store::{Record, Repeat, Repetition};

impl<'a> Linter<'a> {
    pub(super) fn unknown_loop(&mut self, repeat: &Repeat, cause: &Unknown) {
        let records = self.records;
        // Another stack is deployed by the time that this one plans.
        let is_local = |other: &usize| records.stack_of(*other) == records.stack_of(self.element);
        let Some(other) = cause.awaits.filter(is_local) else {
            return;
        };
        let (subject, remedy) = match repeat.how {
            Repetition::Each => (
                "the loop's keys depend",
                "loop over a map with keys of your own, and keep what is computed in its values",
            ),
            _ => (
                "the number of instances depends",
                "decide it from a variable or in Rust",
            ),
        };
        let address = records.index.addresses.of(other);
        let message =
            format!("{subject} on `{address}`, so a plan fails whenever that is yet to be created");
        self.warn(Code::UnknownAtPlan, self.record().at, message, remedy);
    }

    /// The provider asks the cluster for an object's schema at plan.
    pub(super) fn custom_kinds(&mut self) {
        let records = self.records;
        if !records.index.resource_types.contains("kubernetes_manifest") {
            return;
        }
        let (mut defined, mut objects) = (HashMap::new(), Vec::new());
        for (element, record) in records.live_elements() {
            let stack = records.stack_of(element);
            match self.kind_of(record) {
                Some((_, kind)) if kind == DEFINITION => {
                    let group = self.text_at(record, &["spec", "group"]);
                    let kind = self.text_at(record, &["spec", "names", "kind"]);
                    // One that is imported is there already.
                    let is_new =
                        record.meta().imports.is_empty() && record.meta().manifest.adopts.is_none();
                    defined.extend(
                        group
                            .zip(kind)
                            .filter(|_| is_new)
                            .map(|it| ((stack, it), element)),
                    );
                }
                kind => objects.extend(kind.map(|it| ((stack, it), element))),
            }
        }
        for (kind, element) in objects {
            if let Some(definition) = defined.get(&kind) {
                let address = records.index.addresses.of(*definition);
                let message = format!(
                    "its kind is defined by `{address}` of the same stack, so the first plan will fail"
                );
                let remedy = match self.records.elements[*definition]
                    .meta()
                    .manifest
                    .untyped_fields
                {
                    Some(_) => "call `definitions_in(&another_stack)` on the `Yaml`",
                    None => "put the definition in a stack of its own",
                };
                self.element = element;
                self.said.clear();
                self.warn(Code::UnknownAtPlan, self.record().at, message, remedy);
            }
        }
    }

    /// The group and the kind of a manifest.
    fn kind_of(&mut self, record: &'a Record) -> Option<(String, String)> {
        let info = record
            .resource()
            .filter(|it| it.name == "kubernetes_manifest")?;
        let (version, kind) = match info.kubernetes {
            Some((version, kind)) => (version.to_owned(), kind.to_owned()),
            None => (
                self.text_at(record, &["apiVersion"])?,
                self.text_at(record, &["kind"])?,
            ),
        };
        Some((version.split_once('/')?.0.to_owned(), kind))
    }

    /// A part of a manifest. A definition is large, so no more of it is worked out than need be.
    fn text_at(&mut self, record: &'a Record, path: &[&str]) -> Option<String> {
        let outer = (!record.resource()?.has_payload()).then_some(PAYLOAD_ARGUMENT);
        let mut path = outer.into_iter().chain(path.iter().copied()).peekable();
        let mut term = &record.value;
        while let Some(inner) = path.peek().and_then(|name| term.written_part(name)) {
            (term, _) = (inner, path.next());
        }
        let part = |data: Data, name| data.entries()?.get(name).cloned();
        path.try_fold(self.ask(term).data, part)?.text()
    }
}
