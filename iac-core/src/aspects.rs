//! Ready aspects, for [`Scope::add_aspect`](crate::Scope::add_aspect).
//!
//! ```
//! use iac_core::prelude::*;
//!
//! let stack = App::new().stack("platform");
//! stack.add_aspect(aspects::tags([("Team", "core")]));
//! ```

use crate::app::element::Element;
use crate::app::node::Node;
use crate::kubernetes;
use crate::model::term::{Form, Term};
use crate::schema::{NodeKind, Shape};
use crate::typed::expr::Expr;
use crate::typed::value::IntoExpr;
use crate::typed::{Any, Map};

/// Adds `tags` to every resource whose `tags` is a map, over those that it has under the same keys.
///
/// Data sources are left alone, since their tags are a filter, and so are modules.
pub fn tags(tags: impl IntoExpr<Map<String>>) -> impl FnMut(&Node) + Send + 'static {
    let tags = tags.term();
    move |node| retag(node, |own| merged(own, &tags))
}

/// Like [`tags`], but a resource's own tags win, and so do those of an aspect that ran before.
pub fn default_tags(tags: impl IntoExpr<Map<String>>) -> impl FnMut(&Node) + Send + 'static {
    let tags = tags.term();
    move |node| retag(node, |own| merged(&tags, own))
}

/// Adds `labels` to the `metadata` of every Kubernetes object, over those that it has under the same
/// keys. Selectors and pod templates are left alone.
pub fn labels(labels: impl IntoExpr<Map<String>>) -> impl FnMut(&Node) + Send + 'static {
    let labels = labels.term();
    move |node| {
        if let Some(metadata) = kubernetes::metadata(node) {
            let own = metadata.labels_input();
            let own = own.map_or_else(Term::null, |own| own.as_term().clone());
            metadata.set_labels(Expr::<Map<String>>::from_term(merged(&own, &labels)));
        }
    }
}

fn retag(node: &Node, change: impl FnOnce(&Term) -> Term) {
    let is_map = |shape: Shape| matches!(shape.present(), Shape::Map(value) if matches!(value().present(), Shape::String | Shape::Any));
    let field = node.__cursor().schema().named("tags");
    if node.kind() == NodeKind::Resource
        && field.is_some_and(|field| !field.computed && is_map(field.shape()))
    {
        let own = node
            .input("tags")
            .map_or_else(Term::null, |own| own.as_term().clone());
        node.set("tags", Expr::<Any>::from_term(change(&own)));
    }
}

/// Two literals give a literal, which later aspects and tests can still read.
fn merged(under: &Term, over: &Term) -> Term {
    let has_plain_keys =
        |entries: &[(Term, Term)]| entries.iter().all(|(key, _)| key.as_text().is_some());
    match (under.form(), over.form()) {
        (Form::Null, _) => over.clone(),
        (_, Form::Null) => under.clone(),
        (Form::Object(under), Form::Object(over))
            if has_plain_keys(under) && has_plain_keys(over) =>
        {
            let is_kept = |(key, _): &&(Term, Term)| {
                over.iter()
                    .all(|(other, _)| other.as_text() != key.as_text())
            };
            Term::object(under.iter().filter(is_kept).chain(over.iter()).cloned())
        }
        _ => Term::call("merge", [under.clone(), over.clone()]),
    }
}
