//! Secrets in Secrets Manager.

use iac_aws::ephemeral::SecretsmanagerRandomPassword;
use iac_aws::{
    SecretsmanagerSecret, SecretsmanagerSecretHandle, SecretsmanagerSecretVersion,
    SecretsmanagerSecretVersionHandle, data,
};
use iac_core::prelude::*;

use super::encryption::{DECRYPT, ENCRYPT, KmsKey};
use super::{Settings, store_reference, store_settings};
use crate::base::MAIN;
use crate::base::adoption::warn_of_overwriting;
use crate::base::mistake::within;
use crate::iam::{Access, Statement};

const RECOVERY_DAYS: u8 = 30;

/// A secret whose value is in neither the plan nor the state. By default it starts empty, for you to
/// fill with `aws secretsmanager put-secret-value`.
#[derive(Clone, Debug)]
pub struct Secret {
    /// Holds all that it made.
    pub scope: Scope,
    /// The secret.
    pub secret: SecretsmanagerSecretHandle,
    /// The value that the program gave or generated.
    pub version: Option<SecretsmanagerSecretVersionHandle>,
    reference: SecretRef,
}

component!(Secret => SecretRef);

impl Secret {
    /// Starts one in `scope`.
    #[track_caller]
    pub fn builder(scope: &Scope, id: impl AsRef<str>) -> SecretBuilder {
        SecretBuilder {
            settings: Settings::new(scope, id.as_ref()),
            content: None,
            revision: 1,
        }
    }

    /// Looks up the secret of this name. Its value is not read.
    #[track_caller]
    pub fn existing(scope: &Scope, id: impl AsRef<str>, name: impl IntoExpr<String>) -> SecretRef {
        let scope = scope.scope(id);
        let secret = scope.add(MAIN, data::SecretsmanagerSecret::builder().name(name));
        SecretRef {
            scope,
            arn: secret.arn(),
            key: KmsKey::default(),
        }
    }
}

#[derive(Debug)]
enum Content {
    Given(Expr<String>),
    Generated { length: u64 },
}

/// The settings of a [`Secret`].
#[derive(Debug)]
#[must_use = "it makes nothing until `build` is called"]
pub struct SecretBuilder {
    settings: Settings,
    content: Option<Content>,
    revision: u32,
}

impl SecretBuilder {
    store_settings!();

    /// Fills it with so many random letters and digits. It needs version 1.11 of either engine.
    #[track_caller]
    pub fn generated(mut self, length: u16) -> Self {
        let length = within(&self.settings.scope, "the length", length.into(), 3..=4096);
        self.content = Some(Content::Generated { length });
        self
    }

    /// Fills it with a value, best from an ephemeral variable. It needs version 1.11 of either engine.
    ///
    /// The engine keeps no copy to compare with, so a new value also needs a new [`revision`](Self::revision).
    pub fn value(mut self, value: impl IntoExpr<String>) -> Self {
        self.content = Some(Content::Given(value.into_expr()));
        self
    }

    /// Raise this to write the value again, or to generate another, as of a new length. It starts at 1.
    ///
    /// Tasks that are running keep the old value until they are replaced.
    pub fn revision(mut self, revision: u32) -> Self {
        self.revision = revision;
        self
    }

    /// Adds the secret.
    #[track_caller]
    pub fn build(self) -> Secret {
        let (settings, scope) = (&self.settings, &self.settings.scope);
        let secret = SecretsmanagerSecret::builder()
            .name(&settings.name)
            .name_prefix(settings.prefix())
            .kms_key_id(&settings.key.arn)
            .recovery_window_in_days(if settings.is_disposable {
                0
            } else {
                RECOVERY_DAYS
            });
        let secret = scope.add(MAIN, secret);
        secret.ignore_changes(|it| it.name_prefix());
        settings.guard(&secret);

        let mut version = None;
        if let Some(content) = &self.content {
            let filled = SecretsmanagerSecretVersion::builder()
                .secret_id(secret.arn())
                .secret_string_wo(content.value(scope))
                .secret_string_wo_version(self.revision);
            let filled = scope.add(MAIN, filled);
            if let Content::Generated { .. } = content {
                // Even an imported version is replaced, as it has no revision.
                let instead = Some("to keep the value, drop `generated`");
                warn_of_overwriting(scope, secret.node(), filled.node(), "value", instead);
            }
            version = Some(filled);
        }
        Secret {
            reference: SecretRef {
                scope: scope.clone(),
                // The same ARN, but whoever uses it waits for the value.
                arn: version.as_ref().map_or(secret.arn(), |it| it.secret_id()),
                key: settings.key.clone(),
            },
            scope: scope.clone(),
            secret,
            version,
        }
    }
}

impl Content {
    #[track_caller]
    fn value(&self, scope: &Scope) -> Expr<String> {
        match self {
            Self::Given(value) => value.clone(),
            Self::Generated { length } => {
                let password = SecretsmanagerRandomPassword::builder()
                    .password_length(length)
                    .exclude_punctuation(true);
                scope.add(MAIN, password).random_password()
            }
        }
    }
}

/// A secret that the program made, or one that [exists](Secret::existing). `bind` passes its ARN.
#[derive(Clone, Debug)]
pub struct SecretRef {
    scope: Scope,
    arn: Expr<String>,
    key: KmsKey,
}

impl SecretRef {
    store_reference!(grant_read read, grant_write write);

    /// Getting its value.
    pub fn read(&self) -> Access {
        let actions = [
            "secretsmanager:DescribeSecret",
            "secretsmanager:GetSecretValue",
        ];
        self.access(Statement::allow(actions), DECRYPT)
    }

    /// Putting a new value.
    pub fn write(&self) -> Access {
        self.access(Statement::allow(["secretsmanager:PutSecretValue"]), ENCRYPT)
    }

    fn access(&self, statement: Statement, on_key: &[&str]) -> Access {
        let key = self.key.allow("secretsmanager", on_key);
        Access::new(&self.arn, [statement.on(&self.arn)].into_iter().chain(key))
    }
}
