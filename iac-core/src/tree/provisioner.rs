//! Provisioners and their connections, for [`Element::provisioner`](crate::Element::provisioner).
//!
//! ```
//! use iac_core::prelude::*;
//! use iac_core::provisioner::LocalExec;
//!
//! # let stack = App::new().stack("example");
//! stack.add("marker", TerraformData::builder()).provisioner(|marker| {
//!     LocalExec::builder().command("echo $ID").environment([("ID", marker.id())])
//! });
//! ```

use crate::{Block, Enum, Map};

/// When a provisioner runs.
#[derive(Enum, Clone, Copy, Debug, PartialEq, Eq)]
#[tf(rename_all = "lowercase")]
#[non_exhaustive]
pub enum When {
    /// After the object is created; the default.
    Create,
    /// Before it is destroyed. Such a provisioner can only refer to the resource itself and its key.
    Destroy,
}

/// What a provisioner's failure does.
#[derive(Enum, Clone, Copy, Debug, PartialEq, Eq)]
#[tf(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OnFailure {
    /// It fails the apply; the default.
    Fail,
    /// It is ignored.
    Continue,
}

/// `local-exec`: runs a command where the engine runs.
#[derive(Block, Clone, Debug)]
#[non_exhaustive]
pub struct LocalExec {
    /// A shell command. Pass values through `environment`, where they need no quoting.
    pub command: String,
    /// The folder to run it in, in place of the stack's.
    pub working_dir: Option<String>,
    /// The program and arguments that get the command, in place of the shell.
    pub interpreter: Option<Vec<String>>,
    /// Further environment variables.
    pub environment: Option<Map<String>>,
    /// Does not print the command.
    pub quiet: Option<bool>,
    /// When it runs.
    pub when: Option<When>,
    /// What its failure does.
    pub on_failure: Option<OnFailure>,
}

/// `remote-exec`: runs commands or scripts on the machine. Set one of the three.
#[derive(Block, Clone)]
#[non_exhaustive]
pub struct RemoteExec {
    /// Commands.
    pub inline: Option<Vec<String>>,
    /// The path of a script to copy and run.
    pub script: Option<String>,
    /// The paths of several.
    pub scripts: Option<Vec<String>>,
    /// When it runs.
    pub when: Option<When>,
    /// What its failure does.
    pub on_failure: Option<OnFailure>,
    /// A connection for this provisioner alone.
    #[tf(block)]
    pub ssh: Option<Ssh>,
    /// A connection for this provisioner alone.
    #[tf(block)]
    pub winrm: Option<WinRm>,
}

/// `file`: copies a file, a folder or some text to the machine.
#[derive(Block, Clone)]
#[non_exhaustive]
pub struct File {
    /// The path to copy.
    pub source: Option<String>,
    /// Text to write, in place of `source`.
    pub content: Option<String>,
    /// The path on the machine.
    pub destination: String,
    /// When it runs.
    pub when: Option<When>,
    /// What its failure does.
    pub on_failure: Option<OnFailure>,
    /// A connection for this provisioner alone.
    #[tf(block)]
    pub ssh: Option<Ssh>,
    /// A connection for this provisioner alone.
    #[tf(block)]
    pub winrm: Option<WinRm>,
}

/// A connection over SSH.
#[derive(Block, Clone)]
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
#[derive(Block, Clone)]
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

pub(crate) mod sealed {
    #[diagnostic::on_unimplemented(
        message = "`{Self}` is not a provisioner",
        note = "use `LocalExec`, `RemoteExec` or `File` of `iac_core::provisioner`"
    )]
    pub trait Provisioner {
        const NAME: &'static str;
    }

    #[diagnostic::on_unimplemented(
        message = "`{Self}` is not a connection",
        note = "use `Ssh` or `WinRm` of `iac_core::provisioner`"
    )]
    pub trait Connection {
        const NAME: &'static str;
    }

    macro_rules! names {
        ($($role:ident for $ty:ident = $name:literal;)*) => {$(
            impl $role for super::$ty {
                const NAME: &'static str = $name;
            }
        )*};
    }

    names! {
        Provisioner for LocalExec = "local-exec";
        Provisioner for RemoteExec = "remote-exec";
        Provisioner for File = "file";
        Connection for Ssh = "ssh";
        Connection for WinRm = "winrm";
    }
}
