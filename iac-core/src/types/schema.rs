//! What the derives record about a type.

use super::derived::Block;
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
            if seen.insert(schema.id()) {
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
    /// One of iac's own crates has it, so a provider that has it marks its sensitive fields too.
    pub(crate) is_bundled: bool,
}

/// For the elements that are not structs.
pub(crate) static NO_FIELDS: Schema = Schema {
    name: "",
    fields: &[],
    is_bundled: true,
};

impl Schema {
    /// The same for the same struct, and for no other.
    pub(crate) fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.id() == other.id()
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
pub(crate) struct FieldSchema {
    pub name: &'static str,
    shape: fn() -> Shape,
    pub min_items: u32,
    pub max_items: u32,
    pub required: bool,
    pub computed: bool,
    pub block: bool,
    /// One struct in Rust, a list of at most one in Terraform.
    pub in_list: bool,
    /// One struct in Rust, a set of at most one in Terraform.
    pub in_set: bool,
    /// The outermost collection is a set.
    pub set: bool,
    /// An empty block is written when it is unset.
    pub always: bool,
    pub sensitive: bool,
    pub write_only: bool,
}

impl FieldSchema {
    /// From the derive's description: flags, a colon and the name, as in `block max=3 :rule`.
    pub(crate) fn new(description: &'static str, shape: fn() -> Shape) -> Self {
        let (flags, name) = description.split_once(':').unwrap_or(("", description));
        let has = |flag| flags.split(' ').any(|word| word == flag);
        let bound = |key| {
            let mut words = flags.split(' ');
            words.find_map(|word| word.strip_prefix(key)?.parse().ok())
        };
        Self {
            name,
            shape,
            min_items: bound("min=").unwrap_or(0),
            max_items: bound("max=").unwrap_or(u32::MAX),
            required: has("required"),
            computed: has("computed"),
            block: has("block"),
            in_list: has("in_list"),
            in_set: has("in_set"),
            set: has("set"),
            always: has("always"),
            sensitive: has("sensitive"),
            write_only: has("write_only"),
        }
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
