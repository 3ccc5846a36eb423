//! What only a stack has.

use std::fmt;
use std::ops::Deref;
use std::panic::Location;

use super::check::Check;
use super::element::Element;
use super::output::Output;
use super::scope::{Scope, configuration};
use crate::base::diagnostic::Result;
use crate::base::{Format, Placed};
use crate::model::meta::Override;
use crate::model::store::{
    AddressImport, Record, Repeat, Repetition, StackRecord, TypeImport, What,
};
use crate::model::term::{Body, Term};
use crate::schema::ResourceInfo;
use crate::synth;
use crate::typed::derived::{Backend, Block, Provider, Resource};
use crate::typed::expr::cursor::Cursor;
use crate::typed::expr::entries::{Iterable, on_entry};
use crate::typed::field::{Ref, Type};
use crate::typed::registry::schema_of;
use crate::typed::value::{Complete, IntoExpr, IntoOptional, Value};
use crate::typed::{Any, kind};

/// One configuration with one state. It is a [`Scope`], with the settings of a whole configuration.
#[derive(Clone)]
pub struct Stack(Scope);

impl Deref for Stack {
    type Target = Scope;

    fn deref(&self) -> &Scope {
        &self.0
    }
}

impl fmt::Debug for Stack {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Stack").field(&self.id()).finish()
    }
}

impl Stack {
    pub(crate) fn new(scope: Scope) -> Self {
        Self(scope)
    }

    pub(crate) fn stack_index(&self) -> usize {
        self.app.store.lock().scopes[self.index].stack
    }

    pub(crate) fn edit(&self, change: impl FnOnce(&mut StackRecord)) -> &Self {
        let stack = self.stack_index();
        change(&mut self.app.store.lock().stacks[stack]);
        self
    }

    /// Configures a provider, for every element that does not choose an alias.
    #[track_caller]
    pub fn provider<V>(&self, value: V) -> <V::Type as Block>::Handle
    where
        V: Value<Type: Provider, State: Complete>,
    {
        self.configure::<V::Type>(None, Some(value.term()))
    }

    /// Adds a further configuration of a provider. Choose it with `use_provider`.
    #[track_caller]
    pub fn provider_alias<V>(&self, alias: impl AsRef<str>, value: V) -> <V::Type as Block>::Handle
    where
        V: Value<Type: Provider, State: Complete>,
    {
        self.configure::<V::Type>(Some(alias.as_ref()), Some(value.term()))
    }

    /// The default configuration of `P` that a module gets from its caller, or a stack from the
    /// environment, to pass it on by name. Nothing is written for it.
    #[track_caller]
    pub fn inherited_provider<P: Provider>(&self) -> P::Handle {
        self.inherit::<P>(None)
    }

    /// A further configuration of `P`, which the callers of this module give with `pass_provider`.
    #[track_caller]
    pub fn inherited_provider_alias<P: Provider>(&self, alias: impl AsRef<str>) -> P::Handle {
        self.inherit::<P>(Some(alias.as_ref()))
    }

    /// It only names a configuration, so each component may ask for it.
    #[track_caller]
    fn inherit<P: Provider>(&self, alias: Option<&str>) -> P::Handle {
        let id = alias.unwrap_or(P::INFO.local_name());
        let is_same = |record: &Record| {
            let is_named = record.scope == self.index && &*record.id == id;
            is_named
                && matches!(record.what, What::Provider { schema, aliased, is_inherited: true, .. }
                    if schema.is(schema_of::<P>()) && aliased == alias.is_some())
        };
        let records = self.app.store.lock();
        let known = records.live_elements().find(|(_, it)| is_same(it));
        let known = known.map(|(element, _)| self.app.store.reference(element));
        drop(records);
        match known {
            Some(known) => P::reference(known),
            None => self.configure::<P>(alias, None),
        }
    }

    #[track_caller]
    fn configure<P: Provider>(&self, alias: Option<&str>, value: Option<Term>) -> P::Handle {
        let what = What::Provider {
            info: P::INFO,
            schema: schema_of::<P>(),
            aliased: alias.is_some(),
            is_inherited: value.is_none(),
        };
        let value = value.unwrap_or_else(|| Term::structure(Body::new(schema_of::<P>())));
        P::reference(self.insert(
            alias.unwrap_or(P::INFO.local_name()),
            what,
            configuration(value, schema_of::<P>()),
            None,
        ))
    }

    /// Sets where the state is kept. Without it, that is `iac.state/<id>.tfstate` under the root.
    #[track_caller]
    pub fn backend<V>(&self, value: V) -> <V::Type as Block>::Handle
    where
        V: Value<Type: Backend, State: Complete>,
    {
        let (name, schema) = (V::Type::NAME, schema_of::<V::Type>());
        let term = self.insert(
            name,
            What::Backend(name, schema),
            configuration(value.term(), schema),
            None,
        );
        V::Type::NEW_HANDLE(Cursor::new(term, schema))
    }

