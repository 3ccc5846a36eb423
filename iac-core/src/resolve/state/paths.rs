//! The files that a backend names, as seen from another folder than its stack's.

use std::path::Path;

use crate::document::Syntax;
use crate::model::store::Records;
use crate::model::term::Form;

/// Makes the paths in the settings of `owner`'s backend start from the folder of `reader`, or
/// without one from any folder in `iac.out`.
pub(super) fn rebase(
    records: &Records,
    owner: usize,
    reader: Option<usize>,
    backend: &str,
    settings: &mut [(Syntax, Syntax)],
) {
    // The folders in `iac.out` are equally deep.
    let mut stacks = reader.into_iter().chain([owner]);
    if stacks.all(|it| records.stacks[it].folder.is_none()) {
        return;
    }
    let given = records
        .index
        .backend(owner)
        .map(|it| &records.elements[it].value);
    let rebased = |text: &str| {
        let is_source = |form: &Form| matches!(form, Form::ProjectPath(path) if records.path_from(owner, path) == text);
        let is_path = match backend {
            "local" => Path::new(text).is_relative(),
            _ => given.is_some_and(|it| it.has_part(&is_source)),
        };
        let path = is_path.then(|| records.path_from_root(owner, text))?;
        Some(match reader {
            Some(reader) => records.path_from(reader, &path),
            None => format!("../../../{path}"),
        })
    };
    settings
        .iter_mut()
        .for_each(|(_, value)| replace_texts(value, &rebased));
}

fn replace_texts(value: &mut Syntax, replacement: &impl Fn(&str) -> Option<String>) {
    match value {
        Syntax::List(items) => items
            .iter_mut()
            .for_each(|it| replace_texts(it, replacement)),
        Syntax::Object(entries) => entries
            .iter_mut()
            .for_each(|(_, it)| replace_texts(it, replacement)),
        _ => {
            if let Some(text) = value.as_text().and_then(replacement) {
                *value = Syntax::text(text);
            }
        }
    }
}
