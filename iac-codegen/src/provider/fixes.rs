//! Where a provider's schema says one thing and the provider does another.

use super::schema::Block;
use crate::shape::{Member, Presence};

/// The older plugin SDK lists an optional `id` on every resource, and refuses any value for it.
/// One that a provider declares on purpose has a description.
pub(super) fn id_is_read_only(block: &Block, members: &mut [Member]) {
    let declared = |name| !block.attributes[name].description.is_empty();
    for member in members {
        if member.name == "id" && member.presence == Presence::Defaulted && !declared("id") {
            member.presence = Presence::Computed;
        }
    }
}

/// azurerm cannot be configured without a `features` block, though its schema allows none or many.
pub(super) fn azurerm_needs_features(provider_name: &str, members: &mut [Member]) {
    for member in members {
        if provider_name == "azurerm"
            && member.name == "features"
            && let (Some(nesting), Some(&shape)) = (&mut member.nesting, member.ty.named())
        {
            nesting.collection = Some("list");
            member.ty = crate::shape::ValueType::Named(shape);
            member.presence = Presence::Always;
        }
    }
}
