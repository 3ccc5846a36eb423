//! Variables' types as Rust types, with one struct for each distinct object type.

use std::collections::HashMap;
use std::rc::Rc;

use iac_codegen::outline::{self, Namespace};

use super::{Field, Struct, Type};
use crate::read::{Configuration, Expr, Head};
use crate::{Place, Result};

/// What the prelude has, and what every Rust file does.
const TAKEN_TYPES: &str = "App Asset Backend Block Counted Each Element Encryption Enum Expr Format Handle IntoExpr \
    Maybe Module Naming NestedHandle Node NodeKind Output Provider RemoteState Resource Scope Stack TerraformData \
    TerraformRemoteState Untyped Variable Variables Inputs Result Ok Err Some None";

/// The type of a variable or of an object's field, taken apart.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    /// A variable may have none.
    pub constraint: Option<&'a Expr>,
    pub is_optional: bool,
    pub default: Option<&'a Expr>,
}

/// An object type, which is declared where it was first met.
pub struct Object {
    pub structure: Rc<Struct>,
    pub folder: String,
    /// Its keys, each with its type.
    pub source: Expr,
}

/// The structs of a whole program, whose names are all distinct.
pub struct Objects {
    pub all: Vec<Object>,
    by_text: HashMap<String, Rc<Struct>>,
    names: Namespace,
}

/// Where a type is being read.
pub struct Context<'a> {
    pub folder: &'a str,
    /// The Rust module of that folder.
    pub module: &'a str,
    pub place: &'a Place,
}

impl<'a> Slot<'a> {
    pub fn of_field(ty: &'a Expr) -> Self {
        match ty.as_call("optional") {
            Some([ty, default @ ..]) => Self {
                constraint: Some(ty),
                is_optional: true,
                default: default.first(),
            },
            _ => Self {
                constraint: Some(ty),
                is_optional: false,
                default: None,
            },
        }
    }

    pub fn of_variable(variable: &'a crate::read::Entry) -> Self {
        let default = variable.get("default");
        Self {
            constraint: variable.get("type"),
            is_optional: default.is_some(),
            default,
        }
    }
}

/// Whether iac writes this very constraint for the Rust type that it has.
pub fn is_implied(constraint: &Expr) -> bool {
    match keyword(constraint) {
        ("list" | "map", [item]) => keyword(item).0 != "any" && is_implied(item),
        ("set", [item]) => is_implied(item),
        (word, _) => !matches!(word, "list" | "map" | "tuple"),
    }
}

/// The keyword of `string` or `list(string)`, and its arguments.
fn keyword(constraint: &Expr) -> (&str, &[Expr]) {
    match &constraint.head {
        Head::Name(word) | Head::Call { name: word, .. } => (word, &constraint.parts),
        _ => ("", &[]),
    }
}

impl Objects {
    pub fn new() -> Self {
        let mut names = Namespace::default();
        for name in TAKEN_TYPES.split_whitespace() {
            names.reserve(name);
            names.reserve(&format!("#{name}"));
        }
        Self {
            all: Vec::new(),
            by_text: HashMap::new(),
            names,
        }
    }

    /// The first of `candidates`, in any case style, that is free as a struct's name.
    pub fn name(&mut self, candidates: &[&str]) -> String {
        let last = candidates.last().copied().unwrap_or_default();
        let numbered = (2..).map(|number| format!("{last} {number}"));
        let mut all = candidates
            .iter()
            .map(|it| (*it).to_owned())
            .chain(numbered)
            .map(|it| outline::pascal(&it));
        // The structs that go with a module or a file have these endings.
        let is_plain = |name: &str| {
            !["Outputs", "Parts", "Builder", "Handle"]
                .iter()
                .any(|end| name.ends_with(end))
        };
        let is_std = |name: &str| {
            [
                "Any", "Box", "Map", "Number", "Option", "Self", "Set", "String", "Vec",
            ]
            .contains(&name)
        };
        let name = all.find(|name| {
            is_plain(name) && !is_std(name) && self.names.reserve(&format!("#{name}"))
        });
        self.names.structure(name.unwrap_or_default())
    }

