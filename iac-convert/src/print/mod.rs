//! The Rust model as text. rustfmt finishes it, but leaves macros and long lines as they are here.

mod code;
mod literal;
mod rustfmt;

use std::fmt::Write;

use self::code::Printer;
use crate::model::{Definition, File, Function, Item, Statement};

pub fn file(file: &File) -> String {
    let (own, others): (Vec<_>, _) = file
        .imports
        .iter()
        .partition(|it| it.starts_with("crate::"));
    let uses =
        |paths: Vec<&String>| String::from_iter(paths.iter().map(|it| format!("use {it};\n")));
    let modules = String::from_iter(file.modules.iter().map(|line| format!("{line}\n")));
    let mut parts = vec![modules, uses(others), uses(own)];
    parts.extend(file.items.iter().map(|item| match item {
        Item::Struct(it) => definition(it),
        Item::Function(it) => function(it),
    }));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// Statements with a blank line around each that is more than a line.
pub fn statements(statements: &[Statement], depth: usize) -> String {
    let (mut text, mut was_long) = (String::new(), false);
    for statement in statements {
        let mut printer = Printer::at(depth);
        printer.comments(&statement.comments);
        if let Some(code) = &statement.code {
            printer.out.extend(
                statement
                    .binding
                    .iter()
                    .map(|name| format!("let {name} = ")),
            );
            printer.code(code);
            printer.out.push(';');
        }
        let own = printer.out.trim_end();
        let is_long = own.contains('\n');
        if !text.is_empty() && !statement.continues && (is_long || was_long) {
            text.push('\n');
        }
        was_long = is_long || (was_long && statement.continues);
        let _ = writeln!(text, "{own}");
    }
    text
}

fn function(function: &Function) -> String {
    let mut text = String::new();
    if !function.allowed.is_empty() {
        let _ = writeln!(text, "#[allow({})]", function.allowed.join(", "));
    }
    let _ = writeln!(text, "{} {{", function.signature);
    text += &statements(&function.statements, 1);
    text.extend(
        function
            .result
            .iter()
            .map(|result| format!("    {result}\n")),
    );
    text + "}\n"
}

fn definition(definition: &Definition) -> String {
    let mut text = String::from_iter(definition.attributes.iter().map(|it| format!("#[{it}]\n")));
    let _ = writeln!(text, "pub struct {} {{", definition.name);
    for field in &definition.fields {
        let mut printer = Printer::at(1);
        printer.comments(&field.comments);
        if let Some(doc) = &field.doc {
            let _ = write!(printer.out, "/// {doc}");
            printer.new_line();
        }
        if !field.options.is_empty() {
            printer.options(&field.options);
            printer.new_line();
        }
        let _ = writeln!(text, "{}pub {}: {},", printer.out, field.name, field.ty);
    }
    text + "}\n"
}
