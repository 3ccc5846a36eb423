//! Finds the values of an object that the API server will not store as they are sent.

use std::collections::{BTreeSet, HashSet};

use crate::document::Syntax;
use crate::model::kubernetes::built_in::{self, Collection, Field, Item, Zero};
use crate::model::kubernetes::quantity;
use crate::model::term::Operator;

/// The provider does not know the type of what is inside, so it has no path there.
const SCHEMA: &str = "v1.JSONSchemaProps";
/// How many times 1024 a number of `Mi` or `Gi` can be and still be recognised in an expression.
const BINARY_MULTIPLES: u32 = 64;

/// The names and the indices from the object down to a value.
pub(super) type Path = Vec<String>;

pub(super) struct Unstable {
    pub path: Path,
    /// For a value that only the engine has: whether it is such a one.
    pub condition: Option<Syntax>,
}

#[derive(Default)]
pub(super) struct Search {
    pub found: Vec<Unstable>,
    /// The zero values that make the object invalid.
    pub refused: Vec<Path>,
    /// The zero values that mean nothing. The provider makes a list's length or a schema's keys part
    /// of a type, and then fails on them even if they are computed.
    pub unsent: Vec<Path>,
    path: Path,
    /// The length of the longest path that the provider can follow from here.
    reach: Option<usize>,
}

impl Search {
    /// Only a custom resource's metadata has a type of the server's own.
    pub fn object(&mut self, object: &Syntax, definition: Option<&str>) {
        const CUSTOM: &[Field] = &[Field {
            name: "metadata",
            collection: None,
            item: Item::Struct(built_in::OBJECT_META),
            zero: Zero::Kept,
        }];
        self.structure(object, definition.map_or(CUSTOM, built_in::fields));
    }

    fn structure(&mut self, object: &Syntax, fields: &[Field]) {
        let Syntax::Object(entries) = object else {
            return;
        };
        for (key, value) in entries {
            if let Some(field) = fields.iter().find(|it| key.as_text() == Some(it.name)) {
                self.inside(field.name.to_owned(), |search| search.field(value, field));
            }
        }
    }

    fn schema(&mut self, object: &Syntax, name: &'static str) {
        // These hold a schema or something else, so OpenAPI gives them no type.
        let inner = ["additionalProperties", "items"].map(|field| Field {
            name: field,
            collection: None,
            item: Item::Struct(name),
            zero: Zero::Kept,
        });
        self.as_a_whole(|search| {
            search.structure(object, built_in::fields(name));
            search.structure(object, &inner);
        });
    }

    fn field(&mut self, value: &Syntax, field: &Field) {
        let is_identity = matches!(&self.path[..], [_, name] if name == "name" || name == "namespace")
            && self.path[0] == "metadata";
        match (value, field.collection) {
            _ if is_identity => {}
            _ if is_zero(value) && field.zero == Zero::Refused => {
                self.refused.push(self.path.clone())
            }
            _ if is_zero(value) && field.zero == Zero::Changed => {
                match field.collection.is_some() || self.reach.is_some() {
                    true => self.unsent.push(self.path.clone()),
                    false => self.add(None),
                }
            }
            (Syntax::List(items), Some(Collection::List)) => {
                for (index, item) in items.iter().enumerate() {
                    self.inside(index.to_string(), |search| search.item(item, field.item));
                }
            }
            (Syntax::Object(entries), Some(Collection::Map)) => self.as_a_whole(|search| {
                for (key, value) in entries {
                    let key = key.as_text().unwrap_or_default().to_owned();
                    search.inside(key, |search| search.item(value, field.item));
                }
            }),
            (_, Some(_)) => self.unwritten(value, field),
            (_, None) if field.zero == Zero::Changed && !is_written(value) => {
                match zero_of(field.item) {
                    Some(zero) => self.add(Some(value.clone().binary(Operator::Equal, zero))),
                    None => self.item(value, field.item),
                }
            }
            (_, None) => self.item(value, field.item),
        }
    }

