//! The rules across attributes. A faulty flag is reported and then dropped.

use darling::util::Flag;
use syn::{Ident, LitStr};

use crate::attributes::{ProviderOption, TypeOptions};
use crate::errors::Errors;
use crate::field_type::{Collection, Leaf};
use crate::model::{Derive, Field};

pub fn type_options(derive: Derive, ident: &Ident, options: &TypeOptions, errors: &mut Errors) {
    let mut need = |option: &Option<LitStr>, example: &str| match option {
        None => errors.on(ident, format!("`{derive:?}` needs `#[tf({example})]`")),
        Some(text) if text.value().trim().is_empty() => {
            errors.on(text, format!("this is empty; write `{example}`"))
        }
        Some(_) => {}
    };
    match derive {
        Derive::Block | Derive::Variables => {}
        Derive::Backend => need(&options.name, "name = \"s3\""),
        Derive::Module if options.define.is_some() => defined_module_is_local(options, errors),
        Derive::Module => {
            need(&options.source, "source = \"./modules/name\"");
            local_module_has_no_version(options, errors);
        }
        Derive::Provider => {
            need(&options.source, "source = \"namespace/name\"");
            options
                .source
                .iter()
                .for_each(|source| provider_source(source, errors));
        }
        Derive::Resource => {
            one_type_name(ident, options, errors);
            provider(ident, options, errors);
            if let (Some(identity), None) = (&options.identity, &options.resource) {
                errors.on(identity, "only a `resource` has an `identity`; remove it");
            }
        }
    }
    let names = [
        &options.resource,
        &options.data_source,
        &options.ephemeral,
        &options.action,
        &options.name,
    ];
    for name in names.into_iter().flatten() {
        let reported_as_empty = derive == Derive::Backend && name.value().trim().is_empty();
        if !is_identifier(&name.value()) && !reported_as_empty {
            errors.on(
                name,
                "a name has letters, digits, `_` and `-`, and does not start with a digit",
            );
        }
    }
}

fn one_type_name(ident: &Ident, options: &TypeOptions, errors: &mut Errors) {
    let names = [
        &options.resource,
        &options.data_source,
        &options.ephemeral,
        &options.action,
        &options.kind,
    ];
    let mut given = names.into_iter().flatten();
    match (given.next(), &options.api_version, &options.kind) {
        (_, Some(api_version), None) => errors.on(api_version, "`api_version` needs `kind = \"...\"` beside it"),
        (_, None, Some(kind)) => errors.on(kind, "`kind` needs `api_version = \"group/v1\"` beside it"),
        (None, ..) => errors.on(
            ident,
            "the type's name is missing; add `#[tf(resource = \"...\")]`, `data = \"...\"` or `ephemeral = \"...\"`",
        ),
        _ => {}
    }
    for extra in given {
        errors.on(
            extra,
            "keep only one of `resource`, `data`, `ephemeral`, `action` and `kind`",
        );
    }
}

fn provider(ident: &Ident, options: &TypeOptions, errors: &mut Errors) {
    let named = options.resource.is_some()
        || options.data_source.is_some()
        || options.ephemeral.is_some()
        || options.action.is_some();
    match (&options.provider, &options.version) {
        (None, _) if named => errors.on(
            ident,
            "the provider is missing; add `provider = \"namespace/name\"` or `provider = SomeProvider`",
        ),
        (Some(ProviderOption::Source(source)), _) => provider_source(source, errors),
        (Some(ProviderOption::Type(_)), Some(version)) => {
            errors.on(version, "the provider's type gives the version; remove it here");
        }
        _ => {}
    }
}

fn provider_source(source: &LitStr, errors: &mut Errors) {
    let text = source.value();
    let parts: Vec<&str> = text.split('/').collect();
    let well_formed = matches!(parts.len(), 2 | 3)
        && parts
            .iter()
            .all(|part| !part.is_empty() && !part.contains(char::is_whitespace));
    if !well_formed && !text.trim().is_empty() {
        errors.on(
            source,
            "a provider's source is \"namespace/name\" or \"host/namespace/name\"",
        );
    }
}

fn defined_module_is_local(options: &TypeOptions, errors: &mut Errors) {
    if let Some(source) = options
        .source
        .as_ref()
        .filter(|it| !it.value().starts_with("./"))
    {
        errors.on(source, "a module with `define` is written into the project; give a folder such as \"./modules/name\", or no `source`");
    }
    if let Some(version) = &options.version {
        errors.on(version, "a module with `define` has no version; remove it");
    }
}

