//! OpenTofu's `encryption` block: for a stack's own state and plans, and for the states that it reads.

use std::collections::BTreeMap;

use crate::base::Placed;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::naming::is_name;
use crate::document::{Block, Item, Str, Style, Syntax};
use crate::model::encryption::{Key, Keys};
use crate::model::store::What;
use crate::model::term::{Form, Term};
use crate::resolve::secrets::settings::is_secret_name;
use crate::resolve::value::Resolver;

/// The first OpenTofu that takes variables in the block.
const ENCRYPTION_WITH_VARIABLES: u8 = 8;

/// The key providers and methods of one stack, by the method's address.
#[derive(Default)]
struct Methods {
    blocks: BTreeMap<String, Vec<Item>>,
    /// The key that each method was declared for.
    keys: BTreeMap<String, Key>,
    /// The variables that were declared for keys from other stacks.
    variables: Vec<Str>,
}

/// Whether a setting is a literal text in both, and not the same.
fn plainly_differ(first: &Key, second: &Key) -> bool {
    first.settings.iter().any(|(name, own)| {
        let other = second.settings.iter().find(|(other, _)| other == name);
        let other = other.and_then(|(_, value)| value.as_text());
        own.as_text()
            .zip(other)
            .is_some_and(|(own, other)| own != other)
    })
}

pub fn encryption(resolver: &mut Resolver<'_>) -> Option<Item> {
    let (records, stack) = (resolver.records, resolver.place.stack);
    let mut methods = Methods::default();
    let mut targets = Vec::new();
    if let Some(own) = &records.stacks[stack].encryption {
        if records.stacks[stack].is_module {
            resolver.at(own.at, |resolver| {
                resolver.error(
                    Code::InvalidEncryption,
                    "a module has no state to encrypt",
                    "set it on the stack that calls the module",
                )
            });
        }
        for kind in ["state", "plan"] {
            let mut body = target(resolver, own, false, &mut methods);
            if own.value.iter().all(Option::is_some) {
                body.insert(0, Item::attribute("enforced", Syntax::Bool(true)));
            }
            targets.push(Item::block(kind, body));
        }
    }

    let mut sources = Vec::new();
    let mut read = |resolver: &mut Resolver<'_>, name: String, keys, is_copy| {
        let body = target(resolver, keys, is_copy, &mut methods);
        sources.push(Item::from(Block::new(
            "remote_state_data_source",
            [name.into()],
            body,
        )));
    };
    for (element, keys) in &records.stacks[stack].decryptions {
        read(
            resolver,
            resolver.addresses.name(*element).to_string(),
            keys,
            false,
        );
    }
    for producer in resolver
        .stack()
        .facts
        .imports
        .keys()
        .copied()
        .collect::<Vec<_>>()
    {
        if let Some(keys) = &records.stacks[producer].encryption {
            read(resolver, resolver.remote_state_name(producer), keys, true);
            warn_if_exposed(resolver, producer, &keys.value);
        }
    }
    targets
        .extend((!sources.is_empty()).then(|| Item::block("remote_state_data_sources", sources)));
    if targets.is_empty() {
        return None;
    }
    resolver.needs_engine(ENCRYPTION_WITH_VARIABLES);
    let body = methods.blocks.into_values().flatten().chain(targets);
    Some(Item::block("encryption", body.collect()))
}

fn warn_if_exposed(resolver: &mut Resolver<'_>, producer: usize, keys: &Keys) {
    let (records, reader) = (resolver.records, resolver.place.stack);
    if records.stacks[reader].encryption.is_none() && matches!(keys[..], [Some(_), ..]) {
        let [reader_id, producer_id] =
            [reader, producer].map(|stack| &records.stack_scope(stack).id);
        let message = format!(
            "the state of `{producer_id}` is encrypted, but `{reader_id}` keeps a copy of its outputs in plain text"
        );
        let at = resolver.stacks[reader].facts.depends_on[&producer];
        let warning = Diagnostic::warning(
            Code::UnencryptedReader,
            at,
            message,
            "give the reader an `encryption` too",
        );
        resolver.report.add(warning.in_path(reader_id.clone()));
    }
}

/// A `method`, with the later keys as nested fallbacks.
fn target(
    resolver: &mut Resolver<'_>,
    encryption: &Placed<Keys>,
    is_copy: bool,
    methods: &mut Methods,
) -> Vec<Item> {
    let names: Vec<_> = encryption
        .value
        .iter()
        .map(|key| key.as_ref().map(|key| (&key.provider, &key.name)))
        .collect();
    if (1..names.len()).any(|later| names[..later].contains(&names[later])) {
        resolver.at(encryption.at, |resolver| {
            resolver.error(
                Code::InvalidEncryption,
                "a key and its fallback have one name",
                "give the new key a new name; the old one must keep its own",
            )
        });
        return Vec::new();
    }
    let addresses: Vec<String> = resolver.at(encryption.at, |resolver| {
        let keys = encryption.value.iter();
        keys.map(|key| method(resolver, key.as_ref(), is_copy, methods))
            .collect()
    });
    addresses
        .into_iter()
        .rev()
        .fold(Vec::new(), |fallback, address| {
            let mut body = vec![Item::styled("method", Style::Bare, Syntax::name(address))];
            body.extend((!fallback.is_empty()).then(|| Item::block("fallback", fallback)));
            body
        })
}