    fn item(&mut self, value: &Syntax, item: Item) {
        let respelt = |text: &str| quantity::canonical(text).is_some_and(|it| it != text);
        match (item, value) {
            (Item::Struct(name), Syntax::Object(_)) if name.ends_with(SCHEMA) => {
                self.schema(value, name);
            }
            (Item::Struct(name), Syntax::Object(_)) => {
                self.structure(value, built_in::fields(name))
            }
            (Item::Quantity, Syntax::Text(text)) if respelt(text) => self.add(None),
            (Item::Quantity, Syntax::Number(it)) if respelt(&it.to_string()) => self.add(None),
            (Item::Quantity | Item::Struct(_), _) => {
                let field = Field {
                    name: "item",
                    collection: None,
                    item,
                    zero: Zero::Kept,
                };
                self.unwritten(value, &field);
            }
            _ => {}
        }
    }

    /// The parts of such a value have no paths yet, so its JSON is searched for their names.
    fn unwritten(&mut self, value: &Syntax, field: &Field) {
        if !value.is_constant() {
            let json = Syntax::call(
                "jsonencode",
                [Syntax::object([(field.name, value.clone())])],
            );
            let pattern = pattern(field);
            if !pattern.is_empty() {
                self.add(Some(super::matches(pattern, json)));
            }
        }
    }

    fn inside(&mut self, step: String, work: impl FnOnce(&mut Self)) {
        self.path.push(step);
        work(self);
        self.path.pop();
    }

    /// What `work` finds counts for the current path.
    fn as_a_whole(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = self.reach;
        self.reach.get_or_insert(self.path.len());
        work(self);
        self.reach = outer;
    }

    fn add(&mut self, condition: Option<Syntax>) {
        let path = self.path[..self.reach.unwrap_or(self.path.len())].to_vec();
        self.found.push(Unstable { path, condition });
    }
}

fn is_zero(value: &Syntax) -> bool {
    match value {
        Syntax::Text(text) => text.is_empty(),
        Syntax::Number(number) => number.as_u64() == Some(0),
        Syntax::Bool(value) => !value,
        Syntax::List(items) => items.is_empty(),
        Syntax::Object(entries) => entries.is_empty(),
        _ => false,
    }
}

/// Whether synthesis can see that it is or is not zero.
fn is_written(value: &Syntax) -> bool {
    match value {
        Syntax::Template(parts) => parts.iter().any(|it| it.as_text().is_some()),
        other => other.is_constant(),
    }
}

fn zero_of(item: Item) -> Option<Syntax> {
    match item {
        Item::Text => Some(Syntax::text("")),
        Item::Number => Some(Syntax::number(0)),
        Item::Bool => Some(Syntax::Bool(false)),
        _ => None,
    }
}

/// Matches the JSON of an object with this field, if the server would store something else.
fn pattern(field: &Field) -> String {
    let [mut zeros, mut quantities, mut maps_of_quantities] = [const { BTreeSet::new() }; 3];
    let (mut pending, mut seen) = (vec![field], HashSet::new());
    while let Some(field) = pending.pop() {
        if field.zero == Zero::Changed {
            zeros.insert(field.name);
        }
        match (field.item, field.collection) {
            (Item::Struct(name), _) if seen.insert(name) => pending.extend(built_in::fields(name)),
            (Item::Quantity, None) => drop(quantities.insert(field.name)),
            (Item::Quantity, Some(_)) => drop(maps_of_quantities.insert(field.name)),
            _ => {}
        }
    }
    let multiples = (1..=BINARY_MULTIPLES).map(|it| (1024 * it).to_string());
    let respelt = format!(
        r#""?([0-9]*\.[0-9]*[a-zA-Z]*|[0-9]+000[numkMGTP]?|0[0-9a-zA-Z]+|({})[KMGTP]i)"?"#,
        Vec::from_iter(multiples).join("|")
    );
    let cases = [
        (zeros, r#"(""|0|false|\[\]|\{\})"#.to_owned()),
        (quantities, respelt.clone()),
        (maps_of_quantities, format!(r#"\{{[^}}]*":{respelt}"#)),
    ];
    let cases = cases.into_iter().filter(|(names, _)| !names.is_empty());
    let case = |(names, value)| format!(r#""({})":{value}[,}}]"#, Vec::from_iter(names).join("|"));
    Vec::from_iter(cases.map(case)).join("|")
}
