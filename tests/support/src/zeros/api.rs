//! The types of the built-in kinds, from the server's OpenAPI.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::Cluster;

const QUANTITY: &str = "io.k8s.apimachinery.pkg.api.resource.Quantity";
const INT_OR_STRING: &str = "io.k8s.apimachinery.pkg.util.intstr.IntOrString";
/// The metadata that the server writes.
const SERVERS_METADATA: [&str; 8] = [
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
];

/// What an API server says of its kinds.
#[derive(Debug, Default)]
pub struct Api {
    /// The kinds that can be created and listed.
    pub kinds: Vec<ApiKind>,
    definitions: BTreeMap<String, Value>,
}

/// A kind.
#[derive(Debug)]
pub struct ApiKind {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: String,
    /// The name of its type.
    pub definition: String,
    /// Where one is created, in the namespace `default` if it has namespaces.
    pub path: String,
    /// Each of its objects is in a namespace.
    pub is_namespaced: bool,
}

/// A field of a type.
#[derive(Debug)]
pub struct Property<'a> {
    /// As the API spells it.
    pub name: &'a str,
    /// OpenAPI calls it required.
    pub is_required: bool,
    /// `[` for a list and `{` for a map.
    pub collection: Option<char>,
    /// The value, or each item of the collection.
    pub item: Item<'a>,
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item<'a> {
    /// A string.
    Text,
    /// A number, which may also be text.
    Number,
    /// A boolean.
    Bool,
    /// An amount, such as `1Gi`.
    Quantity,
    /// A time, any JSON, or a collection of collections.
    Other,
    /// The type with this name.
    Struct(&'a str),
}

impl Api {
    /// Asks the cluster.
    pub fn of(cluster: &Cluster) -> Self {
        let mut api = Self::default();
        for document in cluster.openapi() {
            let document: Value = serde_json::from_str(&document).expect("OpenAPI is JSON");
            let schemas = entries(&document["components"]["schemas"]);
            api.definitions
                .extend(schemas.map(|(name, it)| (name.clone(), it.clone())));
            let paths = entries(&document["paths"]);
            let listed = paths.filter(|(_, it)| it["get"]["x-kubernetes-action"] == "list");
            api.kinds
                .extend(listed.filter_map(|(path, it)| ApiKind::new(path, &it["post"])));
        }
        api
    }

    /// The kind of `object`.
    pub fn kind_of(&self, object: &Value) -> &ApiKind {
        let is_its =
            |it: &&ApiKind| object["apiVersion"] == it.api_version && object["kind"] == it.kind;
        self.kinds.iter().find(is_its).expect("a built-in kind")
    }

    /// The fields of a type that a manifest can set.
    pub fn properties(&self, definition: &str) -> Vec<Property<'_>> {
        let schema = &self.definitions[definition];
        let unset: &[&str] = match schema.get("x-kubernetes-group-version-kind") {
            Some(_) => &["apiVersion", "kind", "status"],
            None if definition.ends_with(".ObjectMeta") => &SERVERS_METADATA,
            None => &[],
        };
        let required = schema["required"].as_array();
        let all =
            entries(&schema["properties"]).filter(|(name, _)| !unset.contains(&name.as_str()));
        let property = |(name, schema): (_, _)| {
            let (name, schema): (&String, &Value) = (name, schema);
            let (collection, item) = match (schema.get("items"), schema.get("additionalProperties"))
            {
                (Some(item), _) => (Some('['), item),
                (_, Some(item)) => (Some('{'), item),
                _ => (None, schema),
            };
            Property {
                name,
                is_required: required.is_some_and(|it| it.contains(&json!(name))),
                collection,
                item: self.item(item),
            }
        };
        all.map(property).collect()
    }

    fn item<'a>(&'a self, schema: &'a Value) -> Item<'a> {
        match (referred(schema), schema["type"].as_str()) {
            (Some(QUANTITY), _) => Item::Quantity,
            (Some(INT_OR_STRING), _) | (_, Some("integer" | "number")) => Item::Number,
            (Some(name), _) if self.definitions[name].get("properties").is_some() => {
                Item::Struct(name)
            }
            (_, Some("string")) => Item::Text,
            (_, Some("boolean")) => Item::Bool,
            _ => Item::Other,
        }
    }
}

impl ApiKind {
    fn new(path: &str, post: &Value) -> Option<Self> {
        let part = |name| post["x-kubernetes-group-version-kind"][name].as_str();
        let api_version = format!("{}/{}", part("group")?, part("version")?);
        Some(Self {
            api_version: api_version.trim_start_matches('/').to_owned(),
            kind: part("kind")?.to_owned(),
            definition: referred(&post["requestBody"]["content"]["*/*"]["schema"])?.to_owned(),
            path: path.replace("{namespace}", "default"),
            is_namespaced: path.contains("{namespace}"),
        })
    }
}

impl Property<'_> {
    /// Its zero value, if it has one.
    pub fn zero(&self) -> Option<Value> {
        Some(match (self.collection, self.item) {
            (Some('['), _) => json!([]),
            (Some(_), _) | (_, Item::Struct(_)) => Map::new().into(),
            (_, Item::Text) => json!(""),
            (_, Item::Number) => json!(0),
            (_, Item::Quantity) => json!("0"),
            (_, Item::Bool) => json!(false),
            (_, Item::Other) => return None,
        })
    }
}

fn referred(schema: &Value) -> Option<&str> {
    let reference = schema.get("$ref").unwrap_or(&schema["allOf"][0]["$ref"]);
    reference.as_str()?.rsplit('/').next()
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
