//! Wrong settings, as diagnostics.

use std::ops::RangeInclusive;
use std::time::Duration;

use iac_core::{Finding, Scope};

/// What is wrong, and the remedy.
pub(crate) type Mistake = (String, &'static str);

#[track_caller]
pub(crate) fn refuse(scope: &Scope, message: impl Into<String>, remedy: impl Into<String>) {
    scope.report(invalid(message, remedy));
}

pub(crate) fn invalid(message: impl Into<String>, remedy: impl Into<String>) -> Finding {
    Finding::error("invalid-component", message).remedy(remedy)
}

/// The value of `result`, or `None` once its mistake is reported.
#[track_caller]
pub(crate) fn reported<T>(scope: &Scope, result: Result<T, Mistake>) -> Option<T> {
    match result {
        Ok(value) => Some(value),
        Err((message, remedy)) => {
            refuse(scope, message, remedy);
            None
        }
    }
}

/// Warns of something that deploys, and that traffic will not reach or leave.
#[track_caller]
pub(crate) fn unreachable(scope: &Scope, message: impl Into<String>, remedy: &str) {
    scope.report(Finding::warning("unreachable", message).remedy(remedy));
}

/// `value`, or the nearest that is `allowed`, so that one mistake gives one message.
#[track_caller]
pub(crate) fn within(scope: &Scope, what: &str, value: u64, allowed: RangeInclusive<u64>) -> u64 {
    let (least, most) = (*allowed.start(), *allowed.end());
    if !allowed.contains(&value) {
        let remedy = format!("AWS takes {least} to {most}");
        refuse(scope, format!("{what} cannot be {value}"), remedy);
    }
    value.clamp(least, most)
}

/// The same for a time in whole seconds.
#[track_caller]
pub(crate) fn seconds(
    scope: &Scope,
    what: &str,
    time: Duration,
    allowed: RangeInclusive<u64>,
) -> u64 {
    if time.subsec_nanos() == 0 {
        return within(
            scope,
            &format!("{what} in seconds"),
            time.as_secs(),
            allowed,
        );
    }
    refuse(
        scope,
        format!("{what} cannot be {time:?}"),
        "give whole seconds",
    );
    *allowed.start()
}
