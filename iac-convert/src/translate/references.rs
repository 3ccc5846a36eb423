//! Names, and the parts of what they stand for.

use std::rc::Rc;

use super::translator::Translator;
use super::value::{Form, Repeat, Value};
use crate::Result;
use crate::model::Code;
use crate::read::{Expr, Head};
use crate::types::relations::is_unknown;
use crate::types::{Struct, Type};

impl Translator<'_> {
    pub fn access(&mut self, expr: &Expr) -> Result<Value> {
        if let Some(value) = self.named(expr)? {
            return Ok(value);
        }
        match &expr.parts[..] {
            [of, _]
                if of.parts.is_empty()
                    && matches!(&of.head, Head::Name(name) if !self.is_bound(name)) =>
            {
                Err(self.error(expr, format!("`{expr}` is not declared")))
            }
            [of, key] => {
                let of = self.value(of)?;
                self.part(of, key)
            }
            _ => Err(self.error(
                expr,
                format!("`{expr}` is not a value that iac can refer to"),
            )),
        }
    }

    fn is_bound(&self, name: &str) -> bool {
        self.bound.iter().any(|it| it.name == name)
    }

    /// What a reference such as `each.key`, `var.region` or `aws_vpc.main` stands for.
    fn named(&mut self, expr: &Expr) -> Result<Option<Value>> {
        let Some(name) = expr
            .dotted()
            .or_else(|| (expr.head == Head::Item).then(|| "*".to_owned()))
        else {
            return Ok(None);
        };
        let root = name.split('.').next().unwrap_or_default();
        if let Some(bound) = self
            .bound
            .iter_mut()
            .rfind(|it| it.name == name || it.name == root)
        {
            bound.is_used = true;
            return Ok((bound.name == name).then(|| bound.value.clone()));
        }
        let text = |function| Some(Value::new(Code::call(function, []), Type::String));
        Ok(match name.split_once('.').unwrap_or_default() {
            ("path", "module") => text("path::module"),
            ("path", "root") => text("path::root"),
            ("path", "cwd") => text("path::cwd"),
            ("terraform" | "tofu", "workspace") => text("terraform::workspace"),
            ("terraform" | "tofu", "applying") => {
                Some(self.raw(&name, Vec::new(), expr, "iac has no such value"))
            }
            ("var", name) => self
                .home
                .inputs
                .field(name)
                .map(|it| Value::new(Code::atom("var").method(&it.ident, []), it.ty.clone())),
            _ => self
                .plan
                .find(&name)
                .map(|index| self.element(index))
                .transpose()?,
        })
    }

    /// The element's variable, or a reference ahead to it.
    pub fn element(&mut self, index: usize) -> Result<Value> {
        let entry = &self.plan.elements[index].entry;
        let (ty, form) = self.type_of(index)?;
        if index != self.current && !self.plan.is_before(index, self.current) {
            let method = match (&*entry.name, form) {
                ("local", _) => format!("local_ahead::<{}>", self.spell(&ty)),
                (_, Form::Loop(_)) => format!("ahead::<{}>", self.spell_element(index)?),
                _ => format!("ahead::<{}>", self.spell(&ty)),
            };
            let id = Code::text(entry.labels.last().map_or("", |it| it));
            return Ok(Value {
                code: Code::atom("stack").method(method, [id]),
                ty,
                form,
            });
        }
        self.used.insert(index);
        let mut name = self.names.elements[index].clone();
        if let Some(file) = self
            .plan
            .file_of(index)
            .filter(|file| Some(*file) != self.plan.file_of(self.current))
        {
            self.shared.insert(index);
            name = format!("{}.{name}", self.names.files[file].ident);
        }
        Ok(Value {
            code: Code::Binding(name),
            ty,
            form,
        })
    }

    fn type_of(&mut self, index: usize) -> Result<(Type, Form)> {
        let (entry, folder) = (&self.plan.elements[index].entry, &self.configuration.folder);
        let structure = match &*entry.name {
            "local" => {
                let ty = self.local_types.get(&index).cloned();
                return Ok((
                    ty.ok_or_else(|| entry.place.error("this local is made from itself"))?,
                    Form::Reference,
                ));
            }
            "check" | "output" => {
                return Err(self
                    .place
                    .error(format!("`{}` cannot be referred to", entry.address())));
            }
            super::plan::INHERITED => self
                .catalog
                .provider(folder, entry.label(0), &entry.place)?
                .structure("provider", "", &entry.place)?,
            _ => self.catalog.structure(folder, entry)?,
        };
        let ty = Type::Struct(structure);
        Ok(match Repeat::of(entry) {
            Some(Repeat::Each) => (ty.map(), Form::Loop(Repeat::Each)),
            Some(repeat) => (ty.list(), Form::Loop(repeat)),
            None => (ty, Form::Reference),
        })
    }

    /// The Rust type of an element's variable.
    pub fn spell_element(&mut self, index: usize) -> Result<String> {
        let (ty, form) = self.type_of(index)?;
        Ok(match (form, ty.item()) {
            (Form::Loop(repeat), Some(item)) => format!("{}<{}>", repeat.name(), self.spell(item)),
            _ => self.spell_reference(&ty),
        })
    }

    fn part(&mut self, of: Value, key: &Expr) -> Result<Value> {
        let get = |of: Value, key: Value, item: &Type| match of.form {
            Form::Loop(Repeat::Each | Repeat::Counted) => {
                Value::new(of.code.method("get", [key.code]), item.clone())
            }
            _ => of.then("get", [key.code], item.clone()),
        };
        Ok(match of.ty.clone() {
            Type::List(item) if of.form == Form::Loop(Repeat::Maybe) && key.is_number("0") => {
                Value::new(of.code.method("get", []), Type::clone(&item))
            }
            Type::List(item) if key.as_text().is_none() => {
                let position = self.value(key)?;
                get(of, self.fitting(position, &Type::Number, key), &item)
            }
            Type::Map(item) => get(of, self.converting(key, &Type::String)?, &item),
            Type::Struct(structure) if of.form == Form::Reference => match key.as_text() {
                Some(name) => self.field(of, &structure, name),
                None => get(of.erased(), self.printable(key)?, &Type::Any),
            },
            ty if is_unknown(&ty) => get(of, self.printable(key)?, &ty),
            _ => get(of.erased(), self.printable(key)?, &Type::Any),
        })
    }

    fn field(&mut self, of: Value, structure: &Rc<Struct>, name: &str) -> Value {
        let is_module = structure.outputs.get().is_some();
        let readable = structure.outputs.get().unwrap_or(structure);
        let Some(field) = readable.field(name).filter(|it| !it.is_write_only) else {
            return of.erased().then("get", [Code::text(name)], Type::Any);
        };
        let mut code = first_of_single(of.code);
        if is_module {
            let has_input = structure.fields.iter().any(|it| it.ident == "outputs");
            code = code.method(if has_input { "outputs_" } else { "outputs" }, []);
        }
        code = code.method(&field.ident, []);
        match field.wrapper {
            Some(_) => Value::new(code.method("as_list", []), field.ty.clone().list()),
            None => Value::new(code, field.ty.clone()),
        }
    }
}

/// A getter of a single block reads its first item by itself.
fn first_of_single(code: Code) -> Code {
    let is_first = matches!(&code, Code::Chain(_, links)
        if links.last().is_some_and(|it| matches!(&it.arguments[..], [Code::Atom(key)] if key == "0")));
    match is_first {
        true => code
            .without_calls(&["as_list", "get"])
            .unwrap_or_else(|code| code),
        false => code,
    }
}
