//! How one stack is told where another's state is.

use super::{Backends, need_engine_for, paths};
use crate::base::code::Code;
use crate::document::{Block, Item, Syntax, setting};
use crate::model::term::Form;
use crate::resolve::secrets::settings::public_config;
use crate::resolve::value::Resolver;

/// A service's workspace that is chosen by name is the only one that its stack has.
fn has_named_workspace(backend: &Block) -> bool {
    matches!(backend.backend_name(), "cloud" | "remote")
        && setting(&backend.body, &["workspaces", "name"]).is_some()
}

/// The settings of `stack`'s backend that are no credentials.
pub(super) fn public_settings(
    resolver: &Resolver<'_>,
    stack: usize,
    backend: &Block,
) -> Vec<(Syntax, Syntax)> {
    let record = resolver
        .records
        .index
        .backend(stack)
        .map(|element| &resolver.records.elements[element]);
    let mut config = public_config(&backend.body, record.map(|record| record.schema()));
    if let Some(Form::Struct(body)) = record.map(|record| record.value.form()) {
        let secrets = || body.extras.iter().filter(|extra| extra.secret);
        config.retain(|(name, _)| !secrets().any(|secret| name.as_text() == Some(&secret.name)));
    }
    config
}

impl Backends {
    /// The arguments of the `terraform_remote_state` that reads `producer`.
    pub(in crate::resolve) fn remote_state_arguments(
        &self,
        resolver: &mut Resolver<'_>,
        producer: usize,
    ) -> Vec<Item> {
        let id = &resolver.records.stack_scope(producer).id;
        let Some(backend) = self.0[producer].last() else {
            resolver.error(
                Code::InvalidBackend,
                format!(
                    "an override took the backend of `{id}` away, so its state cannot be found"
                ),
                "give it one with `backend`",
            );
            return Vec::new();
        };
        need_engine_for(resolver, backend);
        let mut config = public_settings(resolver, producer, backend);
        if config.iter().any(|(_, value)| !value.is_constant()) {
            resolver.error(
                Code::InvalidBackend,
                format!(
                    "the backend of `{id}` has variables, whose values this stack does not know"
                ),
                "use literals there, or read its exports with `remote_state`",
            );
        }
        let mut name = backend.backend_name();
        paths::rebase(
            resolver.records,
            producer,
            Some(resolver.place.stack),
            name,
            &mut config,
        );
        if name == "cloud" {
            name = "remote";
            config.retain(|(key, _)| key.as_text() != Some("workspaces"));
            match setting(&backend.body, &["workspaces", "name"]) {
                Some(workspace) => config.push((Syntax::text("workspaces"), Syntax::object([("name", workspace.clone())]))),
                None => drop(resolver.error(
                    Code::InvalidBackend,
                    format!("the `cloud` backend of `{id}` does not name its workspace, so its state cannot be found"),
                    "set `workspaces(|w| w.name(..))` there, or read its exports with `remote_state`",
                )),
            }
        }
        let own = &self.0[resolver.place.stack];
        let shares_workspace =
            name != "http" && !own.iter().chain([backend]).any(has_named_workspace);
        let mut arguments = vec![Item::attribute("backend", Syntax::text(name.to_owned()))];
        arguments.extend(
            shares_workspace
                .then(|| Item::attribute("workspace", Syntax::name("terraform.workspace"))),
        );
        arguments.push(Item::attribute("config", Syntax::Object(config)));
        arguments
    }
}
