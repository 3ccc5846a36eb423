//! What the derives record about a type. Generated code builds these as constants.

use std::any::TypeId;

use super::derived::Block;
use super::field::Field;
use crate::term::Term;
use crate::tree::node::NodeKind;

/// A field's Rust type, as far as Terraform can check it. Functions stand for nested types so
/// that a struct can hold itself.
#[derive(Clone, Copy)]
pub enum Shape {
    /// Text.
    String,
    /// A boolean.
    Bool,
    /// Any number.
    Number,
    /// A whole number between these bounds.
    Integer(i128, u128),
    /// One of these strings.
    Enum(&'static [&'static str]),
    /// Anything.
    Any,
    /// That, or null.
    Optional(fn() -> Shape),
    /// A list of that.
    List(fn() -> Shape),
    /// A set of that.
    Set(fn() -> Shape),
    /// A map of that.
    Map(fn() -> Shape),
    /// A derived struct.
    Struct(&'static Schema),
}

impl Shape {
    /// Without `Option`.
    pub(crate) fn present(self) -> Self {
        match self {
            Self::Optional(inner) => inner().present(),
            shape => shape,
        }
    }

    /// Without `Option` and collections.
    pub(crate) fn innermost(self) -> Self {
        match self {
            Self::Optional(inner) | Self::List(inner) | Self::Set(inner) | Self::Map(inner) => {
                inner().innermost()
            }
            shape => shape,
        }
    }

    pub(crate) fn schema(self) -> Option<&'static Schema> {
        match self.innermost() {
            Self::Struct(schema) => Some(schema),
            _ => None,
        }
    }

    pub(crate) fn is_collection(self) -> bool {
        matches!(self.present(), Self::List(_) | Self::Set(_) | Self::Map(_))
    }

    pub(crate) fn is_scalar(self) -> bool {
        matches!(
            self.present(),
            Self::String | Self::Bool | Self::Number | Self::Integer(..) | Self::Enum(_)
        )
    }

    /// Whether a field at any depth passes `test`.
    pub(crate) fn has_field(self, test: impl Fn(&FieldSchema) -> bool) -> bool {
        let mut seen = std::collections::HashSet::new();
        let mut pending: Vec<_> = self.schema().into_iter().collect();
        while let Some(schema) = pending.pop() {
            if seen.insert(schema.type_id()) {
                if schema.fields.iter().any(&test) {
                    return true;
                }
                pending.extend(
                    schema
                        .fields
                        .iter()
                        .filter_map(|field| field.shape().schema()),
                );
            }
        }
        false
    }

    /// Whether the engine may change two values of this shape, or fail, as it gives them one type.
    pub(crate) fn is_hard_to_unify(self) -> bool {
        let has_compound_items = |shape: Self| match shape.present() {
            Self::List(item) | Self::Set(item) | Self::Map(item) => !item().is_scalar(),
            _ => false,
        };
        self.is_dynamic()
            || has_compound_items(self)
            || self.has_field(|field| field.is_wrapped() || has_compound_items(field.shape()))
    }

    /// Whether two values of this shape can have different types.
    pub(crate) fn is_dynamic(self) -> bool {
        let is_any = |shape: Self| matches!(shape.innermost(), Self::Any);
        is_any(self) || self.has_field(|field| is_any(field.shape()))
    }
}

/// A derived struct.
pub struct Schema {
    pub(crate) name: &'static str,
    pub(crate) fields: &'static [FieldSchema],
    type_id: fn() -> TypeId,
}

/// For the elements that are not structs.
pub(crate) static NO_FIELDS: Schema = Schema::of::<()>("", &[]);

impl Schema {
    /// The schema of `T`.
    pub const fn of<T: 'static>(name: &'static str, fields: &'static [FieldSchema]) -> Self {
        Self {
            name,
            fields,
            type_id: TypeId::of::<T>,
        }
    }

    pub(crate) fn type_id(&self) -> TypeId {
        (self.type_id)()
    }

    /// A constant can have several addresses, so those cannot be compared.
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.type_id() == other.type_id()
    }

    /// Indices come from the derive, which made them for this schema.
    pub(crate) fn field(&self, index: u16) -> &'static FieldSchema {
        &self.fields[usize::from(index)]
    }

    pub(crate) fn indexed(&self) -> impl Iterator<Item = (u16, &'static FieldSchema)> + use<> {
        (0..).zip(self.fields)
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<u16> {
        self.indexed()
            .find(|(_, field)| field.name == name)
            .map(|(index, _)| index)
    }

    pub(crate) fn named(&self, name: &str) -> Option<&'static FieldSchema> {
        self.index_of(name).map(|index| self.field(index))
    }

    pub(crate) fn settable(&self, name: &str) -> Result<u16, Term> {
        self.index_of(name)
            .filter(|index| !self.field(*index).computed)
            .ok_or_else(|| {
                let message = format!("`{}` has no argument `{name}`", self.name);
                Term::invalid(
                    message,
                    "check the name; `add_override` can set an argument that the type lacks",
                )
            })
    }
}

