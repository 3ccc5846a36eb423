//! Scopes, and adding elements to them.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use super::ahead;
use super::aspects::Phase;
use super::element::Element;
use super::node::Node;
use super::output::Output;
use super::root::App;
use super::stack::Stack;
use super::variable::Variable;
#[cfg(feature = "assets")]
use crate::asset::{Asset, AssetHandle};
use crate::base::code::Code;
use crate::base::diagnostic::Result;
use crate::base::finding::Finding;
use crate::base::naming::Naming;
use crate::base::{At, Placed};
use crate::model::levels::Level;
use crate::model::store::{Declaration, Record, Records, Repeat, ScopeId, ScopeRecord, What};
use crate::model::term::{Body, Form, Term};
use crate::schema::Schema;
use crate::typed::derived::{Block, Resource};
use crate::typed::field::{Field, Ref, Type};
use crate::typed::kind;
use crate::typed::registry::schema_of;
use crate::typed::value::{Complete, Value};
use crate::yaml;

/// A named group of elements in a stack. A reusable component is a function that takes `&Scope`.
///
/// Its id is part of the name of everything in it.
#[derive(Clone)]
pub struct Scope {
    pub(crate) app: App,
    pub(crate) index: usize,
}

impl Scope {
    pub(crate) fn create(
        app: &App,
        records: &mut Records,
        id: &str,
        parent: Option<usize>,
        stack: usize,
        at: At,
    ) -> Self {
        let (providers, moved_from) = (Vec::new(), Vec::new());
        records.scopes.push(ScopeRecord {
            id: id.to_owned(),
            parent,
            stack,
            at,
            naming: None,
            old_naming: None,
            providers,
            moved_from,
            levels: Vec::new(),
            retired: false,
        });
        Self {
            app: app.clone(),
            index: records.scopes.len() - 1,
        }
    }

    pub(crate) fn scope_id(&self) -> ScopeId {
        ScopeId {
            store: Arc::downgrade(&self.app.store),
            index: self.index,
        }
    }

    /// Records an element, and returns a reference to it.
    #[track_caller]
    pub(crate) fn insert(&self, id: &str, what: What, value: Term, repeat: Option<Repeat>) -> Term {
        let (at, repeat) = (Location::caller(), repeat.map(Box::new));
        let record = Record {
            id: id.into(),
            scope: self.index,
            at,
            what,
            value,
            repeat,
            meta: None,
            retired: false,
        };
        let mut records = self.app.store.lock();
        let index = ahead::place(&mut records, record);
        records.callers.note(index, at);
        self.app.store.reference(index)
    }

    #[track_caller]
    pub(crate) fn insert_resource<T: Resource>(
        &self,
        id: &str,
        value: Term,
        repeat: Option<Repeat>,
    ) -> Term {
        if let Some(define) = T::DEFINE {
            self.define_module(T::INFO, schema_of::<T>(), define);
        }
        self.insert(
            id,
            What::Resource(T::INFO, schema_of::<T>()),
            configuration(value, schema_of::<T>()),
            repeat,
        )
    }

    /// This scope's id.
    pub fn id(&self) -> String {
        self.app.store.lock().scopes[self.index].id.clone()
    }

    /// The ids from the stack down to this scope, joined by `/`.
    pub fn path(&self) -> String {
        self.app.store.lock().scope_path(self.index)
    }

    /// The stack that this scope is in.
    pub fn stack(&self) -> Stack {
        let records = self.app.store.lock();
        Stack::new(Self {
            app: self.app.clone(),
            index: records.stacks[records.scopes[self.index].stack].scope,
        })
    }

    /// Adds a scope inside this one.
    #[track_caller]
    pub fn scope(&self, id: impl AsRef<str>) -> Self {
        let id = id.as_ref();
        let mut records = self.app.store.lock();
        let stack = records.scopes[self.index].stack;
        Self::create(
            &self.app,
            &mut records,
            id,
            Some(self.index),
            stack,
            Location::caller(),
        )
    }

    /// Adds a resource, data source, ephemeral resource or module, from a builder or a plain struct.
    #[track_caller]
    pub fn add<V>(&self, id: impl AsRef<str>, value: V) -> <V::Type as Block>::Handle
    where
        V: Value<Type: Resource, State: Complete>,
    {
        instance::<V::Type>(self.insert_resource::<V::Type>(id.as_ref(), value.term(), None))
    }

