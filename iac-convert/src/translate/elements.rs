//! Each element as the call that adds it, and the calls on its handle.

use super::plan::INHERITED;
use super::translator::Translator;
use super::value::{Repeat, Value};
use crate::Result;
use crate::model::{Code, FallbackKind, Link, Statement};
use crate::read::{Entry, Expr};
use crate::types::relations::{fits, is_nameable};
use crate::types::{Type, arguments};

#[derive(Default)]
pub struct Added {
    pub creation: Option<Code>,
    /// Its meta-arguments.
    pub calls: Vec<Link>,
    /// The fields of its struct that hide a method of `Element`.
    pub hiding: Vec<String>,
    pub further: Vec<Statement>,
    /// That of a local or an output.
    pub ty: Option<Type>,
}

pub fn on_stack(method: &str, arguments: impl IntoIterator<Item = Code>) -> Code {
    Code::atom("stack").method(method, arguments)
}

pub fn link(method: &str, arguments: impl IntoIterator<Item = Code>, source: &Entry) -> Link {
    let arguments = arguments.into_iter().map(Code::borrowed).collect();
    Link {
        comments: source.comments.clone(),
        method: method.to_owned(),
        arguments,
    }
}

impl Added {
    pub fn by(creation: Code) -> Self {
        Self {
            creation: Some(creation),
            ..Self::default()
        }
    }
}

