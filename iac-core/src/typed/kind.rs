//! What sort of thing an [`Element`](crate::Element) is, so that a meta-argument that does not
//! apply to it is a compile error.
//!
//! Name one to write a function over many types:
//!
//! ```
//! use iac_core::{kind, prelude::*};
//!
//! fn protect(resource: &impl Element<Kind = kind::Managed>) {
//!     resource.prevent_destroy();
//! }
//! ```

macro_rules! kinds {
    ($($name:ident: $docs:literal,)*) => {$(
        #[doc = $docs]
        #[derive(Debug)]
        pub enum $name {}
    )*};
}

kinds! {
    Managed: "A resource.",
    Data: "A data source.",
    Ephemeral: "An ephemeral resource.",
    Module: "A module call.",
    Provider: "A provider's configuration.",
    Backend: "A backend's configuration.",
    Variable: "An input variable.",
    Output: "An output.",
    Nested: "A nested block or object, which is no element.",
    Unknown: "A [`Node`](crate::Node): every method compiles, and synthesis checks it.",
}

/// Kept out of reach, so that the set of kinds can grow.
pub(crate) mod has {
    use super::{Data, Ephemeral, Managed, Module, Output, Unknown};

    macro_rules! capabilities {
        ($($name:ident for $($kind:ident)*: $message:literal,)*) => {$(
            #[diagnostic::on_unimplemented(message = $message, label = "not on this element")]
            pub trait $name {}
            impl $name for Unknown {}
            $(impl $name for $kind {})*
        )*};
    }

    capabilities! {
        Lifecycle for Managed: "only a resource has a lifecycle, provisioners and imports, and this is `{Self}`",
        Dependencies for Managed Data Ephemeral Module Output: "`depends_on` does not apply to `{Self}`",
        Provider for Managed Data Ephemeral Module: "`use_provider` does not apply to `{Self}`",
        Preconditions for Managed Data Ephemeral Output: "`precondition` does not apply to `{Self}`",
        Postconditions for Managed Data Ephemeral: "`postcondition` does not apply to `{Self}`",
        State for Managed Module: "only a resource or a module has state to move, and this is `{Self}`",
        Providers for Module: "only a module takes providers by name, and this is `{Self}`",
    }
}
