//! What stops a run that would lose something.

mod abandoned;
mod duplicates;
mod exports;
mod folder;
mod holders;
mod protection;
mod readers;

use crate::plan::overlay::Overlay;
use crate::{Options, Plan, Result, Stack};

impl Stack<'_> {
    /// Refuses to plan from a configuration or a state that is not the right one.
    pub(crate) fn guard_start(&self, options: &Options) -> Result<()> {
        self.refuse_if_resynthesized()?;
        Overlay::remove_from(&self.directory());
        self.warn_of_foreign_files();
        self.refuse_if_unstored()?;
        if options.fresh_state {
            return self.leave_former_backend();
        }
        self.refuse_if_abandoned()?;
        self.refuse_if_emptied()
    }
}

impl Plan<'_> {
    /// Refuses a plan that would cost something.
    pub(crate) fn guard(&self) -> Result<()> {
        self.guard_own_objects()?;
        self.refuse_if_still_read()
    }

    /// The part of [`Plan::guard`] that no other stack's deployment can change.
    pub(crate) fn guard_own_objects(&self) -> Result<()> {
        let guard = || {
            self.refuse_if_recorded_before()?;
            self.refuse_if_protected()?;
            self.warn_if_left_in_another_stack();
            self.refuse_if_destructive()
        };
        guard().inspect_err(|_| self.warn_if_left_in_service())
    }
}
