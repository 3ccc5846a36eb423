//! What is known while one configuration is translated.

use std::collections::{BTreeSet, HashMap, HashSet};

use iac_codegen::outline::{Namespace, snake};

use super::names::{Names, TAKEN};
use super::plan::Plan;
use super::value::Value;
use crate::model::{Code, Comment, Fallback, FallbackKind, Tally};
use crate::read::{Configuration, Expr};
use crate::types::{Catalog, Home, Struct, Type};
use crate::{Error, Place};

pub struct Translator<'a> {
    pub catalog: &'a Catalog,
    pub configuration: &'a Configuration,
    pub home: &'a Home,
    pub plan: &'a Plan,
    pub names: &'a Names,
    /// The element that is being translated, and the file of its current part.
    pub current: usize,
    pub place: Place,
    pub local_types: HashMap<usize, Type>,
    pub bound: Vec<Bound>,
    /// The current element's arguments that no field takes.
    pub overrides: Vec<Override>,
    /// iac starts a path in a condition from the configuration's folder.
    pub in_condition: bool,
    /// The elements whose variable is used, and those among them that another file uses.
    pub used: HashSet<usize>,
    pub shared: HashSet<usize>,
    /// The elements that call a deprecated setter.
    pub deprecated: HashSet<usize>,
    pub imports: BTreeSet<String>,
    pub fallbacks: Vec<Fallback>,
    pub tally: Tally,
}

/// A name that has a value in a loop or a closure, such as `item` or `each.key`.
pub struct Bound {
    pub name: String,
    pub value: Value,
    pub is_used: bool,
}

pub struct Override {
    pub path: String,
    pub value: Expr,
    pub comments: Vec<Comment>,
}

/// A closure's parameter: its name in the source, the one to give it, and its type.
pub type Parameter<'a> = (&'a str, &'a str, Type);

impl<'a> Translator<'a> {
    pub fn new(
        catalog: &'a Catalog,
        configuration: &'a Configuration,
        plan: &'a Plan,
        names: &'a Names,
    ) -> Self {
        Self {
            catalog,
            configuration,
            home: catalog.home(&configuration.folder),
            plan,
            names,
            current: 0,
            place: Place::default(),
            local_types: HashMap::new(),
            bound: Vec::new(),
            overrides: Vec::new(),
            in_condition: false,
            used: HashSet::new(),
            shared: HashSet::new(),
            deprecated: HashSet::new(),
            imports: BTreeSet::new(),
            fallbacks: Vec::new(),
            tally: Tally::default(),
        }
    }

    pub fn error(&self, at: &Expr, message: impl std::fmt::Display) -> Error {
        self.place.on_line(at.line).error(message)
    }

    pub fn fall_back(&mut self, line: usize, kind: FallbackKind, reason: impl Into<String>) {
        let (place, reason) = (self.place.on_line(line), reason.into());
        self.fallbacks.push(Fallback {
            place,
            kind,
            reason,
        });
    }