/// One field of a derived struct.
pub struct FieldSchema {
    pub(crate) name: &'static str,
    shape: fn() -> Shape,
    pub(crate) min_items: u32,
    pub(crate) max_items: u32,
    pub(crate) required: bool,
    pub(crate) computed: bool,
    pub(crate) block: bool,
    pub(crate) in_list: bool,
    pub(crate) in_set: bool,
    pub(crate) set: bool,
    pub(crate) always: bool,
    pub(crate) sensitive: bool,
    pub(crate) write_only: bool,
}

macro_rules! flags {
    ($($flag:ident: $meaning:literal,)*) => {$(
        #[doc = $meaning]
        pub const fn $flag(mut self) -> Self {
            self.$flag = true;
            self
        }
    )*};
}

impl FieldSchema {
    /// A field of type `T` that is written as `name`.
    pub const fn of<T: Field>(name: &'static str) -> Self {
        Self {
            name,
            shape: T::shape,
            min_items: 0,
            max_items: u32::MAX,
            required: false,
            computed: false,
            block: false,
            in_list: false,
            in_set: false,
            set: false,
            always: false,
            sensitive: false,
            write_only: false,
        }
    }

    flags! {
        required: "It must be set.",
        computed: "It cannot be set.",
        block: "It is written as nested blocks.",
        in_list: "One struct in Rust, a list of at most one in Terraform.",
        in_set: "One struct in Rust, a set of at most one in Terraform.",
        set: "The outermost collection is a set.",
        always: "An empty block is written when it is unset.",
        sensitive: "Its value is a secret.",
        write_only: "It is not stored, so it takes ephemeral values.",
    }

    /// The fewest items.
    pub const fn min_items(mut self, count: u32) -> Self {
        self.min_items = count;
        self
    }

    /// The most items.
    pub const fn max_items(mut self, count: u32) -> Self {
        self.max_items = count;
        self
    }

    pub(crate) fn shape(&self) -> Shape {
        (self.shape)()
    }

    pub(crate) fn is_wrapped(&self) -> bool {
        self.in_list || self.in_set
    }

    pub(crate) fn is_optional_collection(&self) -> bool {
        matches!(self.shape(), Shape::Optional(inner) if inner().is_collection())
    }
}

/// A provider, as a type that uses it names it.
pub struct ProviderInfo {
    pub(crate) source: &'static str,
    /// Empty for any version.
    pub(crate) version: &'static str,
    name: &'static str,
    /// Its configuration, if a type derives it.
    pub(crate) schema: Option<fn() -> Shape>,
}

impl ProviderInfo {
    /// A provider without a type for its configuration.
    pub const fn new(source: &'static str, version: &'static str) -> Self {
        Self {
            source,
            version,
            name: "",
            schema: None,
        }
    }

    /// `T` configures it. `name` is its local name, or empty for the end of its source.
    pub const fn configured_by<T: Block>(self, name: &'static str) -> Self {
        Self {
            name,
            schema: Some(T::shape),
            ..self
        }
    }

    pub(crate) fn local_name(&self) -> &'static str {
        match self.name {
            "" => self.source.rsplit('/').next().unwrap_or(self.source),
            name => name,
        }
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.source == "terraform.io/builtin/terraform"
    }
}

/// What [`Scope::add`](crate::Scope::add) makes of a type.
pub struct ResourceInfo {
    pub(crate) kind: NodeKind,
    /// The resource's type, or the module's source.
    pub(crate) name: &'static str,
    pub(crate) provider: Option<&'static ProviderInfo>,
    /// A module's version, or empty.
    pub(crate) version: &'static str,
    pub(crate) outputs: Option<fn() -> Shape>,
    /// The `apiVersion` and `kind` of a Kubernetes kind.
    pub(crate) kubernetes: Option<(&'static str, &'static str)>,
}

impl ResourceInfo {
    /// A resource.
    pub const fn managed(name: &'static str, provider: &'static ProviderInfo) -> Self {
        Self {
            kind: NodeKind::Resource,
            provider: Some(provider),
            ..Self::module(name, "")
        }
    }

    /// A data source.
    pub const fn data(name: &'static str, provider: &'static ProviderInfo) -> Self {
        Self {
            kind: NodeKind::Data,
            ..Self::managed(name, provider)
        }
    }

    /// An ephemeral resource.
    pub const fn ephemeral(name: &'static str, provider: &'static ProviderInfo) -> Self {
        Self {
            kind: NodeKind::Ephemeral,
            ..Self::managed(name, provider)
        }
    }

    /// A Kubernetes kind.
    pub const fn kubernetes(
        api_version: &'static str,
        kind: &'static str,
        provider: &'static ProviderInfo,
    ) -> Self {
        Self {
            kubernetes: Some((api_version, kind)),
            ..Self::managed("kubernetes_manifest", provider)
        }
    }

    /// A module.
    pub const fn module(source: &'static str, version: &'static str) -> Self {
        Self {
            kind: NodeKind::Module,
            name: source,
            provider: None,
            version,
            outputs: None,
            kubernetes: None,
        }
    }

    /// `T` holds the module's outputs.
    pub const fn outputs<T: Block>(self) -> Self {
        Self {
            outputs: Some(T::shape),
            ..self
        }
    }
}
