//! Functions on IP networks, which are written as `10.0.0.0/16`.

use super::variadic;
use crate::base::Number;
use crate::typed::expr::Expr;
use crate::typed::value::{IntoExpr, Variadic};

functions! {
    /// Whether an address or a smaller network is inside `network`. Only OpenTofu has it.
    fn cidrcontains(network: String, inner: String) -> bool;
    /// The address at `position` in the network. A negative position counts from the end.
    fn cidrhost(network: String, position: Number) -> String;
    /// The mask of an IPv4 network, such as `255.255.0.0`.
    fn cidrnetmask(network: String) -> String;
    /// The subnet at `position` among those whose prefix is longer by `new_bits`.
    fn cidrsubnet(network: String, new_bits: Number, position: Number) -> String;
}

/// Subnets that follow one another, each with a prefix that is longer by its item of `new_bits`.
pub fn cidrsubnets(
    network: impl IntoExpr<String>,
    new_bits: impl Variadic<Number>,
) -> Expr<Vec<String>> {
    Expr::from_term(variadic(
        "cidrsubnets",
        [network.term()],
        new_bits.list_term(),
        0,
    ))
}
