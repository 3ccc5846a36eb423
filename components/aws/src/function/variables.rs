//! A function's environment variables. They are one argument, which its handle can replace too.

use std::collections::BTreeSet;

use iac_aws::{LambdaFunctionHandle, lambda_function};
use iac_core::prelude::*;

use crate::base::Shared;
use crate::base::environment::{Environment, check_name};
use crate::base::mistake::{invalid, refuse, reported};

/// The variables that Lambda sets itself, and refuses from others.
const RESERVED: &str = "AWS_ACCESS_KEY AWS_ACCESS_KEY_ID AWS_DEFAULT_REGION AWS_EXECUTION_ENV \
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE AWS_LAMBDA_FUNCTION_NAME AWS_LAMBDA_FUNCTION_VERSION \
    AWS_LAMBDA_INITIALIZATION_TYPE AWS_LAMBDA_LOG_GROUP_NAME AWS_LAMBDA_LOG_STREAM_NAME \
    AWS_LAMBDA_RUNTIME_API AWS_REGION AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN LAMBDA_RUNTIME_DIR \
    LAMBDA_TASK_ROOT";
const USE_ENV: &str = "set all variables with `env` and `bind`, and none through the handle";

#[derive(Clone, Debug)]
pub(super) struct Variables {
    function: LambdaFunctionHandle,
    values: Shared<Environment>,
}

impl Variables {
    #[track_caller]
    pub fn new(scope: &Scope, function: &LambdaFunctionHandle) -> Self {
        let variables = Self {
            function: function.clone(),
            values: Shared::default(),
        };
        let (address, values) = (function.node().address(), variables.values.clone());
        scope.add_validation(move |node| {
            if node.address() == address
                && let Some(names) = names_in(node)
                && let Some(lost) = values.lock().keys().find(|it| !names.contains(*it))
            {
                let message = format!("this drops the variable {lost}");
                node.report(invalid(message, USE_ENV).argument("environment"));
            }
        });
        variables
    }

    #[track_caller]
    pub fn set(&self, scope: &Scope, name: &str, value: Expr<String>) {
        let written = names_in(&self.function.node()).unwrap_or_default();
        let mut values = self.values.lock();
        if RESERVED.split(' ').any(|it| it == name) {
            refuse(
                scope,
                format!("Lambda sets {name} itself"),
                "use another name",
            );
        } else if reported(scope, check_name(name, &[&values])).is_some() {
            if let Some(lost) = written.iter().find(|it| !values.contains_key(*it)) {
                refuse(scope, format!("this drops the variable {lost}"), USE_ENV);
            }
            values.insert(name.to_owned(), value);
            let environment = lambda_function::Environment::builder().variables(&*values);
            self.function.put_environment(environment);
        }
    }
}

/// `None` if only the engine knows them.
fn names_in(function: &Node) -> Option<BTreeSet<String>> {
    let blocks = function.known().pop()?.get("environment").items();
    let maps = Vec::from_iter(blocks.iter().map(|it| it.get("variables")));
    let names = maps.iter().flat_map(|it| it.entries()).map(|it| it.0);
    (!maps.iter().any(|it| it.is_unknown())).then(|| names.collect())
}
