//! The structs of kinds that have no schema in the input.

use iac_codegen::outline::rename;

use crate::kubernetes::types::{KindEntry, Member, OBJECT_META, PROVIDER, Shape, Types, type_name};
use crate::model::{Code, Definition, FieldDefinition, File, Item};

pub fn file(types: &Types) -> Option<File> {
    let items: Vec<_> = types
        .untyped_kinds()
        .map(|it| definition(it, types))
        .collect();
    (!items.is_empty()).then(|| File {
        items,
        ..File::default()
    })
}

fn definition(entry: &KindEntry, types: &Types) -> Item {
    let KindEntry {
        api_version,
        kind,
        path,
        ..
    } = entry;
    Item::Struct(Definition {
        name: type_name(path).to_owned(),
        attributes: vec![
            "derive(iac_core::Resource)".to_owned(),
            format!("tf(api_version = {api_version:?}, kind = {kind:?})"),
            format!("tf(provider = {PROVIDER})"),
        ],
        fields: types.members(path).iter().map(field).collect(),
    })
}

fn field(member: &Member) -> FieldDefinition {
    let (ty, option) = match member.shape {
        Shape::Any => {
            let renamed = rename(&member.ident, &member.name);
            (
                "Option<iac_core::Any>",
                renamed.map(|_| ("rename".to_owned(), Some(Code::text(&member.name)))),
            )
        }
        _ => (OBJECT_META, Some(("object".to_owned(), None))),
    };
    FieldDefinition {
        options: Vec::from_iter(option),
        name: member.ident.clone(),
        ty: ty.to_owned(),
        ..FieldDefinition::default()
    }
}
