//! From a handle back to its element's record, to change it.

use std::panic::Location;

use super::element::Element;
use crate::base::Placed;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::model::meta::Meta;
use crate::model::store::Record;
use crate::model::term::{Form, Term, locate};
use crate::schema::NodeKind;
use crate::typed::expr::cursor::Cursor;
use crate::typed::field::{Ref, Type};
use crate::typed::value::OneOrMore;

/// The element as its own closures see it.
pub(crate) fn this<E: Element + ?Sized>(element: &E) -> Ref<E::Of> {
    let cursor = element.__cursor();
    E::Of::reference(match (cursor.store(), locate(cursor.as_term())) {
        (Some(store), Some((id, _))) => {
            let resource = store.lock().elements[id.index].resource();
            Term::new(Form::This(id.clone())).readable(resource)
        }
        _ => cursor.term(),
    })
}

#[track_caller]
pub(super) fn placed(values: &impl OneOrMore) -> Vec<Placed<Term>> {
    let at = Location::caller();
    values
        .terms()
        .into_iter()
        .map(|value| Placed { value, at })
        .collect()
}

#[track_caller]
pub(crate) fn edit<'a, E: Element + ?Sized>(
    element: &'a E,
    method: &str,
    kinds: &[NodeKind],
    change: impl FnOnce(&mut Meta),
) -> &'a E {
    edit_whole(element.__cursor(), method, Some(kinds), change);
    element
}

#[track_caller]
pub(super) fn edit_any<'a, E: Element + ?Sized>(
    element: &'a E,
    method: &str,
    change: impl FnOnce(&mut Meta),
) -> &'a E {
    edit_whole(element.__cursor(), method, None, change);
    element
}

#[track_caller]
fn edit_whole(
    cursor: &Cursor,
    method: &str,
    kinds: Option<&[NodeKind]>,
    change: impl FnOnce(&mut Meta),
) {
    let mut change = Some(change);
    edit_instance(cursor, method, kinds, &mut |meta, instance| {
        change
            .take()
            .filter(|_| instance.is_none())
            .map(|change| change(meta))
            .is_some()
    });
}

/// `change` returns false if it was given an instance and needs the whole element.
#[track_caller]
pub(super) fn edit_instance(
    cursor: &Cursor,
    method: &str,
    kinds: Option<&[NodeKind]>,
    change: &mut dyn FnMut(&mut Meta, Option<Term>) -> bool,
) {
    let at = Location::caller();
    let (Some(store), Some((element, instance))) = (cursor.store(), locate(cursor.as_term()))
    else {
        return cursor.refuse(cursor.as_term(), at);
    };
    let mut records = store.lock();
    let record = &mut records.elements[element.index];
    let kind = record.kind();
    let diagnostic = if kinds.is_some_and(|kinds| !kinds.contains(&kind)) {
        Diagnostic::error(
            Code::InvalidMetaArgument,
            at,
            format!("`{method}` does not apply to {}", kind.noun()),
            "test `node.kind()` first",
        )
    } else if (instance.is_some() && record.repeat.is_none())
        || !change(record.meta_mut(), instance.cloned())
    {
        Diagnostic::error(
            Code::InvalidMetaArgument,
            at,
            format!("`{method}` applies to all instances of a loop, not to one"),
            "call it on the loop itself",
        )
    } else {
        return;
    };
    records.report(element.index, diagnostic);
}

/// Gives an element another name, which the index of the records has.
#[track_caller]
pub(super) fn rename<'a, E: Element + ?Sized>(
    element: &'a E,
    method: &str,
    name: Option<Placed<String>>,
) -> &'a E {
    let cursor = element.__cursor();
    edit_whole(cursor, method, None, |meta| meta.logical_id = name);
    if let Some(store) = cursor.store() {
        store.lock().drop_index();
    }
    element
}

/// Changes the record of a handle that is known to be a whole element.
pub(crate) fn edit_record(cursor: &Cursor, change: impl FnOnce(&mut Record)) {
    if let (Some(store), Some((element, _))) = (cursor.store(), locate(cursor.as_term())) {
        let mut records = store.lock();
        change(&mut records.elements[element.index]);
        records.drop_index();
    }
}
