//! The first minor version in which the engines have a feature.

pub const IMPORT_EXPRESSIONS: u8 = 6;
pub const IMPORT_LOOPS: u8 = 7;
pub const PROVIDER_FUNCTIONS: u8 = 8;
pub const VALIDATION_ACROSS_VARIABLES: u8 = 9;
/// OpenTofu has `removed` from 1.7, but not the `lifecycle` that keeps Terraform from destroying.
pub const REMOVED: u8 = 10;
pub const SECRET_DYNAMIC_BLOCKS: u8 = 10;
pub const EPHEMERAL: u8 = 11;

/// What the engines do not have from the same version on. `None` is for one that lacks it.
#[derive(Clone, Copy)]
pub struct Feature {
    pub name: &'static str,
    pub opentofu: Option<u8>,
    pub terraform: Option<u8>,
}

pub const ACTIONS: Feature = feature("actions", None, Some(14));
pub const DEPRECATION: Feature = feature("deprecated variables and outputs", Some(10), Some(15));
pub const EARLY_VARIABLES: Feature =
    feature("variables in backends and module sources", Some(8), None);
pub const ENABLED: Feature = feature("`enabled`", Some(11), None);
pub const IDENTITIES: Feature = feature("imports by identity", Some(12), Some(12));
pub const PROVIDER_LOOPS: Feature = feature("providers over a collection", Some(9), None);

const fn feature(name: &'static str, opentofu: Option<u8>, terraform: Option<u8>) -> Feature {
    Feature {
        name,
        opentofu,
        terraform,
    }
}
