//! References to elements that are added later.

use std::panic::Location;

use super::scope::{Scope, instance};
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::model::store::{Record, Records, What};
use crate::model::term::{Body, Term};
use crate::typed::derived::Resource;
use crate::typed::field::{Field, Ref, Type};
use crate::typed::registry::schema_of;
use crate::typed::seal::Seal;

/// What [`Scope::ahead`] can refer to: a resource, data source or module, or a loop of one.
pub trait Addable {
    /// The type of one instance.
    type Of: Resource;
    /// What adding it returns.
    type Handle;
    #[doc(hidden)]
    fn __handle(element: Term) -> Self::Handle;
    #[doc(hidden)]
    fn __sealed(_: Seal);
}

impl<T: Resource> Addable for T {
    type Of = T;
    type Handle = T::Handle;

    fn __sealed(_: Seal) {}

    fn __handle(element: Term) -> T::Handle {
        instance::<T>(element)
    }
}

impl Scope {
    /// Refers to the element `id` of this scope before it is added, as two modules that feed each
    /// other must. For a loop, `T` is its [`Each`](crate::Each), [`Counted`](crate::Counted) or
    /// [`Maybe`](crate::Maybe). Using the reference is an error at synthesis if the element is never
    /// added, and so is setting an argument through it before then.
    #[track_caller]
    pub fn ahead<T: Addable>(&self, id: impl AsRef<str>) -> T::Handle {
        let schema = schema_of::<T::Of>();
        let what = What::Resource(T::Of::INFO, schema);
        let element = self.promise(id.as_ref(), what, Term::structure(Body::new(schema)));
        T::__handle(element)
    }

    /// Like [`ahead`](Self::ahead), for a local. Nothing checks that it will be a `T`.
    #[track_caller]
    pub fn local_ahead<T: Field>(&self, id: impl AsRef<str>) -> Ref<T::Type> {
        T::Type::reference(self.promise(id.as_ref(), What::Local, Term::null()))
    }

    #[track_caller]
    fn promise(&self, id: &str, what: What, value: Term) -> Term {
        let wanted = Record {
            id: id.into(),
            scope: self.index,
            at: Location::caller(),
            what,
            value,
            repeat: None,
            meta: None,
            retired: true,
        };
        let records = &mut *self.app.store.lock();
        let key = (self.index, wanted.id.clone());
        let promised = records.promised.entry(key).or_default();
        let known = records.elements.iter().enumerate().position(|(index, it)| {
            is_same(it, &wanted) && (!it.retired || promised.contains(&index))
        });
        self.app.store.reference(known.unwrap_or_else(|| {
            promised.push(records.elements.len());
            records.elements.push(wanted);
            records.elements.len() - 1
        }))
    }
}

/// Puts a new element in the place that was kept for it, or else last, and gives its index.
pub(super) fn place(records: &mut Records, record: Record) -> usize {
    let key = (record.scope, record.id.clone());
    let kept = records.promised.get_mut(&key).and_then(|places| {
        let is_meant = |index: &usize| is_same(&records.elements[*index], &record);
        Some(places.remove(places.iter().position(is_meant)?))
    });
    let Some(index) = kept else {
        records.elements.push(record);
        return records.elements.len() - 1;
    };
    if let Some(at) = records.elements[index].first_argument_line() {
        let message = format!("an argument of `{}` is set before it is added", record.id);
        let remedy = "set it on the builder, or on the handle once it is added";
        records.report(
            index,
            Diagnostic::error(Code::InvalidChange, at, message, remedy),
        );
    }
    let meta = records.elements[index].meta.take();
    records.elements[index] = Record { meta, ..record };
    records.drop_index();
    index
}

fn is_same(one: &Record, other: &Record) -> bool {
    (one.scope, &one.id, one.kind()) == (other.scope, &other.id, other.kind())
        && one.schema().is(other.schema())
}