fn local_module_has_no_version(options: &TypeOptions, errors: &mut Errors) {
    if let (Some(source), Some(version)) = (&options.source, &options.version)
        && source.value().starts_with('.')
    {
        errors.on(
            version,
            "only a module from a registry has a version; remove it",
        );
    }
}

/// A variable has the type of its field, so nothing may wrap it on the way there.
pub fn variable(Field { ty, options, .. }: &Field, errors: &mut Errors) {
    for flag in [&options.list, &options.set] {
        if flag.is_present() && ty.collections.is_empty() {
            errors.at(
                flag.span(),
                "a variable is not wrapped in a collection; remove the attribute, or use a `Vec`",
            );
        }
    }
}

pub fn field(field: &mut Field, errors: &mut Errors) {
    let Field { ty, options, .. } = field;
    let mut refuse = |flag: &mut Flag, broken: bool, message: &str| {
        if broken && flag.is_present() {
            errors.at(flag.span(), message);
            *flag = Flag::default();
        }
    };
    let scalar = !matches!(ty.leaf, Leaf::Other(_));
    let computed = options.computed.is_present();
    let outermost = ty.collections.first().copied();
    // A flag that is refused for the field's type still shows what `list` or `set` was meant for.
    let nested = options.block.is_present() || options.object.is_present();

    refuse(
        &mut options.required,
        computed,
        "a `computed` field cannot be set, so it cannot be `required`; remove one",
    );
    refuse(
        &mut options.required,
        ty.optional,
        "an `Option` cannot be `required`; remove the attribute or the `Option`",
    );
    refuse(
        &mut options.required,
        options.default.is_some(),
        "a field with a `default` is not `required`; remove one",
    );
    refuse(
        &mut options.write_only,
        computed,
        "a field that is `computed` and `write_only` can be neither set nor read; remove one",
    );
    refuse(
        &mut options.set,
        options.list.is_present(),
        "a field is a `list` or a `set`, not both; remove one",
    );
    refuse(
        &mut options.object,
        options.block.is_present(),
        "a field is a `block` or an `object`, not both; remove one",
    );
    refuse(
        &mut options.block,
        scalar,
        "`block` needs a struct that derives `Block`; remove it from this attribute",
    );
    refuse(
        &mut options.object,
        scalar,
        "`object` needs a struct that derives `Block`; remove it from this attribute",
    );
    refuse(
        &mut options.block,
        ty.collections.len() > 1,
        "blocks cannot be in nested collections; use `object`",
    );
    for flag in [&mut options.list, &mut options.set] {
        refuse(
            flag,
            outermost == Some(Collection::Map),
            "a map is neither a `list` nor a `set`; remove the attribute",
        );
        refuse(
            flag,
            outermost.is_none() && !nested,
            "`list` and `set` go on a `Vec`, a `block` or an `object`; remove the attribute",
        );
    }
    refuse(
        &mut options.list,
        outermost == Some(Collection::Set),
        "this type is a set; remove `list`, or use a `Vec`",
    );
    let one_block = options.block.is_present() && outermost.is_none();
    refuse(
        &mut options.always,
        !one_block,
        "`always` goes on a single `block`; remove it",
    );

    for bound in [&options.min_items, &options.max_items]
        .into_iter()
        .flatten()
    {
        if outermost.is_none() && !nested {
            errors.at(
                bound.span(),
                "only a collection or a block has items; remove the bound",
            );
        }
    }
    if let (Some(min), Some(max)) = (&options.min_items, &options.max_items)
        && **min > **max
    {
        errors.at(min.span(), "`min_items` is above `max_items`; swap them");
    }
    if let Some(name) = &options.rename
        && name.value().is_empty()
    {
        errors.on(name, "a name cannot be empty; give the attribute's name");
    }
}

pub fn distinct_names(fields: &[Field], errors: &mut Errors) {
    for (position, field) in fields.iter().enumerate() {
        if let Some(first) = fields[..position]
            .iter()
            .find(|other| other.name == field.name)
        {
            let (name, first) = (&field.name, &first.ident);
            errors.on(
                &field.ident,
                format!("`{first}` is already written as \"{name}\"; `rename` one of them"),
            );
        }
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-'))
}
