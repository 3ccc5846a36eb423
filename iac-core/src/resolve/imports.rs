//! `import` blocks.

use super::address::bare;
use super::value::Resolver;
use super::{address, since};
use crate::base::Placed;
use crate::base::code::Code;
use crate::document::{Block, Item, Syntax};
use crate::model::meta::OfInstance;
use crate::model::store::{AddressImport, Record, Repeat, Repetition};
use crate::model::term::{Form, RawPart, Term};
use crate::print::inline;

/// From 0 up to `count`, as a tuple: OpenTofu's `import` takes no list.
fn indices(count: Syntax) -> Syntax {
    Syntax::call("range", [count]).each(false, Syntax::name("item"), None)
}

pub(super) fn of_element(resolver: &mut Resolver<'_>, index: usize, record: &Record) {
    for import in &record.meta().imports {
        resolver.at(import.at, |resolver| {
            import_block(resolver, index, record, import)
        });
    }
}

fn import_block(
    resolver: &mut Resolver<'_>,
    index: usize,
    record: &Record,
    import: &OfInstance<Term>,
) {
    let mut to = Syntax::name(resolver.addresses.of(index).clone());
    let mut body = Vec::new();
    // The element's own `each` and `count` mean nothing in another block.
    let element_loop = std::mem::take(&mut resolver.place.bound);
    match (&import.instance, &record.repeat) {
        (Some(key), _) => to = to.index(resolver.value(key)),
        (None, Some(repeat)) => {
            resolver.needs_engine(since::IMPORT_LOOPS);
            let key = Syntax::name(if repeat.how == Repetition::Each {
                "each.key"
            } else {
                "each.value"
            });
            let over = resolver.bind(
                &repeat.over,
                &repeat.variables,
                key.clone(),
                Syntax::name("each.value"),
                Vec::new(),
            );
            let over = match repeat.how {
                Repetition::Each => over,
                Repetition::Count => indices(over),
                Repetition::If => indices(over.choose(Syntax::number(1), Syntax::number(0))),
            };
            body.push(Item::attribute("for_each", over));
            to = to.index(key);
        }
        (None, None) => {}
    }
    emit_import(resolver, body, to, &import.value);
    resolver.place.bound = element_loop;
}

fn emit_import(resolver: &mut Resolver<'_>, mut body: Vec<Item>, to: Syntax, id: &Term) {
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
    let address = format!("import.{}", inline(&to));
    body.extend([bare("to", to), Item::attribute("id", resolver.value(id))]);
    resolver.emit(Block::new("import", [], body), address);
}

fn to_address(resolver: &mut Resolver<'_>, import: &AddressImport) {
    let Some(Repeat {
        over, variables, ..
    }) = &import.repeat
    else {
        let to = address::parse(resolver, &import.address);
        return emit_import(resolver, Vec::new(), to, &import.id);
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
    emit_import(
        resolver,
        vec![Item::attribute("for_each", over)],
        to,
        &import.id,
    );
    resolver.unbind();
}

/// The current stack's imports that belong to no element.
pub(super) fn of_stack(resolver: &mut Resolver<'_>) {
    let stack = &resolver.records.stacks[resolver.place.stack];
    for Placed { value, at } in &stack.address_imports {
        resolver.at(at, |resolver| to_address(resolver, value));
    }
    for Placed {
        value: (info, name, id),
        at,
    } in &stack.imports
    {
        resolver.at(at, |resolver| {
            let provider = info
                .provider
                .filter(|provider| !provider.is_built_in())
                .map(|provider| {
                    resolver.require(provider);
                    bare("provider", Syntax::keyword(provider.local_name()))
                });
            let to = address::parse(resolver, &format!("{}.{name}", info.name));
            emit_import(resolver, provider.into_iter().collect(), to, id);
        });
    }
}
