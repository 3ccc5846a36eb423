//! The first minor version in which both engines have a feature.

pub const IMPORT_EXPRESSIONS: u8 = 6;
pub const IMPORT_LOOPS: u8 = 7;
pub const PROVIDER_FUNCTIONS: u8 = 8;
pub const VALIDATION_ACROSS_VARIABLES: u8 = 9;
/// OpenTofu has `removed` from 1.7, but not the `lifecycle` that keeps Terraform from destroying.
pub const REMOVED: u8 = 10;
pub const SECRET_DYNAMIC_BLOCKS: u8 = 10;
pub const EPHEMERAL: u8 = 11;
