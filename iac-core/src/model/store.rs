//! The records that an app owns. Handles and expressions hold indices into them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::callers::Callers;
use super::encryption::Keys;
use super::index::Index;
use super::levels::Setting;
use super::meta::{Meta, Override};
use super::term::{Access, ElementId, Form, Key, Loop, Term, token};
use crate::base::diagnostic::Diagnostic;
use crate::base::naming::Naming;
use crate::base::{At, Format, Placed};
use crate::schema::{NO_FIELDS, NodeKind, ProviderInfo, ResourceInfo, Schema, Shape};

/// No user code runs under these locks, and a record is whole between calls, so poison means nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub(crate) struct Store {
    records: Mutex<Records>,
    tokens: Mutex<Vec<u64>>,
}

/// Records are only ever appended, so an index stays valid.
#[derive(Clone, Default)]
pub(crate) struct Records {
    pub root: Option<PathBuf>,
    pub format: Option<Format>,
    pub naming: Naming,
    pub denies_warnings: bool,
    pub stacks: Vec<StackRecord>,
    pub scopes: Vec<ScopeRecord>,
    pub elements: Vec<Record>,
    /// Mistakes that showed while the tree was built.
    pub problems: Vec<Diagnostic>,
    /// By scope and id, the retired records that keep a place for an element that is yet to come.
    pub promised: HashMap<(usize, Arc<str>), Vec<usize>>,
    pub callers: Callers,
    pub index: Index,
}

/// A scope's place in its app.
#[derive(Clone)]
pub(crate) struct ScopeId {
    pub store: Weak<Store>,
    pub index: usize,
}

#[derive(Clone, Default)]
pub(crate) struct StackRecord {
    pub scope: usize,
    pub is_module: bool,
    /// The type whose `define` function filled it.
    pub definition: Option<&'static Schema>,
    /// The user's folder that it is written to, from the root, as the program spelt it.
    pub folder: Option<Placed<String>>,
    pub is_verbatim: bool,
    pub depends_on: Vec<Placed<ScopeId>>,
    pub variable_files: Vec<String>,
    pub required_version: Option<Placed<String>>,
    pub opentofu_version: Option<Placed<String>>,
    pub required_providers: Vec<Placed<(&'static ProviderInfo, String)>>,
    pub moved: Vec<Placed<(String, String)>>,
    /// Each address, and whether its objects are destroyed.
    pub removed: Vec<Placed<(String, bool)>>,
    pub address_imports: Vec<Placed<AddressImport>>,
    pub imports: Vec<Placed<TypeImport>>,
    pub overrides: Vec<Override>,
    pub encryption: Option<Placed<Keys>>,
    /// The keys of the `remote_state` elements that have one.
    pub decryptions: Vec<(usize, Placed<Keys>)>,
    /// The backend of each `remote_state` element, whose type says which settings are secret.
    pub read_backends: Vec<(usize, Term)>,
}

/// An import that may have no resource block yet.
#[derive(Clone)]
pub(crate) struct TypeImport {
    pub info: &'static ResourceInfo,
    pub name: String,
    pub id: Term,
    pub provider: Option<Term>,
}

/// An import whose target is written as in Terraform.
#[derive(Clone)]
pub(crate) struct AddressImport {
    pub address: String,
    pub id: Term,
    pub repeat: Option<Repeat>,
    /// The loop goes over a list.
    pub is_over_list: bool,
}

#[derive(Clone)]
pub(crate) struct ScopeRecord {
    pub id: String,
    pub parent: Option<usize>,
    pub stack: usize,
    pub at: At,
    pub naming: Option<Naming>,
    /// The naming that its elements are moved from.
    pub old_naming: Option<Placed<Naming>>,
    pub providers: Vec<Placed<Term>>,
    pub moved_from: Vec<Placed<String>>,
    pub levels: Vec<Setting>,
    /// See [`Record::retired`].
    pub retired: bool,
}

#[derive(Clone)]
pub(crate) struct Record {
    pub id: Arc<str>,
    pub scope: usize,
    pub at: At,
    pub what: What,
    /// The configured struct, or the value of a local or an output.
    pub value: Term,
    pub repeat: Option<Box<Repeat>>,
    pub meta: Option<Box<Meta>>,
    /// An aspect added it in an earlier synthesis, or it is [promised](Records::promised). It only
    /// keeps its index taken.
    pub retired: bool,
}

#[derive(Clone)]
pub(crate) enum What {
    Resource(&'static ResourceInfo, &'static Schema),
    /// The record's id is the alias, if it is `aliased`.
    Provider {
        info: &'static ProviderInfo,
        schema: &'static Schema,
        aliased: bool,
        /// It only names a configuration that the caller or the environment gives.
        is_inherited: bool,
    },
    Backend(&'static str, &'static Schema),
    Variable(Box<Declaration>),
    Local,
    Output(Box<Declaration>),
    Check,
    #[cfg_attr(not(feature = "assets"), allow(dead_code))]
    Asset(Arc<dyn crate::model::asset::Recipe>),
}

/// What a variable or an output says of itself.
#[derive(Clone)]
pub(crate) struct Declaration {
    pub shape: Shape,
    /// The type as the program wrote it, in place of the shape's. An empty one is left out.
    pub constraint: Option<&'static str>,
    pub default: Option<Placed<Term>>,
    pub description: Option<Placed<String>>,
    pub deprecated: Option<Placed<String>>,
    pub nullable: Option<bool>,
    pub sensitive: bool,
    pub ephemeral: bool,
    /// An output that other stacks can read whether or not one does now.
    pub exported: bool,
}

#[derive(Clone)]
pub(crate) struct Repeat {
    pub how: Repetition,
    pub variables: Arc<Loop>,
    /// The collection, the count or the condition.
    pub over: Term,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repetition {
    Each,
    Count,
    If,
}

impl Store {
    pub fn lock(&self) -> MutexGuard<'_, Records> {
        lock(&self.records)
    }

