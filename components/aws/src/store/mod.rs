//! The components that hold data. All are encrypted, and protected unless they are disposable.

#[cfg(feature = "bucket")]
pub(crate) mod bucket;
mod encryption;
#[cfg(feature = "queue")]
pub(crate) mod queue;
#[cfg(feature = "secret")]
pub(crate) mod secret;
#[cfg(feature = "bucket")]
pub(crate) mod state;
#[cfg(feature = "table")]
pub(crate) mod table;

use iac_core::kind::Managed;
use iac_core::prelude::*;

use self::encryption::KmsKey;

/// The settings that every store has.
#[derive(Debug)]
struct Settings {
    scope: Scope,
    name: Option<Expr<String>>,
    key: KmsKey,
    is_disposable: bool,
}

impl Settings {
    #[track_caller]
    fn new(scope: &Scope, id: &str) -> Self {
        Self {
            scope: scope.scope(id),
            name: None,
            key: KmsKey::default(),
            is_disposable: false,
        }
    }

    /// For the argument that takes the place of the name.
    fn prefix(&self) -> Option<String> {
        (self.name.is_none()).then(|| crate::base::naming::prefix(&self.scope))
    }

    #[track_caller]
    fn guard(&self, resource: &impl Element<Kind = Managed>) {
        self.key.require_arn(resource);
        self.protect(resource);
    }

    #[track_caller]
    fn protect(&self, resource: &impl Element<Kind = Managed>) {
        if !self.is_disposable {
            resource.prevent_destroy();
        }
    }
}

/// The setters of a builder's `settings`.
macro_rules! store_settings {
    () => {
        /// Its name in AWS. Without one it is named after its path, and keeps that name if it moves.
        pub fn name(mut self, name: impl IntoExpr<String>) -> Self {
            self.settings.name = Some(name.into_expr());
            self
        }

        /// Encrypts it with a KMS key of yours, given by its ARN. Grants then include the key.
        #[track_caller]
        pub fn encrypted_with(mut self, key_arn: impl IntoExpr<String>) -> Self {
            self.settings.key = KmsKey::new(&self.settings.scope, key_arn.into_expr());
            self
        }

        /// If true, it can be destroyed with all that it holds. By default it has `prevent_destroy`.
        pub fn disposable(mut self, is_disposable: bool) -> Self {
            self.settings.is_disposable = is_disposable;
            self
        }
    };
}

/// The methods of a reference with a `scope`, an `arn` and a `key`. Each pair is a method that
/// grants, and the method that gives the access.
macro_rules! store_reference {
    ($($grant:ident $access:ident),*) => {
        /// Its ARN.
        pub fn arn(&self) -> Expr<String> {
            self.arn.clone()
        }

        /// Says that an existing one is encrypted with this KMS key, so that grants include it.
        #[must_use]
        #[track_caller]
        pub fn with_key(mut self, key_arn: impl IntoExpr<String>) -> Self {
            self.key = KmsKey::new(&self.scope, key_arn.into_expr());
            self
        }

        $(
            #[doc = concat!("Grants [`", stringify!($access), "`](Self::", stringify!($access), ").")]
            #[track_caller]
            pub fn $grant(&self, grantee: &impl crate::Grantee) -> &Self {
                grantee.acting_role().grant(self.$access());
                self
            }
        )*
    };
}

use {store_reference, store_settings};
