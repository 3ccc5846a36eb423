//! `moved`, `removed` and `import`.

use super::elements::{Added, on_stack};
use super::meta::quoted;
use super::translator::{Override, Translator};
use super::value::Repeat;
use crate::Result;
use crate::model::Code;
use crate::read::{Entry, Expr, Head};
use crate::types::Type;

/// Whether one of a stack's methods writes such a block.
fn has_method(block: &Entry) -> bool {
    let only = |names: &[&str]| block.body().iter().all(|it| names.contains(&&*it.name));
    match &*block.name {
        "removed" => {
            only(&["from", "lifecycle"])
                && block
                    .all("lifecycle")
                    .any(|it| it.get("destroy").and_then(Expr::as_bool) == Some(false))
        }
        "import" => only(&["to", "id", "for_each"]),
        _ => only(&["from", "to"]),
    }
}

impl Translator<'_> {
    pub fn state_statement(&mut self, block: &Entry) -> Result<Added> {
        let address = |name| block.need(name).map(|it| Code::text(it.to_string()));
        Ok(Added::by(match &*block.name {
            _ if !has_method(block) => return self.whole_override(block),
            "moved" => on_stack("moved", [address("from")?, address("to")?]),
            "removed" => on_stack("removed", [address("from")?]),
            _ => self.import(block, address("to")?)?,
        }))
    }

    fn import(&mut self, block: &Entry, address: Code) -> Result<Code> {
        let (to, id) = (block.need("to")?, block.need("id")?);
        let id = |it: &mut Self| it.argument(|it| it.converting(id, &Type::String));
        if let Some(collection) = block.get("for_each") {
            let (over, key, item) = self.argument(|it| it.iterable(collection))?;
            let (closure, _) = self.closure(
                &[("each.key", "key", key), ("each.value", "value", item)],
                id,
            )?;
            return Ok(on_stack("import_each", [address, over.code, closure]));
        }
        if let Some(key) = to
            .path()
            .and_then(|(_, keys)| keys.into_iter().find(|it| !it.is_constant()))
        {
            return Err(self.error(key, "iac imports to a computed key only with `for_each`"));
        }
        let target = to.dotted().and_then(|it| self.plan.find(&it));
        let is_single = |it: &usize| {
            Repeat::of(&self.plan.elements[*it].entry).is_none()
                && self.plan.elements[*it].entry.name == "resource"
        };
        Ok(match target.filter(is_single) {
            Some(target) => self
                .element(target)?
                .code
                .method("import_from", [id(self)?.code]),
            None => on_stack("import_to", [address, id(self)?.code]),
        })
    }

    /// An override adds the block after all the others of its kind.
    fn whole_override(&mut self, block: &Entry) -> Result<Added> {
        let is_earlier = |(index, it): &(usize, &super::plan::Element)| {
            it.entry.name == block.name
                && (has_method(&it.entry) || self.plan.is_before(*index, self.current))
        };
        let position = self
            .plan
            .elements
            .iter()
            .enumerate()
            .filter(is_earlier)
            .count();
        let (path, value) = (format!("{}[{position}]", block.name), as_object(block)?);
        self.overrides.push(Override {
            path,
            value,
            comments: Vec::new(),
        });
        Ok(Added {
            further: self.stack_overrides()?,
            ..Added::default()
        })
    }
}

fn as_object(block: &Entry) -> Result<Expr> {
    let mut parts = Vec::new();
    for part in block.body() {
        let value = match (&*part.name, part.value()) {
            ("from" | "to" | "provider", Some(address)) => quoted(address),
            ("id" | "identity" | "destroy", Some(value)) => value.clone(),
            ("lifecycle", None) => as_object(part)?,
            (name, _) => {
                return Err(part.place.error(format!(
                    "iac has no `{name}` for this `{}` block",
                    block.name
                )));
            }
        };
        parts.extend([Expr::text(&part.name, part.place.line), value]);
    }
    Ok(Expr::new(Head::Object, parts, block.place.line))
}
