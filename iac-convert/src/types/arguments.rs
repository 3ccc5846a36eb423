//! A block's own arguments, apart from those that the language gives it.

use super::{Struct, Type};
use crate::Result;
use crate::read::{Content, Entry, json_blocks, json_value};

/// Whether the language, and not a provider or a module, gives `name` its meaning in a `block`.
pub fn is_meta(block: &str, name: &str) -> bool {
    match block {
        "resource" => matches!(name, "provisioner" | "connection") || is_meta("data", name),
        "data" | "ephemeral" => matches!(
            name,
            "count" | "for_each" | "provider" | "depends_on" | "lifecycle"
        ),
        "module" => matches!(
            name,
            "source" | "version" | "count" | "for_each" | "providers" | "depends_on" | "lifecycle"
        ),
        "provider" => matches!(name, "alias" | "version" | "for_each"),
        "provisioner" => matches!(name, "when" | "on_failure" | "connection"),
        "connection" => name == "type",
        _ => false,
    }
}

/// The entries of `body` that are not the language's own in a `block`.
pub fn arguments(body: &[Entry], block: &str) -> Vec<Entry> {
    let own = body.iter().filter(|it| !is_meta(block, &it.name));
    // That block holds the arguments which are called like the language's.
    own.flat_map(|it| {
        if it.name == "_" {
            it.body()
        } else {
            std::slice::from_ref(it)
        }
    })
    .cloned()
    .collect()
}

/// Turns the JSON in a block into the values and blocks that its struct has.
pub fn settle_json(block: &mut Entry, structure: &Struct) -> Result<()> {
    let Content::Block(body) = &mut block.content else {
        return Ok(());
    };
    let mut settled = Vec::new();
    for mut entry in std::mem::take(body) {
        match (
            &entry.content,
            structure.field(&entry.name).filter(|it| it.is_block),
        ) {
            (Content::Json(json), Some(field)) => {
                let labels = usize::from(matches!(field.ty, Type::Map(_)));
                settled.extend(json_blocks(&entry.name, json, labels, &entry.place)?);
                continue;
            }
            (Content::Json(json), None) => {
                entry.content = Content::Value(json_value(json, &entry.place)?)
            }
            _ => {}
        }
        settled.push(entry);
    }
    let unknown = Struct::default();
    for entry in &mut settled {
        let inner = match (&*entry.name, block.name == "dynamic") {
            ("_", _) | ("content", true) => structure,
            _ => structure
                .field(entry.kind())
                .and_then(|it| it.ty.structure())
                .map_or(&unknown, |it| it),
        };
        settle_json(entry, inner)?;
    }
    *body = settled;
    Ok(())
}