    /// Adds an asset. Synthesis reads it, and copies it into the stack's folder.
    #[cfg(feature = "assets")]
    #[track_caller]
    pub fn asset(&self, id: impl AsRef<str>, asset: Asset) -> AssetHandle {
        let what = What::Asset(Arc::new(asset));
        AssetHandle(self.insert(id.as_ref(), what, Term::null(), None))
    }

    /// Adds an asset whose files `build` makes, as by running a compiler. It gets the project's root.
    ///
    /// Only [`App::synth`] calls it, once the app has no other mistake, and once for all assets with
    /// the same `key`. Tests, `to_json` and `cargo iac list` build nothing: for them the asset's
    /// hash, sum and file name are `unbuilt`. A [`Finding`] stops synthesis, at this line.
    ///
    /// ```
    /// use std::process::Command;
    ///
    /// use iac_core::{Finding, prelude::*};
    ///
    /// let stack = App::new().stack("web");
    /// let site = stack.built_asset("site", "make site", |root| {
    ///     match Command::new("make").arg("site").current_dir(root).status() {
    ///         Ok(status) if status.success() => Ok(Asset::directory("public")),
    ///         _ => Err(Finding::error("site-build", "`make site` failed")),
    ///     }
    /// });
    /// stack.output("version", site.hash());
    /// assert!(stack.to_hcl()?.contains(r#"value = "unbuilt""#));
    /// # Ok::<(), iac_core::Error>(())
    /// ```
    #[cfg(feature = "assets")]
    #[track_caller]
    pub fn built_asset(
        &self,
        id: impl AsRef<str>,
        key: impl Into<String>,
        build: impl Fn(&std::path::Path) -> Result<Asset, Finding> + Send + Sync + 'static,
    ) -> AssetHandle {
        let what = What::Asset(Arc::new(crate::model::asset::Build {
            key: key.into(),
            run: Box::new(move |root| Ok(Arc::new(build(root)?))),
        }));
        AssetHandle(self.insert(id.as_ref(), what, Term::null(), None))
    }

    /// Declares an input variable whose type constraint follows from `T`.
    #[track_caller]
    pub fn variable<T: Field>(&self, id: impl AsRef<str>) -> Variable<T> {
        Variable::new(self.insert(
            id.as_ref(),
            What::Variable(Declaration::new(T::shape())),
            Term::null(),
            None,
        ))
    }

    /// Names a value, so that it is written once, and returns a reference to it.
    #[track_caller]
    pub fn local<V: Value<State: Complete>>(&self, id: impl AsRef<str>, value: V) -> Ref<V::Type> {
        V::Type::reference(self.insert(id.as_ref(), What::Local, value.term(), None))
    }

    /// Declares an output. One that is made from a secret is marked sensitive.
    #[track_caller]
    pub fn output<V: Value<State: Complete>>(
        &self,
        id: impl AsRef<str>,
        value: V,
    ) -> Output<V::Type> {
        Output::new(self.insert(
            id.as_ref(),
            What::Output(Declaration::new(V::Type::shape())),
            value.term(),
            None,
        ))
    }

    /// Makes `provider` the configuration for its provider's elements in this scope, and passes it
    /// to the modules there. An inner scope or an element can choose another.
    #[track_caller]
    pub fn use_provider(&self, provider: &impl Element<Kind = kind::Provider>) -> &Self {
        let provider = Placed::here(provider.__cursor().term());
        self.app.store.lock().scopes[self.index]
            .providers
            .push(provider);
        self
    }

    /// Says that this scope used to be at `old_path`, so that all in it is moved, not replaced.
    ///
    /// The path is the ids below the stack, joined by `/`; `""` is the stack itself, and `./old` a
    /// neighbour of this scope. Call it once
    /// for each path that some state may still have.
    #[track_caller]
    pub fn moved_from(&self, old_path: impl AsRef<str>) -> &Self {
        let old_path = Placed::here(old_path.as_ref().to_owned());
        self.app.store.lock().scopes[self.index]
            .moved_from
            .push(old_path);
        self
    }

    /// Says that the elements in this scope used to be named by `old`, so that they are moved, not
    /// replaced. Resources and modules only: variables, outputs and asset paths just change.
    #[track_caller]
    pub fn moved_from_naming(&self, old: Naming) -> &Self {
        let old = Placed::here(old);
        self.app.store.lock().scopes[self.index].old_naming = Some(old);
        self
    }

