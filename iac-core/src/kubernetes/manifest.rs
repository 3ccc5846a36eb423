//! The arguments that a `kubernetes_manifest` has beside its object.

use std::panic::Location;

use iac_derive::Block;

use super::Kind;
use crate::app::edit::{edit, this};
use crate::app::element::Element;
use crate::base::At;
use crate::base::naming::is_name;
use crate::model::kubernetes::COMPUTED_BY_DEFAULT;
use crate::model::meta::Meta;
use crate::model::term;
use crate::model::term::{Body, Term};
use crate::schema::NodeKind;
use crate::typed::field::Ref;
use crate::typed::registry::schema_of;
use crate::typed::value::{IntoExpr, OneOrMore, converted};
use crate::typed::{Map, kind};

/// What an apply waits for. The provider takes only one of the three.
#[derive(Block, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wait {
    /// Until a Deployment, DaemonSet or StatefulSet has rolled out.
    pub rollout: Option<bool>,
    /// Until the field at each path, such as `status.phase`, matches its regular expression.
    /// `*` matches any value.
    pub fields: Option<Map<String>>,
    /// Until each of these is in `status.conditions`.
    #[tf(block)]
    pub condition: Vec<WaitCondition>,
}

/// A condition to wait for.
#[derive(Block, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WaitCondition {
    /// Such as `Ready`.
    pub r#type: String,
    /// Such as `True`.
    pub status: String,
}

/// Who the server records as the owner of the fields that are applied.
#[derive(Block, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FieldManager {
    /// `Terraform` by default.
    pub name: Option<String>,
    /// Whether to take over fields that another manager has set.
    pub force_conflicts: Option<bool>,
}

/// How long each operation may take, as in `90s` or `10m`.
#[derive(Block, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Timeouts {
    /// For creating the object, and waiting after that.
    pub create: Option<String>,
    /// For changing it, and waiting after that.
    pub update: Option<String>,
    /// For deleting it.
    pub delete: Option<String>,
}

#[derive(Block)]
struct Arguments {
    computed_fields: Option<Vec<String>>,
    #[tf(block, list)]
    field_manager: Option<FieldManager>,
    #[tf(block, list)]
    wait: Option<Wait>,
    #[tf(block, list)]
    timeouts: Option<Timeouts>,
}

/// The methods of a [`Kind`] that is in a stack, or of a loop of them. The prelude has it.
///
/// A field with the same name as one of these hides it; call it as `Manifest::wait(&handle, ..)`.
pub trait Manifest: Element<Of: Kind, Kind = kind::Managed> {
    /// Makes an apply wait for the object: `wait(|w| w.rollout(true))`.
    #[track_caller]
    fn wait<V: IntoExpr<Wait>>(&self, build: impl FnOnce(WaitBuilder) -> V) -> &Self {
        let wait = converted(&build(Wait::builder()));
        change(self, "wait", |_| wait)
    }

    /// Sets who applies the object: `field_manager(|m| m.force_conflicts(true))`.
    #[track_caller]
    fn field_manager<V: IntoExpr<FieldManager>>(
        &self,
        build: impl FnOnce(FieldManagerBuilder) -> V,
    ) -> &Self {
        let manager = converted(&build(FieldManager::builder()));
        change(self, "field_manager", |_| manager)
    }

    /// Limits how long operations take: `timeouts(|t| t.create("90s"))`.
    #[track_caller]
    fn timeouts<V: IntoExpr<Timeouts>>(&self, build: impl FnOnce(TimeoutsBuilder) -> V) -> &Self {
        let timeouts = converted(&build(Timeouts::builder()));
        change(self, "timeouts", |_| timeouts)
    }

    /// Lets the cluster change fields that are configured: `computed_fields(|it| it.spec().replicas())`.
    ///
    /// The closure returns one field, a path as text, or a tuple of those. They are added to the
    /// provider's own two, the object's labels and annotations.
    #[track_caller]
    fn computed_fields<A: OneOrMore>(&self, fields: impl FnOnce(Ref<Self::Of>) -> A) -> &Self {
        let added = Term::list(fields(this(self)).terms().iter().map(computed_path));
        change(self, "computed_fields", |earlier| {
            let defaults = || Term::list(COMPUTED_BY_DEFAULT.map(Term::text));
            earlier.unwrap_or_else(defaults).concat(added)
        })
    }

    /// Takes over the object of this kind, namespace and name that is in the cluster already, with
    /// the fields that another tool has set. The plan fails if there is none.
    ///
    /// Keep the call afterwards, or a change to a field that the other tool set is a conflict.
    #[track_caller]
    fn adopt(&self) -> &Self {
        let at = Location::caller();
        edit(self, "adopt", &[NodeKind::Resource], |meta| {
            meta.manifest.adopts = Some(at);
        })
    }

    /// Lets the object hold secrets, which plans and YAML then show in the clear.
    #[track_caller]
    fn allow_secrets(&self) -> &Self {
        edit(self, "allow_secrets", &[NodeKind::Resource], |meta| {
            meta.manifest.allows_secrets = true;
        })
    }
}

impl<E: Element<Of: Kind, Kind = kind::Managed> + ?Sized> Manifest for E {}

#[track_caller]
fn change<'a, E: Element + ?Sized>(
    element: &'a E,
    argument: &str,
    value: impl FnOnce(Option<Term>) -> Term,
) -> &'a E {
    let at = Location::caller();
    edit(element, argument, &[NodeKind::Resource], |meta| {
        set(meta, argument, value, at);
    })
}

fn set(meta: &mut Meta, argument: &str, value: impl FnOnce(Option<Term>) -> Term, at: At) {
    let empty = || Body::new(schema_of::<Arguments>());
    let body = meta.manifest.arguments.get_or_insert_with(empty);
    if let Some(index) = body.schema.index_of(argument) {
        let value = value(body.take(index));
        body.set(index, Some(value), Some(at));
    }
}

/// The server serves a CRD's kind a moment after it has stored the CRD.
#[cfg(feature = "yaml")]
#[track_caller]
pub(super) fn wait_until_established(meta: &mut Meta) {
    let wait = Wait::builder().condition(|it| it.r#type("Established").status("True"));
    set(
        meta,
        "wait",
        |_| converted::<Wait, _>(&wait),
        Location::caller(),
    );
}

fn computed_path(field: &Term) -> Term {
    match path(field)
        .as_deref()
        .and_then(|path| path.strip_prefix('.'))
    {
        Some(path) => Term::text(path),
        None if field.as_text().is_some() => field.clone(),
        None => Term::invalid(
            "this is not a field of the object",
            "return fields of the closure's own argument, with literal indices and keys",
        ),
    }
}

/// The steps from the object down to `field`, as the provider reads them.
fn path(field: &Term) -> Option<String> {
    let quoted = |key: &str| format!("[{}]", serde_json::Value::from(key));
    let (base, step) = match field.form() {
        term::Form::Payload(of) => {
            return matches!(of.form(), term::Form::This(_)).then(String::new);
        }
        term::Form::Attribute(attribute) => match attribute.1.name() {
            name if is_name(name) => (&attribute.0, format!(".{name}")),
            name => (&attribute.0, quoted(name)),
        },
        term::Form::Index(parts) => match parts[1].form() {
            term::Form::Number(index) => (&parts[0], format!("[{index}]")),
            _ => (&parts[0], quoted(parts[1].as_text()?)),
        },
        _ => return None,
    };
    Some(path(base)? + &step)
}
