//! The untyped view of an element.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use super::element::Element;
use super::known::Known;
use super::root::App;
use crate::base::Format;
use crate::base::code::Code;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::finding::Finding;
use crate::model::meta::Dependent;
use crate::model::store::{Record, Records, Store, What};
use crate::model::term::{Term, locate};
use crate::schema::{NodeKind, ProviderInfo};
use crate::typed::derived::Block;
use crate::typed::expr::Expr;
use crate::typed::expr::cursor::Cursor;
use crate::typed::field::Type;
use crate::typed::registry::schema_of;
use crate::typed::value::IntoOptional;
use crate::typed::{Any, kind};
use crate::{resolve, synth};

/// Any element, as aspects, validations and tests see it. It has the methods of [`Element`].
#[derive(Clone)]
pub struct Node {
    store: Arc<Store>,
    index: usize,
    cursor: Cursor,
}

/// The meta-arguments that were set on a [`Node`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MetaArguments {
    /// It has `for_each` or `count`.
    pub is_loop: bool,
    /// See [`Element::prevent_destroy`].
    pub prevent_destroy: bool,
    /// See [`Element::create_before_destroy`].
    pub create_before_destroy: bool,
    /// The elements given to [`Element::depends_on`], with those of the scopes given.
    pub depends_on: Vec<Node>,
    /// The providers given to [`Element::use_provider`] and [`Element::pass_provider`].
    pub providers: Vec<Node>,
    /// The names of its provisioners.
    pub provisioners: Vec<&'static str>,
    /// It adopts an object, by an id or by an identity.
    pub is_imported: bool,
    /// The ids given to [`Element::import_from`].
    pub import_from: Vec<Expr<String>>,
    /// The places given to [`Element::moved_from`].
    pub moved_from: Vec<String>,
    /// The paths and values given to [`Element::add_override`].
    pub overrides: Vec<(String, Expr<Any>)>,
}

impl Node {
    pub(crate) fn new(store: &Arc<Store>, index: usize) -> Self {
        let (schema, single_resource) = {
            let record = &store.lock().elements[index];
            (
                record.schema(),
                record.resource().filter(|_| record.repeat.is_none()),
            )
        };
        Self {
            store: store.clone(),
            index,
            cursor: Cursor::new(store.reference(index).readable(single_resource), schema),
        }
    }

    /// The node of a handle that is no element, once that is reported.
    pub(crate) fn detached() -> Self {
        let app = App::new();
        _ = app.stack("").local("", Expr::null());
        Self::new(&app.store, 0)
    }

    pub(crate) fn index(&self) -> usize {
        self.index
    }

    pub(crate) fn read<R>(&self, read: impl FnOnce(&Records, &Record) -> R) -> R {
        let records = self.store.lock();
        read(&records, &records.elements[self.index])
    }

    /// What it is.
    pub fn kind(&self) -> NodeKind {
        self.read(|_, record| record.kind())
    }

    /// The id that it was added with.
    pub fn id(&self) -> String {
        self.read(|_, record| record.id.to_string())
    }

    /// The ids from the stack down to it, joined by `/`.
    pub fn path(&self) -> String {
        self.read(|records, _| records.path(self.index))
    }

    /// The paths that it has had, by its own `moved_from` calls so far and those of its scopes.
    /// A component whose ids name another element can follow that one's moves with these.
    pub fn former_paths(&self) -> Vec<String> {
        self.read(|records, _| resolve::former_paths(records, self.index))
    }

    /// The id of its stack.
    pub fn stack_id(&self) -> String {
        self.read(|records, _| records.stack_scope(records.stack_of(self.index)).id.clone())
    }

    /// Its name in Terraform: the last part of its address.
    pub fn logical_id(&self) -> String {
        self.read(|records, _| records.name(self.index).to_string())
    }

    /// Its address, such as `aws_vpc.network_main`, `data.aws_ami.base` or `output.id`.
    pub fn address(&self) -> String {
        self.read(|records, _| records.address(self.index, &records.name(self.index)))
    }

    /// The Rust file, line and column that added it.
    pub fn location(&self) -> &'static Location<'static> {
        self.read(|_, record| record.at)
    }