    /// Sets how the elements in this scope are named.
    pub fn naming(&self, naming: Naming) -> &Self {
        let mut records = self.app.store.lock();
        records.scopes[self.index].naming = Some(naming);
        records.drop_index();
        self
    }

    /// Runs `aspect` on every element in this scope at synthesis, those added later included.
    ///
    /// The aspects of outer scopes run first. Each synthesis starts from the tree as the program
    /// built it, so an aspect never sees its own earlier changes.
    #[track_caller]
    pub fn add_aspect(&self, aspect: impl FnMut(&Node) + Send + 'static) -> &Self {
        self.app.aspects.add(
            self.index,
            Phase::Change,
            Box::new(aspect),
            Location::caller(),
        );
        self
    }

    /// Runs `validation` on every element in this scope, after all aspects. It reports with
    /// [`Node::report`], [`Node::error`] and [`Node::warn`].
    #[track_caller]
    pub fn add_validation(&self, validation: impl FnMut(&Node) + Send + 'static) -> &Self {
        self.app.aspects.add(
            self.index,
            Phase::Validate,
            Box::new(validation),
            Location::caller(),
        );
        self
    }

    /// Makes synthesis fail with `message`, for a mistake in how a component is used.
    #[track_caller]
    pub fn error(&self, message: impl Into<String>) {
        self.report(Finding::error(Code::Custom.name(), message));
    }

    /// Makes synthesis warn with `message`.
    #[track_caller]
    pub fn warn(&self, message: impl Into<String>) {
        self.report(Finding::warning(Code::Custom.name(), message));
    }

    /// Makes synthesis report `finding`, at this line. Unlike a message, it has a code and a remedy.
    #[track_caller]
    pub fn report(&self, finding: Finding) {
        let diagnostic = finding.at(Location::caller()).in_path(self.path());
        self.app.store.lock().problems.push(diagnostic);
    }

    /// Silences the warnings with this code in this scope, even if an outer one denies them.
    #[track_caller]
    pub fn allow(&self, code: impl Into<String>) -> &Self {
        self.set_level(code.into(), Level::Allow)
    }

    /// Makes the warnings with this code errors in this scope. An inner scope or an element can
    /// still allow them.
    #[track_caller]
    pub fn deny(&self, code: impl Into<String>) -> &Self {
        self.set_level(code.into(), Level::Deny)
    }

    #[track_caller]
    fn set_level(&self, code: String, level: Level) -> &Self {
        let setting = Placed::here((code, level));
        self.app.store.lock().scopes[self.index]
            .levels
            .push(setting);
        self
    }

    /// The elements in this scope so far, at any depth, in the order in which they were added.
    pub fn nodes(&self) -> Vec<Node> {
        let indices: Vec<usize> = self.app.store.lock().elements_in(self.index).collect();
        indices
            .into_iter()
            .map(|index| Node::new(&self.app.store, index))
            .collect()
    }

    /// The elements of type `T` among [`nodes`](Self::nodes).
    pub fn find_all<T: Block>(&self) -> Vec<T::Handle> {
        self.nodes()
            .iter()
            .filter_map(Node::downcast::<T>)
            .collect()
    }

    /// The Kubernetes objects in this scope as multi-document YAML, for kubectl or GitOps.
    ///
    /// Namespaces and CRDs come first, and each object after those that it refers to. A reference
    /// to a value that is configured in the app is replaced by that value. Resources of other
    /// providers are left out.
    ///
    /// # Errors
    ///
    /// Those of [`App::synth`](crate::App::synth), and each value that only the engine can know.
    #[track_caller]
    pub fn to_yaml(&self) -> Result<String> {
        self.app
            .after_aspects(Location::caller(), |store, records| {
                yaml::text(store, records, self.index)
            })
    }
}

impl fmt::Debug for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Scope").field(&self.path()).finish()
    }
}

/// `value` as a struct whose fields can be read and changed, even if it is a reference to one.
pub(crate) fn configuration(value: Term, schema: &'static Schema) -> Term {
    match value.form() {
        Form::Struct(body) if body.schema.is(schema) => value,
        _ => Body::of(&value, schema)
            .map_or_else(|invalid| invalid, |body| Term::new(Form::Struct(body))),
    }
}

/// The handle of one instance of a resource.
pub(crate) fn instance<T: Resource>(term: Term) -> T::Handle {
    T::reference(term.readable(Some(T::INFO)))
}
