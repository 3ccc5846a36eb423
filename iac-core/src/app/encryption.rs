//! OpenTofu's encryption of state and plans.

use std::fmt;

use super::stack::Stack;
use crate::base::Placed;
use crate::model::encryption::{Key, Keys};
use crate::model::term::Term;
use crate::typed::Any;
use crate::typed::value::IntoExpr;

/// The key that OpenTofu encrypts state and plans with, by AES-GCM. Terraform cannot do this.
///
/// A key's name is recorded in the state, so it must not change while the key is in use. Within an
/// app, one name stands for one key.
///
/// ```
/// use iac_core::prelude::*;
///
/// let stack = App::new().stack("vault");
/// let passphrase = stack.variable::<String>("passphrase");
/// passphrase.sensitive();
/// stack.encryption(Encryption::passphrase("main", &passphrase).fallback(Encryption::none()));
/// assert!(stack.to_hcl()?.contains(r#"key_provider "pbkdf2" "main""#));
/// # Ok::<(), iac_core::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "it does nothing until it is given to `Stack::encryption`"]
pub struct Encryption {
    pub(super) keys: Keys,
}

impl Encryption {
    /// A key that is derived from a passphrase of at least 16 characters.
    pub fn passphrase(name: impl AsRef<str>, passphrase: impl IntoExpr<String>) -> Self {
        Self::key_provider("pbkdf2", name).with("passphrase", passphrase.term())
    }

    /// A key from AWS KMS.
    pub fn aws_kms(
        name: impl AsRef<str>,
        key_id: impl IntoExpr<String>,
        region: impl IntoExpr<String>,
    ) -> Self {
        Self::key_provider("aws_kms", name)
            .with("kms_key_id", key_id.term())
            .with("region", region.term())
            .option("key_spec", "AES_256")
    }

    /// A key from Google Cloud KMS, by its full name.
    pub fn gcp_kms(name: impl AsRef<str>, key: impl IntoExpr<String>) -> Self {
        Self::key_provider("gcp_kms", name)
            .with("kms_encryption_key", key.term())
            .option("key_length", 32)
    }

    /// A key from any of OpenTofu's key providers, such as `openbao`. Set it up with [`option`](Self::option).
    pub fn key_provider(provider: impl AsRef<str>, name: impl AsRef<str>) -> Self {
        let key = Key {
            provider: provider.as_ref().to_owned(),
            name: name.as_ref().to_owned(),
            settings: Vec::new(),
        };
        Self {
            keys: vec![Some(key)],
        }
    }

    /// Plain text: the [`fallback`](Self::fallback) that starts to encrypt a state, or, with the old
    /// key as its fallback, the way to stop.
    pub fn none() -> Self {
        Self { keys: vec![None] }
    }

    /// Sets an option of the key's provider. [`none`](Self::none) has none.
    pub fn option(self, name: &str, value: impl IntoExpr<Any>) -> Self {
        self.with(name, value.term())
    }

    /// Also reads what was written with `old`. The next apply writes it with this key.
    pub fn fallback(mut self, old: Self) -> Self {
        self.keys.extend(old.keys);
        self
    }

    fn with(mut self, name: &str, value: Term) -> Self {
        if let Some(Some(key)) = self.keys.first_mut() {
            key.settings.retain(|(other, _)| other != name);
            key.settings.push((name.to_owned(), value));
        }
        self
    }
}

impl fmt::Debug for Encryption {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self
            .keys
            .iter()
            .map(|key| key.as_ref().map(|key| &key.name))
            .collect();
        formatter.debug_tuple("Encryption").field(&names).finish()
    }
}

impl Stack {
    /// Encrypts this stack's state and plans.
    ///
    /// A stack that reads from it gets the key's settings, and declares the same variables for them.
    #[track_caller]
    pub fn encryption(&self, encryption: Encryption) -> &Self {
        let encryption = Placed::here(encryption.keys);
        self.edit(|stack| stack.encryption = Some(encryption))
    }
}
