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
//!
//! The types that can hold a password or a key have no `Debug`.

mod connections;
mod steps;

pub use connections::{Ssh, SshBuilder, WinRm, WinRmBuilder};
pub use steps::{
    File, FileBuilder, LocalExec, LocalExecBuilder, OnFailure, RemoteExec, RemoteExecBuilder, When,
};

pub(crate) mod sealed {
    use crate::typed::seal::Seal;

    /// A provisioner of [`provisioner`](crate::provisioner).
    #[diagnostic::on_unimplemented(
        message = "`{Self}` is not a provisioner",
        note = "use `LocalExec`, `RemoteExec` or `File` of `iac_core::provisioner`"
    )]
    pub trait Provisioner {
        /// Its name in Terraform.
        const NAME: &'static str;

        #[doc(hidden)]
        fn __sealed(_: Seal)
        where
            Self: Sized;
    }

    /// A way for a provisioner to reach a machine.
    #[diagnostic::on_unimplemented(
        message = "`{Self}` is not a connection",
        note = "use `Ssh` or `WinRm` of `iac_core::provisioner`"
    )]
    pub trait Connection {
        /// Its name in Terraform.
        const NAME: &'static str;

        #[doc(hidden)]
        fn __sealed(_: Seal)
        where
            Self: Sized;
    }

    macro_rules! names {
        ($($role:ident for $ty:ident = $name:literal;)*) => {$(
            impl $role for super::$ty {
                const NAME: &'static str = $name;

                fn __sealed(_: Seal) {}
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
