//! A queue as a trigger.

use iac_aws::{LambdaEventSourceMapping, LambdaEventSourceMappingHandle};
use iac_core::prelude::*;

use super::FunctionRef;
use crate::base::mistake::refuse;
use crate::store::queue::QueueRef;

impl FunctionRef {
    /// Calls it with batches of the queue's messages, which it is granted. If it answers with
    /// `batchItemFailures`, only those come again.
    #[track_caller]
    pub fn on_queue(
        &self,
        id: impl AsRef<str>,
        queue: &QueueRef,
    ) -> LambdaEventSourceMappingHandle {
        let timeout = self.made.as_ref().and_then(|it| it.timeout_input());
        if let Some(timeout) = timeout.and_then(|it| it.literal()?.as_i64())
            && let Some(hidden) = queue.visibility_timeout().filter(|it| *it < timeout)
        {
            let message = format!(
                "the queue hides a message for {hidden} seconds, and the function may take {timeout}"
            );
            let remedy = "raise the queue's `visibility_timeout`; AWS advises six times the function's timeout";
            refuse(&self.scope, message, remedy);
        }
        queue.grant_consume(self);
        let mapping = LambdaEventSourceMapping::builder()
            .function_name(&self.arn)
            .event_source_arn(queue.arn())
            .function_response_types(["ReportBatchItemFailures"]);
        let mapping = self.scope.add(id, mapping);
        mapping.depends_on(&self.role);
        mapping
    }
}
