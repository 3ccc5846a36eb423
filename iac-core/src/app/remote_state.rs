//! The outputs of a configuration that is not in this app.

use std::fmt;
use std::ops::Deref;

use super::element::Element;
use super::encryption::Encryption;
use super::scope::Scope;
use crate::base::Placed;
use crate::base::state_place::{LOCAL_PATHS, workspaces_beside};
use crate::model::term::{Body, Form, Term, locate};
use crate::schema::Shape;
use crate::typed::derived::Backend;
use crate::typed::expr::Expr;
use crate::typed::expr::cursor::Cursor;
use crate::typed::field::{Field, Ref, Type};
use crate::typed::registry::schema_of;
use crate::typed::value::{Complete, IntoExpr, IntoOptional, Value};
use crate::typed::{Any, kind};

#[derive(iac_derive::Resource)]
#[tf(
    data = "terraform_remote_state",
    provider = "terraform.io/builtin/terraform"
)]
struct DataSource {
    backend: String,
    workspace: Option<String>,
    config: Option<Any>,
    defaults: Option<Any>,
    #[tf(computed)]
    outputs: Any,
}

/// Another configuration's outputs, as a `T`. It derefs to them, and has the methods of [`Element`].
pub struct RemoteState<T: Field> {
    scope: Scope,
    source: DataSourceHandle,
    outputs: Ref<T::Type>,
}

impl Scope {
    /// Reads the outputs of a configuration outside this app. `T` is a derived struct with a field
    /// for each output that you need, or [`Any`].
    ///
    /// The state has no null outputs, so an `Option` field is null when its output is missing. The
    /// backend's settings may be references here. They are kept in this stack's state, so leave
    /// credentials to the environment.
    ///
    /// ```
    /// use iac_core::prelude::*;
    ///
    /// #[derive(Block)]
    /// struct Network {
    ///     vpc_id: String,
    /// }
    ///
    /// let stack = App::new().stack("web");
    /// let network = stack.remote_state::<Network>("network", backend::Gcs::builder().bucket("acme"));
    /// stack.output("vpc", network.vpc_id());
    /// assert!(stack.to_hcl()?.contains("data.terraform_remote_state.network.outputs.vpc_id"));
    /// # Ok::<(), iac_core::Error>(())
    /// ```
    #[track_caller]
    pub fn remote_state<T: Field>(
        &self,
        id: impl AsRef<str>,
        backend: impl Value<Type: Backend, State: Complete>,
    ) -> RemoteState<T> {
        let (name, config) = reading(&backend);
        let nulls: Vec<_> = match T::shape().present() {
            Shape::Struct(schema) => schema
                .fields
                .iter()
                .filter(|field| matches!(field.shape(), Shape::Optional(_)))
                .map(|field| (Term::text(field.name), Term::null()))
                .collect(),
            _ => Vec::new(),
        };
        let defaults = (!nulls.is_empty()).then(|| Expr::<Any>::from_term(Term::object(nulls)));
        let source = DataSource::builder()
            .backend(name)
            .config(Expr::<Any>::from_term(config))
            .defaults(defaults);
        let source = self.add(id, source);
        if let Some((element, _)) = locate(source.__cursor().as_term()) {
            let read = (element.index, backend.term());
            self.stack().edit(|stack| stack.read_backends.push(read));
        }
        RemoteState {
            scope: self.clone(),
            outputs: source.outputs().cast::<T>(),
            source,
        }
    }
}

impl<T: Field> RemoteState<T> {
    /// Refers to the outputs.
    pub fn outputs(&self) -> Ref<T::Type> {
        T::Type::reference(self.source.outputs().term())
    }

    /// Reads this workspace, not `default`. `terraform::workspace()` is the reader's own.
    #[track_caller]
    pub fn set_workspace(&self, workspace: impl IntoOptional<String>) -> &Self {
        self.source.set_workspace(workspace);
        self
    }

    /// Gives the output `name` a value for when the state lacks it.
    #[track_caller]
    pub fn set_default(&self, name: &str, value: impl IntoExpr<Any>) -> &Self {
        let value = match T::shape().present() {
            Shape::Struct(schema) if schema.named(name).is_none() => Term::invalid(
                format!("`{}` has no field `{name}`", schema.name),
                "check the output's name",
            ),
            _ => value.term(),
        };
        let mut entries = match self
            .source
            .defaults_input()
            .as_ref()
            .map(|defaults| defaults.as_term().form())
        {
            Some(Form::Object(entries)) => entries.to_vec(),
            _ => Vec::new(),
        };
        entries.retain(|(key, _)| key.as_text() != Some(name));
        entries.push((Term::string(name), value));
        self.source
            .set_defaults(Expr::<Any>::from_term(Term::object(entries)));
        self
    }

