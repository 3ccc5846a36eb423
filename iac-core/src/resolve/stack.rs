//! What belongs to a stack as a whole, and putting its document together.

use super::Resolver;
use crate::base::Placed;
use crate::document::{Block, Document, Item, Style, Syntax};
use crate::model::term::token;

impl Resolver<'_> {
    /// The stack's own statements, which may refer to other stacks.
    pub(super) fn stack_statements(&mut self, stack: usize) {
        let (record, scope) = (&self.records.stacks[stack], self.records.stack_scope(stack));
        self.enter(stack, None, scope.at);
        for Placed { value: other, at } in &record.depends_on {
            self.at(at, |resolver| {
                resolver
                    .own_stack(other)
                    .map(|other| resolver.follow_stack(other))
            });
        }
        for Placed {
            value: (info, constraint),
            at,
        } in &record.required_providers
        {
            self.at(at, |resolver| {
                resolver.check_constraint(constraint);
                resolver.require(info);
            });
        }
        if let Some(Placed {
            value: constraint,
            at,
        }) = &record.required_version
        {
            self.at(at, |resolver| resolver.check_constraint(constraint));
        }
        self.stack_refactorings();
        for (element, backend) in &record.read_backends {
            self.enter(stack, Some(*element), scope.at);
            self.note_backend_secrets(backend);
        }
    }

    fn check_constraint(&mut self, constraint: &str) {
        let is_clause = |clause: &str| {
            let version = clause
                .trim()
                .trim_start_matches(['=', '!', '<', '>', '~'])
                .trim_start();
            version
                .trim_start_matches('v')
                .starts_with(|first: char| first.is_ascii_digit())
                && !version.contains([' ', '*'])
        };
        if token::is_in(constraint) || !constraint.split(',').all(is_clause) {
            self.error(
                "this is not a version constraint",
                "write it as in Terraform, such as `>= 1.9, < 2` or `~> 6.0`",
            );
        }
    }

    /// Makes the exports that a stack's overrides read, in time for the checks and for their
    /// producers. The overrides report their mistakes when they are applied.
    pub(super) fn export_for_overrides(&mut self, stack: usize) {
        self.enter(stack, None, self.records.stack_scope(stack).at);
        let reported = self.diagnostics.len();
        for change in &self.records.stacks[stack].overrides {
            self.at(change.at, |resolver| resolver.value(&change.value));
        }
        self.diagnostics.truncate(reported);
    }

    /// Completes every stack.
    pub fn finish_stacks(&mut self) -> Vec<Document> {
        self.check_state_locations();
        let documents = (0..self.stacks.len())
            .map(|stack| self.document(stack))
            .collect();
        self.diagnostics.append(&mut self.warnings);
        documents
    }

    fn document(&mut self, stack: usize) -> Document {
        let record = &self.records.stacks[stack];
        self.enter(stack, None, self.records.stack_scope(stack).at);
        self.crossing_blocks();
        if !record.is_module {
            self.implied_configurations();
        }
        self.nest_checked_data();
        self.settings();
        let mut blocks = std::mem::take(&mut self.stack().blocks);
        if !record.overrides.is_empty() {
            // An index in a path counts blocks as they are written.
            blocks = self.override_stack(&record.overrides, Document::new(blocks).blocks);
        }
        Document::new(blocks)
    }

    fn nest_checked_data(&mut self) {
        for (check, data) in std::mem::take(&mut self.stack().checked_data) {
            let is_check = |block: &&mut Block| {
                block
                    .origin
                    .as_ref()
                    .is_some_and(|origin| origin.element == Some(check))
            };
            let Some(block) = self.stack().blocks.iter_mut().find(is_check) else {
                continue;
            };
            let had_data = block.body.iter().any(|item| item.name() == "data");
            block.body.insert(0, Item::from(data));
            if had_data {
                self.at(self.records.elements[check].at, |resolver| {
                    resolver.error(
                        "a check can have only one data source",
                        "split it into two checks",
                    )
                });
            }
        }
    }

    /// The `terraform` block.
    fn settings(&mut self) {
        let record = &self.records.stacks[self.place.stack];
        let backend = (!record.is_module).then(|| self.backend());
        let encryption = self.encryption();
        let needed = Some(self.stack().engine)
            .filter(|minor| *minor > 0)
            .map(|minor| format!(">= 1.{minor}.0"));
        let asked = record
            .required_version
            .as_ref()
            .map(|constraint| constraint.value.clone());
        let constraint = [asked, needed]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ");
        let version = (!constraint.is_empty())
            .then(|| Item::styled("required_version", Style::Literal, Syntax::text(constraint)));
        let body: Vec<Item> = [version, self.required_providers(), backend, encryption]
            .into_iter()
            .flatten()
            .collect();
        if !body.is_empty() {
            self.emit(Block::new("terraform", [], body), "terraform");
        }
    }
}
