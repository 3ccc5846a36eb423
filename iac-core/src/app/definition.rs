//! Modules that are written in Rust.

use std::any::Any;
use std::panic::Location;

use super::scope::Scope;
use super::stack::Stack;
use crate::base::Placed;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::manifest::OUT_DIRECTORY;
use crate::base::naming::{Naming, is_name_part};
use crate::model::store::StackRecord;
use crate::schema::{ResourceInfo, Schema};
use crate::typed::derived::Block;

impl Scope {
    /// Writes the module's content, unless this app has it already.
    #[track_caller]
    pub(super) fn define_module(
        &self,
        info: &ResourceInfo,
        schema: &'static Schema,
        define: fn(&dyn Any),
    ) {
        let folder = info.name.trim_start_matches("./").trim_end_matches('/');
        let in_out = folder.strip_prefix(&format!("{OUT_DIRECTORY}/modules/"));
        let id = in_out.map_or_else(|| id_for(folder), str::to_owned);
        // One lock covers the search and the claim, as threads may add the same module at once.
        let mut records = self.app.store.lock();
        if records.defining_stack(schema).is_some() {
            return;
        }
        let mut live = (records.stacks.iter()).map(|it| (it.definition, &records.scopes[it.scope]));
        if let Some((Some(other), scope)) = live.find(|(_, it)| it.id == id && !it.retired) {
            let message = format!(
                "`{}` and the module `{}`, added at {}, are both written to {folder}",
                schema.name, other.name, scope.at
            );
            let error = Diagnostic::error(
                Code::InvalidModule,
                Location::caller(),
                message,
                "give one another `source`",
            );
            let error = error.in_path(records.scope_path(self.index));
            return records.problems.push(error);
        }
        let at = Location::caller();
        let record = StackRecord {
            is_module: true,
            definition: Some(schema),
            folder: in_out.is_none().then(|| Placed {
                value: folder.to_owned(),
                at,
            }),
            ..StackRecord::default()
        };
        let module = self.app.add_stack(&mut records, &id, record);
        drop(records);
        // The names of its variables and outputs are those of the fields, whatever the app's naming.
        module.naming(Naming::Joined);
        define(&module);
    }
}

/// The id of the module that is written to a folder of the user's.
fn id_for(folder: &str) -> String {
    let plain = |letter: char| match is_name_part(letter.encode_utf8(&mut [0; 4])) {
        true => letter.to_string(),
        false if letter == '/' => "--".to_owned(),
        false => format!("_{:x}", u32::from(letter)),
    };
    format!("module-{}", String::from_iter(folder.chars().map(plain)))
}

/// Declares the inputs of `T` in `module`, and has `fill` add the rest.
#[track_caller]
pub fn define<T: Block>(module: &dyn Any, fill: fn(&Stack, &T::Handle)) {
    if let Some(module) = module.downcast_ref::<Stack>() {
        fill(module, &module.variables::<T>());
    }
}
