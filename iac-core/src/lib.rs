//! Infrastructure as code in Rust.

pub mod manifest;
