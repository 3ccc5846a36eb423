//! One container of a service.

use std::collections::BTreeMap;

use iac_aws::CloudwatchLogGroupHandle;
use iac_core::prelude::*;

use crate::base::environment::{Environment, check_name};
use crate::base::mistake::Mistake;
use crate::iam::{Access, Statement};
use crate::store::secret::SecretRef;

/// The account, the region and the repository of an image in ECR.
const IN_ECR: &str =
    r"^(\d{12})\.dkr\.ecr(?:-fips)?\.([a-z0-9-]+)\.amazonaws\.com(?:\.cn)?/([^:@]+)";
/// For an image that turns out to be elsewhere. No repository has capitals in its name.
const NO_REPOSITORY: &str = "arn:*:ecr:*:*:repository/NONE";

/// A container of a [`Service`](crate::Service). What it prints goes to the service's log group.
#[derive(Clone, Debug)]
#[must_use = "a container does nothing until it is given to a service"]
pub struct Container {
    pub(super) name: String,
    image: Expr<String>,
    pub(super) port: Option<u16>,
    environment: Environment,
    secrets: Environment,
    others: BTreeMap<String, Expr<Any>>,
    /// What its code may do.
    pub(super) to_run: Vec<Statement>,
    /// What ECS needs to get its secrets.
    to_start: Vec<Statement>,
    pub(super) mistakes: Vec<Mistake>,
}

impl Container {
    /// One that runs `image`. The service may pull it, if that is in ECR.
    pub fn new(name: impl Into<String>, image: impl IntoExpr<String>) -> Self {
        let name = name.into();
        let is_legal = |it: char| it.is_ascii_alphanumeric() || "-_".contains(it);
        let mistake = (name.is_empty() || !name.chars().all(is_legal)).then(|| {
            let message = format!("{name:?} cannot be the name of a container");
            (message, "use letters, digits, `-` and `_`")
        });
        Self {
            name,
            image: image.into_expr(),
            port: None,
            environment: Environment::new(),
            secrets: Environment::new(),
            others: BTreeMap::new(),
            to_run: Vec::new(),
            to_start: Vec::new(),
            mistakes: Vec::from_iter(mistake),
        }
    }

    /// The port that it listens on. The load balancer sends requests to the first container with one.
    pub fn port(mut self, port: u16) -> Self {
        let mistake = (
            "a container cannot listen on port 0".to_owned(),
            "name its port",
        );
        self.mistakes.extend((port == 0).then_some(mistake));
        self.port = Some(port.max(1));
        self
    }

    /// Replaces the image's `CMD`.
    pub fn command(self, words: impl IntoExpr<Vec<String>>) -> Self {
        self.set("command", words.into_expr())
    }

    /// Lets it end without stopping the task.
    pub fn optional(self) -> Self {
        self.set("essential", false)
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: &str, value: impl IntoExpr<String>) -> Self {
        self.check_variable(name);
        self.environment.insert(name.to_owned(), value.into_expr());
        self
    }

    /// Grants `access` to the service, and sets the variable `name` to the resource's name, URL or ARN.
    pub fn bind(mut self, name: &str, access: Access) -> Self {
        self.to_run.extend(access.statements);
        self.env(name, access.name)
    }

    /// Has ECS put a secret's value in the variable `name` when the task starts.
    pub fn secret(self, name: &str, secret: &SecretRef) -> Self {
        self.secret_from(name, secret, secret.arn())
    }

    /// The same for one `field` of a secret that holds a JSON object.
    pub fn secret_field(self, name: &str, secret: &SecretRef, field: &str) -> Self {
        self.secret_from(name, secret, template!("{}:{field}::", secret.arn()))
    }

    /// Sets another key of ECS's container definition, such as `healthCheck`, over what iac writes.
    /// Synthesis warns of one that ECS does not know.
    pub fn set(mut self, key: &str, value: impl IntoExpr<Any>) -> Self {
        let remedy = match key {
            "environment" => Some("add to it with `env` and `bind`"),
            "secrets" => Some("add to it with `secret` and `secret_field`"),
            "name" => Some("give it to `Container::new`"),
            _ => None,
        };
        let message = format!("`set` would replace the container's `{key}`");
        self.mistakes.extend(remedy.map(|it| (message, it)));
        self.others.insert(key.to_owned(), value.into_expr());
        self
    }

    fn secret_from(mut self, name: &str, secret: &SecretRef, source: Expr<String>) -> Self {
        self.check_variable(name);
        self.secrets.insert(name.to_owned(), source);
        self.to_start.extend(secret.read().statements);
        self
    }

    fn check_variable(&mut self, name: &str) {
        let checked = check_name(name, &[&self.environment, &self.secrets]);
        self.mistakes.extend(checked.err());
    }

    /// What ECS needs to pull the image and get the secrets.
    pub(super) fn to_start(&self) -> Vec<Statement> {
        let mut statements = self.to_start.clone();
        if (self.image.literal()).is_none_or(|image| image.contains(".dkr.ecr")) {
            let parts = func::regex(IN_ECR, &self.image).cast::<Vec<String>>();
            let [account, region, name] = [0, 1, 2].map(|index| parts.get(index));
            let repository = template!("arn:*:ecr:{region}:{account}:repository/{name}");
            let pull = Statement::allow([
                "ecr:BatchCheckLayerAvailability",
                "ecr:BatchGetImage",
                "ecr:GetDownloadUrlForLayer",
            ]);
            statements.push(pull.on(repository.try_or(NO_REPOSITORY)));
            statements.push(Statement::allow(["ecr:GetAuthorizationToken"]).on("*"));
        }
        statements
    }

    pub(super) fn definition(&self, logs: &CloudwatchLogGroupHandle) -> Expr<Any> {
        let pairs = |variables: &Environment, key: &str| -> Expr<Any> {
            let pair = |(name, value)| map! { "name" => name, key => value };
            Expr::new(Vec::from_iter(variables.iter().map(pair)))
        };
        let mapping = |port| value!({ "containerPort": port, "hostPort": port, "protocol": "tcp" });
        let options = map! {
            "awslogs-group" => logs.name(),
            "awslogs-region" => logs.region(),
            "awslogs-stream-prefix" => "ecs",
        };
        let mut keys = BTreeMap::<&str, Expr<Any>>::from([
            ("name", Expr::new(&self.name)),
            ("image", Expr::new(&self.image)),
            ("essential", Expr::new(true)),
            (
                "portMappings",
                Expr::new(Vec::from_iter(self.port.map(mapping))),
            ),
            ("environment", pairs(&self.environment, "value")),
            ("secrets", pairs(&self.secrets, "valueFrom")),
            (
                "logConfiguration",
                value!({ "logDriver": "awslogs", "options": options }),
            ),
        ]);
        keys.extend(
            self.others
                .iter()
                .map(|(key, value)| (key.as_str(), value.clone())),
        );
        Expr::new(keys)
    }
}
