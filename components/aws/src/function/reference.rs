//! A function as its triggers and its callers see it.

use iac_aws::{LambdaFunctionHandle, LambdaPermission, LambdaPermissionHandle};
use iac_core::prelude::*;

use crate::base::MAIN;
use crate::iam::{Access, Grantee, RoleRef, Statement};

const INVOKE: &str = "lambda:InvokeFunction";

/// A function that the program made, or one that [exists](crate::Function::existing). `bind` passes its name.
#[derive(Clone, Debug)]
pub struct FunctionRef {
    pub(super) scope: Scope,
    pub(super) role: RoleRef,
    pub(super) name: Expr<String>,
    pub(super) arn: Expr<String>,
    pub(super) made: Option<LambdaFunctionHandle>,
}

impl FunctionRef {
    /// Its name.
    pub fn name(&self) -> Expr<String> {
        self.name.clone()
    }

    /// Its ARN.
    pub fn arn(&self) -> Expr<String> {
        self.arn.clone()
    }

    /// Invoking it. A function waits for its grants, so two cannot have this of each other.
    pub fn invoke(&self) -> Access {
        Access::new(&self.name, [Statement::allow([INVOKE]).on(&self.arn)])
    }

    /// Grants [`invoke`](Self::invoke).
    #[track_caller]
    pub fn grant_invoke(&self, grantee: &impl Grantee) -> &Self {
        grantee.acting_role().grant(self.invoke());
        self
    }

    /// Lets a service invoke it, only for `source`.
    #[track_caller]
    pub(super) fn open_to(
        &self,
        scope: &Scope,
        service: &str,
        source: Expr<String>,
    ) -> LambdaPermissionHandle {
        let permission = LambdaPermission::builder()
            .action(INVOKE)
            .function_name(&self.name)
            .principal(service)
            .source_arn(source);
        let permission = scope.add(MAIN, permission);
        // It goes with the function, and the provider would not notice until the next plan.
        if let Some(function) = &self.made
            && function.node().stack_id() == scope.stack().id()
        {
            permission.replace_triggered_by(function.id());
        }
        permission
    }
}

impl Grantee for FunctionRef {
    fn acting_role(&self) -> &RoleRef {
        &self.role
    }
}