    /// Offers a value to other stacks under a fixed name, whether or not one reads it now.
    ///
    /// References cross stacks by themselves, but their export goes when the last reader does, and
    /// changes with the element's address. This one stays, and if `value` is a reference, so does the
    /// export that it would get by itself. It is also an output, for `remote_state` elsewhere.
    #[track_caller]
    pub fn export<V: Value<State: Complete>>(
        &self,
        name: impl AsRef<str>,
        value: V,
    ) -> Output<V::Type> {
        let output = self.output(name, value);
        output.declare(|declaration| declaration.exported = true);
        output
    }

    /// Deploys this stack after `other`, where no reference says so.
    #[track_caller]
    pub fn depends_on(&self, other: &Self) -> &Self {
        let other = Placed::here(other.scope_id());
        self.edit(|stack| stack.depends_on.push(other))
    }

    /// Constrains OpenTofu's version, in a file that only OpenTofu reads: `iac_version.tofu.json`.
    #[track_caller]
    pub fn required_opentofu_version(&self, constraint: impl AsRef<str>) -> &Self {
        let constraint = Placed::here(constraint.as_ref().to_owned());
        self.edit(|stack| stack.opentofu_version = Some(constraint))
    }

    /// Constrains the engine's version, on top of what the features in use need. From 1.12 on,
    /// OpenTofu takes it for Terraform's, and heeds only
    /// [`required_opentofu_version`](Self::required_opentofu_version).
    #[track_caller]
    pub fn required_version(&self, constraint: impl AsRef<str>) -> &Self {
        let constraint = Placed::here(constraint.as_ref().to_owned());
        self.edit(|stack| stack.required_version = Some(constraint))
    }

    /// Has `cargo iac` and iac-engine read values for this stack's variables from a `.tfvars` or JSON
    /// file. The path starts from the project's root. A later file overrides an earlier one.
    pub fn variable_file(&self, path: impl AsRef<str>) -> &Self {
        self.edit(|stack| stack.variable_files.push(path.as_ref().to_owned()))
    }

    /// Requires the provider `P` in these versions, in place of those that its types ask for. An
    /// empty constraint allows any.
    #[track_caller]
    pub fn require_provider<P: Provider>(&self, constraint: impl AsRef<str>) -> &Self {
        let requirement = Placed::here((P::INFO, constraint.as_ref().to_owned()));
        self.edit(|stack| stack.required_providers.push(requirement))
    }

    /// Moves state from one address to another, both written as in Terraform. For an element of
    /// this program, `moved_from` works the new address out.
    #[track_caller]
    pub fn moved(&self, from: impl AsRef<str>, to: impl AsRef<str>) -> &Self {
        let addresses = Placed::here((from.as_ref().to_owned(), to.as_ref().to_owned()));
        self.edit(|stack| stack.moved.push(addresses))
    }

    /// Forgets the resource or module at `address`, and leaves the real objects as they are.
    #[track_caller]
    pub fn removed(&self, address: impl AsRef<str>) -> &Self {
        let address = Placed::here((address.as_ref().to_owned(), false));
        self.edit(|stack| stack.removed.push(address))
    }

    /// Says that the resource or module at `address` has left the program, and that its objects are
    /// to be destroyed. That also ends the protection which it had.
    #[track_caller]
    pub fn removed_and_destroyed(&self, address: impl AsRef<str>) -> &Self {
        let address = Placed::here((address.as_ref().to_owned(), true));
        self.edit(|stack| stack.removed.push(address))
    }

    /// Imports the object `id` as a `T` called `name` that has no configuration yet, for the
    /// engine's `plan -generate-config-out`. The call can stay once the resource is written, and
    /// `name` can start with modules, as `module.db.main` does.
    #[track_caller]
    pub fn import<T: Resource<Kind = kind::Managed>>(
        &self,
        name: impl AsRef<str>,
        id: impl IntoExpr<String>,
    ) -> &Self {
        self.import_type(T::INFO, name.as_ref(), id.term(), None)
    }

    /// As [`import`](Self::import), through this configuration of the provider.
    #[track_caller]
    pub fn import_with<T: Resource<Kind = kind::Managed>>(
        &self,
        name: impl AsRef<str>,
        id: impl IntoExpr<String>,
        provider: &impl Element<Kind = kind::Provider>,
    ) -> &Self {
        let provider = Some(provider.__cursor().term());
        self.import_type(T::INFO, name.as_ref(), id.term(), provider)
    }

