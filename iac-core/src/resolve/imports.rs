//! `import` blocks.

use super::address::bare;
use super::providers::chosen_reference;
use super::timing::Timing;
use super::value::Resolver;
use super::{address, since};
use crate::base::Placed;
use crate::base::code::Code;
use crate::document::{Block, Item, Syntax};
use crate::model::meta::{Import, OfInstance};
use crate::model::store::{AddressImport, Record, Repeat, Repetition, TypeImport};
use crate::model::term::{For, Form, RawPart, Term};
use crate::print::inline;
use crate::resolve::place::Mode;

/// From 0 up to `count`, as a tuple: OpenTofu's `import` takes no list.
fn indices(count: Syntax) -> Syntax {
    Syntax::call("range", [count]).each(false, Syntax::name("item"), None)
}

pub(super) fn of_element(resolver: &mut Resolver<'_>, index: usize, record: &Record) {
    let adoption = record.meta().manifest.adopts.map(|at| OfInstance {
        instance: None,
        value: Import::of_id(manifest_id(record)),
        at,
    });
    let adoption = adoption.filter(|_| record.meta().imports.is_empty());
    for import in record.meta().imports.iter().chain(&adoption) {
        resolver.at(import.at, |resolver| {
            import_block(resolver, index, record, import)
        });
    }
}

/// The id by which the Kubernetes provider finds the object of a kind.
fn manifest_id(record: &Record) -> Term {
    let part = |name| {
        record
            .object_part(&["metadata", name])
            .filter(|it| !it.is_null())
    };
    let (Some((api_version, kind)), Some(name)) = (record.kubernetes_kind(), part("name")) else {
        let remedy = "set it with `metadata(|m| m.name(..))`";
        return Term::invalid("`adopt` needs the object's `metadata.name`", remedy);
    };
    let mut parts = vec![Term::text(&format!(
        "apiVersion={api_version},kind={kind},"
    ))];
    if let Some(namespace) = part("namespace") {
        parts.extend([Term::text("namespace="), namespace.clone(), Term::text(",")]);
    }
    Term::template(parts.into_iter().chain([Term::text("name="), name.clone()]))
}

fn import_block(
    resolver: &mut Resolver<'_>,
    index: usize,
    record: &Record,
    import: &OfInstance<Import>,
) {
    let mut to = Syntax::name(resolver.addresses.of(index).clone());
    let mut body = Vec::new();
    // The element's own `each` and `count` mean nothing in another block.
    let element_loop = std::mem::take(&mut resolver.place.bound);
    let repeat = record
        .repeat
        .as_deref()
        .filter(|_| import.instance.is_none());
    let (condition, id) = split_condition(resolver, &import.value, repeat.is_some());
    if let Some(repeat) = repeat {
        resolver.needs_engine(since::IMPORT_LOOPS);
        let key = Syntax::name(match repeat.how {
            Repetition::Each => "each.key",
            _ => "each.value",
        });
        let over = condition.as_ref().map(|it| filtered(repeat, it));
        let (value, variables) = (Syntax::name("each.value"), &repeat.variables);
        let own = over.as_ref().unwrap_or(&repeat.over);
        let bound = resolver.bind(own, variables, key.clone(), value, Vec::new());
        let over = match repeat.how {
            _ if over.is_some() => bound,
            Repetition::Each => bound,
            Repetition::Count => indices(bound),
            Repetition::If => indices(bound.choose(Syntax::number(1), Syntax::number(0))),
        };
        body.push(Item::attribute("for_each", over));
        to = to.index(key);
    } else if let Some(condition) = &condition {
        resolver.needs_engine(since::IMPORT_LOOPS);
        let count = resolver
            .value(condition)
            .choose(Syntax::number(1), Syntax::number(0));
        body.push(Item::attribute("for_each", indices(count)));
    }
    if let Some(key) = &import.instance {
        to = to.index(resolver.value(key));
    }
    if let Some((info, name)) = &import.value.inside {
        to = address::inside(resolver, to, &typed_address(info.name, name));
    }
    emit_import(resolver, body, to, &id, import.value.is_identity);
    resolver.place.bound = element_loop;
}

/// The condition under which there is something to import, if there may be nothing, and the id.
fn split_condition(
    resolver: &mut Resolver<'_>,
    import: &Import,
    is_loop: bool,
) -> (Option<Term>, Term) {
    let id = &import.id;
    let may_be_null = |resolver: &Resolver<'_>| {
        let facts = Timing::new(resolver, None).of_term(id, 0);
        let is_optional =
            |form: &Form| matches!(form, Form::Call(it) if matches!(it.name, "one" | "try"));
        is_loop || (facts.may_hold_null && !facts.is_late) || is_optional(id.form())
    };
    match id.form() {
        _ if resolver.records.stacks[resolver.place.stack].is_verbatim => (None, id.clone()),
        Form::When(parts) => (Some(parts[0].clone()), parts[1].clone()),
        Form::Null | Form::Text(_) | Form::Template(_) | Form::Struct(_) | Form::Invalid(_) => {
            (None, id.clone())
        }
        _ => (
            may_be_null(resolver).then(|| id.clone().not_null()),
            id.clone(),
        ),
    }
}

