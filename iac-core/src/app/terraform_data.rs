//! The resource that is built into the engine.

use iac_derive::Resource;

use crate::typed::Any;

/// `terraform_data`: keeps a value in state. It can trigger the replacement of other resources and
/// carry provisioners, and needs no provider.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[tf(
    resource = "terraform_data",
    provider = "terraform.io/builtin/terraform"
)]
#[non_exhaustive]
pub struct TerraformData {
    /// The value to keep.
    pub input: Option<Any>,
    /// A change of this value replaces the resource.
    pub triggers_replace: Option<Any>,
    /// The input, known after apply.
    #[tf(computed)]
    pub output: Any,
    /// Unique to this instance.
    #[tf(computed)]
    pub id: String,
}
