//! The literal credentials of providers, backends and keys, told by their names as they are written.

use std::sync::Arc;

use super::settings::{connection_pairs, is_secret_name};
use crate::document::{Block, Item, Syntax};

/// The credentials in a top-level block.
pub(crate) fn credentials(block: &Block) -> Vec<Arc<str>> {
    let mut found = Vec::new();
    match (&*block.kind, block.labels.first().map(|label| &**label)) {
        ("provider" | "terraform", _) | ("data", Some("terraform_remote_state")) => {
            in_items(&block.body, &mut found)
        }
        _ => {}
    }
    found.retain(|text| !text.is_empty());
    found.into_iter().map(Arc::from).collect()
}

fn in_items<'a>(items: &'a [Item], found: &mut Vec<&'a str>) {
    for item in items {
        match item {
            // There, names are those of providers and of outputs.
            _ if matches!(item.name(), "required_providers" | "defaults") => {}
            Item::Block(block) => in_items(&block.body, found),
            Item::Attribute(attribute) => in_value(&attribute.name, &attribute.value, false, found),
        }
    }
}

fn in_value<'a>(name: &str, value: &'a Syntax, is_secret: bool, found: &mut Vec<&'a str>) {
    let is_secret = is_secret || is_secret_name(name);
    match value {
        Syntax::Text(text) => {
            found.extend(is_secret.then_some(&**text));
            in_url(text, found);
            if name == "conn_str" {
                let pairs = connection_pairs(text).into_iter().flatten();
                let secrets = pairs.filter(|(key, _)| is_secret_name(key));
                found.extend(secrets.map(|(_, value)| value.trim_matches('\'')));
            }
        }
        Syntax::List(items) => {
            for item in items {
                in_value(name, item, is_secret, found);
            }
        }
        Syntax::Object(entries) => {
            for (key, value) in entries {
                in_value(key.as_text().unwrap_or_default(), value, is_secret, found);
            }
        }
        _ => {}
    }
}

/// A URL's password and secret parameters.
fn in_url<'a>(text: &'a str, found: &mut Vec<&'a str>) {
    let Some((scheme, rest)) = text.split_once("://") else {
        return;
    };
    let is_database = scheme.starts_with("postgres");
    let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
    // A database's name has no `@`, so there a `/` before one is part of the password.
    let end = address.find('/').filter(|_| !is_database);
    if let Some((user, _)) = address[..end.unwrap_or(address.len())].rsplit_once('@') {
        // A user's name alone is often a token.
        let password = user.split_once(':').map(|(_, password)| password);
        found.extend(password.or((!is_database).then_some(user)));
    }
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    found.extend(pairs.filter_map(|(name, value)| is_secret_name(name).then_some(value)));
}