    /// The records, with an index that covers them all.
    pub fn indexed(&self) -> MutexGuard<'_, Records> {
        let mut records = self.lock();
        let mut index = std::mem::take(&mut records.index);
        index.catch_up(&records);
        records.index = index;
        records
    }

    pub fn owns(&self, element: &ElementId) -> bool {
        std::ptr::eq(self, element.store.as_ptr())
    }

    /// The index of the element that `term` is, if that is in this app.
    pub fn element_of(&self, term: &Term) -> Option<usize> {
        match term.form() {
            Form::Element(element) if self.owns(element) => Some(element.index),
            _ => None,
        }
    }

    pub fn own_token(&self, number: u64) {
        lock(&self.tokens).push(number);
    }

    pub fn reference(self: &Arc<Self>, index: usize) -> Term {
        Term::new(Form::Element(ElementId {
            store: Arc::downgrade(self),
            index,
        }))
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        token::forget(&lock(&self.tokens));
    }
}

impl Records {
    /// Call this after a change to anything that the [`Index`] holds.
    pub fn drop_index(&mut self) {
        self.index = Index::default();
    }

    /// A scope and those around it, from the inside out.
    pub fn ancestors(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |scope| self.scopes[*scope].parent)
    }

    /// The ids from the stack down to a scope.
    pub fn scope_ids(&self, scope: usize) -> Vec<&str> {
        let mut ids: Vec<&str> = self
            .ancestors(scope)
            .map(|scope| self.scopes[scope].id.as_str())
            .collect();
        ids.reverse();
        ids
    }

    pub fn scope_path(&self, scope: usize) -> String {
        self.scope_ids(scope).join("/")
    }

    pub fn path(&self, element: usize) -> String {
        let record = &self.elements[element];
        format!("{}/{}", self.scope_path(record.scope), record.id)
    }

    pub fn stack_of(&self, element: usize) -> usize {
        self.scopes[self.elements[element].scope].stack
    }

    /// The stack that holds the content of a module which is written in Rust.
    pub fn defining_stack(&self, module: &Schema) -> Option<usize> {
        self.stacks.iter().position(|stack| {
            stack.definition.is_some_and(|it| it.is(module)) && !self.scopes[stack.scope].retired
        })
    }

    pub fn stack_naming(&self, stack: usize) -> Naming {
        self.naming_of(self.stacks[stack].scope)
    }

    pub fn stack_scope(&self, stack: usize) -> &ScopeRecord {
        &self.scopes[self.stacks[stack].scope]
    }

    /// The line that chose where a stack's state is.
    pub fn backend_line(&self, stack: usize) -> At {
        let element = self.index.backend(stack);
        element.map_or(self.stack_scope(stack).at, |element| {
            self.elements[element].at
        })
    }

    /// Whether a record only keeps a place for an element that has not come.
    pub fn is_promised(&self, element: usize) -> bool {
        let record = &self.elements[element];
        let places = || self.promised.get(&(record.scope, record.id.clone()));
        record.retired && places().is_some_and(|places| places.contains(&element))
    }

    pub fn live_elements(&self) -> impl Iterator<Item = (usize, &Record)> {
        self.elements
            .iter()
            .enumerate()
            .filter(|(_, record)| !record.retired)
    }

    /// The elements in a scope, at any depth.
    pub fn elements_in(&self, scope: usize) -> impl Iterator<Item = usize> {
        let inside = move |record: &Record| {
            self.ancestors(record.scope)
                .any(|ancestor| ancestor == scope)
        };
        self.live_elements()
            .filter(move |(_, record)| inside(record))
            .map(|(index, _)| index)
    }

    /// Whether `term` is the outputs of a `remote_state`, or a part of them.
    pub fn is_remote_output(&self, store: &Store, term: &Term) -> bool {
        match term.steps_back().last() {
            Some((root, Access::Attribute(Key::Field(..)))) => {
                let element = store.element_of(root);
                element.is_some_and(|element| self.elements[element].is_remote_state())
            }
            _ => false,
        }
    }

    pub fn report(&mut self, element: usize, diagnostic: Diagnostic) {
        self.problems
            .push(diagnostic.in_element(element, self.path(element)));
    }
}

