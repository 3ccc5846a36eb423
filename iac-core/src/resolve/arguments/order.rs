//! The blocks that a field becomes, without writing them. It takes the same turns as `blocks.rs`.

use super::blocks::{builds_blocks, is_loop};
use crate::model::term::{Form, Term};
use crate::schema::{FieldSchema, Shape};

/// Visits the value of each block, plain or dynamic, in the order in which they are written.
/// Blocks with labels are left out, as the two formats order them differently.
pub(crate) fn for_each_block<'a>(
    field: &FieldSchema,
    value: &'a Term,
    visit: &mut impl FnMut(&'a Term),
) {
    match (field.shape().present(), value.form()) {
        (Shape::Map(_), _) => {}
        (Shape::Struct(_), Form::List(_)) => many(value, visit),
        (Shape::Struct(_), _) | (_, Form::Object(_)) => single(value, visit),
        _ => many(value, visit),
    }
}

fn single<'a>(value: &'a Term, visit: &mut impl FnMut(&'a Term)) {
    match (value.form(), value.as_call("one")) {
        (Form::Null, _) => {}
        (Form::When(parts), _) => single(&parts[1], visit),
        (Form::Choice { parts, .. }, _) => parts[1..].iter().for_each(|it| single(it, visit)),
        (_, Some([list])) if is_loop(list) => many(list, visit),
        _ => visit(value),
    }
}

fn many<'a>(value: &'a Term, visit: &mut impl FnMut(&'a Term)) {
    let value = value.unconverted();
    if let Some(parts) = value.as_call("concat") {
        return parts.iter().for_each(|part| many(part, visit));
    }
    let (collection, is_map) = match value.as_call("values") {
        Some([map]) => (map, true),
        _ => (value, false),
    };
    match collection.form() {
        Form::Null => {}
        Form::List(items) => items.iter().for_each(|item| single(item, visit)),
        Form::When(parts) if !is_map => many(&parts[1], visit),
        Form::Choice { parts, .. } if !is_map => parts[1..].iter().for_each(|it| many(it, visit)),
        Form::For(each) if builds_blocks(each) && each.key.is_some() == is_map => {
            visit(&each.value)
        }
        _ => visit(collection),
    }
}
