//! A network as other components see it.

use std::collections::BTreeMap;

use iac_core::prelude::*;

use super::Tier;
use crate::base::mistake::refuse;

/// A network that the program made, or one that [exists](crate::Network::existing).
#[derive(Clone, Debug)]
pub struct NetworkRef {
    pub(super) scope: Scope,
    pub(super) vpc_id: Expr<String>,
    pub(super) subnets: BTreeMap<Tier, Expr<Vec<String>>>,
    /// How many zones it spans, if the program made it.
    pub(crate) zones: Option<usize>,
    /// Its private subnets are known to have no way out.
    pub(super) lacks_nat: bool,
}

impl NetworkRef {
    /// The id of its VPC.
    pub fn vpc_id(&self) -> Expr<String> {
        self.vpc_id.clone()
    }

    /// The ids of a tier's subnets. Whatever uses them also waits for their routes.
    #[track_caller]
    pub fn subnet_ids(&self, tier: Tier) -> Expr<Vec<String>> {
        if let Some(ids) = self.subnets.get(&tier) {
            return ids.clone();
        }
        let remedy = match self.zones {
            Some(_) => "add the tier to `tiers`, or use another",
            None => "name them with `with_subnets`",
        };
        refuse(
            &self.scope,
            format!("the network has no {} subnets", tier.word()),
            remedy,
        );
        Expr::new(["missing"])
    }

    /// Whether nothing in `tier` can reach AWS's APIs, unless the user adds endpoints.
    #[cfg(any(feature = "function", feature = "service"))]
    pub(crate) fn is_cut_off(&self, tier: Tier) -> bool {
        tier == Tier::Isolated || (tier == Tier::Private && self.lacks_nat)
    }

    /// Names the subnets that an existing network has in a tier.
    #[must_use]
    pub fn with_subnets(mut self, tier: Tier, ids: impl IntoExpr<Vec<String>>) -> Self {
        self.subnets.insert(tier, ids.into_expr());
        self
    }
}
