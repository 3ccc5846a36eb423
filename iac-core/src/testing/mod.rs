//! Helpers for testing your own stacks, with no engine and no cloud. A failure is a panic that shows
//! what was there.
//!
//! ```
//! use iac_core::{prelude::*, testing};
//!
//! let stack = App::new().stack("release");
//! stack.scope("api").add("version", TerraformData::builder().input("1.4.0"));
//!
//! testing::inspect(&stack, |tree| {
//!     tree.assert_count::<TerraformData>(1);
//!     tree.assert_has(TerraformData::builder().input("1.4.0"));
//!     assert!(tree.get::<TerraformData>("api/version").triggers_replace_input().is_none());
//! });
//! ```

mod compare;
mod known;
mod matchers;
mod snapshot;

use std::panic::Location;

use self::known::Viewer;
pub use self::matchers::{including, json_including};
pub use self::snapshot::assert_snapshot;
use crate::app::node::Node;
use crate::app::scope::Scope;
use crate::base::diagnostic::Diagnostic;
use crate::evaluate::{Evaluator, json};
use crate::model::term::Term;
use crate::resolve::Quoter;
use crate::schema::Schema;
use crate::synth;
use crate::typed::derived::Block;
use crate::typed::registry::schema_of;
use crate::typed::value::{IntoExpr, Value};

/// A failure lists at most this many elements.
const MAX_SHOWN: usize = 20;

/// The elements of a scope after all aspects. See [`inspect`].
#[derive(Debug)]
pub struct Tree {
    scope: Scope,
    warnings: Vec<Diagnostic>,
}

/// Runs the aspects and checks, and then `test` on the elements in `scope`. Nothing is written.
///
/// While `test` runs, every handle shows what the aspects made of its element.
///
/// # Panics
///
/// If the app has a mistake. To test for one, use the error of `stack.to_json()`.
#[track_caller]
pub fn inspect<R>(scope: &Scope, test: impl FnOnce(&Tree) -> R) -> R {
    let app = &scope.app;
    let outcome = app
        .aspects
        .while_applied(&app.store, Location::caller(), || {
            let warnings = synth::warnings(&app.store)?;
            Ok(test(&Tree {
                scope: scope.clone(),
                warnings,
            }))
        });
    match outcome {
        Ok(result) => result,
        Err(error) => panic!("{error}"),
    }
}

impl Tree {
    /// Every element, in the order in which they were added.
    pub fn nodes(&self) -> Vec<Node> {
        self.scope.nodes()
    }

    /// The app's warnings.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Asserts that the app has no warning.
    #[track_caller]
    pub fn assert_no_warnings(&self) {
        let warnings = Vec::from_iter(self.warnings.iter().map(Diagnostic::to_string));
        assert!(warnings.is_empty(), "{}", warnings.join("\n\n"));
    }

    /// What an expression comes to, if the program alone decides all of it. Locals and the arguments
    /// of resources are followed; a variable is unknown, even with a default.
    pub fn value(&self, expression: impl Value) -> Option<serde_json::Value> {
        let (term, store) = (expression.term(), &self.scope.app.store);
        let data = Evaluator::new(store, &store.indexed())
            .ask_in_full(&term)
            .data;
        let is_known = data.first_unknown().is_none();
        is_known.then(|| known::to_json(&data, &mut |_| String::new()))
    }

    /// The document in a JSON text, such as a policy. Where `func::jsonencode` got a part that only
    /// the engine knows, it has text such as `${aws_s3_bucket.logs.arn}`.
    ///
    /// # Panics
    ///
    /// If the text is not known to be JSON.
    #[track_caller]
    pub fn document(&self, text: impl IntoExpr<String>) -> serde_json::Value {
        let (term, store) = (text.term(), &self.scope.app.store);
        let nodes = self.nodes();
        let records = store.indexed();
        let data = Evaluator::new(store, &records).ask_in_full(&term).data;
        let document = json::document(&data).map(|document| match nodes.first() {
            Some(node) => {
                let (quoter, element) = (&mut Quoter::new(store, &records), node.index());
                Viewer { quoter, element }.json(&document)
            }
            None => known::to_json(&document, &mut |_| "${}".to_owned()),
        });
        drop(records);
        match document {
            Some(document) => document,
            None => panic!("this text is not JSON, or only the engine knows it"),
        }
    }

    /// Every `T`. A loop is one element.
    pub fn all<T: Block>(&self) -> Vec<T::Handle> {
        self.scope.find_all::<T>()
    }

    /// The only `T`.
    #[track_caller]
    pub fn one<T: Block>(&self) -> T::Handle {
        self.assert_count::<T>(1);
        self.all::<T>().remove(0)
    }

