//! SQS queues.

use std::time::Duration;

use iac_aws::{SqsQueue, SqsQueueHandle, SqsQueueRedrivePolicy, SqsQueueRedrivePolicyHandle, data};
use iac_core::prelude::*;

use super::encryption::{DECRYPT, ENCRYPT, KmsKey};
use super::{Settings, store_reference, store_settings};
use crate::base::MAIN;
use crate::base::adoption::warn_of_overwriting;
use crate::base::mistake::{seconds, within};
use crate::iam::{Access, Statement};

const DAY: u64 = 24 * 60 * 60;
const LONGEST_RETENTION: u64 = 14 * DAY;
const FIFO_ENDING: &str = ".fifo";

/// An encrypted queue, with another for its dead letters if asked.
#[derive(Clone, Debug)]
pub struct Queue {
    /// Holds all that it made.
    pub scope: Scope,
    /// The queue.
    pub queue: SqsQueueHandle,
    /// The queue of [`QueueBuilder::dead_letters_after`].
    pub dead_letters: Option<Box<Queue>>,
    /// Sends the dead letters there.
    pub redrive_policy: Option<SqsQueueRedrivePolicyHandle>,
    reference: QueueRef,
}

component!(Queue => QueueRef);

impl Queue {
    /// Starts one in `scope`.
    #[track_caller]
    pub fn builder(scope: &Scope, id: impl AsRef<str>) -> QueueBuilder {
        QueueBuilder {
            settings: Settings::new(scope, id.as_ref()),
            is_fifo: false,
            visibility_timeout: 60,
            retention: 4 * DAY,
            most_receives: None,
        }
    }

    /// Looks up the queue of this name.
    #[track_caller]
    pub fn existing(scope: &Scope, id: impl AsRef<str>, name: impl IntoExpr<String>) -> QueueRef {
        let scope = scope.scope(id);
        let queue = scope.add(MAIN, data::SqsQueue::builder().name(name));
        QueueRef {
            scope,
            url: queue.url(),
            arn: queue.arn(),
            key: KmsKey::default(),
            made: None,
        }
    }
}

/// The settings of a [`Queue`].
#[derive(Debug)]
#[must_use = "it makes nothing until `build` is called"]
pub struct QueueBuilder {
    settings: Settings,
    is_fifo: bool,
    visibility_timeout: u64,
    retention: u64,
    most_receives: Option<u64>,
}

impl QueueBuilder {
    store_settings!();

    /// Keeps the messages of a group in order. Its name gets the ending `.fifo`.
    pub fn fifo(mut self) -> Self {
        self.is_fifo = true;
        self
    }

    /// How long a received message is hidden from others. The default is a minute.
    #[track_caller]
    pub fn visibility_timeout(mut self, time: Duration) -> Self {
        let scope = &self.settings.scope;
        self.visibility_timeout = seconds(scope, "the visibility timeout", time, 0..=DAY / 2);
        self
    }

    /// How long a message is kept. The default is 4 days.
    #[track_caller]
    pub fn retention(mut self, time: Duration) -> Self {
        let scope = &self.settings.scope;
        self.retention = seconds(scope, "the retention", time, 60..=LONGEST_RETENTION);
        self
    }

    /// Moves a message that was received so many times to a second queue, which keeps it 14 days.
    #[track_caller]
    pub fn dead_letters_after(mut self, receives: u16) -> Self {
        let scope = &self.settings.scope;
        self.most_receives = Some(within(
            scope,
            "the number of receives",
            receives.into(),
            1..=1000,
        ));
        self
    }

    /// Adds the queue.
    #[track_caller]
    pub fn build(self) -> Queue {
        let (settings, scope) = (&self.settings, &self.settings.scope);
        let queue = SqsQueue::builder()
            .name(settings.name.as_ref().map(|name| self.with_ending(name)))
            .name_prefix(settings.prefix())
            .fifo_queue(self.is_fifo)
            .visibility_timeout_seconds(self.visibility_timeout)
            .message_retention_seconds(self.retention)
            .kms_master_key_id(&settings.key.arn)
            .sqs_managed_sse_enabled(settings.key.arn.is_none().then_some(true));
        let queue = scope.add(MAIN, queue);
        queue.ignore_changes(|it| it.name_prefix());
        settings.guard(&queue);
        let (mut dead_letters, mut redrive_policy) = (None, None);
        if let Some(receives) = self.most_receives {
            let other = self.for_dead_letters().build();
            let policy =
                value!({ "deadLetterTargetArn": other.arn(), "maxReceiveCount": receives });
            // The queue's own argument for this would stay in force when it is dropped.
            let redrive = SqsQueueRedrivePolicy::builder().queue_url(queue.url());
            let redrive = scope.add(MAIN, redrive.redrive_policy(func::jsonencode(policy)));
            warn_of_overwriting(scope, queue.node(), redrive.node(), "redrive policy", None);
            redrive_policy = Some(redrive);
            dead_letters = Some(Box::new(other));
        }
        Queue {
            reference: QueueRef {
                scope: scope.clone(),
                url: queue.url(),
                arn: queue.arn(),
                key: settings.key.clone(),
                made: Some(queue.clone()),
            },
            scope: scope.clone(),
            queue,
            dead_letters,
            redrive_policy,
        }
    }

    #[track_caller]
    fn for_dead_letters(&self) -> Self {
        let mut builder = Queue::builder(&self.settings.scope, "dead_letters");
        builder.settings.key = self.settings.key.clone();
        builder.settings.is_disposable = self.settings.is_disposable;
        (builder.is_fifo, builder.retention) = (self.is_fifo, LONGEST_RETENTION);
        builder
    }

    fn with_ending(&self, name: &Expr<String>) -> Expr<String> {
        match self.is_fifo {
            true => template!("{}{FIFO_ENDING}", func::trimsuffix(name, FIFO_ENDING)),
            false => name.clone(),
        }
    }
}

/// A queue that the program made, or one that [exists](Queue::existing). `bind` passes its URL.
#[derive(Clone, Debug)]
pub struct QueueRef {
    scope: Scope,
    url: Expr<String>,
    arn: Expr<String>,
    key: KmsKey,
    made: Option<SqsQueueHandle>,
}

impl QueueRef {
    store_reference!(grant_send send, grant_consume consume);

    /// Its URL.
    pub fn url(&self) -> Expr<String> {
        self.url.clone()
    }

    /// Sending messages, also in batches.
    pub fn send(&self) -> Access {
        let send = Statement::allow(["sqs:SendMessage"]).on(&self.arn);
        let key = self.key.allow("sqs", ENCRYPT);
        Access::new(&self.url, [send].into_iter().chain(key))
    }

    /// Receiving messages and deleting them.
    pub fn consume(&self) -> Access {
        let consume = Statement::allow([
            "sqs:ChangeMessageVisibility",
            "sqs:DeleteMessage",
            "sqs:GetQueueAttributes",
            "sqs:ReceiveMessage",
        ]);
        let key = self.key.allow("sqs", DECRYPT);
        Access::new(&self.url, [consume.on(&self.arn)].into_iter().chain(key))
    }

    /// In seconds, if the program says.
    pub(crate) fn visibility_timeout(&self) -> Option<i64> {
        let timeout = self.made.as_ref()?.visibility_timeout_seconds_input()?;
        timeout.literal()?.as_i64()
    }
}
