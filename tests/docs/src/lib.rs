//! The README and the pages under `docs/`, as doctests.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
