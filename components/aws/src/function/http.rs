//! An HTTP API as a trigger.

use std::collections::BTreeSet;

use iac_aws::apigatewayv2_stage::AccessLogSettings;
use iac_aws::{
    Apigatewayv2Api, Apigatewayv2ApiHandle, Apigatewayv2Integration, Apigatewayv2IntegrationHandle,
    Apigatewayv2Route, Apigatewayv2RouteHandle, Apigatewayv2Stage, Apigatewayv2StageHandle,
    CloudwatchLogGroupHandle, LambdaPermissionHandle, data,
};
use iac_core::prelude::*;

use super::FunctionRef;
use crate::base::mistake::{Mistake, refuse, reported};
use crate::base::{MAIN, Shared, logs, naming};

/// The name of the stage without a prefix, and the key of the route for what no other takes.
const DEFAULT: &str = "$default";
const METHODS: [&str; 8] = [
    "ANY", "DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT",
];
const LOGGED: [&str; 7] = [
    "requestId",
    "requestTime",
    "identity.sourceIp",
    "routeKey",
    "status",
    "responseLatency",
    "integrationErrorMessage",
];

/// An API Gateway HTTP API that deploys each change at once, and logs each request.
///
/// Anyone may call a route, until you set its `authorization_type`.
#[derive(Clone, Debug)]
pub struct HttpApi {
    /// Holds all that it made.
    pub scope: Scope,
    /// The API.
    pub api: Apigatewayv2ApiHandle,
    /// Its only stage.
    pub stage: Apigatewayv2StageHandle,
    /// The group of its access log, which keeps 90 days.
    pub logs: CloudwatchLogGroupHandle,
    reference: HttpApiRef,
}

component!(HttpApi => HttpApiRef);

impl HttpApi {
    /// Adds one with no routes.
    #[track_caller]
    pub fn new(scope: &Scope, id: impl AsRef<str>) -> Self {
        let scope = scope.scope(id);
        let api = Apigatewayv2Api::builder().protocol_type("HTTP");
        let api = scope.add(MAIN, api.name(naming::name(&scope)));
        // Under this folder, AWS lets its services write without a longer policy for each group.
        let logs = logs::under(&scope, "/aws/vendedlogs");
        let fields = LOGGED.map(|name| (name, format!("$context.{name}")));
        let log = AccessLogSettings::builder()
            .destination_arn(logs.arn())
            .format(func::jsonencode(fields));
        let stage = Apigatewayv2Stage::builder()
            .api_id(api.id())
            .name(DEFAULT)
            .auto_deploy(true)
            .put_access_log_settings(log);
        Self {
            reference: HttpApiRef {
                scope: scope.clone(),
                id: api.id(),
                url: api.api_endpoint(),
                execution_arn: api.execution_arn(),
                patterns: Shared::default(),
            },
            stage: scope.add(MAIN, stage),
            scope,
            api,
            logs,
        }
    }

    /// Looks up the API with this id.
    #[track_caller]
    pub fn existing(
        scope: &Scope,
        id: impl AsRef<str>,
        api_id: impl IntoExpr<String>,
    ) -> HttpApiRef {
        let scope = scope.scope(id);
        let api = scope.add(MAIN, data::Apigatewayv2Api::builder().api_id(api_id));
        HttpApiRef {
            scope,
            id: api.api_id(),
            url: api.api_endpoint(),
            execution_arn: api.execution_arn(),
            patterns: Shared::default(),
        }
    }
}

/// What [`HttpApiRef::route`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HttpRoute {
    /// Holds all that it made.
    pub scope: Scope,
    /// The route.
    pub route: Apigatewayv2RouteHandle,
    /// Joins the route to the function.
    pub integration: Apigatewayv2IntegrationHandle,
    /// Lets this route invoke the function.
    pub permission: LambdaPermissionHandle,
}

/// An API that the program made, or one that [exists](HttpApi::existing).
#[derive(Clone, Debug)]
pub struct HttpApiRef {
    scope: Scope,
    id: Expr<String>,
    url: Expr<String>,
    execution_arn: Expr<String>,
    patterns: Shared<BTreeSet<String>>,
}

impl HttpApiRef {
    /// Where it answers, without a final `/`.
    pub fn url(&self) -> Expr<String> {
        self.url.clone()
    }

    /// Sends requests to a function, as events of version 2.0. `key` is a method and a path, such as
    /// `GET /orders/{id}` or `ANY /files/{path+}`, or `$default` for all others.
    #[track_caller]
    pub fn route(&self, key: &str, function: &FunctionRef) -> HttpRoute {
        let mut pattern = reported(&self.scope, pattern(key)).unwrap_or(key.to_owned());
        while !self.patterns.lock().insert(pattern.clone()) {
            let message = format!("the API has a route for `{key}` already");
            refuse(&self.scope, message, "keep one of the two");
            pattern.push('?');
        }
        let scope = self.scope.scope(naming::id_for(&pattern));
        let requests = pattern
            .replace("ANY ", "*")
            .replace(' ', "")
            .replace("**", "*");
        let source = template!("{}/*/{requests}", self.execution_arn);
        let permission = function.open_to(&scope, "apigateway.amazonaws.com", source);
        let integration = Apigatewayv2Integration::builder()
            .api_id(&self.id)
            .integration_type("AWS_PROXY")
            .integration_method("POST")
            .integration_uri(function.arn())
            .payload_format_version("2.0");
        let integration = scope.add(MAIN, integration);
        let route = Apigatewayv2Route::builder()
            .api_id(&self.id)
            .route_key(key)
            .target(template!("integrations/{}", integration.id()));
        let route = scope.add(MAIN, route);
        route.depends_on(&permission);
        HttpRoute {
            scope,
            route,
            integration,
            permission,
        }
    }
}

/// The key with `*` for a parameter and `**` for a greedy one, whose names thus are in no address.
fn pattern(key: &str) -> Result<String, Mistake> {
    let wrong = |remedy| Err((format!("{key:?} is not a route"), remedy));
    let (method, path) = match key.split_once(" /") {
        _ if key == DEFAULT => return Ok(key.to_owned()),
        Some((method, path)) if METHODS.contains(&method) => (method, path),
        _ => {
            return wrong(
                "write a method in capitals and a path, as in `GET /orders/{id}`, or `$default`",
            );
        }
    };
    let is_plain = |text: &str| !text.is_empty() && !text.contains(['{', '}', '*', ' ', '?', '+']);
    let mut parts = Vec::new();
    for part in path.split('/').filter(|_| !path.is_empty()) {
        let parameter = part.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
        parts.push(match parameter {
            _ if parts.last() == Some(&"**") => return wrong("a `{name+}` must come last"),
            Some(name) if is_plain(name) => "*",
            Some(name) if name.strip_suffix('+').is_some_and(is_plain) => "**",
            None if is_plain(part) => part,
            _ => return wrong("each part of the path is plain text, `{name}` or `{name+}`, and no `/` ends it"),
        });
    }
    Ok(format!("{method} /{}", parts.join("/")))
}
