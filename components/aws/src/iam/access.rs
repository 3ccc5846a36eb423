//! What a component lets others do.

use iac_core::prelude::*;

use super::{RoleRef, Statement};

/// The permissions for one use of a resource, and the name by which code finds it.
///
/// Components give these out, as in `table.read()`. Make your own for any other resource:
///
/// ```
/// use iac_aws_components::{Access, Statement};
///
/// let topic = "arn:aws:sns:eu-west-1:123456789012:alerts";
/// let publish = Access::new(topic, [Statement::allow(["sns:Publish"]).on(topic)]);
/// ```
#[derive(Clone, Debug)]
#[must_use = "it allows nothing until it is given to `grant` or `bind`"]
pub struct Access {
    pub(crate) name: Expr<String>,
    pub(crate) statements: Vec<Statement>,
}

impl Access {
    /// `name` is what `bind` puts in the environment.
    pub fn new(
        name: impl IntoExpr<String>,
        statements: impl IntoIterator<Item = Statement>,
    ) -> Self {
        Self {
            name: name.into_expr(),
            statements: statements.into_iter().collect(),
        }
    }

    /// With the permissions of `other` too, and this one's name.
    pub fn and(mut self, other: Self) -> Self {
        self.statements.extend(other.statements);
        self
    }
}

/// Something that acts through a role: a role, a function or a service.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be granted anything",
    note = "pass a `Function`, a `Service` or a `Role`; `Role::existing` wraps any other role"
)]
pub trait Grantee {
    /// The role that gets its grants.
    fn acting_role(&self) -> &RoleRef;
}
