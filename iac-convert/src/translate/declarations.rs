//! The structs of a configuration's variables, object types and outputs.

use std::collections::HashSet;
use std::rc::Rc;

use iac_codegen::outline::rename;

use super::translator::Translator;
use crate::Result;
use crate::model::{Code, Comment, Definition, FieldDefinition};
use crate::read::{Entry, Expr, Head};
use crate::types::builtin::REMOTE_STATE;
use crate::types::constraint::{Object, Slot, is_implied, with_distinct_idents};
use crate::types::relations::nameable;
use crate::types::{Field, Struct, Type};

/// Whether an argument of a variable becomes an attribute of its field.
pub fn is_attribute(name: &str) -> bool {
    matches!(
        name,
        "type" | "default" | "description" | "sensitive" | "nullable" | "ephemeral"
    )
}

/// Whether a doc comment gives just this text, and reads as one plain line to clippy.
fn is_one_line(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '(' || it == '`')
        && !text.starts_with("```")
        && text.trim() == text
        && text
            .chars()
            .all(|it| "\"'\\".contains(it) || it.escape_debug().len() == 1)
}

fn option(name: &str, value: Option<Code>) -> (String, Option<Code>) {
    (name.to_owned(), value)
}

impl Translator<'_> {
    /// The struct of the variables, under `attributes`, and then those of the object types.
    pub fn inputs(&mut self, attributes: Vec<String>) -> Result<Vec<Definition>> {
        let objects = self
            .catalog
            .objects
            .all
            .iter()
            .filter(|it| it.folder == self.configuration.folder);
        let mut structs = objects
            .map(|it| self.object_type(it))
            .collect::<Result<Vec<_>>>()?;
        let placed: HashSet<_> = structs
            .iter()
            .flat_map(|it| &it.fields)
            .flat_map(|it| &it.comments)
            .map(Rc::as_ptr)
            .collect();
        let mut fields = Vec::new();
        for (variable, field) in self
            .configuration
            .all("variable")
            .zip(&self.home.inputs.fields)
        {
            self.place = variable.place.clone();
            let mut definition = self.variable(variable, field)?;
            let inside = definition
                .options
                .iter()
                .filter_map(|it| it.1.as_ref())
                .flat_map(Code::comments);
            let inside: HashSet<_> = inside.map(Rc::as_ptr).collect();
            let parts = variable
                .body()
                .iter()
                .filter(|it| is_attribute(&it.name))
                .flat_map(Entry::all_comments);
            let is_left = |it: &&Comment| {
                !placed.contains(&Rc::as_ptr(it)) && !inside.contains(&Rc::as_ptr(it))
            };
            definition.comments = variable
                .comments
                .iter()
                .chain(parts.filter(is_left))
                .cloned()
                .collect();
            fields.push(definition);
        }
        structs.insert(
            0,
            Definition {
                name: self.home.inputs.path.clone().unwrap_or_default(),
                attributes,
                fields,
            },
        );
        Ok(structs)
    }

    fn variable(&mut self, variable: &Entry, field: &Field) -> Result<FieldDefinition> {
        let mut definition = self.slot(field, Slot::of_variable(variable), true)?;
        for part in variable.body().iter().filter(|it| is_attribute(&it.name)) {
            let value = part
                .value()
                .ok_or_else(|| part.place.error(format!("`{}` must be a value", part.name)))?;
            match (&*part.name, value.as_bool(), value.as_printed()) {
                ("type" | "default", ..) | ("sensitive" | "ephemeral", Some(false), _) => {}
                ("description", _, Some(text)) if is_one_line(&text) => definition.doc = Some(text),
                ("description", _, Some(text)) => definition
                    .options
                    .push(option("description", Some(Code::Text(text)))),
                ("nullable", Some(flag), _) => definition
                    .options
                    .push(option("nullable", Some(Code::Atom(flag.to_string())))),
                (name, Some(true), _) => definition.options.push(option(name, None)),
                (name, ..) => {
                    return Err(
                        self.error(value, format!("a variable's `{name}` must be a literal"))
                    );
                }
            }
        }
        Ok(definition)
    }

    fn object_type(&mut self, object: &Object) -> Result<Definition> {
        let mut fields = Vec::new();
        for ((key, ty), field) in object.source.pairs().zip(&object.structure.fields) {
            fields.push(FieldDefinition {
                comments: key.comments.clone(),
                ..self.slot(field, Slot::of_field(ty), false)?
            });
        }
        Ok(Definition {
            name: object.structure.path.clone().unwrap_or_default(),
            attributes: vec!["derive(Block)".to_owned()],
            fields,
        })
    }

    fn slot(&mut self, field: &Field, slot: Slot, is_variable: bool) -> Result<FieldDefinition> {
        let mut definition = self.field_definition(field);
        match slot.default {
            Some(default) if !default.is_constant() => {
                return Err(self.error(default, "a default must be a literal for iac; work it out"));
            }
            _ if field.is_empty_when_unset => {}
            Some(default) if default.head != Head::Null || !is_variable => definition
                .options
                .push(option("default", Some(self.document(default)?))),
            _ if slot.is_optional => definition.ty = format!("Option<{}>", definition.ty),
            _ => definition
                .options
                .extend(field.ty.item().map(|_| option("required", None))),
        }
        if !slot.constraint.is_some_and(is_implied) {
            let constraint = slot.constraint.map(Expr::to_string).unwrap_or_default();
            definition
                .options
                .push(option("constraint", Some(Code::Text(constraint))));
        }
        Ok(definition)
    }

    fn field_definition(&mut self, field: &Field) -> FieldDefinition {
        let options = Vec::from_iter(rename(&field.ident, &field.name).map(|it| (it, None)));
        FieldDefinition {
            name: field.ident.clone(),
            ty: self.spell(&field.ty),
            options,
            ..FieldDefinition::default()
        }
    }

    /// The struct of a module's outputs, from which its callers read from now on.
    pub fn outputs(&mut self, name: String, outputs: &[(&Entry, Type)]) -> Definition {
        // A module in an output is only its outputs, which have no struct of that name.
        let ty = |ty: &Type| {
            if ty.structure().is_some_and(|it| it.outputs.get().is_some()) {
                Type::Any
            } else {
                nameable(ty)
            }
        };
        let fields = with_distinct_idents(
            outputs
                .iter()
                .map(|(entry, own)| Field::new(entry.label(0), ty(own)))
                .collect(),
        );
        let mut definitions = Vec::from_iter(fields.iter().map(|it| self.field_definition(it)));
        for (definition, (entry, _)) in definitions.iter_mut().zip(outputs) {
            definition.options.extend(
                (entry.get("sensitive").and_then(Expr::as_bool) == Some(true))
                    .then(|| option("sensitive", None)),
            );
        }
        self.home
            .inputs
            .outputs
            .get_or_init(|| Rc::new(Struct::of(fields)));
        Definition {
            name,
            attributes: vec!["derive(Block)".to_owned()],
            fields: definitions,
        }
    }
}

/// `terraform_remote_state` with any settings, as the source has it.
pub fn remote_state() -> Definition {
    let field = |name: &str, ty: &str| FieldDefinition {
        name: name.to_owned(),
        ty: ty.to_owned(),
        ..FieldDefinition::default()
    };
    let outputs = FieldDefinition {
        options: vec![option("computed", None)],
        ..field("outputs", "iac_core::Untyped")
    };
    Definition {
        name: REMOTE_STATE.to_owned(),
        attributes: vec![
            "derive(Resource)".to_owned(),
            r#"tf(data = "terraform_remote_state", provider = "terraform.io/builtin/terraform")"#
                .to_owned(),
        ],
        fields: vec![
            field("backend", "String"),
            field("config", "Option<Any>"),
            field("defaults", "Option<Any>"),
            field("workspace", "Option<String>"),
            outputs,
        ],
    }
}
