//! Values that no type describes further: scalars, and documents in `value!`.

use iac_yaml::value::{Form, Value};

use super::module::Module;
use crate::model::{Bracket, Code, Function, Statement};
use crate::print;

/// A part of a document with more values gets a function. The compiler's time grows faster than a
/// function's size.
const MAX_VALUES: usize = 200;
/// Keys of a schema that say nothing about what is under them.
const STRUCTURAL_KEYS: [&str; 3] = ["additionalProperties", "items", "properties"];

pub fn scalar(value: &Value) -> Code {
    match value.form {
        Form::Bool(value) => Code::atom(value.to_string()),
        Form::Integer { value, is_octal } => {
            // The compiler takes a bare integer for an `i32`.
            let suffix = if i32::try_from(value).is_ok() {
                ""
            } else {
                "_i64"
            };
            Code::Atom(match is_octal {
                true => format!("{value:#o}{suffix}"),
                false => format!("{value}{suffix}"),
            })
        }
        Form::Float(value) => Code::Atom(format!("{value:?}")),
        _ => value.as_text().map_or(Code::Null, Code::text),
    }
}

/// Whether a collection holds scalars of one Rust type, and at least one.
pub fn are_alike(collection: &Value) -> bool {
    let Some(first) = collection.children().next() else {
        return false;
    };
    let is_alike =
        |it: &Value| std::mem::discriminant(&it.form) == std::mem::discriminant(&first.form);
    !matches!(first.form, Form::List(_) | Form::Map(_)) && collection.children().all(is_alike)
}

/// `subject` is what to name the functions after that its parts may need.
pub fn document(module: &mut Module<'_>, value: &Value, subject: &str) -> Code {
    Code::Document(Box::new(content(module, value, subject).0))
}

/// The call of a new function that gives the document.
pub fn document_apart(module: &mut Module<'_>, value: &Value, name: &str) -> Code {
    let (content, _) = content(module, value, name);
    function(module, content, name)
}

/// What is inside `value!`, and how many values it has.
fn content(module: &mut Module<'_>, value: &Value, subject: &str) -> (Code, usize) {
    let bracket = match value.form {
        Form::List(_) => Bracket::List,
        Form::Map(_) => Bracket::Map,
        _ => return (scalar(value), 1),
    };
    let items = value.items().iter().map(|it| (None, it));
    let entries = value.entries().iter().map(|(key, it)| (Some(&**key), it));
    let (mut parts, mut total) = (Vec::new(), 1);
    for (key, part) in items.chain(entries) {
        let comments = module.comments.through(part.line);
        let subject = key
            .filter(|it| !STRUCTURAL_KEYS.contains(it))
            .unwrap_or(subject);
        let (code, size) = match content(module, part, subject) {
            (code, size) if size > MAX_VALUES => {
                (function(module, code, &format!("{subject}_part")), 1)
            }
            small => small,
        };
        let code = match key {
            Some(key) => Code::Pair(Box::new([Code::text(key), code])),
            None => code,
        };
        parts.push(code.commented(&comments));
        total += size;
    }
    (Code::Group(bracket, parts), total)
}

/// Moves a document into a function, and gives the call.
fn function(module: &mut Module<'_>, content: Code, name: &str) -> Code {
    let name = module.names.take(name);
    let body = print::statements(
        &[Statement::new(None, Code::Document(Box::new(content)))],
        1,
    );
    module.helpers.push(Function {
        signature: format!("fn {name}() -> Expr<Any>"),
        result: Some(body.trim().trim_end_matches(';').to_owned()),
        ..Function::default()
    });
    Code::call(name, [])
}
