//! Variables and outputs.

use super::conditions::conditions;
use super::meta::depends_on;
use crate::base::code::Code;
use crate::base::naming::is_name;
use crate::base::{At, Placed};
use crate::document::{Item, Style, Syntax};
use crate::model::meta::Condition;
use crate::model::store::{Declaration, Record};
use crate::model::term::{Key, Operator, Term, token};
use crate::resolve::since;
use crate::resolve::value::{Resolver, one_of, unset, whole_number};
use crate::schema::{FieldSchema, Schema, Shape};

pub fn variable(
    resolver: &mut Resolver<'_>,
    index: usize,
    record: &Record,
    declaration: &Declaration,
) -> Vec<Item> {
    let shape = declaration.shape;
    let mut items = Vec::from_iter(description(resolver, declaration));
    items.extend(deprecation(resolver, declaration, true));
    let constraint = resolver.attempt(|resolver| match declaration.constraint {
        Some(stated) => Syntax::keyword(stated),
        None => constraint(resolver, shape, &mut Vec::new()),
    });
    if declaration.constraint != Some("") {
        items.push(Item::styled("type", Style::Bare, constraint.result));
    }

    let default = match &declaration.default {
        Some(default) => Some(resolver.at(default.at, |resolver| {
            if default.value.is_null() && declaration.nullable == Some(false) {
                resolver.error(
                    Code::InvalidDeclaration,
                    "a variable that is not nullable cannot default to null",
                    "give it another default, or none",
                );
            }
            resolver.check_literal(&default.value, shape);
            if declaration.is_secret_variable() || declaration.ephemeral {
                resolver.note_secret(&default.value);
            }
            resolver.constant(&default.value, "a variable's default")
        })),
        None => (matches!(shape, Shape::Optional(_)) && declaration.nullable != Some(false))
            .then_some(Syntax::Null),
    };
    items.extend(default.map(|default| Item::styled("default", Style::Literal, default)));
    items.extend(
        declaration
            .nullable
            .map(|nullable| Item::attribute("nullable", Syntax::Bool(nullable))),
    );
    items.extend(flags(
        resolver,
        declaration.is_secret_variable(),
        declaration.ephemeral,
    ));

    if !constraint.failed {
        let value = resolver.store.reference(index);
        let mut implied = Vec::new();
        validations(
            shape,
            resolver.addresses.name(index),
            &|check| check(value.clone()),
            record.at,
            &mut implied,
        );
        items.extend(conditions(resolver, "validation", &implied));
    }
    items.extend(conditions(
        resolver,
        "validation",
        &record.meta().preconditions,
    ));
    if !resolver.waits.is_empty() {
        resolver.needs_engine(since::VALIDATION_ACROSS_VARIABLES);
    }
    items
}

pub fn output(
    resolver: &mut Resolver<'_>,
    index: usize,
    record: &Record,
    declaration: &Declaration,
) -> Vec<Item> {
    let is_module = resolver.records.stacks[resolver.place.stack].is_module;
    if declaration.ephemeral && !is_module {
        resolver.error(
            Code::InvalidDeclaration,
            "only the output of a module can be ephemeral",
            "remove `ephemeral()`, or call `emit_as_module` on the stack",
        );
    }
    if declaration.exported && !is_module {
        resolver.pin(index, &record.value);
    }
    let mut items: Vec<Item> = description(resolver, declaration).into_iter().collect();
    items.extend(deprecation(resolver, declaration, is_module));
    items.push(Item::attribute("value", resolver.value(&record.value)));
    items.extend(flags(
        resolver,
        declaration.sensitive,
        declaration.ephemeral,
    ));
    items.extend(depends_on(resolver, index, record.meta()));
    items.extend(conditions(
        resolver,
        "precondition",
        &record.meta().preconditions,
    ));
    items
}

fn description(resolver: &mut Resolver<'_>, declaration: &Declaration) -> Option<Item> {
    let description = declaration.description.as_ref()?;
    if token::is_in(&description.value) {
        resolver.at(description.at, |resolver| {
            resolver.error(
                Code::InvalidDeclaration,
                "a description holds a token",
                "the engine shows it as it is; use plain text",
            )
        });
    }
    Some(Item::styled(
        "description",
        Style::Literal,
        Syntax::text(description.value.clone()),
    ))
}

fn deprecation(
    resolver: &mut Resolver<'_>,
    declaration: &Declaration,
    is_allowed: bool,
) -> Option<Item> {
    let Placed { value: message, at } = declaration.deprecated.as_ref()?;
    resolver.at(at, |resolver| {
        resolver.needs(since::DEPRECATION);
        if !is_allowed {
            let remedy = "remove `deprecated`, and say so in its description";
            resolver.error(
                Code::InvalidDeclaration,
                "only the output of a module can be deprecated",
                remedy,
            );
        }
        if message.trim().is_empty() || token::is_in(message) {
            let remedy = "say in plain text what to use instead";
            resolver.error(
                Code::InvalidDeclaration,
                "the message is empty or holds a token",
                remedy,
            );
        }
    });
    Some(Item::styled(
        "deprecated",
        Style::Literal,
        Syntax::text(message.clone()),
    ))
}

fn flags(
    resolver: &mut Resolver<'_>,
    sensitive: bool,
    ephemeral: bool,
) -> impl Iterator<Item = Item> + use<> {
    resolver.needs_engine(if ephemeral { since::EPHEMERAL } else { 0 });
    let flags = [("sensitive", sensitive), ("ephemeral", ephemeral)];
    flags
        .into_iter()
        .filter(|flag| flag.1)
        .map(|flag| Item::attribute(flag.0, Syntax::Bool(true)))
}

