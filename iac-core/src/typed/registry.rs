//! Each derived struct's schema, made when the struct is first used.
//!
//! A constant would be checked and evaluated for every struct of a provider, at a tenth of its
//! build time. The function that reads a struct back names each field and its type already.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use super::derived::Block;
use super::read::{Reader, describe};
use crate::schema::{HasShape, Schema, Shape};

static SCHEMAS: RwLock<BTreeMap<TypeId, &'static Schema>> = RwLock::new(BTreeMap::new());

/// The crates whose fields are sensitive only where the provider or the engine says so.
const BUNDLED: &[&str] = &[
    "iac_aws",
    "iac_azurerm",
    "iac_core",
    "iac_google",
    "iac_helm",
    "iac_kubernetes",
    "iac_local",
    "iac_nomad",
    "iac_null",
    "iac_random",
    "iac_time",
    "iac_tls",
];

/// The schema of `T`, which has one address and lasts as long as the process.
pub(crate) fn schema_of<T: Block>() -> &'static Schema {
    let () = T::NEEDS_OPTION_TO_HOLD_ITSELF;
    find(TypeId::of::<T>(), type_name::<T>(), T::DESCRIBE)
}

impl<T: Block> HasShape for T {
    const SHAPE: fn() -> Shape = T::shape;
}

fn find(id: TypeId, path: &'static str, list_fields: fn(Reader<'_>)) -> &'static Schema {
    let schemas = SCHEMAS.read().unwrap_or_else(PoisonError::into_inner);
    if let Some(schema) = schemas.get(&id) {
        return schema;
    }
    drop(schemas);
    let fields = describe(list_fields);
    let path = path.split('<').next().unwrap_or(path);
    let name = path.rsplit("::").next().unwrap_or(path);
    let is_bundled = BUNDLED.contains(&path.split("::").next().unwrap_or(path));
    let mut schemas = SCHEMAS.write().unwrap_or_else(PoisonError::into_inner);
    schemas
        .entry(id)
        .or_insert_with(|| Box::leak(Box::new(Schema::new(name, fields.leak(), is_bundled))))
}