    /// Decrypts the state with a key, which must have the name that it was written under.
    #[track_caller]
    pub fn decrypt_with(&self, encryption: Encryption) -> &Self {
        let encryption = Placed::here(encryption.keys);
        if let Some((element, _)) = locate(self.__cursor().as_term()) {
            self.scope.stack().edit(|stack| {
                stack
                    .decryptions
                    .retain(|(other, _)| *other != element.index);
                stack.decryptions.push((element.index, encryption));
            });
        }
        self
    }
}

/// The backend's name and `config` for `terraform_remote_state`.
fn reading<V: Value<Type: Backend>>(backend: &V) -> (&'static str, Term) {
    let (name, term) = (V::Type::NAME, backend.term());
    let mut entries = match Body::of(&term, schema_of::<V::Type>()) {
        Ok(body) => settings(&body),
        Err(invalid) => return (name, invalid),
    };
    let find =
        |entries: &[(String, Term)], name: &str| entries.iter().position(|(key, _)| key == name);
    match name {
        "local" => {
            let Some(path) = find(&entries, "path") else {
                return (
                    name,
                    Term::invalid(
                        "the local state to read has no `path`",
                        "name its file, from the project's root",
                    ),
                );
            };
            if let (None, Some(path)) = (find(&entries, "workspace_dir"), entries[path].1.as_text())
            {
                entries.push((
                    "workspace_dir".to_owned(),
                    Term::text(&workspaces_beside(path)),
                ));
            }
            for (_, value) in entries
                .iter_mut()
                .filter(|(key, _)| LOCAL_PATHS.contains(&&**key))
            {
                *value = value.clone().rebased();
            }
        }
        "kubernetes" if find(&entries, "exec").is_some() => {
            let message = "here OpenTofu wants `exec` as a list, and Terraform as an object";
            return (
                name,
                Term::invalid(
                    message,
                    "name a kubeconfig that has it, or use `add_override(\"config.exec\", ..)`",
                ),
            );
        }
        // Its state is read through the `remote` backend, which knows workspaces only by name.
        "cloud" => {
            let workspaces =
                find(&entries, "workspaces").map(|position| entries.remove(position).1);
            let named = match workspaces.as_ref().map(Term::form) {
                Some(Form::Object(keys)) => keys
                    .iter()
                    .find(|(key, _)| key.as_text() == Some("name"))
                    .cloned(),
                _ => None,
            };
            let unnamed = || {
                Term::invalid(
                    "the workspace to read has no name",
                    "set `workspaces(|w| w.name(..))`",
                )
            };
            entries.push((
                "workspaces".to_owned(),
                named.map_or_else(unnamed, |name| Term::object([name])),
            ));
            return ("remote", object(entries));
        }
        _ => {}
    }
    (name, object(entries))
}

/// What is set in `body`. An unset field is left out, as the engines differ in which they have.
fn settings(body: &Body) -> Vec<(String, Term)> {
    let fields = body
        .fields()
        .filter(|(field, entry)| !field.computed && !entry.value.is_null());
    let fields = fields.map(|(field, entry)| {
        let mut value = plain(&entry.value);
        if field.is_wrapped() {
            value = value.zero_or_one();
        }
        (field.name.to_owned(), value)
    });
    fields
        .chain(
            body.extras
                .iter()
                .map(|extra| (extra.name.clone(), plain(&extra.value))),
        )
        .collect()
}

fn plain(value: &Term) -> Term {
    match value.form() {
        Form::Struct(body) => object(settings(body)),
        Form::List(items) => Term::list(items.iter().map(plain)),
        _ => value.clone(),
    }
}

fn object(entries: Vec<(String, Term)>) -> Term {
    Term::object(
        entries
            .into_iter()
            .map(|(key, value)| (Term::string(&key), value)),
    )
}

impl<T: Field> Deref for RemoteState<T> {
    type Target = Ref<T::Type>;

    fn deref(&self) -> &Self::Target {
        &self.outputs
    }
}

impl<T: Field> Element for RemoteState<T> {
    type Of = Any;
    type Kind = kind::Data;

    fn __cursor(&self) -> &Cursor {
        self.source.__cursor()
    }
}

impl<T: Field> Clone for RemoteState<T> {
    fn clone(&self) -> Self {
        Self {
            scope: self.scope.clone(),
            source: self.source.clone(),
            outputs: self.outputs(),
        }
    }
}

impl<T: Field> fmt::Debug for RemoteState<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("RemoteState")
            .field(&self.node().path())
            .finish()
    }
}
