//! A function with its code, role and log group.

use std::time::Duration;

use iac_aws::{CloudwatchLogGroupHandle, LambdaFunction, LambdaFunctionHandle, data};
use iac_core::AssetHandle;
use iac_core::prelude::*;

use super::FunctionRef;
use super::build::{BOOTSTRAP, Binary, RUNTIME};
use super::variables::Variables;
use crate::base::mistake::{seconds, within};
use crate::base::{Architecture, MAIN, logs, naming};
use crate::iam::{Access, Grantee, Principal, Role, RoleRef, Statement};

const LOG_FOLDER: &str = "/aws/lambda/";

/// A binary of the Cargo workspace as a Lambda function. `app.synth()` builds it with cargo-lambda;
/// tests and `cargo iac list` do not.
#[derive(Clone, Debug)]
pub struct Function {
    /// Holds all that it made.
    pub scope: Scope,
    /// The function. Name it on the builder, so that its log group matches, and set its variables
    /// with [`env`](Self::env), which writes all of `environment`.
    pub function: LambdaFunctionHandle,
    /// Its role, which may write its logs and do what it is granted.
    pub role: Role,
    /// Its log group, which keeps 90 days.
    pub logs: CloudwatchLogGroupHandle,
    /// The zip.
    pub code: AssetHandle,
    /// Its security group, if it is in a network.
    #[cfg(feature = "network")]
    pub firewall: Option<crate::Firewall>,
    variables: Variables,
    reference: FunctionRef,
}

component!(Function => FunctionRef);

impl Function {
    /// Starts one in `scope`. `binary` is a name that `cargo build --bin` takes.
    #[track_caller]
    pub fn builder(
        scope: &Scope,
        id: impl AsRef<str>,
        binary: impl Into<String>,
    ) -> FunctionBuilder {
        FunctionBuilder {
            scope: scope.scope(id),
            binary: Binary {
                name: binary.into(),
                architecture: Architecture::default(),
                features: Vec::new(),
            },
            name: None,
            memory: 256,
            timeout: 10,
            #[cfg(feature = "network")]
            placement: None,
        }
    }

    /// Looks up the function of this name, and its role.
    #[track_caller]
    pub fn existing(
        scope: &Scope,
        id: impl AsRef<str>,
        name: impl IntoExpr<String>,
    ) -> FunctionRef {
        let scope = scope.scope(id);
        let function = scope.add(MAIN, data::LambdaFunction::builder().function_name(name));
        // A role's ARN ends in its path and its name.
        let role = func::basename(function.role());
        FunctionRef {
            role: Role::existing(&scope, "role", role),
            name: function.function_name(),
            arn: function.arn(),
            made: None,
            scope,
        }
    }

    /// Sets an environment variable.
    #[track_caller]
    pub fn env(&self, name: &str, value: impl IntoExpr<String>) -> &Self {
        self.variables.set(&self.scope, name, value.into_expr());
        self
    }

    /// Grants `access`, and sets the variable `name` to the resource's name, URL or ARN.
    #[track_caller]
    pub fn bind(&self, name: &str, access: Access) -> &Self {
        self.env(name, &access.name).role.grant(access);
        self
    }
}

impl Grantee for Function {
    fn acting_role(&self) -> &RoleRef {
        &self.role
    }
}

/// The settings of a [`Function`].
#[derive(Debug)]
#[must_use = "it makes nothing until `build` is called"]
pub struct FunctionBuilder {
    pub(super) scope: Scope,
    binary: Binary,
    name: Option<Expr<String>>,
    memory: u64,
    timeout: u64,
    #[cfg(feature = "network")]
    pub(super) placement: Option<super::placement::Placement>,
}

impl FunctionBuilder {
    /// Its name in AWS. Without one it is named after its path, and keeps that name if it moves.
    pub fn name(mut self, name: impl IntoExpr<String>) -> Self {
        self.name = Some(name.into_expr());
        self
    }

    /// Its memory in MB, which also decides its share of processors. The default is 256.
    #[track_caller]
    pub fn memory(mut self, megabytes: u32) -> Self {
        self.memory = within(
            &self.scope,
            "the memory in MB",
            megabytes.into(),
            128..=10_240,
        );
        self
    }

    /// How long one call may take. The default is 10 seconds.
    #[track_caller]
    pub fn timeout(mut self, time: Duration) -> Self {
        self.timeout = seconds(&self.scope, "the timeout", time, 1..=900);
        self
    }

    /// What it is built for and runs on. The default is x86-64.
    pub fn architecture(mut self, architecture: Architecture) -> Self {
        self.binary.architecture = architecture;
        self
    }

    /// Adds Cargo features to build the binary with.
    pub fn features(mut self, features: impl IntoIterator<Item = impl Into<String>>) -> Self {
        (self.binary.features).extend(features.into_iter().map(Into::into));
        self
    }

    /// Adds the function.
    #[track_caller]
    pub fn build(self) -> Function {
        let (scope, binary) = (self.scope, self.binary);
        let architecture = match binary.architecture {
            Architecture::X86_64 => "x86_64",
            Architecture::Arm64 => "arm64",
        };
        let code = scope.built_asset("code", binary.key(), move |root| binary.build(root));
        let (name, logs) = name_and_logs(&scope, self.name);
        let role = Role::new(&scope, "role", Principal::service("lambda.amazonaws.com"));
        role.permit([Statement::to_write_logs(&logs.arn())]);

        let function = LambdaFunction::builder()
            .function_name(name)
            .role(role.arn())
            .runtime(RUNTIME)
            .handler(BOOTSTRAP)
            .architectures([architecture])
            .filename(code.path())
            .source_code_hash(code.base64sha256())
            .memory_size(self.memory)
            .timeout(self.timeout);
        let function = scope.add(MAIN, function);
        function.depends_on(&*role);
        #[cfg(feature = "network")]
        let mut firewall = None;
        #[cfg(feature = "network")]
        if let Some(placement) = self.placement {
            firewall = Some(placement.apply(&scope, &function, &role));
        }
        Function {
            reference: FunctionRef {
                scope: scope.clone(),
                role: RoleRef::clone(&role),
                name: function.function_name(),
                arn: function.arn(),
                made: Some(function.clone()),
            },
            #[cfg(feature = "network")]
            firewall,
            variables: Variables::new(&scope, &function),
            scope,
            function,
            role,
            logs,
            code,
        }
    }
}

/// Lambda writes to the group of the function's name. So a default name is kept by the group, and
/// the two still match if the function is replaced after a move.
#[track_caller]
fn name_and_logs(
    scope: &Scope,
    given: Option<Expr<String>>,
) -> (Expr<String>, CloudwatchLogGroupHandle) {
    let name = given.clone().unwrap_or_else(|| naming::name(scope));
    let logs = logs::named(scope, template!("{LOG_FOLDER}{name}"));
    if given.is_none() {
        logs.ignore_changes(|it| it.name());
    }
    (
        given.unwrap_or(func::trimprefix(logs.name(), LOG_FOLDER)),
        logs,
    )
}
