//! Log groups.

use iac_aws::{CloudwatchLogGroup, CloudwatchLogGroupHandle};
use iac_core::prelude::*;

use super::naming;

const RETENTION_DAYS: u16 = 90;

/// A group under `folder`. Its name follows no other, so a renamed function keeps its logs.
#[track_caller]
pub(crate) fn group(scope: &Scope, folder: &str) -> CloudwatchLogGroupHandle {
    let group = CloudwatchLogGroup::builder()
        .name_prefix(format!("{folder}/{}", naming::prefix(scope)))
        .retention_in_days(RETENTION_DAYS);
    let group = scope.add("logs", group);
    group.ignore_changes(|it| it.name_prefix());
    group
}
