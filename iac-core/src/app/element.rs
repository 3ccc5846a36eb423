//! The meta-arguments, as methods of every element's handle.

use std::panic::Location;

use super::edit::{edit, edit_any, edit_instance, placed, rename, this};
use super::imports;
use super::node::Node;
use super::scope::Scope;
use super::stack::Stack;
use crate::base::Placed;
use crate::model::levels::Level;
use crate::model::meta::{Condition, DependencyTarget, Dependent, OfInstance, Override};
use crate::model::term::locate;
use crate::provisioner::sealed::{Connection, Provisioner};
use crate::schema::NodeKind;
use crate::typed::expr::Expr;
use crate::typed::expr::cursor::Cursor;
use crate::typed::field::{Field, Ref, Type};
use crate::typed::func::arguments::ListOf;
use crate::typed::kind::has;
use crate::typed::value::{Complete, IntoExpr, IntoOptional, OneOrMore, Value, converted};
use crate::typed::{Any, kind};

const MANAGED: &[NodeKind] = &[NodeKind::Resource];
const RESOURCES: &[NodeKind] = &[NodeKind::Resource, NodeKind::Data, NodeKind::Ephemeral];

/// Something in a stack, with Terraform's meta-arguments.
///
/// Methods that speak of the resource itself take a closure over it. A field with the same name as
/// one of these hides it; call it as `Element::connection(&handle, ..)`.
pub trait Element {
    /// The type of one instance.
    type Of: Type;
    /// One of the types in [`kind`], which decides the methods that apply.
    type Kind;
    #[doc(hidden)]
    fn __cursor(&self) -> &Cursor;

    /// Adds a block or another item to a list or set of this element, at any depth:
    /// `group.append_to(group.ingress(), rule)`. The items that it has stay. An item from
    /// `condition.then(..)` is added only if the condition holds. One instance of a loop cannot be changed.
    #[track_caller]
    fn append_to<T: Type>(&self, field: impl ListOf<T>, item: impl IntoExpr<T>) -> &Self {
        (self.__cursor()).append(&field.term(), converted(&item), Location::caller());
        self
    }

    /// Silences this element's warnings with this code, even if they are denied.
    #[track_caller]
    fn allow(&self, code: impl Into<String>) -> &Self {
        let setting = Placed::here((code.into(), Level::Allow));
        edit_any(self, "allow", |meta| meta.levels.push(setting))
    }

    /// Creates this after `other`: an element, or all that is in a scope. When `other` is in another
    /// stack, that stack is deployed first.
    #[track_caller]
    fn depends_on(&self, other: &impl Dependency) -> &Self
    where
        Self::Kind: has::Dependencies,
    {
        let kinds = [RESOURCES, &[NodeKind::Module, NodeKind::Output]].concat();
        let at = Location::caller();
        let targets = other
            .dependency_targets()
            .into_iter()
            .map(|value| Placed { value, at });
        edit(self, "depends_on", &kinds, |meta| {
            meta.depends_on.extend(targets)
        })
    }

    /// Uses this configuration of its provider. A module gets it as its default one.
    #[track_caller]
    fn use_provider(&self, provider: &impl Element<Kind = kind::Provider>) -> &Self
    where
        Self::Kind: has::Provider,
    {
        let provider = Placed::here((None, provider.__cursor().term()));
        edit(
            self,
            "use_provider",
            &[RESOURCES, &[NodeKind::Module, NodeKind::Action]].concat(),
            |meta| meta.providers.push(provider),
        )
    }

    /// Passes `provider` to a module that knows it as `name`, such as `aws.alternate`.
    #[track_caller]
    fn pass_provider(
        &self,
        name: impl AsRef<str>,
        provider: &impl Element<Kind = kind::Provider>,
    ) -> &Self
    where
        Self::Kind: has::Providers,
    {
        let provider = Placed::here((Some(name.as_ref().to_owned()), provider.__cursor().term()));
        edit(self, "pass_provider", &[NodeKind::Module], |meta| {
            meta.providers.push(provider)
        })
    }

    /// Makes any plan that would destroy this fail. `iac.lock` remembers the address, so
    /// `cargo iac` also refuses after the element is renamed or deleted. To end the protection,
    /// drop this call and keep the element.
    #[track_caller]
    fn prevent_destroy(&self) -> &Self
    where
        Self::Kind: has::Lifecycle,
    {
        edit(self, "prevent_destroy", MANAGED, |meta| {
            meta.prevent_destroy = true
        })
    }

    /// Creates a replacement before the old object is destroyed.
    #[track_caller]
    fn create_before_destroy(&self) -> &Self
    where
        Self::Kind: has::Lifecycle,
    {
        edit(self, "create_before_destroy", MANAGED, |meta| {
            meta.create_before_destroy = true
        })
    }