    /// The type of a resource, data source or ephemeral resource, such as `aws_vpc`.
    pub fn resource_type(&self) -> Option<&'static str> {
        self.read(|_, record| {
            record
                .resource()
                .filter(|info| info.kind != NodeKind::Module)
                .map(|info| info.name)
        })
    }

    /// The source of its provider, such as `hashicorp/aws`.
    pub fn provider_source(&self) -> Option<&'static str> {
        self.provider().map(|provider| provider.source)
    }

    /// The versions of its provider that its type asks for.
    pub fn provider_version(&self) -> Option<&'static str> {
        self.provider()
            .map(|provider| provider.version)
            .filter(|version| !version.is_empty())
    }

    fn provider(&self) -> Option<&'static ProviderInfo> {
        self.read(|_, record| match record.what {
            What::Provider { info, .. } => Some(info),
            _ => record.resource()?.provider,
        })
    }

    /// Its handle, if it is a `T`. That of a loop reads and changes what all instances share.
    /// An object from YAML is one of any Rust type that has its `apiVersion` and `kind`.
    pub fn downcast<T: Block>(&self) -> Option<T::Handle> {
        let schema = schema_of::<T>();
        if let Some(kind) = T::KUBERNETES {
            self.store.lock().elements[self.index].give_type(kind, schema);
        }
        let is_one = self.read(|_, record| record.schema().is(schema));
        is_one.then(|| T::reference(self.cursor.term()))
    }

    /// Whether its type has the argument `name`, written as in Terraform.
    pub fn accepts(&self, name: &str) -> bool {
        self.cursor.schema().settable(name).is_some()
    }

    /// What was configured for the argument `name`. A local or an output has the argument `value`.
    pub fn input(&self, name: &str) -> Option<Expr<Any>> {
        let value = self.read(|_, record| {
            matches!(record.what, What::Local | What::Output(_)).then(|| record.value.clone())
        });
        let value = value.filter(|_| name == "value");
        value
            .or_else(|| self.cursor.input_term(self.cursor.schema().settable(name)?))
            .map(Expr::from_term)
    }

    /// The arguments of each instance, as far as the program alone decides them. Unlike
    /// [`input`](Self::input), this follows locals, functions and loops. See [`Known`].
    ///
    /// A loop gives its first 1,000 instances, or one if only the engine knows its collection.
    pub fn known(&self) -> Vec<Known> {
        Known::of(&self.store, self.index)
    }

    /// Sets the argument `name`, or unsets it for `None`. One that it does not
    /// [accept](Self::accepts) is an error.
    #[track_caller]
    pub fn set(&self, name: &str, value: impl IntoOptional<Any>) -> &Self {
        match self.cursor.schema().settable(name) {
            Some(index) => self.cursor.change(index, value.optional_term(), Location::caller()),
            None => self.store_problem(Diagnostic::error(
                Code::InvalidChange,
                Location::caller(),
                format!("`{}` has no argument `{name}`", self.address()),
                "test `node.accepts(name)` first; `add_override` can set an argument that the type lacks",
            )),
        }
        self
    }

    /// The meta-arguments that were set on it.
    pub fn meta_arguments(&self) -> MetaArguments {
        let (meta, is_loop) =
            self.read(|_, record| (record.meta().clone(), record.repeat.is_some()));
        let own = |term: &Term| {
            locate(term)
                .filter(|(element, _)| self.store.owns(element))
                .map(|(element, _)| element.index)
        };
        let depends_on = meta
            .depends_on
            .iter()
            .flat_map(|target| match &target.value.0 {
                Dependent::Element(term) => own(term).into_iter().collect(),
                Dependent::Scope(scope) if scope.store.as_ptr() == Arc::as_ptr(&self.store) => {
                    self.read(|records, _| records.elements_in(scope.index).collect())
                }
                Dependent::Scope(_) => Vec::new(),
            });
        let node = |index| Self::new(&self.store, index);
        MetaArguments {
            is_loop,
            prevent_destroy: meta.prevent_destroy,
            create_before_destroy: meta.create_before_destroy,
            depends_on: depends_on.map(node).collect(),
            providers: meta
                .providers
                .iter()
                .filter_map(|provider| own(&provider.value.1))
                .map(node)
                .collect(),
            provisioners: meta
                .provisioners
                .iter()
                .map(|provisioner| provisioner.value.0)
                .collect(),
            is_imported: (meta.imports.iter()).any(|import| import.value.inside.is_none()),
            import_from: meta
                .imports
                .into_iter()
                .filter(|import| !import.value.is_identity && import.value.inside.is_none())
                .map(|import| Expr::from_term(import.value.id))
                .collect(),
            moved_from: meta.moves.into_iter().map(|moved| moved.value).collect(),
            overrides: meta
                .overrides
                .into_iter()
                .map(|change| (change.path, Expr::from_term(change.value)))
                .collect(),
        }
    }

    /// Makes synthesis warn with `message`, at the line that added this element.
    pub fn warn(&self, message: impl Into<String>) {
        self.report(Finding::warning(Code::Custom.name(), message));
    }

    /// Makes synthesis fail with `message`, at the line that added this element.
    pub fn error(&self, message: impl Into<String>) {
        self.report(Finding::error(Code::Custom.name(), message));
    }

    /// Makes synthesis report `finding`, at the line that added this element or that set the
    /// finding's [argument](Finding::argument).
    pub fn report(&self, finding: Finding) {
        let argument = finding.argument.as_deref().unwrap_or_default();
        let at = self.read(|_, record| record.argument_line(argument));
        self.store_problem(finding.at(at));
    }

    fn store_problem(&self, diagnostic: Diagnostic) {
        self.store.lock().report(self.index, diagnostic);
    }

    /// This element alone as JSON configuration, as it stands: aspects that have not run are not in it.
    ///
    /// # Errors
    ///
    /// The mistakes in this element. One that takes other elements too, such as a cycle, may be
    /// left for synthesis to find.
    pub fn to_json(&self) -> Result<String> {
        synth::element_text(&self.store, self.index, Format::Json)
    }

    /// This element alone as HCL. See [`to_json`](Self::to_json).
    ///
    /// # Errors
    ///
    /// The mistakes in this element.
    pub fn to_hcl(&self) -> Result<String> {
        synth::element_text(&self.store, self.index, Format::Hcl)
    }
}

impl Element for Node {
    type Of = Any;
    type Kind = kind::Unknown;

    fn __cursor(&self) -> &Cursor {
        &self.cursor
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Node")
            .field("path", &self.path())
            .field("address", &self.address())
            .finish()
    }
}
