//! Characters that `kubernetes_manifest` cannot send.
//!
//! The provider sends JSON, which the API server reads as YAML. These characters need an escape in
//! YAML and get none in JSON. YAML output can hold them, so it skips this check.

use std::collections::HashSet;

use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::model::store::{Records, Store, What};
use crate::model::term::Form;

/// YAML takes it for the end of a line, and folds that to a space.
const NEXT_LINE: char = '\u{85}';

/// Refuses such a character in the literal text of a manifest, or of a local that is part of it.
pub(super) fn check(
    store: &Store,
    records: &Records,
    index: usize,
    seen_locals: &mut HashSet<usize>,
    report: &mut Report,
) {
    let record = &records.elements[index];
    let overrides = record.meta().overrides.iter();
    let mut pending: Vec<_> = overrides.map(|it| (&it.value, it.at)).collect();
    pending.push((&record.value, record.at));
    while let Some((term, at)) = pending.pop() {
        let mut push = |part| pending.push((part, at));
        match term.form() {
            Form::Text(text) => {
                let found = refusal(text, at).map(|it| it.in_element(index, records.path(index)));
                report.extend(found);
            }
            Form::Struct(body) => {
                let fields = body.fields().filter(|(field, _)| !field.computed);
                pending.extend(fields.map(|(_, it)| (&it.value, it.at.unwrap_or(at))));
                pending.extend(body.extras.iter().map(|it| (&it.value, it.at)));
            }
            Form::Element(element) if store.owns(element) => {
                let local = &records.elements[element.index];
                if matches!(local.what, What::Local) && seen_locals.insert(element.index) {
                    pending.push((&local.value, local.at));
                }
            }
            Form::Choice { parts, .. } => parts[1..].iter().for_each(push),
            Form::When(parts) => push(&parts[1]),
            Form::For(each) => push(&each.value),
            form if keeps_text(form) => form.for_each_child(&mut push),
            _ => {}
        }
    }
}

fn keeps_text(form: &Form) -> bool {
    match form {
        Form::Template(_) | Form::List(_) | Form::Object(_) | Form::Fallback { .. } => true,
        Form::Call(call) => call.function.keeps_text,
        _ => false,
    }
}

fn refusal(text: &str, at: At) -> Option<Diagnostic> {
    let is_unsendable = |it: &char| matches!(it, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    let character = text.chars().find(is_unsendable)?;
    let outcome = match character {
        NEXT_LINE => "store a space in its place",
        _ => "refuse the object",
    };
    let code = u32::from(character);
    Some(Diagnostic::error(
        Code::InvalidManifest,
        at,
        format!("`kubernetes_manifest` cannot send U+{code:04X}: the server would {outcome}"),
        "remove it, encode the text with `func::base64encode`, or use one of the provider's own \
         types, such as `kubernetes_config_map_v1`",
    ))
}
