//! Where in the Rust program something was said.

use std::panic::Location;

/// The Rust code that caused something.
pub(crate) type At = &'static Location<'static>;

/// Something that the program gave, and where.
#[derive(Clone)]
pub(crate) struct Placed<T> {
    pub value: T,
    pub at: At,
}

impl<T> Placed<T> {
    #[track_caller]
    pub fn here(value: T) -> Self {
        Self {
            value,
            at: Location::caller(),
        }
    }
}