    /// Leaves attributes alone once the object exists: one, a tuple of them, or all for `|it| it`.
    #[track_caller]
    fn ignore_changes<A: OneOrMore>(&self, attributes: impl FnOnce(Ref<Self::Of>) -> A) -> &Self
    where
        Self::Kind: has::Lifecycle,
    {
        let attributes = placed(&attributes(this(self)));
        edit(self, "ignore_changes", MANAGED, |meta| {
            meta.ignore_changes.extend(attributes)
        })
    }

    /// Replaces this when another resource, or an attribute of one, changes. A tuple gives several.
    #[track_caller]
    fn replace_triggered_by(&self, triggers: impl OneOrMore) -> &Self
    where
        Self::Kind: has::Lifecycle,
    {
        let triggers = placed(&triggers);
        edit(self, "replace_triggered_by", MANAGED, |meta| {
            meta.replace_triggered_by.extend(triggers)
        })
    }

    /// Stops the plan with `message`, before this is evaluated, unless `condition` holds.
    #[track_caller]
    fn precondition(&self, condition: impl IntoExpr<bool>, message: impl IntoExpr<String>) -> &Self
    where
        Self::Kind: has::Preconditions,
    {
        let condition = Condition::new(condition.term(), message.term());
        edit(
            self,
            "precondition",
            &[RESOURCES, &[NodeKind::Output]].concat(),
            |meta| meta.preconditions.push(condition),
        )
    }

    /// Stops the plan or apply with `message` unless `condition` holds for the result.
    #[track_caller]
    fn postcondition<C: IntoExpr<bool>>(
        &self,
        condition: impl FnOnce(Ref<Self::Of>) -> C,
        message: impl IntoExpr<String>,
    ) -> &Self
    where
        Self::Kind: has::Postconditions,
    {
        let condition = Condition::new(condition(this(self)).term(), message.term());
        edit(self, "postcondition", RESOURCES, |meta| {
            meta.postconditions.push(condition)
        })
    }

    /// Adds one of the types in [`provisioner`](crate::provisioner). They run in the order given.
    #[track_caller]
    fn provisioner<P>(&self, provisioner: impl FnOnce(Ref<Self::Of>) -> P) -> &Self
    where
        Self::Kind: has::Lifecycle,
        P: Value<Type: Provisioner, State: Complete>,
    {
        let provisioner = Placed::here((P::Type::NAME, provisioner(this(self)).term()));
        edit(self, "provisioner", MANAGED, |meta| {
            meta.provisioners.push(provisioner)
        })
    }

    /// Sets how provisioners reach the machine: [`Ssh`](crate::provisioner::Ssh) or
    /// [`WinRm`](crate::provisioner::WinRm).
    #[track_caller]
    fn connection<C>(&self, connection: impl FnOnce(Ref<Self::Of>) -> C) -> &Self
    where
        Self::Kind: has::Lifecycle,
        C: Value<Type: Connection, State: Complete>,
    {
        let connection = Placed::here((C::Type::NAME, connection(this(self)).term()));
        edit(self, "connection", MANAGED, |meta| {
            meta.connection = Some(connection)
        })
    }

    /// Adopts the existing object `id` instead of creating one. On a loop, `id` may use its key.
    /// An instance whose id is null is created.
    #[track_caller]
    fn import_from(&self, id: impl IntoExpr<String>) -> &Self
    where
        Self::Kind: has::Lifecycle,
    {
        imports::add(
            self,
            "import_from",
            NodeKind::Resource,
            None,
            (id.term(), false),
        )
    }

    /// Makes this exist only if `condition` is true at plan, at the same address. Where it does not
    /// exist it is null, so read it as `condition.then(it.id())`.
    ///
    /// It needs OpenTofu 1.11. [`Scope::add_if`] works with any engine.
    #[track_caller]
    fn enabled_if(&self, condition: impl IntoExpr<bool>) -> &Self
    where
        Self::Kind: has::Enabling,
    {
        let condition = Some(Placed::here(condition.term()));
        let kinds = [RESOURCES, &[NodeKind::Module]].concat();
        edit(self, "enabled_if", &kinds, |meta| meta.enabled = condition)
    }

    /// Takes the module from `source` instead of where its type says. With OpenTofu 1.8, variables
    /// can be part of it.
    #[track_caller]
    fn module_source(&self, source: impl IntoExpr<String>) -> &Self
    where
        Self::Kind: has::Source,
    {
        let source = Some(Placed::here(source.term()));
        edit(self, "module_source", &[NodeKind::Module], |meta| {
            meta.source = source
        })
    }

    /// The same for the version of a module from a registry.
    #[track_caller]
    fn module_version(&self, version: impl IntoExpr<String>) -> &Self
    where
        Self::Kind: has::Source,
    {
        let version = Some(Placed::here(version.term()));
        edit(self, "module_version", &[NodeKind::Module], |meta| {
            meta.version = version
        })
    }

