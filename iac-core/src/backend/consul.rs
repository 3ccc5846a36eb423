//! Consul's key-value store.

use iac_derive::Backend;

/// State under a key in Consul, locked by a session.
#[derive(Backend, Clone, Default)]
#[tf(name = "consul")]
#[non_exhaustive]
pub struct Consul {
    /// The key.
    pub path: String,
    /// The agent, as `host:port`.
    pub address: Option<String>,
    /// `http` or `https`.
    pub scheme: Option<String>,
    /// The datacenter. Without it, the agent's.
    pub datacenter: Option<String>,
    /// An ACL token.
    #[tf(sensitive)]
    pub access_token: Option<String>,
    /// `user:password` for basic authentication.
    #[tf(sensitive)]
    pub http_auth: Option<String>,
    /// Compresses the state.
    pub gzip: Option<bool>,
    /// `false` turns locking off.
    pub lock: Option<bool>,
    /// A file of root certificates.
    pub ca_file: Option<String>,
    /// A file with the client's certificate.
    pub cert_file: Option<String>,
    /// A file with that certificate's key.
    pub key_file: Option<String>,
}
