//! The few kinds of Rust item that are generated. Names in it are already legal Rust.

/// One file. The printer adds the mark of a generated file, and the imports from iac-core.
#[derive(Debug, Default)]
pub(crate) struct SourceFile {
    /// What it was generated from. Files with one origin are replaced together.
    pub origin: String,
    /// Markdown, as in every `doc` here. Text from the input goes through `doc::escape` first.
    pub doc: String,
    /// Lints to allow in the file and in its child modules.
    pub allow: Vec<&'static str>,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub(crate) enum Item {
    Struct(Struct),
    /// `pub type name = target;`
    Alias {
        name: String,
        doc: String,
        target: String,
    },
    /// `pub use module::{target as name, ..};` for a struct, its builder and its handle.
    StructAlias {
        name: String,
        doc: String,
        module: String,
        target: String,
    },
    /// `pub use target as name;`
    ModuleAlias {
        name: String,
        target: String,
    },
    /// `pub use module::*;`, hidden from the documentation, under a comment that says why.
    HiddenGlob {
        module: &'static str,
        why: &'static str,
    },
    /// `pub mod name { items }`
    Module {
        name: String,
        doc: String,
        items: Vec<Item>,
    },
    /// `pub mod name;` and `pub use name::{exports};`, both behind `feature`.
    Child {
        name: String,
        feature: Option<String>,
        /// Each is a name, or `Name as Other`.
        exports: Vec<String>,
    },
    /// `mod name;`
    PrivateChild(String),
    Function(Function),
}

#[derive(Debug)]
pub(crate) struct Struct {
    pub name: String,
    pub doc: String,
    /// The derive from iac-core, such as `Block`.
    pub derive: &'static str,
    /// What goes inside `#[tf(...)]`; see [`key_value`].
    pub attributes: Vec<String>,
    pub fields: Vec<Field>,
}

impl Struct {
    /// Whether it is a nested type that the provider fills, and users never write.
    pub fn is_only_read(&self) -> bool {
        let is_computed = |field: &Field| field.attributes.iter().any(|it| it == "computed");
        self.derive == "Block" && !self.fields.is_empty() && self.fields.iter().all(is_computed)
    }
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: String,
    pub doc: String,
    /// What goes inside `#[tf(...)]`, `rename` included; see `names::rename`.
    pub attributes: Vec<String>,
    pub ty: Type,
}

/// A function whose body is one chain of calls.
#[derive(Debug)]
pub(crate) struct Function {
    pub name: String,
    pub doc: String,
    /// Each is taken as `impl IntoExpr<Type>`.
    pub parameters: Vec<(String, Type)>,
    /// Returned as `Ref<Type>`.
    pub returns: Type,
    /// The first call, then each method call without its dot.
    pub chain: Vec<String>,
}

/// A field's type. `N` stands for a struct: in finished source, any path to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type<N = String> {
    String,
    Number,
    Bool,
    Any,
    /// Of a type that only the engine knows, so that it may be passed anywhere.
    Untyped,
    Named(N),
    Option(Box<Self>),
    List(Box<Self>),
    Set(Box<Self>),
    Map(Box<Self>),
}

impl<N> Type<N> {
    pub fn optional(self) -> Self {
        Self::Option(Box::new(self))
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn set(self) -> Self {
        Self::Set(Box::new(self))
    }

    pub fn map(self) -> Self {
        Self::Map(Box::new(self))
    }

    /// The type that this one wraps.
    pub fn inner(&self) -> Option<&Self> {
        match self {
            Self::Option(inner) | Self::List(inner) | Self::Set(inner) | Self::Map(inner) => {
                Some(inner)
            }
            _ => None,
        }
    }

    /// The type inside all collections.
    pub fn innermost(&self) -> &Self {
        self.inner().map_or(self, Self::innermost)
    }

    /// The struct inside all collections, if there is one.
    pub fn named(&self) -> Option<&N> {
        match self {
            Self::Named(name) => Some(name),
            other => other.inner()?.named(),
        }
    }

    /// The same type with its struct spelt another way.
    pub fn with_name<M>(&self, name: impl FnOnce(&N) -> M) -> Type<M> {
        match self {
            Self::String => Type::String,
            Self::Number => Type::Number,
            Self::Bool => Type::Bool,
            Self::Any => Type::Any,
            Self::Untyped => Type::Untyped,
            Self::Named(old) => Type::Named(name(old)),
            Self::Option(inner) => inner.with_name(name).optional(),
            Self::List(inner) => inner.with_name(name).list(),
            Self::Set(inner) => inner.with_name(name).set(),
            Self::Map(inner) => inner.with_name(name).map(),
        }
    }
}

/// `key = "value"` for `#[tf(...)]`, with the value escaped.
pub(crate) fn key_value(key: &str, value: &str) -> String {
    format!("{key} = {value:?}")
}
