//! One element as a top-level block.

mod actions;
mod conditions;
mod declarations;
mod kubernetes;
mod meta;
mod provisioners;

use self::conditions::conditions;
use self::declarations::{output, variable};
use self::kubernetes::{manifest, suit_to_server};
use self::meta::meta_arguments;
use super::arguments::{arguments, module_source};
use super::overrides::override_element;
use super::place::Mode;
use super::providers::provider_argument;
use super::value::Resolver;
use super::{imports, since};
use crate::base::code::Code;
use crate::document::{Block, Item, Str, Style, Syntax};
use crate::model::store::{Record, Repeat, Repetition, What};
use crate::model::term::Form;
use crate::schema::{NodeKind, ResourceInfo};

/// An argument with one of these names goes in a `_` block, or the engine takes it for its own.
const RESOURCE_KEYWORDS: &[&str] = &[
    "count",
    "for_each",
    "provider",
    "depends_on",
    "lifecycle",
    "connection",
    "provisioner",
    "locals",
];
const MODULE_KEYWORDS: &[&str] = &[
    "count",
    "for_each",
    "providers",
    "depends_on",
    "lifecycle",
    "source",
    "version",
    "locals",
];
const PROVIDER_KEYWORDS: &[&str] = &[
    "count",
    "for_each",
    "alias",
    "depends_on",
    "lifecycle",
    "source",
    "version",
    "locals",
];

pub(super) fn write<'a>(resolver: &mut Resolver<'a>, index: usize, record: &'a Record) {
    let name = Str::from(resolver.addresses.name(index).clone());
    let stack = &resolver.records.stacks[resolver.place.stack];
    refuse_unused_name(resolver, record);
    let mut block = match &record.what {
        What::Resource(info, _) => resource(resolver, index, record, info, name),
        What::Provider {
            info,
            aliased,
            is_inherited,
            ..
        } => {
            let is_given = *is_inherited || (stack.is_module && stack.definition.is_none());
            let aliases = &mut resolver.require(info).aliases;
            aliases.extend((*aliased && is_given).then(|| name.clone()));
            if *is_inherited {
                check_inherited(resolver, record, *aliased && !stack.is_module);
            }
            if is_given {
                return;
            }
            let alias = aliased.then(|| Item::styled("alias", Style::Literal, Syntax::Text(name)));
            let repeat = record.repeat.as_ref().map(|it| provider_loop(resolver, it));
            let body = alias.into_iter().chain(repeat).chain(arguments(
                resolver,
                &record.value,
                Mode::Argument,
                PROVIDER_KEYWORDS,
            ));
            Block::new("provider", [info.local_name().into()], body.collect())
        }
        // It is part of the `terraform` block.
        What::Backend(..) => return,
        What::Asset(_) => {
            resolver.asset(index);
            return refuse_overrides(resolver, record);
        }
        What::Variable(declaration) => Block::new(
            "variable",
            [name],
            variable(resolver, index, record, declaration),
        ),
        What::Local => Block::new(
            "locals",
            [],
            vec![Item::attribute(name, resolver.value(&record.value))],
        ),
        What::Output(declaration) => Block::new(
            "output",
            [name],
            output(resolver, index, record, declaration),
        ),
        What::Check => {
            if record.meta().preconditions.is_empty() {
                resolver.error(
                    Code::InvalidDeclaration,
                    "a check has no assertion",
                    "add one with `assert`",
                );
            }
            Block::new(
                "check",
                [name],
                conditions(resolver, "assert", &record.meta().preconditions),
            )
        }
    };
    override_element(resolver, record, &mut block);
    suit_to_server(resolver, record, &mut block);
    imports::of_element(resolver, index, record);
    match record.meta().check {
        Some(check) => resolver.stack().checked_data.push((check, block)),
        None => resolver.emit(block, resolver.addresses.of(index).clone()),
    }
}

/// Nothing is written for such a provider, so nothing can be set on it.
fn check_inherited(resolver: &mut Resolver<'_>, record: &Record, has_no_caller: bool) {
    if has_no_caller {
        resolver.error(
            Code::InvalidProvider,
            "only a module can inherit a provider with an alias",
            "configure it with `provider_alias`",
        );
    }
    if let Some(at) = record.first_argument_line() {
        let remedy = "set it where the provider is configured";
        resolver.at(at, |resolver| {
            resolver.error(
                Code::InvalidProvider,
                "an inherited provider cannot be changed",
                remedy,
            )
        });
    }
}

/// A backend and a provider without an alias are written without a name.
fn refuse_unused_name(resolver: &mut Resolver<'_>, record: &Record) {
    let Some(name) = &record.meta().logical_id else {
        return;
    };
    let (what, remedy) = match record.what {
        What::Backend(..) => ("a backend", "test `node.kind()` first"),
        What::Provider { aliased: false, .. } => (
            "a provider without an alias",
            "name it with `provider_alias`, or test `node.kind()` first",
        ),
        _ => return,
    };
    let message = format!("`override_logical_id` does not apply to {what}");
    resolver.at(name.at, |resolver| {
        resolver.error(Code::InvalidMetaArgument, message, remedy)
    });
}