/// `open` holds the structs that this shape is inside of.
fn constraint(
    resolver: &mut Resolver<'_>,
    shape: Shape,
    open: &mut Vec<&'static Schema>,
) -> Syntax {
    let mut collection =
        |name: &'static str, item: Shape| match (name, constraint(resolver, item, open)) {
            // `list(any)` would convert its items to one type.
            ("list" | "map", Syntax::Keyword(word)) if &*word == "any" => Syntax::Keyword(word),
            (_, item) => Syntax::call(name, [item]),
        };
    match shape {
        Shape::String | Shape::Enum(_) => Syntax::keyword("string"),
        Shape::Bool => Syntax::keyword("bool"),
        Shape::Number | Shape::Integer(..) => Syntax::keyword("number"),
        Shape::Any => Syntax::keyword("any"),
        Shape::List(item) => collection("list", item()),
        Shape::Set(item) => collection("set", item()),
        Shape::Map(item) => collection("map", item()),
        Shape::Optional(inner) => constraint(resolver, inner(), open),
        Shape::Struct(schema) if open.iter().any(|outer| outer.is(schema)) => resolver.error(
            Code::InvalidDeclaration,
            format!(
                "`{}` holds itself, which a variable's type cannot",
                schema.name
            ),
            "use `Any` for the field that recurses",
        ),
        Shape::Struct(schema) => {
            open.push(schema);
            let fields = schema
                .fields
                .iter()
                .map(|field| {
                    (
                        Syntax::keyword(field.name),
                        field_constraint(resolver, field, open),
                    )
                })
                .collect();
            open.pop();
            Syntax::call("object", [Syntax::Object(fields)])
        }
    }
}

fn field_constraint(
    resolver: &mut Resolver<'_>,
    field: &FieldSchema,
    open: &mut Vec<&'static Schema>,
) -> Syntax {
    if !is_name(field.name) {
        return resolver.error(
            Code::InvalidDeclaration,
            format!(
                "a variable's type cannot have a field called {:?}",
                field.name
            ),
            "use a `Map` or `Any`",
        );
    }
    let stated = field.stated.constraint.filter(|it| !it.is_empty());
    let constraint = match field.shape().present() {
        _ if stated.is_some() => Syntax::keyword(stated.unwrap_or_default()),
        Shape::List(item) if field.set => constraint(resolver, Shape::Set(item), open),
        shape if field.is_wrapped() => Syntax::call(
            if field.in_set { "set" } else { "list" },
            [constraint(resolver, shape, open)],
        ),
        shape => constraint(resolver, shape, open),
    };
    if let Some(default) = Term::default_of(field) {
        resolver.place.trail.push(field.name);
        resolver.check_literal(&default, field.shape());
        resolver.note_if_secret(field, &default);
        let default = resolver.constant(&default, "a field's default");
        resolver.place.trail.pop();
        return Syntax::call("optional", [constraint, default]);
    }
    match unset(field) {
        _ if field.required => constraint,
        Syntax::Null => Syntax::call("optional", [constraint]),
        empty => Syntax::call("optional", [constraint, empty]),
    }
}

/// Makes, of a test for one value, the test for every value at some path in the variable.
type Lift<'a> = &'a dyn Fn(&dyn Fn(Term) -> Term) -> Term;

/// A validation for each integer and enum in `shape`: a constraint only says `number` or `string`.
fn validations(shape: Shape, path: &str, lift: Lift<'_>, at: At, found: &mut Vec<Condition>) {
    let unless_null = |value: &Term, test: Term| {
        value
            .clone()
            .binary(Operator::Equal, Term::null())
            .choose(Term::bool(true), test)
    };
    let mut leaf = |expected: String, test: &dyn Fn(Term) -> Term| {
        let condition = lift(&|value| unless_null(&value, test(value.clone())));
        found.push(Condition {
            condition,
            message: Term::text(&format!("The value of {path} must be {expected}.")),
            at,
        });
    };
    let every = |collection: Term, test: &dyn Fn(Term) -> Term| {
        let results = collection
            .clone()
            .comprehension(|each| each.value = test(each.value.clone()));
        unless_null(&collection, Term::call("alltrue", [results]))
    };
    match shape {
        Shape::Integer(min, max) => leaf(whole_number(min, max), &|value| {
            let compare = |operator, bound| value.clone().binary(operator, bound);
            let is_whole = compare(Operator::Equal, Term::call("floor", [value.clone()]));
            let in_range = compare(Operator::AtLeast, Term::number(min))
                .binary(Operator::And, compare(Operator::AtMost, Term::number(max)));
            in_range.binary(Operator::And, is_whole)
        }),
        Shape::Enum(names) => leaf(one_of(names), &|value| {
            Term::call(
                "contains",
                [Term::list(names.iter().map(|name| Term::text(name))), value],
            )
        }),
        Shape::Optional(inner) => validations(inner(), path, lift, at, found),
        Shape::List(item) | Shape::Set(item) | Shape::Map(item) => {
            validations(
                item(),
                &format!("{path}[*]"),
                &|test| lift(&|collection| every(collection, test)),
                at,
                found,
            );
        }
        Shape::Struct(schema) => {
            for (index, field) in schema.indexed() {
                let of_field = |object: Term, test: &dyn Fn(Term) -> Term| {
                    let value = object.clone().attribute(Key::Field(schema, index));
                    unless_null(
                        &object,
                        if field.is_wrapped() {
                            every(value, test)
                        } else {
                            test(value)
                        },
                    )
                };
                validations(
                    field.shape(),
                    &format!("{path}.{}", field.name),
                    &|test| lift(&|object| of_field(object, test)),
                    at,
                    found,
                );
            }
        }
        Shape::String | Shape::Bool | Shape::Number | Shape::Any => {}
    }
}
