//! The part of JSON Schema that decides a Rust type.

use iac_yaml::syntax::{Node, Result};

use super::rules::{self, Stated};

/// The name that OpenAPI has for the type of `metadata`. iac-core has the struct.
pub(super) const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
const QUANTITY: &str = "io.k8s.apimachinery.pkg.api.resource.Quantity";

/// A named schema.
#[derive(Debug)]
pub(super) struct Definition {
    /// What others refer to it by.
    pub id: String,
    /// What its module is named after: `rbac`, or the whole of a custom group.
    pub group: String,
    pub version: String,
    pub name: String,
    pub description: String,
    pub schema: Schema,
    pub kind: Option<Kind>,
}

/// What makes a definition an object of the API.
#[derive(Debug)]
pub(super) struct Kind {
    pub api_version: String,
    /// A review, for one, is only ever sent: it has no name and no list.
    pub is_stored: bool,
    pub is_namespaced: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Schema {
    String,
    Bool,
    Int32,
    Int64,
    Number,
    IntOrString,
    Quantity,
    Any,
    Reference(String),
    List(Box<Self>),
    Map(Box<Self>),
    /// Sorted by name.
    Object(Vec<Property>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Property {
    pub name: String,
    pub schema: Schema,
    pub description: String,
    /// The values of an enumeration.
    pub choices: Vec<String>,
    pub is_required: bool,
    pub is_secret: bool,
    pub min_items: Option<u64>,
    pub max_items: Option<u64>,
    pub rule: Stated,
}

/// Where a schema is from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// People write these, and a cluster refuses one in which a type is missing.
    Crd,
    /// A server writes these, with no type where any value will do.
    OpenApi,
}

impl Dialect {
    pub fn schema(self, node: &Node) -> Result<Schema> {
        if node.as_map().is_none() {
            return Err(node.fault("a schema must be a mapping, such as `type: string`"));
        }
        let wrapped = match node.list("allOf")? {
            [only] if node.get("type").is_none() => only,
            _ => node,
        };
        match (wrapped.text("$ref")?.rsplit('/').next(), self) {
            (None | Some(""), _) => {}
            (Some(_), Self::Crd) => return Err(wrapped.fault("a CRD cannot use `$ref`")),
            (Some(QUANTITY), _) => return Ok(Schema::Quantity),
            (Some(id), _) => return Ok(Schema::Reference(id.to_owned())),
        }
        let format = node.text("format")?;
        if format == "int-or-string" || node.flag("x-kubernetes-int-or-string")? == Some(true) {
            return Ok(Schema::IntOrString);
        }
        let is_open = node.flag("x-kubernetes-preserve-unknown-fields")? == Some(true);
        Ok(match node.text("type")? {
            "string" => Schema::String,
            "boolean" => Schema::Bool,
            "integer" if format == "int32" => Schema::Int32,
            "integer" => Schema::Int64,
            "number" => Schema::Number,
            "array" => Schema::List(Box::new(self.schema(node.need("items")?)?)),
            "object" => self.object(node)?,
            "" if is_open || self == Self::OpenApi => self.object(node)?,
            "" => {
                return Err(node.fault(
                    "this schema needs a `type`, or `x-kubernetes-preserve-unknown-fields: true`",
                ));
            }
            other => {
                return Err(node.need("type")?.fault(format!(
                    "`{other}` is not a type; use string, integer, number, boolean, array or object"
                )));
            }
        })
    }

    fn object(self, node: &Node) -> Result<Schema> {
        let required = node.list("required")?;
        let mut properties = Vec::new();
        for (name, property) in node.entries("properties")? {
            if name.is_empty() {
                return Err(property.fault("a property needs a name"));
            }
            let is_listed = required.iter().any(|item| item.as_text() == Some(name));
            properties.push(self.property(name, property, is_listed)?);
        }
        // Its `apiVersion`, `kind` and `metadata` are implied, and the rest depends on them.
        let is_embedded = node.flag("x-kubernetes-embedded-resource")? == Some(true);
        Ok(match node.get("additionalProperties") {
            _ if is_embedded => Schema::Any,
            _ if !properties.is_empty() => Schema::Object(properties),
            Some(values) if values.as_text().is_none() => {
                Schema::Map(Box::new(self.schema(values)?))
            }
            _ => Schema::Any,
        })
    }

    fn property(self, name: &str, node: &Node, is_listed: bool) -> Result<Property> {
        // In a built-in kind, a default only says what Go's zero value is.
        let is_defaulted = self == Self::Crd && node.get("default").is_some();
        let choices = node.list("enum")?.iter().filter_map(Node::as_text);
        let (min_items, max_items) = (node.count("minItems")?, node.count("maxItems")?);
        if min_items.zip(max_items).is_some_and(|(min, max)| min > max) {
            return Err(node.fault("`minItems` is above `maxItems`"));
        }
        let schema = self.schema(node)?;
        Ok(Property {
            description: node.text("description")?.trim().to_owned(),
            choices: choices.map(str::to_owned).collect(),
            is_required: is_listed && !is_defaulted && node.flag("nullable")? != Some(true),
            is_secret: node.text("format")? == "password",
            min_items,
            max_items,
            rule: Stated(rules::read(node, &schema)),
            ..Property::new(name, schema)
        })
    }
}

impl Property {
    /// An optional property with nothing more to say.
    pub fn new(name: &str, schema: Schema) -> Self {
        Self {
            name: name.to_owned(),
            schema,
            description: String::new(),
            choices: Vec::new(),
            is_required: false,
            is_secret: false,
            min_items: None,
            max_items: None,
            rule: Stated::default(),
        }
    }
}

impl Schema {
    /// The body of a kind: the derive writes `apiVersion` and `kind`, and `metadata` is always
    /// the API's own.
    pub fn of_kind(self, is_stored: bool) -> Self {
        let mut properties = match self {
            Self::Object(properties) => properties,
            _ => Vec::new(),
        };
        properties.retain(|it| !["apiVersion", "kind", "metadata"].contains(&it.name.as_str()));
        let metadata = Property {
            is_required: is_stored,
            ..Property::new("metadata", Self::Reference(OBJECT_META.to_owned()))
        };
        properties.insert(0, metadata);
        Self::Object(properties)
    }

    /// The body of a custom kind, which may leave all of itself open.
    pub fn of_custom_kind(self) -> Self {
        match self {
            Self::Object(_) => self,
            _ => Self::Object(Vec::from(
                ["spec", "status"].map(|name| Property::new(name, Self::Any)),
            )),
        }
        .of_kind(true)
    }

    /// The definitions that this refers to, at any depth.
    pub fn references(&self) -> Vec<&str> {
        match self {
            Self::Reference(id) => vec![id],
            Self::List(item) | Self::Map(item) => item.references(),
            Self::Object(properties) => properties
                .iter()
                .flat_map(|property| property.schema.references())
                .collect(),
            _ => Vec::new(),
        }
    }
}

/// `a.b.c` as `c.b.a`: how OpenAPI spells a custom group in a schema's name.
pub(super) fn reversed(domain: &str) -> String {
    domain.rsplit('.').collect::<Vec<_>>().join(".")
}
