//! Writes the generated items. Each method is one call into iac-core, which keeps builds fast.

mod builder;
pub mod code;
mod handle;
mod member;
mod role;
mod schema;

use proc_macro2::TokenStream;
use syn::ext::IdentExt;

use self::code::Code;
use self::member::Member;
use crate::model::Model;

pub fn all(model: &Model) -> TokenStream {
    let code = Code::default();
    let expansion = Expansion::new(model, &code);
    let (runtime, visibility) = (
        code.runtime(model.core.as_ref()),
        code.hole(&model.visibility),
    );
    let items = [schema::impls, builder::impls, handle::impls, role::impls];
    let text = [
        builder::declaration(&expansion, visibility, &runtime),
        handle::declaration(&expansion, visibility, &runtime),
        code::scoped(&runtime, items.map(|write| write(&expansion)).concat()),
    ];
    code.finish(&text.concat())
}

/// The model, with what several generated items share.
struct Expansion<'a> {
    model: &'a Model,
    code: &'a Code,
    name: String,
    builder: String,
    handle: String,
    members: Vec<Member<'a>>,
}

impl<'a> Expansion<'a> {
    fn new(model: &'a Model, code: &'a Code) -> Self {
        let stem = model.ident.unraw();
        let fields = model.fields.iter().enumerate();
        Self {
            model,
            code,
            name: model.ident.to_string(),
            builder: format!("{stem}Builder"),
            handle: format!("{stem}Handle"),
            members: fields
                .map(|(index, field)| Member::new(index, field, code))
                .collect(),
        }
    }
}
