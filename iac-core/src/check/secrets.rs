//! The places that a secret or an ephemeral value must not go to.

use super::kubernetes;
use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::marks::{Markings, Tracer, stored_arguments};
use crate::model::store::{Record, Records, Repetition, Store, What};
use crate::resolve::{Projection, Resolved};

/// Whether [`elements`] could find anything in `record`, and so needs the markings of what it reads.
pub(super) fn concerns(records: &Records, record: &Record) -> bool {
    records.index.has_ephemerals
        || record.repeat.is_some()
        || !record.meta().imports.is_empty()
        || kubernetes::is_manifest(record)
}

pub(super) fn elements(
    store: &Store,
    records: &Records,
    markings: &Markings,
    elements: &[usize],
    report: &mut Report,
) {
    let mut search = Search {
        tracer: Tracer::new(store, records, markings.clone()),
        found: Vec::new(),
    };
    for &index in elements {
        let record = &records.elements[index];
        if !concerns(records, record) {
            continue;
        }
        search.tracer.enter(index);
        let is_stored_output = matches!(record.what, What::Output(_))
            && !records.stacks[records.stack_of(index)].is_module;
        if is_stored_output && markings.of(index).any().ephemeral {
            search.error(
                record.at,
                "an ephemeral value cannot be an output, which is kept in state",
                "leave it out, or use `func::ephemeralasnull`",
            );
        }
        search.arguments(record);
        search.addressing(record);
        report.extend(
            search
                .found
                .drain(..)
                .map(|it| it.in_element(index, records.path(index))),
        );
    }
}

pub(super) fn exports(app: &Resolved<'_>, markings: &Markings, report: &mut Report) {
    for export in app.stacks.iter().flat_map(|stack| stack.exports.values()) {
        let whole = markings.of(export.element);
        let marks = match &export.projection {
            Projection::Attribute(key) => whole.field(key.name()).any(),
            Projection::Whole => whole.any(),
            Projection::Keys => whole.whole,
        };
        if marks.ephemeral {
            let error = Diagnostic::error(
                Code::MisplacedSecret,
                export.at,
                "an ephemeral value cannot cross stacks, as it would be kept in state",
                "open the ephemeral resource, or declare the variable, in each stack that needs it",
            );
            report.add(error.in_element(export.element, app.records.path(export.element)));
        }
    }
}

struct Search<'a> {
    tracer: Tracer<'a>,
    found: Vec<Diagnostic>,
}

impl Search<'_> {
    fn error(&mut self, at: At, message: impl Into<String>, remedy: &str) {
        self.found.push(Diagnostic::error(
            Code::MisplacedSecret,
            at,
            message,
            remedy,
        ));
    }

    fn arguments(&mut self, record: &Record) {
        for argument in stored_arguments(record) {
            if self.tracer.stored(&argument).any().ephemeral {
                let name = argument.field.name;
                self.error(
                    argument.at,
                    format!("in `{name}`: an ephemeral value would be kept in state"),
                    "use a write-only argument, whose name often ends in `_wo`",
                );
            }
        }
        let shown = kubernetes::secrets(record, &mut |it| self.tracer.marking(it).any().secret);
        self.found.extend(shown);
    }

    /// Keys, counts and ids show in addresses and plans.
    fn addressing(&mut self, record: &Record) {
        if let Some(repeat) = &record.repeat {
            let over = self.tracer.marking(&repeat.over);
            if over.whole.secret && repeat.how == Repetition::Each {
                let message =
                    "`for_each` cannot go over a secret: its keys would show in addresses";
                self.error( record.at, message, "loop over keys that are not secret, such as `func::nonsensitive(func::keys(map))`");
            }
            if over.whole.ephemeral {
                self.error(
                    record.at,
                    "a loop cannot depend on an ephemeral value",
                    "use a value that is the same at plan and apply",
                );
            }
        }
        for import in &record.meta().imports {
            if !self.tracer.marking(&import.value.id).any().is_empty() {
                self.error(
                    import.at,
                    "the id to import cannot be secret or ephemeral",
                    "use a plain value, or `func::nonsensitive`",
                );
            }
        }
    }
}
