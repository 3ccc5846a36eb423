//! Reading objects that exist already. These types are generic, so a kind's derive writes nothing
//! for them.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::panic::Location;

use iac_derive::Block;

use super::{HasStatus, Kind};
use crate::app::element::Element;
use crate::base::Number;
use crate::model::term::{Body, Key, Term};
use crate::schema::ResourceInfo;
use crate::typed::derived::{Block, Parts, Resource};
use crate::typed::expr::Expr;
use crate::typed::expr::cursor::Cursor;
use crate::typed::field::{Field, Ref, Type};
use crate::typed::kind;
use crate::typed::read::Reader;
use crate::typed::registry::schema_of;
use crate::typed::value::{Given, IntoExpr, Value, converted};

/// The data source `kubernetes_resource` for the kind `T`, from [`Kind::lookup`].
#[must_use = "a lookup does nothing until it is added to a scope"]
pub struct Lookup<T>(Body, PhantomData<fn() -> T>);

/// The data source `kubernetes_resources` for the kind `T`. `RoleList` is `List<Role>`.
#[must_use = "a list does nothing until it is added to a scope"]
pub struct List<T>(Body, PhantomData<fn() -> T>);

/// An object that was looked up. It has the getters of its kind's handle.
pub struct LookupHandle<T: Kind> {
    cursor: Cursor,
    result: T::Handle,
}

/// The objects that a [`List`] found.
pub struct ListHandle<T: Kind> {
    cursor: Cursor,
    result: Expr<Vec<T>>,
}

#[derive(Block)]
struct Name {
    name: String,
    namespace: Option<String>,
}

/// The position of what each data source reads among its fields.
const RESULT: u16 = 0;

impl<T: Kind> Lookup<T> {
    #[track_caller]
    pub(super) fn new(namespace: Option<Term>, name: Term) -> Self {
        let metadata = Name::builder()
            .name(Expr::<String>::from_term(name))
            .namespace(namespace.map(Expr::<String>::from_term));
        Self::of_kind().with("metadata", metadata.term())
    }
}

impl<T: Kind> List<T> {
    /// Reads every object of the kind, once it is added to a scope. For a kind that has
    /// namespaces, those are the ones in `default`: the provider cannot list across namespaces.
    #[track_caller]
    pub fn lookup() -> Self {
        Self::of_kind()
    }

    /// Like [`lookup`](Self::lookup), in a namespace.
    #[track_caller]
    pub fn lookup_in(namespace: impl IntoExpr<String>) -> Self {
        Self::of_kind().with("namespace", converted(&namespace))
    }

    /// Reads only objects whose labels match, as in `app=web,tier!=cache`.
    #[track_caller]
    pub fn label_selector(self, selector: impl IntoExpr<String>) -> Self {
        self.with("label_selector", converted(&selector))
    }

    /// Reads only objects whose fields match, as in `status.phase=Running`.
    #[track_caller]
    pub fn field_selector(self, selector: impl IntoExpr<String>) -> Self {
        self.with("field_selector", converted(&selector))
    }

    /// Reads at most this many.
    #[track_caller]
    pub fn limit(self, count: impl IntoExpr<Number>) -> Self {
        self.with("limit", converted(&count))
    }
}

impl<T: Kind> LookupHandle<T> {
    /// The object itself, to use as a value.
    pub fn object(&self) -> T::Handle {
        self.result.clone()
    }

    /// Refers to `status`.
    pub fn status(&self) -> Ref<T::Status>
    where
        T: HasStatus,
    {
        T::Status::reference(self.attribute("status"))
    }

    /// Refers to `metadata.uid`.
    pub fn uid(&self) -> Expr<String> {
        Expr::from_term(
            self.attribute("metadata")
                .attribute(Key::Name("uid".into())),
        )
    }

    fn attribute(&self, name: &str) -> Term {
        Cursor::new(self.result.term(), schema_of::<T>()).attribute(name)
    }
}

