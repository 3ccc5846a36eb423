//! How one stack is told where another's state is.

use super::credentials::public_config;
use super::{Resolver, name_of, setting};
use crate::document::{Block, Item, Syntax};
use crate::model::term::Form;

/// A service's workspace that is chosen by name is the only one that its stack has.
fn has_named_workspace(backend: &Block) -> bool {
    matches!(name_of(backend), "cloud" | "remote")
        && setting(&backend.body, &["workspaces", "name"]).is_some()
}

impl Resolver<'_> {
    /// The settings of `stack`'s backend that are no credentials.
    pub(super) fn public_settings(&self, stack: usize, backend: &Block) -> Vec<(Syntax, Syntax)> {
        let record = self.stacks[stack]
            .backend
            .map(|element| &self.records.elements[element]);
        let mut config = public_config(&backend.body, record.map(|record| record.schema()));
        if let Some(Form::Struct(body)) = record.map(|record| record.value.form()) {
            let secrets = || body.extras.iter().filter(|extra| extra.secret);
            config
                .retain(|(name, _)| !secrets().any(|secret| name.as_text() == Some(&secret.name)));
        }
        config
    }

    /// The arguments of the `terraform_remote_state` that reads `producer`. Every stack's folder is
    /// as deep as the others, so a relative path holds for the reader too.
    pub(in crate::resolve) fn remote_state_of(&mut self, producer: usize) -> Vec<Item> {
        let id = &self.records.stack_scope(producer).id;
        let Some(backend) = self.written_backends(producer).pop() else {
            self.error(
                format!(
                    "an override took the backend of `{id}` away, so its state cannot be found"
                ),
                "give it one with `backend`",
            );
            return Vec::new();
        };
        self.need_engine_for(&backend);
        let mut config = self.public_settings(producer, &backend);
        let mut name = name_of(&backend);
        if name == "cloud" {
            name = "remote";
            config.retain(|(key, _)| key.as_text() != Some("workspaces"));
            match setting(&backend.body, &["workspaces", "name"]) {
                Some(workspace) => config.push((Syntax::text("workspaces"), Syntax::object([("name", workspace.clone())]))),
                None => drop(self.error(
                    format!("the `cloud` backend of `{id}` does not name its workspace, so its state cannot be found"),
                    "set `workspaces(|w| w.name(..))` there, or read its exports with `remote_state`",
                )),
            }
        }
        let own = self.written_backends(self.place.stack);
        let shares_workspace =
            name != "http" && !own.iter().chain([&backend]).any(has_named_workspace);
        let mut arguments = vec![Item::attribute("backend", Syntax::text(name.to_owned()))];
        arguments.extend(
            shares_workspace
                .then(|| Item::attribute("workspace", Syntax::name("terraform.workspace"))),
        );
        arguments.push(Item::attribute("config", Syntax::Object(config)));
        arguments
    }
}
