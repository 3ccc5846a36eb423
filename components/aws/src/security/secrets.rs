//! Credentials that last, or that stand in the configuration.

use iac_core::Known;

use super::compute::containers;
use super::probe::{Check, Probe, when};
use super::subject::Questions;

pub(super) const CHECKS: &[Check] = &[
    Check {
        code: "literal-secret",
        remedy: "keep it in Secrets Manager and pass its ARN; replace it if it was ever committed",
        probes: &[
            Probe {
                places: &[("aws_lambda_function", "environment")],
                test: |it| {
                    let maps = it.value.all(&["variables"]);
                    first_secret(maps.iter().flat_map(Known::entries))
                },
            },
            Probe {
                places: &[("aws_ecs_task_definition", "container_definitions")],
                test: |it| {
                    let variables = containers(it)
                        .into_iter()
                        .flat_map(|it| it.all(&["environment"]));
                    first_secret(
                        variables.filter_map(|it| Some((it.get("name").text()?, it.get("value")))),
                    )
                },
            },
        ],
    },
    Check {
        code: "long-lived-key",
        remedy: "use a role, which a workload outside AWS can assume through OIDC",
        probes: &[Probe {
            places: &[("aws_iam_access_key", "status")],
            test: |it| {
                let is_active = it.value.is_unset() || it.value.is_one_of(&["Active"]);
                when(is_active, "an access key never expires")
            },
        }],
    },
];

const PASSWORD_ENDINGS: &[&str] = &["PASSPHRASE", "PASSWD", "PASSWORD"];
const TOKEN_ENDINGS: &[&str] = &[
    "ACCESSKEY",
    "APIKEY",
    "PRIVATEKEY",
    "SECRET",
    "SECRETKEY",
    "TOKEN",
];
/// How the tokens of GitHub, GitLab, Slack and Stripe start.
const TOKEN_PREFIXES: &[&str] = &[
    "ghp_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "sk_live_",
];
/// Values of a variable such as `REQUIRE_PASSWORD`.
const SWITCHES: &[&str] = &["disabled", "enabled", "optional", "required"];
const SHORTEST_PASSWORD: usize = 6;
const SHORTEST_TOKEN: usize = 16;

fn first_secret(mut variables: impl Iterator<Item = (String, Known)>) -> Option<String> {
    let (name, _) = variables.find(|(name, value)| value.has_text(|it| is_secret(name, it)))?;
    Some(format!(
        "the variable `{name}` has a secret as literal text"
    ))
}

/// A variable of such a name often holds where the secret is kept, so the value must fit too.
fn is_secret(name: &str, value: &str) -> bool {
    let name = name.replace(['_', '-', '.'], "").to_uppercase();
    let ends_in = |endings: &[&str]| endings.iter().any(|it| name.ends_with(it));
    let fits_name = ends_in(PASSWORD_ENDINGS) && is_password(value)
        || ends_in(TOKEN_ENDINGS) && !name.contains("PUBLIC") && is_token(value);
    fits_name && !is_pointer(value)
        || TOKEN_PREFIXES.iter().any(|it| value.starts_with(it)) && is_token(value)
        || value.contains("PRIVATE KEY-----")
        || is_url_with_password(value)
}

fn is_pointer(value: &str) -> bool {
    value.starts_with("arn:")
        || value.starts_with('/')
        || value.contains("://")
        || is_placeholder(value)
}

fn is_placeholder(value: &str) -> bool {
    value.starts_with(['$', '%', '<', '{'])
}

fn is_password(value: &str) -> bool {
    let is_separator = |it: char| "-_./:".contains(it);
    let is_name = value.contains(is_separator)
        && value
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || is_separator(it));
    value.len() >= SHORTEST_PASSWORD
        && !is_name
        && !SWITCHES.contains(&value.to_lowercase().as_str())
}

/// Whether it has a long run in which letters and digits alternate more than in a name.
fn is_token(value: &str) -> bool {
    let is_random = |run: &str| {
        let numbers = run.split(char::is_alphabetic).filter(|it| !it.is_empty());
        run.len() >= SHORTEST_TOKEN && numbers.count() >= 3
    };
    value
        .split(|it: char| !it.is_ascii_alphanumeric())
        .any(is_random)
}

fn is_url_with_password(value: &str) -> bool {
    let password = || {
        let authority = value
            .split_once("://")?
            .1
            .split(['/', '?', ' ', ','])
            .next()?;
        Some(authority.rsplit_once('@')?.0.split_once(':')?.1)
    };
    password().is_some_and(|it| !it.is_empty() && !is_placeholder(it))
}