impl<T: Kind> Deref for LookupHandle<T> {
    type Target = T::Handle;

    fn deref(&self) -> &T::Handle {
        &self.result
    }
}

impl<T: Kind> ListHandle<T> {
    /// Refers to the objects.
    pub fn items(&self) -> Expr<Vec<T>> {
        self.result.clone()
    }
}

/// What the derive would write, if it took a generic struct.
macro_rules! data_sources {
    ($($source:ident, $handle:ident = $name:literal, $result:ident: $ty:ty, [$($description:literal as $argument:ty),*];)*) => {$(
        impl<T: Kind> $source<T> {
            #[track_caller]
            fn of_kind() -> Self {
                let (api_version, kind) = T::INFO.kubernetes.unwrap_or_default();
                Self(Body::new(schema_of::<Self>()), PhantomData)
                    .with("api_version", Term::text(api_version))
                    .with("kind", Term::text(kind))
            }

            #[track_caller]
            fn with(mut self, field: &str, value: Term) -> Self {
                if let Some(index) = schema_of::<Self>().index_of(field) {
                    self.0.set(index, Some(value), Some(Location::caller()));
                }
                self
            }
        }

        impl<T: Kind> Block for $source<T> {
            type Handle = $handle<T>;
            type Builder = ();
            type Kind = kind::Data;
            const PARTS: Parts<Self, (), $handle<T>> = Parts(
                || (),
                |cursor| $handle { result: cursor.reference::<$ty>(RESULT), cursor },
                Self::stored,
            );
            const DESCRIBE: fn(Reader<'_>) = |reader| {
                reader.declare::<$ty>(concat!("computed :", stringify!($result)));
                reader.declare::<String>("required :api_version");
                reader.declare::<String>("required :kind");
                $(reader.declare::<$argument>($description);)*
            };
        }

        #[diagnostic::do_not_recommend]
        impl<T: Kind> Resource for $source<T> {
            const INFO: &'static ResourceInfo = &ResourceInfo {
                provider: T::INFO.provider,
                kind: crate::schema::NodeKind::Data,
                ..ResourceInfo::module($name, "")
            };
        }

        #[diagnostic::do_not_recommend]
        impl<T: Kind> Field for $source<T> {
            type Type = Self;

            fn stored(&self) -> Term {
                Term::structure(self.0.clone())
            }

            fn read(reader: Reader<'_>) -> Self {
                reader.refuse("a lookup cannot be read back; read an output made from its `object()` or `items()`");
                Self::of_kind()
            }
        }

        impl<T: Kind> Element for $handle<T> {
            type Of = $source<T>;
            type Kind = kind::Data;

            fn __cursor(&self) -> &Cursor {
                &self.cursor
            }
        }

        data_sources!(@value $source as $source = |it| it.stored(), Self(it.0.clone(), PhantomData));
        data_sources!(@value $handle as $source = |it| it.cursor.term(), $source::<T>::NEW_HANDLE(it.cursor.clone()));
    )*};
    (@value $ty:ident as $source:ident = |$this:ident| $term:expr, $copy:expr) => {
        #[diagnostic::do_not_recommend]
        impl<T: Kind> Value for $ty<T> {
            type Type = $source<T>;
            type State = Given;

            fn term(&self) -> Term {
                let $this = self;
                $term
            }
        }

        impl<T: Kind> Clone for $ty<T> {
            fn clone(&self) -> Self {
                let $this = self;
                $copy
            }
        }

        impl<T: Kind> fmt::Debug for $ty<T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "{}<{}>", stringify!($ty), schema_of::<T>().name)
            }
        }
    };
}

data_sources! {
    Lookup, LookupHandle = "kubernetes_resource", object: T, [
        "required block in_list :metadata" as Name
    ];
    List, ListHandle = "kubernetes_resources", objects: Vec<T>, [
        ":namespace" as Option<String>,
        ":label_selector" as Option<String>,
        ":field_selector" as Option<String>,
        ":limit" as Option<u32>
    ];
}