/// The instances of a loop for which `condition` holds, as a map.
fn filtered(repeat: &Repeat, condition: &Term) -> Term {
    let over = repeat.over.clone();
    let collection = match repeat.how {
        Repetition::Each => over,
        Repetition::Count => Term::call("range", [over]),
        Repetition::If => Term::call("range", [over.choose(Term::number(1), Term::number(0))]),
    };
    let variables = repeat.variables.clone();
    let each = For {
        collection,
        key: Some(variables.key()),
        value: variables.value(),
        condition: Some(condition.clone()),
        grouped: false,
        is_splat: false,
        variables,
    };
    Term::new(Form::For(each.into()))
}

/// `name` may start with the modules that it is in, and may have the type already.
fn typed_address(resource_type: &str, name: &str) -> String {
    let mut rest = name;
    while let Some(call) = rest.strip_prefix("module.") {
        // A key may hold a dot.
        let key_end = call
            .find('[')
            .filter(|it| Some(*it) < call.find('.'))
            .and_then(|_| call.find("]."));
        let Some(dot) = key_end.map(|it| it + 1).or(call.find('.')) else {
            break;
        };
        rest = &call[dot + 1..];
    }
    let modules = &name[..name.len() - rest.len()];
    let own = rest
        .strip_prefix(resource_type)
        .and_then(|it| it.strip_prefix('.'));
    format!("{modules}{resource_type}.{}", own.unwrap_or(rest))
}

fn emit_import(
    resolver: &mut Resolver<'_>,
    mut body: Vec<Item>,
    to: Syntax,
    id: &Term,
    is_identity: bool,
) {
    if resolver.records.stacks[resolver.place.stack].is_module {
        resolver.error(
            Code::InvalidImport,
            "a module cannot import",
            "import in the stack that calls it",
        );
    }
    if id.is_null() || id.as_text() == Some("") {
        resolver.error(
            Code::InvalidImport,
            "the id to import is empty",
            "give the id that the provider's documentation asks for",
        );
    }
    if id.as_text().is_none() {
        resolver.needs_engine(since::IMPORT_EXPRESSIONS);
    }
    let id = if is_identity {
        resolver.needs(since::IDENTITIES);
        // What is optional and unset must be absent.
        Item::attribute(
            "identity",
            resolver.in_mode(Mode::Payload, |it| it.expression(id)),
        )
    } else {
        Item::attribute("id", resolver.value(id))
    };
    let address = format!("import.{}", inline(&to));
    body.extend([bare("to", to), id]);
    resolver.emit(Block::new("import", [], body), address);
}

fn to_address(resolver: &mut Resolver<'_>, import: &AddressImport) {
    let Some(Repeat {
        over, variables, ..
    }) = &import.repeat
    else {
        let to = address::parse(resolver, &import.address);
        return emit_import(resolver, Vec::new(), to, &import.id, false);
    };
    resolver.needs_engine(since::IMPORT_LOOPS);
    let (key, value) = (Syntax::name("each.key"), Syntax::name("each.value"));
    let is_verbatim = resolver.records.stacks[resolver.place.stack].is_verbatim;
    // OpenTofu's `import` takes a tuple, which a `for` gives, and no list.
    let over = match over.form() {
        Form::List(_) | Form::For(_) => over.clone(),
        _ if import.is_over_list && !is_verbatim => over.clone().comprehension(|_| {}),
        _ => over.clone(),
    };
    let over = resolver.bind(&over, variables, key, value, Vec::new());
    let source = RawPart::Code(import.address.as_str().into());
    let to = resolver.value(&Term::new(Form::Raw([source].into())));
    let body = vec![Item::attribute("for_each", over)];
    emit_import(resolver, body, to, &import.id, false);
    resolver.unbind();
}

fn of_type(resolver: &mut Resolver<'_>, import: &TypeImport) {
    let address = typed_address(import.info.name, &import.name);
    let resource = address.split('[').next().unwrap_or(&address);
    // The engine takes a provider only for a resource whose configuration it is to write.
    let is_written = address.starts_with("module.")
        || resolver
            .addresses
            .find(resolver.place.stack, resource)
            .is_some();
    let provider = import
        .info
        .provider
        .filter(|it| !it.is_built_in() && !is_written);
    let provider = provider.map(|info| {
        resolver.require(info);
        let chosen = import.provider.as_ref();
        let chosen = chosen.map(|it| chosen_reference(resolver, it, import.info.name, info));
        bare(
            "provider",
            chosen.unwrap_or(Syntax::keyword(info.local_name())),
        )
    });
    let to = address::parse(resolver, &address);
    emit_import(resolver, Vec::from_iter(provider), to, &import.id, false);
}

/// The current stack's imports that belong to no element.
pub(super) fn of_stack(resolver: &mut Resolver<'_>) {
    let stack = &resolver.records.stacks[resolver.place.stack];
    for Placed { value, at } in &stack.address_imports {
        resolver.at(at, |resolver| to_address(resolver, value));
    }
    for Placed { value, at } in &stack.imports {
        resolver.at(at, |resolver| of_type(resolver, value));
    }
}
