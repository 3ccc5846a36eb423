//! Notices that a plan creates what another state already records.

use std::collections::BTreeSet;

use iac_core::manifest::without_keys;

use crate::error::some_of;
use crate::state::State;
use crate::state::copies::Search;
use crate::{Action, Error, ErrorKind, Plan, Result};

impl Plan<'_> {
    /// A stack whose new place has a state is not sent to its former places before each plan. That
    /// state may still be another's, or lack what was deployed from an older commit.
    pub(super) fn refuse_if_recorded_before(&self) -> Result<()> {
        let (stack, former) = (self.stack, self.stack.former_stores());
        if self.options.fresh_state || former.is_empty() || self.created().next().is_none() {
            return Ok(());
        }
        let (id, workspace) = (stack.id(), stack.portable_workspace());
        let own = stack.current_state()?;
        for found in Search::of(&former, &workspace).latest() {
            let twice = self.created_of(&found.state);
            let is_old_copy = own.supersedes(&found.state)
                && (own.serial > found.state.serial || own.managed() == found.state.managed());
            if !twice.is_empty() && !is_old_copy {
                let (twice, place) = (some_of(&twice), found.store.describe(&workspace));
                let summary = format!("the plan of `{id}` creates {twice}, which {place} records");
                return Err(Error::new(ErrorKind::BackendChanged, summary).help(
                    "the stack's state was there, and its present state has gone another way. Check that the backend\n\
                     is the right one, or adopt those objects with `import_from`. To create them anew, pass --fresh-state,\n\
                     or delete the old state",
                ));
            }
        }
        Ok(())
    }

    /// Cutting a protected resource out of one stack and pasting it into another moves nothing.
    pub(super) fn warn_if_left_in_another_stack(&self) {
        let created = BTreeSet::from_iter(self.created().map(|it| without_keys(it)));
        let stacks = self.stack.project.stacks();
        for other in stacks.iter().filter(|it| it.id() != self.stack.id()) {
            let mut protected = other.history().into_iter().flat_map(|it| &it.protected);
            if !protected.any(|it| created.contains(it) && other.source_of(it).is_none()) {
                continue;
            }
            let state = other.current_state().unwrap_or_default();
            let mut twice = self.created_of(&state);
            twice.retain(|address| other.source_of(address).is_none());
            if !twice.is_empty() {
                self.stack.warn_that(
                    format!("this plan creates {}, which stack `{}` has deployed and no longer declares", some_of(&twice), other.id()),
                    "to hand them over, call `removed` on that stack, and `import_from` on each here".to_owned(),
                );
            }
        }
    }

    fn created(&self) -> impl Iterator<Item = &String> {
        let changes = self.changes().iter();
        changes
            .filter(|it| it.action == Action::Create)
            .map(|it| &it.address)
    }

    fn created_of(&self, state: &State) -> Vec<&String> {
        let is_recorded = state.holder();
        self.created().filter(|it| is_recorded(it)).collect()
    }
}