fn resource(
    resolver: &mut Resolver<'_>,
    index: usize,
    record: &Record,
    info: &'static ResourceInfo,
    name: Str,
) -> Block {
    let mut body = Vec::new();
    if info.kind == NodeKind::Module {
        body.extend(module_origin(resolver, record, info));
    }
    body.extend(
        record
            .repeat
            .as_ref()
            .map(|repeat| loop_argument(resolver, repeat)),
    );
    body.extend(provider_argument(resolver, record, info));
    let arguments = match (info.kind, info.kubernetes) {
        (_, Some((api_version, kind))) => manifest(resolver, record, api_version, kind),
        // A module's variable may have no type to convert to.
        (NodeKind::Module, _) => arguments(resolver, &record.value, Mode::Value, MODULE_KEYWORDS),
        (NodeKind::Action, _) => {
            let arguments = arguments(resolver, &record.value, Mode::Argument, &[]);
            actions::configuration(resolver, arguments)
        }
        _ => arguments(resolver, &record.value, Mode::Argument, RESOURCE_KEYWORDS),
    };
    if body.is_empty() {
        body = arguments;
    } else {
        body.extend(arguments);
    }
    if record.meta.is_some() {
        meta_arguments(resolver, index, record, &mut body);
    }
    match info.kind {
        NodeKind::Module => Block::new("module", [name], body),
        NodeKind::Data => Block::new("data", [info.name.into(), name], body),
        NodeKind::Action => Block::new("action", [info.name.into(), name], body),
        NodeKind::Ephemeral => {
            resolver.needs_engine(since::EPHEMERAL);
            Block::new("ephemeral", [info.name.into(), name], body)
        }
        _ => Block::new("resource", [info.name.into(), name], body),
    }
}

/// A module's `source` and `version`.
fn module_origin(
    resolver: &mut Resolver<'_>,
    record: &Record,
    info: &'static ResourceInfo,
) -> Vec<Item> {
    let (meta, mut items) = (record.meta(), Vec::new());
    // Another source may have no versions.
    let version = Some(info.version).filter(|it| !it.is_empty() && meta.source.is_none());
    for (name, given, default) in [
        ("source", &meta.source, Some(info.name)),
        ("version", &meta.version, version),
    ] {
        let at = given.as_ref().map_or(record.at, |it| it.at);
        items.extend(resolver.at(at, |resolver| {
            let given = given.as_ref().map(|it| resolver.value(&it.value));
            Some(match given.or(default.map(Syntax::text))? {
                Syntax::Text(source) if name == "source" => {
                    Item::styled(name, Style::Literal, module_source(resolver, &source))
                }
                value if value.is_constant() => Item::styled(name, Style::Literal, value),
                value => {
                    resolver.needs(since::EARLY_VARIABLES);
                    refuse_if_late(
                        resolver,
                        &value,
                        &format!("a module's {name}"),
                        Code::InvalidModule,
                    );
                    Item::attribute(name, value)
                }
            })
        }));
    }
    items
}

fn provider_loop(resolver: &mut Resolver<'_>, repeat: &Repeat) -> Item {
    resolver.needs(since::PROVIDER_LOOPS);
    let item = loop_argument(resolver, repeat);
    if let Item::Attribute(over) = &item {
        refuse_if_late(
            resolver,
            &over.value,
            "a provider's collection",
            Code::InvalidProvider,
        );
    }
    item
}

fn refuse_if_late(resolver: &mut Resolver<'_>, value: &Syntax, what: &str, code: Code) {
    if !resolver.is_known_early(value) {
        let message =
            format!("the engine needs {what} before it reads any resource or other stack");
        resolver.error(
            code,
            message,
            "make it of literals, variables and locals of those",
        );
    }
}

/// Writes `for_each` or `count`, and brings the loop's variables into scope for the element.
pub(super) fn loop_argument(resolver: &mut Resolver<'_>, repeat: &Repeat) -> Item {
    let Repeat {
        how,
        variables,
        over,
    } = repeat;
    if over.is_null() {
        resolver.error(
            Code::InvalidLoop,
            "a loop's collection, count or condition is null",
            "give it a fallback with `or_else`",
        );
    }
    if let (Repetition::Count, Form::Number(count)) = (how, over.form())
        && count.as_u64().is_none()
    {
        resolver.error(
            Code::InvalidLoop,
            "a count must be a whole number that is not negative",
            "check the arithmetic that made it",
        );
    }
    let (key, value) = if *how == Repetition::Each {
        ("each.key", "each.value")
    } else {
        ("count.index", "count.index")
    };
    let over = resolver.bind(
        over,
        variables,
        Syntax::name(key),
        Syntax::name(value),
        Vec::new(),
    );
    match how {
        Repetition::Each => Item::attribute("for_each", over),
        Repetition::Count => Item::attribute("count", over),
        Repetition::If => {
            Item::attribute("count", over.choose(Syntax::number(1), Syntax::number(0)))
        }
    }
}

/// An asset has no block to change.
fn refuse_overrides(resolver: &mut Resolver<'_>, asset: &Record) {
    for change in &asset.meta().overrides {
        resolver.at(change.at, |resolver| {
            resolver.error(
                Code::InvalidOverride,
                "`add_override` does not apply to an asset",
                "test `node.kind()` first",
            )
        });
    }
}