    /// Says where this used to be, so that its state is moved and the object kept.
    ///
    /// `old` is a path of ids **from the stack down**, such as `network/main`; one from this
    /// element's scope, such as `./main`; or, if it has any other `.`,
    /// an address as in Terraform. Call it once for each place that some state may still have.
    ///
    /// A path may end in the key of one instance, as in `./db[1]` or `./db["a"]`. Without one, an
    /// instance that is moved to takes the only object at `old`, or the first of a count.
    #[track_caller]
    fn moved_from(&self, old: impl AsRef<str>) -> &Self
    where
        Self::Kind: has::State,
    {
        let (old, at) = (old.as_ref(), Location::caller());
        edit_instance(
            self.__cursor(),
            "moved_from",
            Some(&[NodeKind::Resource, NodeKind::Module]),
            &mut |meta, instance| {
                meta.moves.push(OfInstance {
                    instance,
                    value: old.to_owned(),
                    at,
                });
                true
            },
        );
        self
    }

    /// Sets or replaces what is written at `path`, such as `rule[0].port` or `tags["a.b"]`.
    /// `Expr::null()` removes it, and `None` changes nothing.
    ///
    /// Where the type does not know a name, `name.x` and `name[0].x` make a block, and `name["x"]`
    /// makes a map.
    #[track_caller]
    fn add_override(&self, path: impl AsRef<str>, value: impl IntoOptional<Any>) -> &Self {
        let change = Override::new(path.as_ref(), value.optional_term());
        edit_any(self, "add_override", |meta| meta.overrides.extend(change))
    }

    /// Gives this the name `id` in place of the one made from its path. References follow.
    #[track_caller]
    fn override_logical_id(&self, id: impl AsRef<str>) -> &Self {
        let id = Placed::here(id.as_ref().to_owned());
        rename(self, "override_logical_id", Some(id))
    }

    /// Goes back to the name made from its path.
    #[track_caller]
    fn reset_override_logical_id(&self) -> &Self {
        rename(self, "reset_override_logical_id", None)
    }

    /// A reference to an attribute that the type has no field for.
    fn get_attribute<T: Field>(&self, name: &str) -> Ref<T::Type> {
        T::Type::reference(self.__cursor().attribute(name))
    }

    /// A reference to the whole element.
    fn fqn(&self) -> Expr<Any> {
        Expr::from_term(self.__cursor().term())
    }

    /// The untyped view, which has the address and the path.
    #[track_caller]
    fn node(&self) -> Node {
        let cursor = self.__cursor();
        match (cursor.store(), locate(cursor.as_term())) {
            (Some(store), Some((element, _))) => Node::new(store, element.index),
            _ => {
                cursor.refuse(cursor.as_term(), Location::caller());
                Node::detached()
            }
        }
    }
}

/// What [`Element::depends_on`] takes: an element, a scope or a stack, or an array or `Vec` of them.
///
/// Implement it for a component, to say which of its parts others must wait for:
///
/// ```
/// use iac_core::prelude::*;
/// use iac_core::{Dependency, DependencyTarget, TerraformDataHandle};
///
/// struct Database {
///     server: TerraformDataHandle,
///     users: Scope,
/// }
///
/// impl Dependency for Database {
///     fn dependency_targets(&self) -> Vec<DependencyTarget> {
///         [self.server.dependency_targets(), self.users.dependency_targets()].concat()
///     }
/// }
///
/// let stack = App::new().stack("example");
/// let server = stack.add("server", TerraformData::builder());
/// let database = Database { server, users: stack.scope("users") };
/// database.users.add("admin", TerraformData::builder());
/// stack.add("api", TerraformData::builder()).depends_on(&database);
/// assert!(stack.to_hcl()?.contains("[terraform_data.server, terraform_data.users_admin]"));
/// # Ok::<(), iac_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be depended on",
    note = "pass a handle, a scope or a stack, not one of its attributes"
)]
pub trait Dependency {
    /// All that an element which depends on this must wait for.
    fn dependency_targets(&self) -> Vec<DependencyTarget>;
}

#[diagnostic::do_not_recommend]
impl<E: Element> Dependency for E {
    fn dependency_targets(&self) -> Vec<DependencyTarget> {
        vec![DependencyTarget(Dependent::Element(self.__cursor().term()))]
    }
}

impl Dependency for Scope {
    fn dependency_targets(&self) -> Vec<DependencyTarget> {
        vec![DependencyTarget(Dependent::Scope(self.scope_id()))]
    }
}

impl Dependency for Stack {
    fn dependency_targets(&self) -> Vec<DependencyTarget> {
        Scope::dependency_targets(self)
    }
}

impl<D: Dependency, const N: usize> Dependency for [D; N] {
    fn dependency_targets(&self) -> Vec<DependencyTarget> {
        self.iter().flat_map(D::dependency_targets).collect()
    }
}

impl<D: Dependency> Dependency for Vec<D> {
    fn dependency_targets(&self) -> Vec<DependencyTarget> {
        self.iter().flat_map(D::dependency_targets).collect()
    }
}

impl<E: Element + ?Sized> Element for &E {
    type Of = E::Of;
    type Kind = E::Kind;

    fn __cursor(&self) -> &Cursor {
        E::__cursor(self)
    }
}
