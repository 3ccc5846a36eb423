//! Where a stack's state is, as the stack itself and its consumers are told.

use super::{Resolver, TO_ROOT};
use crate::document::{Block, Item, Style, Syntax};
use crate::manifest::STATE_DIRECTORY;
use crate::term::Kind;
use crate::tree::store::What;

/// One setting of a backend.
struct Setting {
    name: String,
    value: Syntax,
    is_secret: bool,
}

impl Resolver<'_> {
    /// The name and settings of a stack's backend. Every stack's folder is as deep as the others, so
    /// a relative path holds for its consumers too.
    fn backend_settings(&mut self, stack: usize) -> (&'static str, Vec<Setting>) {
        let record = self.stacks[stack]
            .backend
            .map(|element| &self.state.elements[element]);
        let Some((What::Backend(name, _), value)) =
            record.map(|record| (&record.what, &record.value))
        else {
            let id = &self.state.stack_scope(stack).id;
            let setting = |name: &str, suffix: &str| {
                let value = Syntax::text(format!("{TO_ROOT}/{STATE_DIRECTORY}/{id}.{suffix}"));
                Setting {
                    name: name.to_owned(),
                    value,
                    is_secret: false,
                }
            };
            return (
                "local",
                vec![
                    setting("path", "tfstate"),
                    setting("workspace_dir", "workspaces"),
                ],
            );
        };
        let Kind::Struct(body) = value.kind() else {
            self.expression(value);
            return (name, Vec::new());
        };
        let mut settings = Vec::new();
        for (field, entry) in body.fields() {
            let value = self.in_field(field, entry, |resolver| {
                resolver.constant(&entry.value, "a backend's setting")
            });
            settings.push(Setting {
                name: field.name.to_owned(),
                value,
                is_secret: field.sensitive,
            });
        }
        for extra in &body.extras {
            let value = self.at(extra.at, |resolver| {
                resolver.constant(&extra.value, "a backend's setting")
            });
            settings.push(Setting {
                name: extra.name.clone(),
                value,
                is_secret: extra.secret,
            });
        }
        (name, settings)
    }

    /// The current stack's `backend` block.
    pub(super) fn backend(&mut self) -> Item {
        let stack = self.place.stack;
        let element = self.stack().backend;
        let record = element.map(|element| &self.state.elements[element]);
        let at = self.place.at;
        self.enter(stack, element, record.map_or(at, |record| record.at));
        let (name, settings) = self.backend_settings(stack);
        let body = settings
            .into_iter()
            .map(|setting| Item::styled(setting.name, Style::Literal, setting.value));
        let mut block = Block::new("backend", [name.into()], body.collect());
        record
            .into_iter()
            .for_each(|record| self.override_element(record, &mut block));
        self.enter(stack, None, at);
        Item::Block(block)
    }

    /// The arguments of the `terraform_remote_state` that reads `producer`, without its credentials.
    pub(super) fn remote_state_of(&mut self, producer: usize) -> Vec<Item> {
        // The producer reports its own backend's mistakes.
        let reported = self.diagnostics.len();
        let (name, settings) = self.backend_settings(producer);
        self.diagnostics.truncate(reported);
        let config = settings
            .into_iter()
            .filter(|setting| !setting.is_secret)
            .map(|setting| (Syntax::text(setting.name), setting.value));
        vec![
            Item::attribute("backend", Syntax::text(name)),
            Item::attribute("workspace", Syntax::name("terraform.workspace")),
            Item::attribute("config", Syntax::Object(config.collect())),
        ]
    }
}
