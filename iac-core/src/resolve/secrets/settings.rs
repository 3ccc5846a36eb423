//! A backend's settings without their credentials.
//!
//! A field of the backend's type says itself whether it is one. Any other setting is judged by its
//! name, and every text is searched for the password of a URL. Leaving too much out only makes the
//! reader ask its environment; leaving too little puts a secret in its state.

use crate::document::{Item, Syntax};
use crate::schema::{FieldSchema, Schema};

/// A name with one of these in it is that of a credential.
const SECRET_PARTS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "signature",
    "authorization",
    "cookie",
    "header",
    "apikey",
    "accesskey",
    "accountkey",
    "privatekey",
    "clientkey",
    "customerkey",
    "encryptionkey",
    "httpauth",
    "clientcertificate",
    "connectionstring",
];
const SECRET_NAMES: &[&str] = &["auth", "dsn", "env", "jwt", "pass", "pwd", "sas", "sig"];
/// With one of these at its end, it only says where a credential is, or what it is called.
const POINTER_ENDINGS: &[&str] = &["file", "files", "path", "suffix", "url", "endpoint"];

pub(in crate::resolve) fn is_secret_name(name: &str) -> bool {
    let mut name = name.to_ascii_lowercase();
    name.retain(|letter| letter.is_ascii_alphanumeric());
    SECRET_NAMES.contains(&&*name)
        || (SECRET_PARTS.iter().any(|part| name.contains(part))
            && !name.starts_with("kms")
            && !POINTER_ENDINGS.iter().any(|ending| name.ends_with(ending)))
}

/// The settings as the object that `terraform_remote_state` takes.
pub(in crate::resolve) fn public_config(
    items: &[Item],
    schema: Option<&'static Schema>,
) -> Vec<(Syntax, Syntax)> {
    let mut config: Vec<(Syntax, Syntax)> = Vec::new();
    for (position, item) in items.iter().enumerate() {
        let name = item.name();
        let field = schema.and_then(|schema| schema.named(name));
        if items[..position]
            .iter()
            .any(|earlier| earlier.name() == name)
        {
            continue;
        }
        let value = match item {
            Item::Attribute(attribute) => public_setting(name, &attribute.value, field),
            Item::Block(_) if field.is_some_and(|field| field.sensitive) => None,
            Item::Block(_) => {
                let inner = field.and_then(|field| field.shape().schema());
                let mut blocks: Vec<Syntax> = items
                    .iter()
                    .filter_map(Item::as_block)
                    .filter(|block| &*block.kind == name)
                    .map(|block| Syntax::Object(public_config(&block.body, inner)))
                    .collect();
                let is_list =
                    field.is_some_and(|field| field.is_wrapped() || field.shape().is_collection());
                if is_list || blocks.len() > 1 {
                    Some(Syntax::List(blocks))
                } else {
                    blocks.pop()
                }
            }
        };
        config.extend(value.map(|value| (Syntax::text(name.to_owned()), value)));
    }
    config
}

fn public_setting(name: &str, value: &Syntax, field: Option<&FieldSchema>) -> Option<Syntax> {
    let is_switch = matches!(value, Syntax::Bool(_));
    match (field, value) {
        (Some(field), _) if field.sensitive => None,
        (None, _) if !is_switch && is_secret_name(name) => None,
        (_, Syntax::Text(text)) if name == "conn_str" => public_connection(text).map(Syntax::text),
        _ => public_value(value, field.and_then(|field| field.shape().schema())),
    }
}

fn public_value(value: &Syntax, schema: Option<&'static Schema>) -> Option<Syntax> {
    let is_secret_flag = |item: &Syntax| {
        let flag = item
            .as_text()
            .and_then(|text| text.strip_prefix('-')?.split('=').next());
        flag.is_some_and(is_secret_name)
    };
    Some(match value {
        Syntax::Text(text) => Syntax::text(public_url(text, false)),
        Syntax::List(items) if items.iter().any(is_secret_flag) => return None,
        Syntax::List(items) => Syntax::List(
            items
                .iter()
                .filter_map(|item| public_value(item, schema))
                .collect(),
        ),
        Syntax::Object(entries) => {
            let entry = |(key, value): &(Syntax, Syntax)| {
                let name = key.as_text()?;
                Some((
                    key.clone(),
                    public_setting(name, value, schema.and_then(|schema| schema.named(name)))?,
                ))
            };
            Syntax::Object(entries.iter().filter_map(entry).collect())
        }
        other => other.clone(),
    })
}

/// A URL without its user information and secret parameters. Other text stays as it is.
///
/// A user's name alone is often a token, so it stays only with `keeps_user`.
fn public_url(text: &str, keeps_user: bool) -> String {
    let is_scheme = |scheme: &str| {
        scheme
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
    };
    let Some((scheme, rest)) = text
        .split_once("://")
        .filter(|(scheme, _)| is_scheme(scheme))
    else {
        return text.to_owned();
    };
    let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let user = user
        .split(':')
        .next()
        .filter(|user| keeps_user && !user.is_empty());
    let user = user.map(|user| format!("{user}@")).unwrap_or_default();
    let (path, query) = path.split_once('?').unwrap_or((path, ""));
    let is_public =
        |pair: &&str| !pair.is_empty() && !pair.split('=').next().is_some_and(is_secret_name);
    let query = query
        .split('&')
        .filter(is_public)
        .collect::<Vec<_>>()
        .join("&");
    let mark = if query.is_empty() { "" } else { "?" };
    format!("{scheme}://{user}{host}{path}{mark}{query}")
}

/// A PostgreSQL connection string without its passwords, or nothing if it cannot be read.
fn public_connection(text: &str) -> Option<String> {
    if text.starts_with("postgres://") || text.starts_with("postgresql://") {
        // A `/` or `?` in a password hides where that ends.
        let public = public_url(text, true);
        let (_, path) = public
            .split_once("://")?
            .1
            .split_once(['/', '?', '#'])
            .unwrap_or_default();
        let is_clear = !path
            .split('=')
            .next()
            .is_some_and(|start| start.contains('@'));
        return is_clear.then_some(public);
    }
    let pairs = connection_pairs(text)?.into_iter();
    let public = pairs.filter(|(key, _)| !is_secret_name(key));
    let public: Vec<_> = public
        .map(|(key, value)| format!("{key}={value}"))
        .collect();
    Some(public.join(" "))
}

/// The keys and values of a connection string that is no URL, or nothing if it cannot be read.
pub(in crate::resolve) fn connection_pairs(text: &str) -> Option<Vec<(&str, &str)>> {
    let mut pairs = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (key, after) = rest.split_once('=')?;
        let (key, after) = (key.trim(), after.trim_start());
        if key.contains(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_') {
            return None;
        }
        let (value, after) = after.split_at(value_length(after)?);
        pairs.push((key, value));
        rest = after.trim_start();
    }
    Some(pairs)
}

/// The length of the plain or quoted value that `text` starts with.
fn value_length(text: &str) -> Option<usize> {
    let is_quoted = text.starts_with('\'');
    let mut letters = text.char_indices().skip(usize::from(is_quoted));
    while let Some((position, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '\'' if is_quoted => return Some(position + 1),
            _ if letter.is_whitespace() && !is_quoted => return Some(position),
            _ => {}
        }
    }
    (!is_quoted).then_some(text.len())
}