/// Declares the method for `key`, unless the stack has a key of that name, and returns its address.
fn method(
    resolver: &mut Resolver<'_>,
    key: Option<&Key>,
    is_copy: bool,
    methods: &mut Methods,
) -> String {
    let block = |kind, labels: [&str; 2], body| {
        Item::from(Block::new(
            kind,
            labels.map(|label| Str::from(label.to_owned())),
            body,
        ))
    };
    let Some(key) = key else {
        let address = "method.unencrypted.plain".to_owned();
        methods.blocks.insert(
            address.clone(),
            vec![block("method", ["unencrypted", "plain"], Vec::new())],
        );
        return address;
    };
    let Key { provider, name, .. } = key;
    let method = format!("{provider}_{name}");
    let address = format!("method.aes_gcm.{method}");
    if !is_name(provider) || !is_name(name) {
        resolver.error(
            Code::InvalidEncryption,
            "this is not legal as the name of a key or of its provider",
            "use ASCII letters, digits, `_` and `-`, and start with a letter",
        );
    } else if let Some(first) = methods.keys.get(&address) {
        if plainly_differ(first, key) {
            let message = format!(
                "`{}` needs two different keys that are both called `{name}`",
                resolver.records.stack_scope(resolver.place.stack).id
            );
            resolver.error(
                Code::InvalidEncryption,
                message,
                "give each key in the app a name of its own",
            );
        }
    } else {
        methods.keys.insert(address.clone(), key.clone());
        let settings = key_settings(resolver, key, is_copy, &mut methods.variables);
        let keys = Item::attribute(
            "keys",
            Syntax::name(format!("key_provider.{provider}.{name}")),
        );
        let blocks = vec![
            block("key_provider", [provider, name], settings),
            block("method", ["aes_gcm", &method], vec![keys]),
        ];
        methods.blocks.insert(address.clone(), blocks);
    }
    address
}

fn key_settings(
    resolver: &mut Resolver<'_>,
    key: &Key,
    is_copy: bool,
    declared: &mut Vec<Str>,
) -> Vec<Item> {
    let (reader, records) = (resolver.place.stack, resolver.records);
    let mut items = Vec::new();
    for (name, value) in &key.settings {
        let mut variables = Vec::new();
        let is_early = find_variables(resolver, value, &mut variables);
        let home = variables
            .first()
            .map_or(reader, |variable| records.stack_of(*variable));
        if !is_name(name) {
            resolver.error(
                Code::InvalidEncryption,
                "this is not the name of a key's setting",
                "write it as OpenTofu's documentation does",
            );
        } else if !is_early
            || variables
                .iter()
                .any(|variable| records.stack_of(*variable) != home)
        {
            resolver.error(
                Code::InvalidEncryption,
                format!(
                    "the key's `{name}` can only be made from literals and one stack's variables"
                ),
                "OpenTofu needs it before it reads any state: pass it in a variable",
            );
        } else if is_copy && variables.is_empty() && is_secret_name(name) {
            let message = format!(
                "`{}` reads a state whose key `{}` has a literal `{name}`, which is never copied",
                records.stack_scope(reader).id,
                key.name
            );
            resolver.error(
                Code::InvalidEncryption,
                message,
                "pass it in a variable, or give the reader the same key with `encryption`",
            );
        } else {
            // A variable of another stack is read under the same name here, not through state.
            resolver.place.stack = home;
            items.push(Item::attribute(name.clone(), resolver.value(value)));
            resolver.place.stack = reader;
            variables
                .into_iter()
                .for_each(|variable| mirror_variable(resolver, variable, declared));
        }
    }
    items
}

/// Collects the variables in `term`, and returns whether it refers to nothing else.
fn find_variables(resolver: &Resolver<'_>, term: &Term, found: &mut Vec<usize>) -> bool {
    if let Form::Element(element) = term.form() {
        let is_variable = resolver.store.owns(element)
            && matches!(
                resolver.records.elements[element.index].what,
                What::Variable(_)
            );
        found.extend(is_variable.then_some(element.index));
        return is_variable;
    }
    let mut is_early = true;
    term.form()
        .for_each_child(&mut |child| is_early &= find_variables(resolver, child, found));
    is_early
}

/// Declares another stack's variable here too, without its default, which may be the key itself.
fn mirror_variable(resolver: &mut Resolver<'_>, variable: usize, declared: &mut Vec<Str>) {
    let (name, address) = (
        Str::from(resolver.addresses.name(variable).clone()),
        resolver.addresses.of(variable).clone(),
    );
    if resolver
        .addresses
        .find(resolver.place.stack, &address)
        .is_none()
        && !declared.contains(&name)
    {
        declared.push(name.clone());
        let body = vec![Item::attribute("sensitive", Syntax::Bool(true))];
        resolver.emit(Block::new("variable", [name], body), address);
    }
}
