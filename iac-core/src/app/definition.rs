//! Modules that are written in Rust.

use std::any::Any;
use std::cell::RefCell;

use super::scope::Scope;
use super::stack::Stack;
use crate::base::manifest::OUT_DIRECTORY;
use crate::base::naming::{Naming, is_name_part};
use crate::schema::{ResourceInfo, Schema};
use crate::typed::derived::Block;

thread_local! {
    /// The modules whose functions are running.
    static OPEN: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

impl Scope {
    /// Writes the module's content, unless this app has it already.
    #[track_caller]
    pub(super) fn define_module(
        &self,
        info: &ResourceInfo,
        schema: &'static Schema,
        define: fn(&dyn Any),
    ) {
        if self.app.store.lock().defining_stack(schema).is_some() {
            if OPEN.with_borrow(|open| open.contains(&schema.id())) {
                self.error(format!("the module `{}` calls itself", schema.name));
            }
            return;
        }
        let folder = info.name.trim_start_matches("./").trim_end_matches('/');
        let module = match folder.strip_prefix(&format!("{OUT_DIRECTORY}/modules/")) {
            Some(id) => self.app.stack(id),
            None => {
                let plain = |letter: char| match is_name_part(letter.encode_utf8(&mut [0; 4])) {
                    true => letter.to_string(),
                    false if letter == '/' => "--".to_owned(),
                    false => format!("_{:x}", u32::from(letter)),
                };
                let id = format!("module-{}", String::from_iter(folder.chars().map(plain)));
                self.app.stack(id).in_folder(folder).clone()
            }
        };
        // The names of its variables and outputs are those of the fields, whatever the app's naming.
        module.emit_as_module().naming(Naming::Joined);
        module.edit(|stack| stack.definition = Some(schema));
        OPEN.with_borrow_mut(|open| open.push(schema.id()));
        define(&module);
        OPEN.with_borrow_mut(Vec::pop);
    }
}

/// Declares the inputs of `T` in `module`, and has `fill` add the rest.
#[track_caller]
pub fn define<T: Block>(module: &dyn Any, fill: fn(&Stack, &T::Handle)) {
    if let Some(module) = module.downcast_ref::<Stack>() {
        fill(module, &module.variables::<T>());
    }
}
