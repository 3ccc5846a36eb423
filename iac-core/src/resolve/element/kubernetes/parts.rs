//! Reaches the parts of a manifest that are written out.

use crate::document::Syntax;

pub(super) fn at<'a>(value: &'a mut Syntax, path: &[impl AsRef<str>]) -> Option<&'a mut Syntax> {
    path.iter().try_fold(value, |value, step| match value {
        Syntax::Object(entries) => {
            let is_its = |key: &Syntax| key.as_text() == Some(step.as_ref());
            entries
                .iter_mut()
                .find(|it| is_its(&it.0))
                .map(|it| &mut it.1)
        }
        Syntax::List(items) => items.get_mut(step.as_ref().parse::<usize>().ok()?),
        _ => None,
    })
}

/// Leaves null in its place.
pub(super) fn take(value: &mut Syntax, path: &[impl AsRef<str>]) -> Syntax {
    at(value, path).map_or(Syntax::Null, |part| std::mem::replace(part, Syntax::Null))
}
