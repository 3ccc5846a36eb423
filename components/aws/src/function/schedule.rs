//! A schedule as a trigger.

use std::time::Duration;

use iac_aws::{
    CloudwatchEventRule, CloudwatchEventRuleHandle, CloudwatchEventTarget,
    CloudwatchEventTargetHandle, LambdaPermissionHandle,
};
use iac_core::prelude::*;

use super::FunctionRef;
use crate::base::mistake::{Mistake, reported};
use crate::base::{MAIN, naming};

/// When a function is called.
#[derive(Clone, Debug)]
pub struct Schedule(Result<String, Mistake>);

impl Schedule {
    /// At a fixed interval of whole minutes.
    pub fn every(interval: Duration) -> Self {
        let minutes = interval.as_secs() / 60;
        Self(match minutes {
            _ if minutes == 0 || interval != Duration::from_secs(minutes * 60) => Err((
                format!("a schedule cannot repeat every {interval:?}"),
                "give whole minutes",
            )),
            1 => Ok("rate(1 minute)".to_owned()),
            _ => Ok(format!("rate({minutes} minutes)")),
        })
    }

    /// At the times in UTC of EventBridge's cron: minute, hour, day of the month, month, day of the
    /// week and year. `0 3 * * ? *` is each night at three.
    pub fn cron(fields: &str) -> Self {
        let parts = Vec::from_iter(fields.split_whitespace());
        let is_below = |field: &str, limit: u32| {
            let numbers = field.split([',', '-', '/']);
            numbers
                .into_iter()
                .all(|it| it == "*" || it.parse().is_ok_and(|it: u32| it < limit))
        };
        let remedy = match parts[..] {
            [_, _, day, _, weekday, _] if (day == "?") == (weekday == "?") => {
                "exactly one of the two days must be `?`, as in `0 3 * * ? *`"
            }
            [minute, hour, _, _, _, _] if is_below(minute, 60) && is_below(hour, 24) => {
                return Self(Ok(format!("cron({})", parts.join(" "))));
            }
            [_, _, _, _, _, _] => "it starts with the minute, 0 to 59, and the hour, 0 to 23",
            _ => "it has six fields, the last of them the year, as in `0 3 * * ? *`",
        };
        Self(Err((format!("{fields:?} is not a schedule"), remedy)))
    }
}

/// What [`FunctionRef::on_schedule`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScheduleTrigger {
    /// Holds all that it made.
    pub scope: Scope,
    /// The rule, which has the schedule.
    pub rule: CloudwatchEventRuleHandle,
    /// Joins the rule to the function. Its `input` replaces the event.
    pub target: CloudwatchEventTargetHandle,
    /// Lets this rule invoke the function.
    pub permission: LambdaPermissionHandle,
}

impl FunctionRef {
    /// Calls it on a schedule.
    #[track_caller]
    pub fn on_schedule(&self, id: impl AsRef<str>, schedule: Schedule) -> ScheduleTrigger {
        let scope = self.scope.scope(id);
        let rule = CloudwatchEventRule::builder()
            .name_prefix(naming::prefix(&scope))
            .schedule_expression(reported(&scope, schedule.0).unwrap_or_default());
        let rule = scope.add(MAIN, rule);
        rule.ignore_changes(|it| it.name_prefix());
        let permission = self.open_to(&scope, "events.amazonaws.com", rule.arn());
        let target = CloudwatchEventTarget::builder().rule(rule.name());
        let target = scope.add(MAIN, target.arn(&self.arn));
        target.depends_on(&permission);
        ScheduleTrigger {
            scope,
            rule,
            target,
            permission,
        }
    }
}
