//! Any server that stores a document, such as GitLab.

use iac_derive::Backend;

/// State behind a URL. It has no workspaces, and is locked only with `lock_address`.
#[derive(Backend, Clone, Default)]
#[tf(name = "http")]
#[non_exhaustive]
pub struct Http {
    /// The state's URL.
    pub address: String,
    /// The method that stores it. Without it, `POST`.
    pub update_method: Option<String>,
    /// The URL that locks it.
    pub lock_address: Option<String>,
    /// The method for that. Without it, `LOCK`.
    pub lock_method: Option<String>,
    /// The URL that unlocks it.
    pub unlock_address: Option<String>,
    /// The method for that. Without it, `UNLOCK`.
    pub unlock_method: Option<String>,
    /// The user for basic authentication.
    #[tf(sensitive)]
    pub username: Option<String>,
    /// That user's password.
    #[tf(sensitive)]
    pub password: Option<String>,
    /// The client's certificate.
    pub client_certificate_pem: Option<String>,
    /// That certificate's key.
    #[tf(sensitive)]
    pub client_private_key_pem: Option<String>,
    /// The certificates that the server's must chain to.
    pub client_ca_certificate_pem: Option<String>,
    /// Trusts any server.
    pub skip_cert_verification: Option<bool>,
    /// How often a failed request is repeated.
    pub retry_max: Option<u32>,
    /// The shortest wait before that, in seconds.
    pub retry_wait_min: Option<u32>,
    /// The longest wait before that, in seconds.
    pub retry_wait_max: Option<u32>,
}