    /// Runs `work` on one argument of the source, and counts it.
    pub fn argument<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let (before, tally) = (self.fallbacks.len(), self.tally.clone());
        let result = work(self);
        let has = |kind| usize::from(self.fallbacks[before..].iter().any(|it| it.kind == kind));
        self.tally.with_cast = tally.with_cast + has(FallbackKind::Cast);
        self.tally.with_raw = tally.with_raw + has(FallbackKind::Raw);
        result
    }

    /// Runs `work` with `parameters` in scope, and gives their names with `_` for each that it did not use.
    pub fn with<R>(
        &mut self,
        parameters: &[Parameter],
        work: impl FnOnce(&mut Self) -> R,
    ) -> (Vec<String>, R) {
        let outer = self.bound.len();
        for (name, wanted, ty) in parameters {
            let value = Value::new(Code::Binding(self.fresh(wanted)), ty.clone());
            self.bind(name, value);
        }
        let result = work(self);
        let name = |bound: Bound| match bound.value.code {
            Code::Binding(name) if bound.is_used => name,
            _ => "_".to_owned(),
        };
        (
            self.bound
                .drain(outer..)
                .take(parameters.len())
                .map(name)
                .collect(),
            result,
        )
    }

    /// A closure over `parameters`, and the type that it returns.
    pub fn closure(
        &mut self,
        parameters: &[Parameter],
        body: impl FnOnce(&mut Self) -> crate::Result<Value>,
    ) -> crate::Result<(Code, Type)> {
        let (names, body) = self.with(parameters, body);
        let Value { code, ty, .. } = body?;
        Ok((
            Code::closure(&Vec::from_iter(names.iter().map(String::as_str)), code),
            ty,
        ))
    }

    pub fn bind(&mut self, name: &str, value: Value) {
        self.bound.push(Bound {
            name: name.to_owned(),
            value,
            is_used: false,
        });
    }

    /// A name like `wanted` that hides nothing which the current element may use.
    fn fresh(&self, wanted: &str) -> String {
        let is_free = |name: &String| {
            let needs = self
                .plan
                .elements
                .get(self.current)
                .into_iter()
                .flat_map(|it| &it.needs);
            let mut outer = needs
                .chain([&self.current])
                .filter_map(|it| self.names.elements.get(*it));
            !TAKEN.contains(&&**name)
                && outer.all(|it| it != name)
                && self.names.files.iter().all(|it| it.ident != *name)
                && self
                    .bound
                    .iter()
                    .all(|it| !matches!(&it.value.code, Code::Binding(own) if own == name))
        };
        if matches!(wanted, "it" | "this") {
            return wanted.to_owned();
        }
        let wanted = snake(wanted);
        let others = (2..).map(|number| format!("{wanted}_{number}"));
        let candidates = [wanted.clone(), format!("each_{wanted}")]
            .into_iter()
            .chain(others);
        candidates
            .map(|it| Namespace::default().value(&it))
            .find(is_free)
            .unwrap_or_default()
    }

    /// How the code spells a struct, or with an `ending` its handle.
    pub fn path_of(&mut self, structure: &Struct, ending: &str) -> String {
        let path = structure.path.clone().unwrap_or_else(|| "Any".to_owned());
        if let Some(import) = &structure.import {
            match import.strip_suffix(&format!("::{path}")) {
                Some(module) if module == self.home.module => {}
                Some(_) => drop(self.imports.insert(format!("{import}{ending}"))),
                None => drop(self.imports.insert(import.clone())),
            }
        }
        // The prelude has that struct, and not its handle.
        self.imports.extend(
            (path == "TerraformData" && !ending.is_empty())
                .then(|| format!("iac_core::{path}{ending}")),
        );
        path + ending
    }

    pub fn spell(&mut self, ty: &Type) -> String {
        match ty {
            Type::String => "String".to_owned(),
            Type::Number => "Number".to_owned(),
            Type::Bool => "bool".to_owned(),
            Type::Any => "Any".to_owned(),
            Type::Untyped => {
                self.imports.insert("iac_core::Untyped".to_owned());
                "Untyped".to_owned()
            }
            Type::List(item) => format!("Vec<{}>", self.spell(item)),
            Type::Set(item) => format!("Set<{}>", self.spell(item)),
            Type::Map(item) => format!("Map<{}>", self.spell(item)),
            Type::Struct(structure) => self.path_of(structure, ""),
        }
    }

    /// The Rust type of a reference to a `ty`.
    pub fn spell_reference(&mut self, ty: &Type) -> String {
        match ty {
            Type::Struct(structure) => self.path_of(structure, "Handle"),
            _ => format!("Expr<{}>", self.spell(ty)),
        }
    }

    pub fn builder(&mut self, structure: &Struct) -> Code {
        Code::call(format!("{}::builder", self.path_of(structure, "")), [])
    }
}
