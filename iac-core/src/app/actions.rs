//! Terraform's actions, as a resource's changes invoke them.

use std::panic::Location;

use super::edit::edit;
use super::element::Element;
use crate::model::meta::ActionTrigger;
use crate::model::term::Term;
use crate::schema::NodeKind;
use crate::typed::kind::{self, has};
use crate::typed::value::IntoExpr;

/// When a resource invokes an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Moment {
    /// Before it is created.
    BeforeCreate,
    /// After it is created.
    AfterCreate,
    /// Before it is changed in place.
    BeforeUpdate,
    /// After it is changed in place.
    AfterUpdate,
}

impl Moment {
    fn name(self) -> &'static str {
        match self {
            Self::BeforeCreate => "before_create",
            Self::AfterCreate => "after_create",
            Self::BeforeUpdate => "before_update",
            Self::AfterUpdate => "after_update",
        }
    }
}

/// The methods of a resource that invoke an action. The prelude has it. They need Terraform 1.14.
pub trait Trigger: Element<Kind: has::Lifecycle> {
    /// Invokes `action` at these moments. Several are invoked in the order given.
    #[track_caller]
    fn trigger(
        &self,
        moments: impl IntoIterator<Item = Moment>,
        action: &impl Element<Kind = kind::Action>,
    ) -> &Self {
        add(self, None, moments, action)
    }

    /// The same, if `condition` is true at plan.
    #[track_caller]
    fn trigger_if(
        &self,
        condition: impl IntoExpr<bool>,
        moments: impl IntoIterator<Item = Moment>,
        action: &impl Element<Kind = kind::Action>,
    ) -> &Self {
        add(self, Some(condition.term()), moments, action)
    }
}

impl<E: Element<Kind: has::Lifecycle> + ?Sized> Trigger for E {}

#[track_caller]
fn add<'a, E: Element + ?Sized>(
    element: &'a E,
    condition: Option<Term>,
    moments: impl IntoIterator<Item = Moment>,
    action: &impl Element,
) -> &'a E {
    let trigger = ActionTrigger {
        events: moments.into_iter().map(Moment::name).collect(),
        action: action.__cursor().term(),
        condition,
        at: Location::caller(),
    };
    edit(element, "trigger", &[NodeKind::Resource], |meta| {
        meta.action_triggers.push(trigger);
    })
}
