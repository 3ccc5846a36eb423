//! What a derive knows of a struct once its attributes are read.

use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Ident, LitStr, Path, Type, Visibility};

use crate::attributes::{self, FIELD_OPTIONS, FieldOptions, ProviderOption, TypeOptions};
use crate::field_type::{Collection, FieldType, Leaf};
use crate::rename::RenameRule;
use crate::{Errors, checks};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Derive {
    Resource,
    Block,
    Provider,
    Backend,
    Module,
}

impl Derive {
    fn options(self) -> &'static [&'static str] {
        match self {
            Self::Resource => &[
                "resource",
                "data",
                "ephemeral",
                "provider",
                "version",
                "api_version",
                "kind",
                "default",
                "rename_all",
                "crate",
            ],
            Self::Block => &["default", "rename_all", "crate"],
            Self::Provider => &[
                "source",
                "version",
                "name",
                "default",
                "rename_all",
                "crate",
            ],
            Self::Backend => &["name", "default", "rename_all", "crate"],
            Self::Module => &[
                "source",
                "version",
                "outputs",
                "default",
                "rename_all",
                "crate",
            ],
        }
    }
}

pub struct Model {
    pub ident: Ident,
    pub visibility: Visibility,
    pub core: Option<Path>,
    pub role: Role,
    pub fields: Vec<Field>,
    pub has_default: bool,
    /// A field was left out after an error, so the struct cannot be constructed.
    pub incomplete: bool,
}

pub enum Role {
    Block,
    Resource {
        mode: Mode,
        name: String,
        provider: Option<ProviderOption>,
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
    },
}

pub enum Mode {
    Managed,
    Data,
    Ephemeral,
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
}

impl Model {
    pub fn new(derive: Derive, input: &DeriveInput, errors: &mut Errors) -> Option<Self> {
        let parsed = attributes::parse::<TypeOptions>(&input.attrs, derive.options(), errors);
        let declared = named_fields(derive, input, errors)?;
        // A misspelt option would be reported again as a missing one.
        if !parsed.faulty {
            checks::type_options(derive, &input.ident, &parsed.options, errors);
        }
        let mut options = parsed.options;
        let fields: Vec<Field> = declared
            .iter()
            .filter_map(|field| Field::new(field, &input.ident, options.rename_all, errors))
            .collect();
        checks::distinct_names(&fields, errors);
        Some(Self {
            ident: input.ident.clone(),
            visibility: input.vis.clone(),
            core: options.core.take(),
            has_default: options.default.is_present(),
            role: Role::new(derive, options),
            incomplete: fields.len() < declared.len(),
            fields,
        })
    }

    pub fn is_kubernetes_kind(&self) -> bool {
        matches!(&self.role, Role::Resource { mode, .. } if matches!(mode, Mode::Kubernetes { .. }))
    }

    /// The provider strips a Kubernetes kind's `status`, so only a lookup can read it.
    pub fn is_status(&self, field: &Field) -> bool {
        self.is_kubernetes_kind() && field.name == "status"
    }

    /// Whether the engine offers the attributes of such a block to other blocks.
    pub fn is_readable(&self) -> bool {
        matches!(self.role, Role::Block | Role::Resource { .. })
    }
}

fn named_fields<'a>(
    derive: Derive,
    input: &'a DeriveInput,
    errors: &mut Errors,
) -> Option<Vec<&'a syn::Field>> {
    let needs = format!("`{derive:?}` needs a struct with named fields");
    match &input.data {
        Data::Enum(data) => errors.on(
            data.enum_token,
            format!("{needs}; a unit enum can derive `Enum`"),
        ),
        Data::Union(data) => errors.on(data.union_token, needs),
        Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)) => {
            errors.on(
                &data.fields,
                format!("{needs}; give each field its attribute's name"),
            );
        }
        Data::Struct(_) if !input.generics.params.is_empty() => errors.on(
            &input.generics,
            "a schema cannot be generic; use concrete types, or `Any` for a value of any type",
        ),
        Data::Struct(data) => return Some(data.fields.iter().collect()),
    }
    None
}

impl Role {
    fn new(derive: Derive, options: TypeOptions) -> Self {
        let text = |option: &Option<LitStr>| option.as_ref().map(LitStr::value).unwrap_or_default();
        let version = options.version;
        match derive {
            Derive::Block => Self::Block,
            Derive::Backend => Self::Backend {
                name: text(&options.name),
            },
            Derive::Provider => Self::Provider {
                source: text(&options.source),
                version,
                name: options.name,
            },
            Derive::Module => Self::Module {
                source: text(&options.source),
                version,
                outputs: options.outputs,
            },
            Derive::Resource => {
                let (mode, name) = if options.kind.is_some() {
                    (
                        Mode::Kubernetes {
                            api_version: text(&options.api_version),
                        },
                        &options.kind,
                    )
                } else if options.data_source.is_some() {
                    (Mode::Data, &options.data_source)
                } else if options.ephemeral.is_some() {
                    (Mode::Ephemeral, &options.ephemeral)
                } else {
                    (Mode::Managed, &options.resource)
                };
                Self::Resource {
                    mode,
                    name: text(name),
                    provider: options.provider,
                    version,
                }
            }
        }
    }
}

impl Field {
    fn new(
        field: &syn::Field,
        owner: &Ident,
        rule: Option<RenameRule>,
        errors: &mut Errors,
    ) -> Option<Self> {
        let options =
            attributes::parse::<FieldOptions>(&field.attrs, FIELD_OPTIONS, errors).options;
        let ty = FieldType::new(&field.ty, owner)
            .map_err(|error| errors.0.push(error))
            .ok()?;
        let ident = field.ident.clone()?;
        let mut stem = ident.unraw().to_string();
        if matches!(stem.as_str(), "self_" | "crate_" | "super_") {
            stem.pop();
        }
        let name = match (&options.rename, rule) {
            (Some(name), _) => name.value(),
            (None, Some(rule)) => rule.field(&stem),
            (None, None) => stem.clone(),
        };
        let docs = attributes::docs(&field.attrs);
        let mut field = Self {
            ident,
            stem,
            name,
            docs,
            declared: field.ty.clone(),
            ty,
            options,
        };
        checks::field(&mut field, errors);
        if field.options.set.is_present()
            && let Some(outermost) = field.ty.collections.first_mut()
        {
            *outermost = Collection::Set;
        }
        Some(field)
    }

    pub fn is_computed(&self) -> bool {
        self.options.computed.is_present()
    }

    pub fn is_required(&self) -> bool {
        let implied = !self.ty.optional
            && self.ty.collections.is_empty()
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
