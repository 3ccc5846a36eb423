//! What `tofu providers schema -json` prints.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::error::Category;

use crate::{Error, Result, text};

const COMMAND: &str = "`tofu providers schema -json`";

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Document {
    format_version: Option<String>,
    provider_schemas: Option<BTreeMap<String, Provider>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Provider {
    pub provider: Schema,
    pub resource_schemas: BTreeMap<String, Schema>,
    pub data_source_schemas: BTreeMap<String, Schema>,
    pub ephemeral_resource_schemas: BTreeMap<String, Schema>,
    /// Terraform prints these two from 1.14 on.
    pub action_schemas: BTreeMap<String, Schema>,
    pub resource_identity_schemas: BTreeMap<String, Block>,
    pub functions: BTreeMap<String, Function>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Schema {
    pub block: Block,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Block {
    pub attributes: BTreeMap<String, Attribute>,
    pub block_types: BTreeMap<String, NestedBlock>,
    pub description: String,
    pub deprecated: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Attribute {
    pub r#type: Option<Value>,
    pub nested_type: Option<NestedType>,
    pub description: String,
    #[serde(alias = "required_for_import")]
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
    pub deprecated: bool,
}

#[derive(Debug, Deserialize)]
pub(super) struct NestedType {
    #[serde(default)]
    pub attributes: BTreeMap<String, Attribute>,
    pub nesting_mode: NestingMode,
}

#[derive(Debug, Deserialize)]
pub(super) struct NestedBlock {
    #[serde(default)]
    pub block: Block,
    pub nesting_mode: NestingMode,
    #[serde(default)]
    pub min_items: u64,
    #[serde(default)]
    pub max_items: u64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum NestingMode {
    Single,
    Group,
    List,
    Set,
    Map,
}

#[derive(Debug, Deserialize)]
pub(super) struct Function {
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    pub variadic_parameter: Option<Parameter>,
    pub return_type: Value,
}

#[derive(Debug, Deserialize)]
pub(super) struct Parameter {
    #[serde(default)]
    pub name: String,
    pub r#type: Value,
}

/// The providers in a schema file, by their full addresses. There is at least one.
pub(super) fn parse(bytes: &[u8]) -> Result<BTreeMap<String, Provider>> {
    let text = text::decode(bytes)?;
    if text.trim().is_empty() {
        return Err(Error::new(format!(
            "the schema is empty; check that {COMMAND} succeeded"
        )));
    }
    let document: Document = serde_json::from_str(&text).map_err(|cause| {
        Error::new(match cause.classify() {
            Category::Eof => format!("the schema is truncated: {cause}"),
            Category::Data => format!("this is not the output of {COMMAND}: {cause}"),
            _ => format!("the schema is not JSON, as {COMMAND} prints it: {cause}"),
        })
    })?;
    match (document.format_version, document.provider_schemas) {
        (Some(version), Some(_)) if !version.starts_with(['0', '1']) => Err(Error::new(format!(
            "the schema has format version {version}, and only version 1 is known"
        ))),
        (_, Some(providers)) if !providers.is_empty() => Ok(providers),
        _ => Err(Error::new(format!(
            "the file has no `provider_schemas`; run `tofu init` and {COMMAND} \
             in a folder whose configuration requires the provider"
        ))),
    }
}