    /// A field for each variable.
    pub fn of_variables(
        &mut self,
        configuration: &Configuration,
        module: &str,
        owner: &str,
    ) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        for variable in configuration.all("variable") {
            let context = Context {
                folder: &configuration.folder,
                module,
                place: &variable.place,
            };
            fields.push(self.field(
                variable.label(0),
                Slot::of_variable(variable),
                owner,
                &context,
            )?);
        }
        Ok(with_distinct_idents(fields))
    }

    fn field(&mut self, name: &str, slot: Slot, owner: &str, context: &Context) -> Result<Field> {
        let ty = slot
            .constraint
            .map(|it| self.read(it, name, owner, context))
            .transpose()?;
        let ty = ty.unwrap_or(Type::Untyped);
        let is_empty_when_unset = slot.default.is_some_and(|it| {
            it.parts.is_empty()
                && matches!(
                    (&it.head, &ty),
                    (Head::Object, Type::Map(_)) | (Head::List, Type::List(_) | Type::Set(_))
                )
        });
        Ok(Field {
            is_required: !slot.is_optional,
            is_empty_when_unset,
            ..Field::new(name, ty)
        })
    }

    fn read(
        &mut self,
        constraint: &Expr,
        name: &str,
        owner: &str,
        context: &Context,
    ) -> Result<Type> {
        Ok(match keyword(constraint) {
            ("string", []) => Type::String,
            ("number", []) => Type::Number,
            ("bool", []) => Type::Bool,
            ("any", []) | ("tuple", [_]) => Type::Any,
            ("list", []) => Type::Any.list(),
            ("map", []) => Type::Any.map(),
            ("list", [item]) => self.read(item, &singular(name), owner, context)?.list(),
            ("set", [item]) => self.read(item, &singular(name), owner, context)?.set(),
            ("map", [item]) => self.read(item, &singular(name), owner, context)?.map(),
            ("object", [keys]) if keys.head == Head::Object => {
                Type::Struct(self.object(keys, name, owner, context)?)
            }
            _ => {
                return Err(context
                    .place
                    .on_line(constraint.line)
                    .error(format!("`{constraint}` is not a type")));
            }
        })
    }

    fn object(
        &mut self,
        keys: &Expr,
        name: &str,
        owner: &str,
        context: &Context,
    ) -> Result<Rc<Struct>> {
        let mut pairs = Vec::from_iter(keys.pairs().map(|(key, ty)| format!("{key}={ty}")));
        pairs.sort();
        let text = pairs.join(",");
        if let Some(known) = self.by_text.get(&text) {
            return Ok(known.clone());
        }
        let name = self.name(&[name, &format!("{owner} {name}"), &format!("{name} object")]);
        let mut fields = Vec::new();
        for (key, ty) in keys.pairs() {
            // JSON has the bare keys of a type as text too.
            let key = key
                .as_printed()
                .or_else(|| key.dotted())
                .unwrap_or_default();
            fields.push(self.field(&key, Slot::of_field(ty), &name, context)?);
        }
        let import = Some(format!("{}::{name}", context.module));
        let structure = Rc::new(Struct {
            path: Some(name),
            import,
            ..Struct::of(with_distinct_idents(fields))
        });
        self.by_text.insert(text, structure.clone());
        self.all.push(Object {
            structure: structure.clone(),
            folder: context.folder.to_owned(),
            source: keys.clone(),
        });
        Ok(structure)
    }
}

pub fn with_distinct_idents(fields: Vec<Field>) -> Vec<Field> {
    let idents = outline::fields(&Vec::from_iter(fields.iter().map(|it| &*it.name)));
    fields
        .into_iter()
        .zip(idents)
        .map(|(field, ident)| Field { ident, ..field })
        .collect()
}

/// `rule` for `rules`, as far as an ending tells.
pub fn singular(name: &str) -> String {
    let endings = [
        ("sses", "ss"),
        ("ies", "y"),
        ("xes", "x"),
        ("ches", "ch"),
        ("ss", "ss"),
        ("us", "us"),
        ("is", "is"),
        ("as", "as"),
        ("s", ""),
    ];
    let shortened = |(plural, one): &(&str, &str)| {
        Some(format!(
            "{}{one}",
            name.strip_suffix(plural).filter(|it| it.len() > 1)?
        ))
    };
    endings
        .iter()
        .find_map(shortened)
        .unwrap_or_else(|| name.to_owned())
}
