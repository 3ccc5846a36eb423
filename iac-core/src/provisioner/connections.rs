//! How a provisioner reaches its machine.

use iac_derive::Block;

/// A connection over SSH.
#[derive(Block, Clone, Default)]
#[non_exhaustive]
pub struct Ssh {
    /// The machine's address.
    pub host: String,
    /// Its port, if not 22.
    pub port: Option<u16>,
    /// The user, if not `root`.
    pub user: Option<String>,
    /// The user's password.
    #[tf(sensitive)]
    pub password: Option<String>,
    /// How long to wait for the machine, such as `10m`.
    pub timeout: Option<String>,
    /// Where scripts are copied to.
    pub script_path: Option<String>,
    /// The text of a private key.
    #[tf(sensitive)]
    pub private_key: Option<String>,
    /// The text of the key's signed certificate.
    pub certificate: Option<String>,
    /// Whether to ask the SSH agent.
    pub agent: Option<bool>,
    /// The agent's identity to prefer.
    pub agent_identity: Option<String>,
    /// The machine's public key, to verify it.
    pub host_key: Option<String>,
    /// `unix` or `windows`.
    pub target_platform: Option<String>,
    /// A machine to connect through.
    pub bastion_host: Option<String>,
    /// Its public key.
    pub bastion_host_key: Option<String>,
    /// Its port.
    pub bastion_port: Option<u16>,
    /// The user there.
    pub bastion_user: Option<String>,
    /// That user's password.
    #[tf(sensitive)]
    pub bastion_password: Option<String>,
    /// That user's private key.
    #[tf(sensitive)]
    pub bastion_private_key: Option<String>,
    /// That key's certificate.
    pub bastion_certificate: Option<String>,
    /// The scheme of a proxy to connect through.
    pub proxy_scheme: Option<String>,
    /// The proxy's address.
    pub proxy_host: Option<String>,
    /// The proxy's port.
    pub proxy_port: Option<u16>,
    /// The user at the proxy.
    pub proxy_user_name: Option<String>,
    /// That user's password.
    #[tf(sensitive)]
    pub proxy_user_password: Option<String>,
}

/// A connection over WinRM.
#[derive(Block, Clone, Default)]
#[non_exhaustive]
pub struct WinRm {
    /// The machine's address.
    pub host: String,
    /// Its port, if not 5985.
    pub port: Option<u16>,
    /// The user, if not `Administrator`.
    pub user: Option<String>,
    /// Uses HTTPS.
    pub https: Option<bool>,
    /// Does not verify the certificate.
    pub insecure: Option<bool>,
    /// Signs in with NTLM.
    pub use_ntlm: Option<bool>,
    /// The certificate of the authority to trust.
    pub cacert: Option<String>,
    /// The user's password.
    #[tf(sensitive)]
    pub password: Option<String>,
    /// Where scripts are copied to.
    pub script_path: Option<String>,
    /// How long to wait for the machine, such as `10m`.
    pub timeout: Option<String>,
}
