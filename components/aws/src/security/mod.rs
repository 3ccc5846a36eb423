//! Security checks for any AWS stack, whether or not it is made of components.

mod compute;
mod encryption;
mod exposure;
mod identity;
mod ports;
mod probe;
mod secrets;
mod statement;
mod subject;
mod transport;
mod trust;

use std::cell::LazyCell;

use iac_core::{Finding, Node, NodeKind};

use self::probe::Check;
use self::subject::Subject;

const TOPICS: [&[Check]; 8] = [
    exposure::CHECKS,
    trust::CHECKS,
    identity::CHECKS,
    ports::CHECKS,
    transport::CHECKS,
    encryption::CHECKS,
    compute::CHECKS,
    secrets::CHECKS,
];

/// Warns of public data, open ports, broad policies, missing encryption and the like in one
/// element. Give it to [`Scope::add_validation`](iac_core::Scope::add_validation).
///
/// Each warning has a code, by which it can be allowed or denied. The checks go by Terraform's
/// names for types and arguments, so they cover your own derived structs too. A value that only the
/// engine knows is not judged.
///
/// ```
/// use iac_aws_components::security;
/// use iac_core::prelude::*;
///
/// #[derive(Resource)]
/// #[tf(resource = "aws_efs_file_system", provider = "hashicorp/aws")]
/// struct FileSystem {
///     encrypted: Option<bool>,
/// }
///
/// let stack = App::new().deny_warnings().stack("main");
/// stack.add_validation(security::check);
/// stack.add("scratch", FileSystem::builder()).allow("unencrypted-volume");
/// assert!(stack.to_json().is_ok());
///
/// stack.add("uploads", FileSystem::builder());
/// assert_eq!(stack.to_json().unwrap_err().diagnostics()[0].code(), "unencrypted-volume");
/// ```
pub fn check(node: &Node) {
    let Some(own_type) = type_of(node) else {
        return;
    };
    let instances = LazyCell::new(|| node.known());
    for check in checks() {
        for (_, argument, test) in check.places().filter(|it| it.0 == own_type) {
            let subjects = instances.iter();
            let mut subjects = subjects.filter_map(|it| Subject::new(node, it, argument));
            if let Some(cause) = subjects.find_map(|it| test(&it)) {
                let finding = Finding::warning(check.code, cause).remedy(check.remedy);
                node.report(finding.argument(argument));
            }
        }
    }
}

/// Each code with a type and an argument that it is about, for the tests that hold them to the
/// manual and to the provider.
#[doc(hidden)]
pub fn coverage() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    checks().flat_map(|check| check.places().map(|it| (check.code, it.0, it.1)))
}

fn checks() -> impl Iterator<Item = &'static Check> {
    TOPICS.into_iter().flatten()
}

/// The type as it is in an address, since a data source has the name of its resource.
fn type_of(node: &Node) -> Option<String> {
    let name = node.resource_type()?;
    match node.kind() {
        NodeKind::Resource => Some(name.to_owned()),
        NodeKind::Data => Some(format!("data.{name}")),
        _ => None,
    }
}