impl Translator<'_> {
    pub fn add(&mut self, index: usize) -> Result<Added> {
        let entry = &self.plan.elements[index].entry;
        (self.current, self.place) = (index, entry.place.clone());
        self.bound.clear();
        match &*entry.name {
            "" => Ok(Added::default()),
            "resource" | "data" | "ephemeral" | "module" => {
                self.resource(entry, Code::atom("stack"))
            }
            "provider" | INHERITED => self.provider(entry),
            "local" => self.local(index, entry),
            "output" => self.output(entry),
            "variable" => self.validations(entry),
            "check" => self.check(entry),
            "moved" | "removed" | "import" => self.state_statement(entry),
            other => Err(entry.place.error(format!("iac has no `{other}` block"))),
        }
    }

    /// `owner` is the stack, or the check that has this data source.
    pub fn resource(&mut self, entry: &Entry, owner: Code) -> Result<Added> {
        let structure = self.catalog.structure(&self.configuration.folder, entry)?;
        let entries = arguments(entry.body(), &entry.name);
        let builder = self.builder(&structure);
        let fill = |it: &mut Self| {
            Ok(Value::plain(
                it.fill(builder, &entries, &structure, Some(""))?,
                Type::Any,
            ))
        };
        let id = Code::text(entry.labels.last().map_or("", |it| it));
        let repeat = Repeat::of(entry);
        let (method, rest) = match repeat {
            None if !matches!(&owner, Code::Atom(it) if it == "stack") => {
                ("data", vec![fill(self)?.code])
            }
            None => ("add", vec![fill(self)?.code]),
            Some(Repeat::Maybe) => {
                let condition = &entry.need("count")?.parts[0];
                (
                    "add_if",
                    vec![
                        self.argument(|it| it.converting(condition, &Type::Bool))?
                            .code,
                        fill(self)?.code,
                    ],
                )
            }
            Some(Repeat::Counted) => {
                let count =
                    self.argument(|it| it.converting(entry.need("count")?, &Type::Number))?;
                (
                    "add_count",
                    vec![
                        count.code,
                        self.closure(&[("count.index", "index", Type::Number)], fill)?
                            .0,
                    ],
                )
            }
            Some(Repeat::Each) => {
                let (over, item) = self.argument(|it| it.keyed(entry.need("for_each")?))?;
                let parameters = [
                    ("each.key", "key", Type::String),
                    ("each.value", "value", item),
                ];
                (
                    "add_each",
                    vec![over.code, self.closure(&parameters, fill)?.0],
                )
            }
        };
        let hiding = structure
            .fields
            .iter()
            .filter(|_| repeat.is_none())
            .map(|it| it.ident.clone())
            .collect();
        let creation = owner.method(method, [vec![id], rest].concat());
        Ok(Added {
            calls: self.meta_arguments(entry, &structure)?,
            hiding,
            ..Added::by(creation)
        })
    }

    /// What `add_each` goes over, and the type of its values.
    fn keyed(&mut self, collection: &Expr) -> Result<(Value, Type)> {
        let over = self.value(collection)?;
        Ok(match over.ty.clone() {
            Type::Map(item) => (over, Type::clone(&item)),
            Type::Set(item) if fits(&item, &Type::String) => (over, Type::String),
            Type::Untyped => (over, Type::Any),
            // Nothing but strings can be in such a set.
            Type::Set(_) => (
                self.cast(over, &Type::String.set(), collection),
                Type::String,
            ),
            _ => (over.erased(), Type::Any),
        })
    }

    fn provider(&mut self, entry: &Entry) -> Result<Added> {
        let provider =
            self.catalog
                .provider(&self.configuration.folder, entry.label(0), &entry.place)?;
        let structure = provider.structure("provider", "", &entry.place)?;
        if entry.name == INHERITED {
            let (path, alias) = (self.path_of(&structure, ""), entry.labels.get(1));
            let method = format!(
                "inherited_provider{}::<{path}>",
                if alias.is_some() { "_alias" } else { "" }
            );
            return Ok(Added::by(on_stack(&method, alias.map(Code::text))));
        }
        if let Some(over) = entry.get("for_each") {
            return Err(self.error(over, "iac has no provider over a collection"));
        }
        let builder = self.builder(&structure);
        let builder = self.fill(
            builder,
            &arguments(entry.body(), "provider"),
            &structure,
            Some(""),
        )?;
        let creation = match entry.get("alias").and_then(Expr::as_text) {
            Some(alias) => on_stack("provider_alias", [Code::text(alias), builder]),
            None => on_stack("provider", [builder]),
        };
        Ok(Added {
            calls: self.override_calls()?,
            ..Added::by(creation)
        })
    }

    fn local(&mut self, index: usize, entry: &Entry) -> Result<Added> {
        let source = entry
            .value()
            .ok_or_else(|| entry.place.error("a local must be a value"))?;
        let mut value = self.argument(|it| it.value(source))?;
        // Its type is spelt out where another file gets it, or where it is named ahead.
        let is_spelt = |user: usize| {
            self.plan.file_of(user) != self.plan.file_of(index) || !self.plan.is_before(index, user)
        };
        let mut users = self
            .plan
            .elements
            .iter()
            .enumerate()
            .filter(|(_, it)| it.needs.contains(&index));
        if !is_nameable(&value.ty) && users.any(|(user, _)| is_spelt(user)) {
            value = value.erased();
        }
        self.local_types.insert(index, value.ty.clone());
        Ok(Added {
            ty: Some(value.ty),
            ..Added::by(on_stack("local", [Code::text(entry.label(0)), value.code]))
        })
    }

    fn output(&mut self, entry: &Entry) -> Result<Added> {
        let value = self.argument(|it| it.value(entry.need("value")?))?;
        let mut calls = Vec::new();
        for part in entry.body() {
            match (&*part.name, part.value()) {
                ("value", _) => {}
                ("description", Some(text)) if text.as_printed().is_some() => {
                    calls.push(link("description", text.as_printed().map(Code::Text), part));
                }
                ("sensitive" | "ephemeral", Some(flag)) if flag.as_bool().is_some() => {
                    calls
                        .extend((flag.as_bool() == Some(true)).then(|| link(&part.name, [], part)));
                }
                ("depends_on", Some(list)) => calls.extend(self.depends_on(part, list)?),
                ("precondition", None) => {
                    calls.push(link("precondition", self.assertion(part)?, part))
                }
                _ => self.override_with(part, Some(String::new()), 0)?,
            }
        }
        calls.extend(self.override_calls()?);
        Ok(Added {
            calls,
            ty: Some(value.ty),
            ..Added::by(on_stack("output", [Code::text(entry.label(0)), value.code]))
        })
    }

    fn validations(&mut self, variable: &Entry) -> Result<Added> {
        let getter = self
            .home
            .inputs
            .field(variable.label(0))
            .map_or("", |it| &it.ident);
        let mut further = Vec::new();
        for part in variable
            .body()
            .iter()
            .filter(|it| !super::declarations::is_attribute(&it.name))
        {
            if part.name != "validation" {
                self.override_with(part, Some(format!("variable.{}.", variable.label(0))), 0)?;
                continue;
            }
            let arguments = [Code::atom("var").method(getter, [])]
                .into_iter()
                .chain(self.assertion(part)?);
            further.push(Statement::new(None, on_stack("validate", arguments)));
        }
        further.extend(self.stack_overrides()?);
        Ok(Added {
            further,
            ..Added::default()
        })
    }

    fn check(&mut self, check: &Entry) -> Result<Added> {
        let (id, name) = (
            Code::text(check.label(0)),
            Code::atom(&self.names.elements[self.current]),
        );
        let mut added = Added::by(on_stack("empty_check", [id]));
        for data in check.all("data") {
            let Added {
                creation, calls, ..
            } = self.resource(data, name.clone())?;
            let ty = Type::Struct(self.catalog.structure(&self.configuration.folder, data)?);
            let binding = format!(
                "{}_data",
                iac_codegen::outline::unraw(&self.names.elements[self.current])
            );
            self.bind(
                &data.address(),
                Value::new(Code::Binding(binding.clone()), ty),
            );
            added
                .further
                .extend(creation.map(|code| Statement::new(Some(binding.clone()), code)));
            added.further.extend((!calls.is_empty()).then(|| {
                Statement::new(
                    None,
                    calls.into_iter().fold(Code::atom(&binding), Code::linked),
                )
            }));
        }
        for part in check.body().iter().filter(|it| it.name != "data") {
            added
                .calls
                .push(link("assert", self.assertion(part)?, part));
        }
        if !added.further.is_empty() {
            self.used.insert(self.current);
            added.further.push(Statement::new(
                None,
                added.calls.drain(..).fold(name, Code::linked),
            ));
        }
        Ok(added)
    }

    /// The condition and the message of a block that has those.
    pub fn assertion(&mut self, block: &Entry) -> Result<[Code; 2]> {
        Ok([self.condition(block)?.code, self.message(block)?])
    }

    pub fn condition(&mut self, block: &Entry) -> Result<Value> {
        self.in_condition = true;
        let condition = self.argument(|it| it.converting(block.need("condition")?, &Type::Bool));
        self.in_condition = false;
        condition
    }

    pub fn message(&mut self, block: &Entry) -> Result<Code> {
        Ok(self
            .argument(|it| it.converting(block.need("error_message")?, &Type::String))?
            .code)
    }

    /// The overrides that have been noted, as calls.
    pub fn override_calls(&mut self) -> Result<Vec<Link>> {
        let mut calls = Vec::new();
        for change in std::mem::take(&mut self.overrides) {
            self.fall_back(
                change.value.line,
                FallbackKind::Override,
                format!("iac has no other way to say `{}`", change.path),
            );
            let value = match self.argument(|it| it.document(&change.value))? {
                // A null would remove the argument.
                Code::Null => {
                    self.raw("null", Vec::new(), &change.value, "an override is null")
                        .code
                }
                code => code.borrowed(),
            };
            calls.push(Link {
                comments: change.comments,
                method: "add_override".to_owned(),
                arguments: vec![Code::Text(change.path), value],
            });
        }
        Ok(calls)
    }

    pub fn stack_overrides(&mut self) -> Result<Vec<Statement>> {
        let calls = self.override_calls()?.into_iter();
        Ok(calls
            .map(|call| Statement::new(None, Code::atom("stack").linked(call)))
            .collect())
    }
}
