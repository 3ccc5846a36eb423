//! Statements, roles, and the access that one component gives another.

mod access;
mod condition;
mod role;
mod statement;

pub use self::access::{Access, Grantee};
pub use self::condition::{Condition, Operator};
pub use self::role::{Role, RoleRef};
pub(crate) use self::statement::Owner;
pub use self::statement::{Principal, Statement, policy_document};
