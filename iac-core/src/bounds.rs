//! The bounds of iac's generic functions, for writing your own around them.
//!
//! They are sealed: name them, but do not implement them. Those on an element's kind are in
//! [`kind::has`](crate::kind::has).
//!
//! ```
//! use iac_core::bounds::Keyed;
//! use iac_core::prelude::*;
//! use iac_core::{Complete, Value};
//!
//! fn markers(scope: &Scope, keys: impl Value<Type: Keyed, State: Complete>) -> Each<TerraformData> {
//!     scope.add_each("marker", keys, |key, _| TerraformData::builder().input(key))
//! }
//!
//! let stack = App::new().stack("example");
//! markers(&stack.scope("zones"), ["a", "b"]);
//! markers(&stack.scope("teams"), [("core", 4), ("web", 2)]);
//! assert!(stack.to_hcl()?.contains("for_each = toset([\"a\", \"b\"])"));
//! # Ok::<(), iac_core::Error>(())
//! ```

pub use crate::app::ahead::Addable;
pub use crate::app::loops::Keyed;
pub use crate::provisioner::sealed::{Connection, Provisioner};
pub use crate::typed::expr::entries::Iterable;
pub use crate::typed::fits::{Alike, Printable};
pub use crate::typed::func::arguments::{
    Candidates, Columns, ListOf, Lists, MapOf, Mapping, Maps, Measurable, Nested, Sequence,
};
pub use crate::typed::value::OneOrMore;