impl Record {
    /// The line that set one of its arguments, if it has any.
    pub fn first_argument_line(&self) -> Option<At> {
        match self.value.form() {
            Form::Struct(body) => Some(body.entries.first()?.at.unwrap_or(self.at)),
            _ => None,
        }
    }

    /// The line that set the argument `name`, or else the one that added the element.
    pub fn argument_line(&self, name: &str) -> At {
        let Form::Struct(body) = self.value.form() else {
            return self.at;
        };
        let entry = body.fields().find(|(field, _)| field.name == name);
        entry.and_then(|(_, entry)| entry.at).unwrap_or(self.at)
    }

    pub fn kind(&self) -> NodeKind {
        match &self.what {
            What::Resource(info, _) => info.kind,
            What::Provider { .. } => NodeKind::Provider,
            What::Backend(..) => NodeKind::Backend,
            What::Variable(_) => NodeKind::Variable,
            What::Local => NodeKind::Local,
            What::Output(_) => NodeKind::Output,
            What::Check => NodeKind::Check,
            What::Asset(_) => NodeKind::Asset,
        }
    }

    pub fn schema(&self) -> &'static Schema {
        match self.what {
            What::Resource(_, schema)
            | What::Provider { schema, .. }
            | What::Backend(_, schema) => schema,
            _ => &NO_FIELDS,
        }
    }

    pub fn resource(&self) -> Option<&'static ResourceInfo> {
        match self.what {
            What::Resource(info, _) => Some(info),
            _ => None,
        }
    }

    /// Whether `remote_state` added it. A user's own struct for that data source does not count.
    fn is_remote_state(&self) -> bool {
        let is_named = |info: &ResourceInfo| info.name == "terraform_remote_state";
        self.resource().is_some_and(is_named) && self.schema().is_bundled
    }

    pub fn meta(&self) -> &Meta {
        static NONE: Meta = Meta::NONE;
        self.meta.as_deref().unwrap_or(&NONE)
    }

    pub fn meta_mut(&mut self) -> &mut Meta {
        self.meta.get_or_insert_with(|| Box::new(Meta::NONE))
    }
}

impl Declaration {
    pub fn is_secret_variable(&self) -> bool {
        self.sensitive || self.shape.has_field(|field| field.sensitive)
    }

    pub fn new(shape: Shape) -> Box<Self> {
        Box::new(Self {
            shape,
            constraint: None,
            default: None,
            description: None,
            deprecated: None,
            nullable: None,
            sensitive: false,
            ephemeral: false,
            exported: false,
        })
    }
}
