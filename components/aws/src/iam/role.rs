//! Roles, and the policy that collects their grants.

use iac_aws::{
    IamRole, IamRoleHandle, IamRolePolicy, IamRolePolicyAttachment, IamRolePolicyAttachmentHandle,
    IamRolePolicyHandle, data,
};
use iac_core::prelude::*;
use iac_core::{Dependency, DependencyTarget};

use super::statement::Owner;
use super::{Access, Grantee, Principal, Statement, policy_document};
use crate::base::mistake::{refuse, reported};
use crate::base::{MAIN, Shared, naming};

/// An IAM role. Whatever `depends_on` it also waits for its policies, those added later included.
///
/// ```
/// use iac_aws_components::{Bucket, Principal, Role};
/// use iac_core::prelude::*;
///
/// let stack = App::new().stack("reports");
/// let role = Role::new(&stack, "exporter", Principal::service("glue.amazonaws.com"));
/// Bucket::builder(&stack, "exports").build().grant_write(&role);
/// assert!(stack.to_hcl()?.contains("s3:PutObject"));
/// # Ok::<(), iac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Role {
    /// Holds all that it made.
    pub scope: Scope,
    /// The role.
    pub role: IamRoleHandle,
    reference: RoleRef,
}

component!(Role => RoleRef);

impl Role {
    /// A role that `principal` may assume.
    #[track_caller]
    pub fn new(scope: &Scope, id: impl AsRef<str>, principal: Principal) -> Self {
        let assume = Statement::allow(["sts:AssumeRole"]).by(principal);
        Self::with_trust(scope, id, [assume])
    }

    /// A role whose trust takes more, such as a condition or `sts:AssumeRoleWithWebIdentity`.
    #[track_caller]
    pub fn with_trust(
        scope: &Scope,
        id: impl AsRef<str>,
        trust: impl IntoIterator<Item = Statement>,
    ) -> Self {
        let scope = scope.scope(id);
        let role = IamRole::builder()
            .name_prefix(naming::prefix(&scope))
            .assume_role_policy(checked_document(&scope, trust, Owner::Trust));
        let role = scope.add(MAIN, role);
        role.ignore_changes(|it| it.name_prefix());
        Self {
            reference: RoleRef::new(&scope, role.name(), role.arn()),
            scope,
            role,
        }
    }

    /// Looks up the role of this name. Its grants become a policy in `scope`'s stack.
    #[track_caller]
    pub fn existing(scope: &Scope, id: impl AsRef<str>, name: impl IntoExpr<String>) -> RoleRef {
        let scope = scope.scope(id);
        let role = scope.add(MAIN, data::IamRole::builder().name(name));
        RoleRef::new(&scope, role.name(), role.arn())
    }
}

/// A role that the program made, or one that [exists](Role::existing).
#[derive(Clone, Debug)]
pub struct RoleRef {
    name: Expr<String>,
    arn: Expr<String>,
    policies: Scope,
    grants: Shared<Grants>,
}

#[derive(Debug, Default)]
struct Grants {
    statements: Vec<Statement>,
    /// IAM takes no policy without a statement, so the first grant adds it.
    policy: Option<IamRolePolicyHandle>,
}

impl RoleRef {
    #[track_caller]
    fn new(scope: &Scope, name: Expr<String>, arn: Expr<String>) -> Self {
        Self {
            name,
            arn,
            policies: scope.scope("policy"),
            grants: Shared::default(),
        }
    }

    /// Its name.
    pub fn name(&self) -> Expr<String> {
        self.name.clone()
    }

    /// Its ARN.
    pub fn arn(&self) -> Expr<String> {
        self.arn.clone()
    }

    /// Adds to the one policy that holds this role's grants. That is in the role's stack, which
    /// then follows the stack of the resource.
    #[track_caller]
    pub fn grant(&self, access: Access) -> &Self {
        self.permit(access.statements);
        self
    }

    #[track_caller]
    pub(crate) fn permit(&self, statements: impl IntoIterator<Item = Statement>) {
        let grants = &mut *self.grants.lock();
        for statement in statements {
            if reported(&self.policies, statement.check(Owner::Role)).is_some()
                && !(grants.statements.iter_mut()).any(|it| it.absorbs(&statement))
            {
                grants.statements.push(statement);
            }
        }
        let document = policy_document(grants.statements.clone());
        match &grants.policy {
            Some(policy) => _ = policy.set_policy(document),
            None if grants.statements.is_empty() => {}
            None => grants.policy = Some(self.inline("grants", document)),
        }
    }

    /// The policy that holds the grants, once there is one.
    pub fn grants(&self) -> Option<IamRolePolicyHandle> {
        self.grants.lock().policy.clone()
    }

    /// Adds an inline policy of your own statements.
    #[track_caller]
    pub fn add_policy(
        &self,
        id: impl AsRef<str>,
        statements: impl IntoIterator<Item = Statement>,
    ) -> IamRolePolicyHandle {
        let document = checked_document(&self.policies, statements, Owner::Role);
        self.inline(id.as_ref(), document)
    }

    /// Attaches a managed policy.
    #[track_caller]
    pub fn attach(
        &self,
        id: impl AsRef<str>,
        policy_arn: impl IntoExpr<String>,
    ) -> IamRolePolicyAttachmentHandle {
        let attachment = IamRolePolicyAttachment::builder().role(&self.name);
        self.policies.add(id, attachment.policy_arn(policy_arn))
    }

    /// Its name is unique, since IAM would silently overwrite another stack's policy of the same.
    #[track_caller]
    fn inline(&self, id: &str, document: Expr<String>) -> IamRolePolicyHandle {
        let policy = IamRolePolicy::builder().name_prefix("iac-");
        (self.policies).add(id, policy.role(&self.name).policy(document))
    }
}

#[track_caller]
fn checked_document(
    scope: &Scope,
    statements: impl IntoIterator<Item = Statement>,
    owner: Owner,
) -> Expr<String> {
    let statements = Vec::from_iter(statements);
    if statements.is_empty() {
        refuse(scope, "a policy has no statement", "give at least one");
    }
    for statement in &statements {
        reported(scope, statement.check(owner));
    }
    policy_document(statements)
}

impl Dependency for RoleRef {
    fn dependency_targets(&self) -> Vec<DependencyTarget> {
        self.policies.dependency_targets()
    }
}

impl Grantee for Role {
    fn acting_role(&self) -> &RoleRef {
        self
    }
}

impl Grantee for RoleRef {
    fn acting_role(&self) -> &RoleRef {
        self
    }
}