    #[track_caller]
    fn import_type(
        &self,
        info: &'static ResourceInfo,
        name: &str,
        id: Term,
        provider: Option<Term>,
    ) -> &Self {
        let name = name.to_owned();
        let import = Placed::here(TypeImport {
            info,
            name,
            id,
            provider,
        });
        self.edit(|stack| stack.imports.push(import))
    }

    /// Imports the object `id` to an address that is written as in Terraform, such as one in a module.
    #[track_caller]
    pub fn import_to(&self, address: impl AsRef<str>, id: impl IntoExpr<String>) -> &Self {
        self.import_address(address.as_ref(), id.term(), None, false)
    }

    /// Imports an object for each entry of `collection`. `address` is written as in Terraform, with
    /// `each.key` or `each.value` in it, and `id` gets those two.
    #[track_caller]
    pub fn import_each<C, V>(
        &self,
        address: impl AsRef<str>,
        collection: C,
        id: impl FnOnce(Ref<<C::Type as Iterable>::Key>, Ref<<C::Type as Iterable>::Item>) -> V,
    ) -> &Self
    where
        C: Value<Type: Iterable, State: Complete>,
        V: IntoExpr<String>,
    {
        let repeat = self.repeat(Repetition::Each, collection.term());
        let id = on_entry::<C::Type, _>(&repeat.variables, id).term();
        self.import_address(address.as_ref(), id, Some(repeat), C::Type::__IS_LIST)
    }

    #[track_caller]
    fn import_address(
        &self,
        address: &str,
        id: Term,
        repeat: Option<Repeat>,
        is_over_list: bool,
    ) -> &Self {
        let address = address.to_owned();
        let import = Placed::here(AddressImport {
            address,
            id,
            repeat,
            is_over_list,
        });
        self.edit(|stack| stack.address_imports.push(import))
    }

    /// Adds a `check`: the engine warns with `message` when `condition` is false.
    #[track_caller]
    pub fn check(
        &self,
        id: impl AsRef<str>,
        condition: impl IntoExpr<bool>,
        message: impl IntoExpr<String>,
    ) -> Check {
        let check = self.empty_check(id);
        check.assert(condition, message);
        check
    }

    /// Adds a `check` with no assertion yet, for one that reads its own [data source](Check::data).
    #[track_caller]
    pub fn empty_check(&self, id: impl AsRef<str>) -> Check {
        Check::new(
            self.0.clone(),
            self.insert(id.as_ref(), What::Check, Term::null(), None),
        )
    }

    /// Sets anything in the configuration, by a path from its top such as
    /// `terraform.required_providers.aws.version`. See [`Element::add_override`](crate::Element::add_override).
    #[track_caller]
    pub fn add_override(&self, path: impl AsRef<str>, value: impl IntoOptional<Any>) -> &Self {
        let change = Override::new(path.as_ref(), value.optional_term());
        self.edit(|stack| stack.overrides.extend(change))
    }

    /// Writes this stack as a reusable module, in `iac.out/modules/<id>`, with no backend and no
    /// provider configuration. An aliased provider becomes one that the caller must pass.
    pub fn emit_as_module(&self) -> &Self {
        self.edit(|stack| stack.is_module = true)
    }

    /// Writes this stack into a folder of the project instead of `iac.out`, and has the engine run
    /// there. The path starts from the root, which is `"."`.
    ///
    /// So the engine's own rules hold: without a backend, state is that folder's `terraform.tfstate`;
    /// its lock file and `terraform.tfvars` are used; and `path::module()` is that folder.
    #[track_caller]
    pub fn in_folder(&self, path: impl AsRef<str>) -> &Self {
        let path = Placed::here(path.as_ref().to_owned());
        self.edit(|stack| stack.folder = Some(path))
    }

    /// Writes only what the program says, as a port of deployed HCL needs. iac then adds no version
    /// constraint, no provider's required block, no further step to a [`moved`](Self::moved), and no
    /// mark on an output or argument that holds a secret.
    pub fn verbatim(&self) -> &Self {
        self.edit(|stack| stack.is_verbatim = true)
    }

    /// The text of `main.tf.json`, after aspects and checks. Nothing is written.
    ///
    /// # Errors
    ///
    /// Every mistake in the app, since other stacks decide what this one exports.
    #[track_caller]
    pub fn to_json(&self) -> Result<String> {
        self.text(Format::Json)
    }

    /// The text of `main.tf`, after aspects and checks. Nothing is written.
    ///
    /// # Errors
    ///
    /// As for [`to_json`](Self::to_json).
    #[track_caller]
    pub fn to_hcl(&self) -> Result<String> {
        self.text(Format::Hcl)
    }

    #[track_caller]
    fn text(&self, format: Format) -> Result<String> {
        let stack = self.stack_index();
        self.app
            .after_aspects(Location::caller(), |store, records| {
                synth::stack_text(store, records, stack, format)
            })
    }
}
