//! What a derive knows of a struct once its attributes are read.

use syn::{Ident, LitStr, Path, Type, Visibility};

use crate::attributes::{FieldOptions, ProviderOption};
use crate::field_type::{FieldType, Leaf};
use crate::rules::Rules;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Derive {
    Resource,
    Block,
    Variables,
    Provider,
    Backend,
    Module,
}

pub struct Model {
    pub ident: Ident,
    pub visibility: Visibility,
    pub core: Option<Path>,
    pub role: Role,
    pub fields: Vec<Field>,
    pub has_default: bool,
    /// Each field is an input variable.
    pub declares_variables: bool,
    /// A field was left out after an error, so the struct cannot be constructed.
    pub incomplete: bool,
}

pub enum Role {
    Block,
    Resource {
        mode: Mode,
        name: String,
        provider: Option<ProviderOption>,
        identity: Option<Path>,
        version: Option<LitStr>,
    },
    Provider {
        source: String,
        version: Option<LitStr>,
        name: Option<LitStr>,
    },
    Backend {
        name: String,
    },
    Module {
        source: String,
        version: Option<LitStr>,
        outputs: Option<Path>,
        define: Option<Path>,
    },
}

pub enum Mode {
    Managed,
    Data,
    Ephemeral,
    Action,
    Kubernetes { api_version: String },
}

pub struct Field {
    pub ident: Ident,
    /// The Rust name without what a keyword needs, for `set_type` and `self_input`.
    pub stem: String,
    /// The name in the configuration.
    pub name: String,
    pub docs: String,
    pub declared: Type,
    pub ty: FieldType,
    pub options: FieldOptions,
    pub rules: Rules,
}

impl Model {
    pub fn is_kubernetes_kind(&self) -> bool {
        matches!(&self.role, Role::Resource { mode, .. } if matches!(mode, Mode::Kubernetes { .. }))
    }

    /// The provider strips a Kubernetes kind's `status`, so only a lookup can read it.
    pub fn is_status(&self, field: &Field) -> bool {
        self.is_kubernetes_kind() && field.name == "status"
    }

    /// Whether the engine offers the attributes of such a block to other blocks.
    pub fn is_readable(&self) -> bool {
        match &self.role {
            Role::Resource { mode, .. } => !matches!(mode, Mode::Action),
            role => self.declares_variables || matches!(role, Role::Block),
        }
    }
}

impl Field {
    pub fn is_computed(&self) -> bool {
        self.options.computed.is_present()
    }

    pub fn is_required(&self) -> bool {
        let implied = !self.ty.optional
            && self.ty.collections.is_empty()
            && self.options.default.is_none()
            && !self.options.always.is_present();
        !self.is_computed() && (implied || self.options.required.is_present())
    }

    /// The derived struct inside a `block` or `object` field.
    pub fn nested(&self) -> Option<&Type> {
        match &self.ty.leaf {
            Leaf::Other(ty)
                if self.options.block.is_present() || self.options.object.is_present() =>
            {
                Some(ty)
            }
            _ => None,
        }
    }
}
