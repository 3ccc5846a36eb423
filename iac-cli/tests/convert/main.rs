//! `cargo iac convert` and `import`. The engines judge: what was deployed as HCL must plan no change as Rust.
//!
//! The tests that are ignored take minutes, and `.ci/checks/convert` runs them.

mod afterwards;
mod estates;
mod import;
mod mistakes;
mod random;
mod trial;
mod usage;
