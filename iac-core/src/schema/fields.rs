//! A derived struct and its fields.

use std::sync::OnceLock;

use super::{Rules, Shape};

/// A derived struct.
#[allow(unnameable_types, reason = "only generated code uses it")]
pub struct Schema {
    pub(crate) name: &'static str,
    pub(crate) fields: &'static [FieldSchema],
    /// One of iac's own crates has it, so a provider that has it marks its sensitive fields too.
    pub(crate) is_bundled: bool,
    related: OnceLock<Vec<(u16, &'static Rules)>>,
}

/// For the elements that are not structs.
pub(crate) static NO_FIELDS: Schema = Schema::new("", &[], true);

impl Schema {
    pub(crate) const fn new(
        name: &'static str,
        fields: &'static [FieldSchema],
        is_bundled: bool,
    ) -> Self {
        Self {
            name,
            fields,
            is_bundled,
            related: OnceLock::new(),
        }
    }

    /// The fields whose rules name other fields.
    pub(crate) fn related_fields(&self) -> &[(u16, &'static Rules)] {
        self.related.get_or_init(|| {
            let ruled = self
                .indexed()
                .filter_map(|(index, field)| Some((index, field.rules()?)));
            ruled
                .filter(|(_, it)| !it.conflicts_with.is_empty() || !it.exactly_one_of.is_empty())
                .collect()
        })
    }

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

    /// The index of the field `name`, unless it is computed.
    pub(crate) fn settable(&self, name: &str) -> Option<u16> {
        self.index_of(name)
            .filter(|index| !self.field(*index).computed)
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
    pub stated: Stated,
    /// JSON, or empty.
    written_rules: &'static str,
    rules: OnceLock<Option<Box<Rules>>>,
}

/// What a field says for a variable, or for a part of a variable's type.
pub struct Stated {
    /// Gives a `Term`, which belongs to a later layer.
    pub default: Option<fn() -> Box<dyn std::any::Any>>,
    /// The type as Terraform writes it. An empty one is left out.
    pub constraint: Option<&'static str>,
    /// A variable's own.
    pub description: Option<&'static str>,
    /// A variable's own.
    pub nullable: Option<bool>,
    /// A variable's own.
    pub ephemeral: bool,
}

impl Stated {
    /// What a field says that has none of these attributes.
    pub const NOTHING: Self = Self {
        default: None,
        constraint: None,
        description: None,
        nullable: None,
        ephemeral: false,
    };
}

impl FieldSchema {
    /// From the derive's description: flags, a colon and the name, as in `block max=3 :rule`.
    /// Any [`Rules`] come first, on a line of their own.
    pub(crate) fn new(description: &'static str, shape: fn() -> Shape) -> Self {
        let ruled = description
            .starts_with('{')
            .then(|| description.split_once('\n'));
        let (written_rules, description) = ruled.flatten().unwrap_or(("", description));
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
            stated: Stated::NOTHING,
            written_rules,
            rules: OnceLock::new(),
        }
    }

    pub(crate) fn rules(&self) -> Option<&Rules> {
        let read = || serde_json::from_str(self.written_rules).ok();
        match self.written_rules.is_empty() {
            true => None,
            false => self.rules.get_or_init(read).as_deref(),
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