    /// The `T` at `path`: the ids below the inspected scope, joined by `/`.
    #[track_caller]
    pub fn get<T: Block>(&self, path: &str) -> T::Handle {
        let path = format!("{}/{path}", self.scope.path());
        match self
            .nodes()
            .iter()
            .filter(|node| node.path() == path)
            .find_map(Node::downcast::<T>)
        {
            Some(handle) => handle,
            None => panic!(
                "there is no `{}` at `{path}`. {}",
                schema_of::<T>().name,
                self.inventory(schema_of::<T>())
            ),
        }
    }

    /// Asserts that there are `count` elements of type `T`.
    #[track_caller]
    pub fn assert_count<T: Block>(&self, count: usize) {
        let found = self.all::<T>().len();
        assert!(
            found == count,
            "expected {count} `{}`, found {found}. {}",
            schema_of::<T>().name,
            self.inventory(schema_of::<T>())
        );
    }

    /// Asserts that an element has the inputs that are set on `expected`, and returns the first.
    ///
    /// The builder need not be finished. Fields that it does not set may be anything, in nested
    /// blocks too. Its blocks and objects match if each is among the element's, in any order; other
    /// lists and maps must have the same items, but see [`including`] and [`json_including`].
    /// Expressions are equal if they are written alike, or are known to have the same value.
    /// Overrides are not inputs: see those in a [snapshot](assert_snapshot).
    #[track_caller]
    pub fn assert_has<V: Value<Type: Block>>(&self, expected: V) -> <V::Type as Block>::Handle {
        let schema = schema_of::<V::Type>();
        let compared = self.compare(schema, &expected.term());
        let found = compared
            .iter()
            .find(|(_, differences)| differences.is_empty());
        match found.and_then(|(node, _)| node.downcast::<V::Type>()) {
            Some(handle) => handle,
            None if compared.is_empty() => {
                panic!("there is no `{}`. {}", schema.name, self.inventory(schema))
            }
            None => {
                let lines = compared.iter().map(|(node, differences)| {
                    format!("{}\n      {}", describe(node), differences.join("\n      "))
                });
                panic!("no `{}` has these inputs:{}", schema.name, listed(lines))
            }
        }
    }

    /// Asserts that no element has the inputs that are set on `unwanted`. See [`assert_has`](Self::assert_has).
    #[track_caller]
    pub fn assert_lacks<V: Value<Type: Block>>(&self, unwanted: V) {
        let schema = schema_of::<V::Type>();
        let mut found = self.compare(schema, &unwanted.term());
        found.retain(|(_, differences)| differences.is_empty());
        assert!(
            found.is_empty(),
            "expected no `{}` with these inputs, found:{}",
            schema.name,
            listed(found.iter().map(|(node, _)| describe(node)))
        );
    }

    fn of_type(&self, schema: &Schema) -> Vec<Node> {
        let mut nodes = self.nodes();
        nodes.retain(|node| {
            crate::app::element::Element::__cursor(node)
                .schema()
                .is(schema)
        });
        nodes
    }

    /// Each element of a type, with how it differs from `expected`.
    fn compare(&self, schema: &Schema, expected: &Term) -> Vec<(Node, Vec<String>)> {
        let (nodes, store) = (self.of_type(schema), &self.scope.app.store);
        let records = store.indexed();
        let mut quoter = Quoter::new(store, &records);
        let mut evaluator = Evaluator::new(store, &records);
        let compare = |node: Node| {
            let found = &records.elements[node.index()].value;
            let differences =
                compare::differences(&mut quoter, &mut evaluator, node.index(), expected, found);
            (node, differences)
        };
        nodes.into_iter().map(compare).collect()
    }

    /// The elements of a type, or all if it has none.
    fn inventory(&self, schema: &Schema) -> String {
        let nodes = Some(self.of_type(schema))
            .filter(|nodes| !nodes.is_empty())
            .unwrap_or_else(|| self.nodes());
        match nodes.is_empty() {
            true => format!("`{}` is empty.", self.scope.path()),
            false => format!(
                "`{}` has:{}",
                self.scope.path(),
                listed(nodes.iter().map(describe))
            ),
        }
    }
}

fn describe(node: &Node) -> String {
    format!(
        "{} ({}, added at {})",
        node.path(),
        node.address(),
        node.location()
    )
}

fn listed(lines: impl ExactSizeIterator<Item = String>) -> String {
    let more = lines.len().saturating_sub(MAX_SHOWN);
    let lines = lines
        .take(MAX_SHOWN)
        .chain((more > 0).then(|| format!("and {more} more")));
    lines.map(|line| format!("\n  {line}")).collect()
}
