//! Prints the model as rustfmt would, so that generating needs no rustfmt and takes no longer.

use std::collections::BTreeSet;
use std::fmt;

use super::model::{Field, Function, Item, SourceFile, Struct, Type};
use super::names::COMPANIONS;
use crate::files::MARK;

const MAX_WIDTH: usize = 100;
/// rustfmt's `attr_fn_like_width`.
const MAX_ATTRIBUTE_ARGUMENTS: usize = 70;

impl SourceFile {
    /// The text of the file.
    pub fn print(&self) -> String {
        let mut printer = Printer::default();
        let origin = self.origin.escape_debug();
        printer.line(&format!("// {MARK} from {origin}. Do not edit."));
        printer.gap();
        printer.comment("//!", &self.doc);
        printer.gap();
        for lint in &self.allow {
            printer.line(&format!("#![allow({lint})]"));
        }
        printer.items(&self.items);
        printer.text
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.inner() {
            Some(inner) => write!(f, "{}<{inner}>", self.outermost()),
            None => f.write_str(self.outermost()),
        }
    }
}

impl Type {
    fn outermost(&self) -> &str {
        match self {
            Self::String => "String",
            Self::Number => "Number",
            Self::Bool => "bool",
            Self::Any => "Any",
            Self::Untyped => "iac_core::Untyped",
            Self::Named(path) => path,
            Self::Option(_) => "Option",
            Self::List(_) => "Vec",
            Self::Set(_) => "Set",
            Self::Map(_) => "Map",
        }
    }
}

/// The types from iac-core that `items` name, child modules aside.
fn imports(items: &[Item]) -> Vec<&str> {
    let mut types = Vec::new();
    let mut names = BTreeSet::new();
    for item in items {
        match item {
            Item::Struct(item) => types.extend(item.fields.iter().map(|field| &field.ty)),
            Item::Function(item) => {
                types.extend(item.parameters.iter().map(|(_, ty)| ty));
                types.push(&item.returns);
            }
            _ => {}
        }
    }
    while let Some(ty) = types.pop() {
        if matches!(ty, Type::Any | Type::Map(_) | Type::Number | Type::Set(_)) {
            names.insert(ty.outermost());
        }
        types.extend(ty.inner());
    }
    names.into_iter().collect()
}

#[derive(Default)]
struct Printer {
    text: String,
    indent: usize,
    gap: bool,
}

impl Printer {
    fn line(&mut self, line: &str) {
        if std::mem::take(&mut self.gap) {
            self.text.push('\n');
        }
        self.text.extend(std::iter::repeat_n(' ', self.indent));
        self.text.push_str(line);
        self.text.push('\n');
    }

    /// Asks for one blank line before the next, unless that is the first or last in a block.
    fn gap(&mut self) {
        self.gap = !self.text.ends_with("{\n");
    }

    fn fits(&self, line: &str) -> bool {
        self.indent + line.len() <= MAX_WIDTH
    }

    fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent += 4;
        print(self);
        self.indent -= 4;
        self.gap = false;
    }

    fn block(&mut self, open: &str, close: &str, print: impl FnOnce(&mut Self)) {
        self.line(open);
        self.indented(print);
        self.line(close);
    }

    fn comment(&mut self, mark: &str, text: &str) {
        for line in text.lines() {
            self.line(format!("{mark} {line}").trim_end());
        }
    }

    fn items(&mut self, items: &[Item]) {
        self.gap();
        self.use_list("use iac_core", &imports(items));
        for item in items {
            self.gap();
            self.item(item);
        }
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Struct(item) => self.structure(item),
            Item::Function(item) => self.function(item),
            Item::PrivateChild(name) => self.line(&format!("mod {name};")),
            Item::Alias { name, doc, target } => {
                self.comment("///", doc);
                let target = Type::Named(target.clone());
                self.typed(&format!("pub type {name} ="), &target, ";");
            }
            Item::StructAlias {
                name,
                doc,
                module,
                target,
            } => {
                self.comment("///", doc);
                let names = COMPANIONS.map(|end| match name == target {
                    true => format!("{name}{end}"),
                    false => format!("{target}{end} as {name}{end}"),
                });
                let module = if module.is_empty() { "self" } else { module };
                let names = names.each_ref().map(String::as_str);
                self.use_list(&format!("pub use {module}"), &names);
            }
            Item::ModuleAlias { name, target } => {
                if target.rsplit("::").next() == Some(name) {
                    self.line(&format!("pub use {target};"));
                } else {
                    self.line(&format!("pub use {target} as {name};"));
                }
            }
            Item::HiddenGlob { module, why } => {
                self.comment("//", why);
                self.line("#[doc(hidden)]");
                self.line(&format!("pub use {module}::*;"));
            }
            Item::Module { name, doc, items } => {
                self.comment("///", doc);
                self.block(&format!("pub mod {name} {{"), "}", |p| p.items(items));
            }
            Item::Child {
                name,
                feature,
                exports,
            } => self.child(name, feature.as_deref(), exports),
        }
    }

    fn child(&mut self, name: &str, feature: Option<&str>, exports: &[String]) {
        // Each item has its own gate: that is how rustc can name the feature that is missing.
        let gate = |printer: &mut Self| {
            if let Some(feature) = feature {
                printer.line(&format!("#[cfg(feature = {feature:?})]"));
            }
        };
        gate(self);
        self.line(&format!("pub mod {name};"));
        if !exports.is_empty() {
            gate(self);
            let exports: Vec<_> = exports.iter().map(String::as_str).collect();
            self.use_list(&format!("pub use {name}"), &exports);
        }
    }

    fn use_list(&mut self, start: &str, names: &[&str]) {
        let one_line = format!("{start}::{{{}}};", names.join(", "));
        match names {
            [] => {}
            [name] => self.line(&format!("{start}::{name};")),
            _ if self.indent + one_line.len() < MAX_WIDTH - 1 => self.line(&one_line),
            _ => self.block(&format!("{start}::{{"), "};", |printer| {
                // rustfmt counts a space after each comma, unless all the names fit one line.
                let all = format!("{},", names.join(", "));
                if printer.fits(&all) {
                    return printer.line(&all);
                }
                let mut line = String::new();
                for name in names {
                    if !line.is_empty() && !printer.fits(&format!("{line}{name}, ")) {
                        printer.line(std::mem::take(&mut line).trim_end());
                    }
                    line.extend([name, ", "]);
                }
                printer.line(line.trim_end());
            }),
        }
    }

    fn structure(&mut self, item: &Struct) {
        self.comment("///", &item.doc);
        // By path, since `Block`, `Resource` and `Provider` are also common names of structs.
        self.line(&format!("#[derive(iac_core::{})]", item.derive));
        let mut attributes = item.attributes.clone();
        // `Default` is the only way to a literal of a `non_exhaustive` struct.
        if !item.is_only_read() {
            attributes.push("default".to_owned());
        }
        self.attributes(&attributes);
        self.line("#[non_exhaustive]");
        if item.fields.is_empty() {
            return self.line(&format!("pub struct {} {{}}", item.name));
        }
        let mut open = format!("pub struct {} {{", item.name);
        if !self.fits(&open) {
            self.line(&format!("pub struct {}", item.name));
            open = "{".to_owned();
        }
        self.block(&open, "}", |printer| {
            item.fields.iter().for_each(|field| printer.field(field));
        });
    }

    fn field(&mut self, field: &Field) {
        self.comment("///", &field.doc);
        self.attributes(&field.attributes);
        self.typed(&format!("pub {}:", field.name), &field.ty, ",");
    }

    /// `start ty end` on one line, else the type on the next, else broken at its brackets.
    fn typed(&mut self, start: &str, ty: &Type, end: &str) {
        let one_line = format!("{start} {ty}{end}");
        if self.fits(&one_line) {
            self.line(&one_line);
        } else if self.fits(&format!("    {ty}{end}")) {
            self.line(start);
            self.indented(|printer| printer.line(&format!("{ty}{end}")));
        } else {
            self.broken_type(&format!("{start} "), ty, end);
        }
    }

    fn broken_type(&mut self, start: &str, ty: &Type, end: &str) {
        let one_line = format!("{start}{ty}{end}");
        match ty.inner() {
            Some(inner) if !self.fits(&one_line) => {
                let open = format!("{start}{}<", ty.outermost());
                self.block(&open, &format!(">{end}"), |p| p.broken_type("", inner, ","));
            }
            _ => self.line(&one_line),
        }
    }

    fn attributes(&mut self, attributes: &[String]) {
        let Some((_, others)) = attributes.split_last() else {
            return;
        };
        let arguments = attributes.join(", ");
        let one_line = format!("#[tf({arguments})]");
        let short = others.is_empty() || arguments.len() <= MAX_ATTRIBUTE_ARGUMENTS;
        if short && self.fits(&one_line) && !one_line.contains('\n') {
            return self.line(&one_line);
        }
        self.block("#[tf(", ")]", |printer| {
            for line in attributes.join(",\n").lines() {
                printer.line(line);
            }
        });
    }

    fn function(&mut self, item: &Function) {
        self.comment("///", &item.doc);
        let parameters: Vec<_> = item
            .parameters
            .iter()
            .map(|(name, ty)| format!("{name}: impl iac_core::IntoExpr<{ty}>"))
            .collect();
        let open = format!("pub fn {}(", item.name);
        let close = format!(") -> iac_core::Ref<{}> {{", item.returns);
        let one_line = format!("{open}{}{close}", parameters.join(", "));
        if self.fits(&one_line) || parameters.is_empty() {
            self.line(&one_line);
        } else {
            self.block(&open, &close, |printer| {
                for parameter in &parameters {
                    printer.line(&format!("{parameter},"));
                }
            });
        }
        self.indented(|printer| {
            let one_line = item.chain.join(".");
            if item.chain.len() == 2 && printer.fits(&one_line) {
                return printer.line(&one_line);
            }
            let mut calls = item.chain.iter();
            printer.line(calls.next().map_or("", String::as_str));
            printer.indented(|printer| calls.for_each(|call| printer.line(&format!(".{call}"))));
        });
        self.line("}");
    }
}
