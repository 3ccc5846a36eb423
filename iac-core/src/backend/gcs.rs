//! Google Cloud Storage.

use iac_derive::Backend;

/// State in a Google Cloud Storage bucket, locked by an object beside it.
#[derive(Backend, Clone, Default)]
#[tf(name = "gcs")]
#[non_exhaustive]
pub struct Gcs {
    /// The bucket's name.
    pub bucket: String,
    /// The state is at `<prefix>/<workspace>.tfstate`.
    pub prefix: Option<String>,
    /// A service account's key in JSON, or the path of one.
    #[tf(sensitive)]
    pub credentials: Option<String>,
    /// An OAuth 2 token.
    #[tf(sensitive)]
    pub access_token: Option<String>,
    /// The service account to act as.
    pub impersonate_service_account: Option<String>,
    /// The chain of accounts that leads to it.
    pub impersonate_service_account_delegates: Option<Vec<String>>,
    /// Your own key for the service to encrypt with, in base64.
    #[tf(sensitive)]
    pub encryption_key: Option<String>,
    /// The name of the Cloud KMS key that it encrypts with.
    pub kms_encryption_key: Option<String>,
    /// An address in place of Google's.
    pub storage_custom_endpoint: Option<String>,
}
