//! Log groups.

use iac_aws::{CloudwatchLogGroup, CloudwatchLogGroupBuilder, CloudwatchLogGroupHandle};
use iac_core::prelude::*;

use super::naming;

const RETENTION_DAYS: u16 = 90;

#[track_caller]
pub(crate) fn named(scope: &Scope, name: Expr<String>) -> CloudwatchLogGroupHandle {
    add(scope, CloudwatchLogGroup::builder().name(name))
}

/// A group whose name follows no other, so that it stays when what writes to it is renamed.
#[track_caller]
pub(crate) fn under(scope: &Scope, folder: &str) -> CloudwatchLogGroupHandle {
    let prefix = format!("{folder}/{}", naming::prefix(scope));
    let group = add(scope, CloudwatchLogGroup::builder().name_prefix(prefix));
    group.ignore_changes(|it| it.name_prefix());
    group
}

#[track_caller]
fn add(scope: &Scope, group: CloudwatchLogGroupBuilder) -> CloudwatchLogGroupHandle {
    scope.add("logs", group.retention_in_days(RETENTION_DAYS))
}
