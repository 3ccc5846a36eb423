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
    Action: "One of Terraform's actions.",
    Module: "A module call.",
    Provider: "A provider's configuration.",
    Backend: "A backend's configuration.",
    Variable: "An input variable.",
    Output: "An output.",
    Nested: "A nested block or object, which is no element.",
    Unknown: "A [`Node`](crate::Node): every method compiles, and synthesis checks it.",
}

/// The kinds that a meta-argument applies to. They are sealed, so that more kinds can come.
///
/// ```
/// use iac_core::{kind::has, prelude::*};
///
/// fn after_all_in(scope: &Scope, element: &impl Element<Kind: has::Dependencies>) {
///     element.depends_on(scope);
/// }
/// ```
pub mod has {
    use super::{Action, Data, Ephemeral, Managed, Module, Output, Unknown};
    use crate::typed::seal::Seal;

    macro_rules! capabilities {
        ($(#[$docs:meta] $name:ident for $($kind:ident)*: $message:literal,)*) => {$(
            #[$docs]
            #[diagnostic::on_unimplemented(message = $message, label = "not on this element")]
            pub trait $name {
                #[doc(hidden)]
                fn __sealed(_: Seal) where Self: Sized;
            }
            impl $name for Unknown {
                fn __sealed(_: Seal) {}
            }
            $(impl $name for $kind {
                fn __sealed(_: Seal) {}
            })*
        )*};
    }

    capabilities! {
        /// A kind that has a lifecycle, provisioners and imports.
        Lifecycle for Managed: "only a resource has a lifecycle, provisioners and imports, and this is `{Self}`",
        /// A kind that has `depends_on`.
        Dependencies for Managed Data Ephemeral Module Output: "`depends_on` does not apply to `{Self}`",
        /// A kind that has `use_provider`.
        Provider for Managed Data Ephemeral Module Action: "`use_provider` does not apply to `{Self}`",
        /// A kind that has `precondition`.
        Preconditions for Managed Data Ephemeral Output: "`precondition` does not apply to `{Self}`",
        /// A kind that has `postcondition`.
        Postconditions for Managed Data Ephemeral: "`postcondition` does not apply to `{Self}`",
        /// A kind that has state, and so `moved_from`.
        State for Managed Module: "only a resource or a module has state to move, and this is `{Self}`",
        /// A kind that has `enabled_if`.
        Enabling for Managed Data Ephemeral Module: "`enabled_if` does not apply to `{Self}`",
        /// A kind that has `module_source` and `module_version`.
        Source for Module: "only a module has a source, and this is `{Self}`",
        /// A kind that has `pass_provider`.
        Providers for Module: "only a module takes providers by name, and this is `{Self}`",
    }
}
