//! Refuses plans that destroy what must stay.

use std::collections::{BTreeSet, HashSet};

use iac_core::manifest::without_keys;

use crate::error::locate::covers;
use crate::error::some_of;
use crate::state::copies::Search;
use crate::{Action, Change, Diagnostic, Error, ErrorKind, Plan, Result};

impl Plan<'_> {
    /// The engine forgets `prevent_destroy` with the block that had it. The ledger does not.
    pub(super) fn refuse_if_protected(&self) -> Result<()> {
        let allowed = &self.options.allowed_destroys;
        let mut doomed: Vec<_> = self.destroyed().collect();
        // Its replacement has taken a deposed object's place, and its protection.
        doomed.retain(|change| change.deposed.is_none());
        doomed.retain(|change| !allowed.iter().any(|whole| covers(whole, &change.address)));
        let protected =
            self.protected_among(doomed.iter().flat_map(|it| names_of(it)).collect())?;
        // Reverting a rename takes the deployed address out of the ledger, but leaves the other.
        let moves = self.renames().iter().flat_map(|rename| &rename.moves);
        let guarded = self
            .stack
            .history()
            .into_iter()
            .flat_map(|it| &it.protected);
        let guarded: HashSet<_> = guarded.collect();
        let arriving = moves.filter(|one| guarded.contains(&without_keys(&one.to)));
        let arriving: HashSet<_> = arriving.map(|one| &one.from).collect();
        doomed.retain(|change| {
            arriving.contains(&change.address)
                || names_of(change).any(|name| protected.contains(&name))
        });
        if doomed.is_empty() {
            return Ok(());
        }
        let (mut diagnostics, unexplained) =
            self.advise_moves(&doomed, ", which had `prevent_destroy`");
        let resources = BTreeSet::from_iter(unexplained.iter().map(|it| without_keys(&it.address)));
        diagnostics.extend(resources.into_iter().map(|address| Diagnostic {
            help: Some(format!(
                "if it has a new name, add `moved_from` there. To keep it unmanaged, or to import it into\n\
                 another stack, add `stack.removed({address:?})`. To destroy it, pass --allow-destroy {address}"
            )),
            address: Some(address.clone()),
            ..self.stack.error(format!("refusing to destroy `{address}`, which had `prevent_destroy`"))
        }));
        Err(Error::from_diagnostics(ErrorKind::Protected, diagnostics))
    }

    pub(super) fn refuse_if_destructive(&self) -> Result<()> {
        let doomed: Vec<_> = self.destroyed().collect();
        if !self.options.no_destroy || doomed.is_empty() {
            return Ok(());
        }
        let (mut diagnostics, unexplained) = self.advise_moves(&doomed, " under --no-destroy");
        if !unexplained.is_empty() {
            let all = addresses(&unexplained);
            let mut rest = self.stack.error(format!(
                "refusing to destroy or replace {all} under --no-destroy"
            ));
            rest.notes.extend(unexplained.iter().filter_map(|change| {
                let forcing = change.attributes.iter().filter(|it| it.forces_replacement);
                let paths: Vec<_> = forcing.map(|attribute| &attribute.path).collect();
                (!paths.is_empty()).then(|| {
                    format!(
                        "{} is replaced because of {}",
                        change.address,
                        some_of(&paths)
                    )
                })
            }));
            diagnostics.push(rest);
        }
        Err(Error::from_diagnostics(ErrorKind::Destructive, diagnostics))
    }

    fn destroyed(&self) -> impl Iterator<Item = &Change> {
        self.changes()
            .iter()
            .filter(|it| it.action.is_destructive())
    }

    /// One refusal for each call that would keep some of `doomed`, and the changes that none would.
    fn advise_moves<'c>(
        &self,
        doomed: &[&'c Change],
        why: &str,
    ) -> (Vec<Diagnostic>, Vec<&'c Change>) {
        let (mut diagnostics, mut unexplained) = (Vec::new(), doomed.to_vec());
        for rename in self.renames() {
            let old: HashSet<_> = rename.moves.iter().map(|one| &one.from).collect();
            let kept: Vec<_> = unexplained
                .extract_if(.., |it| old.contains(&it.address))
                .collect();
            if !kept.is_empty() {
                let summary = format!("refusing to destroy {}{why}", addresses(&kept));
                diagnostics.push(rename.advice(self.stack.error(summary)));
            }
        }
        (diagnostics, unexplained)
    }

    /// Those of the addresses, without keys, that the stack protected under this id or a former one.
    fn protected_among(&self, mut names: BTreeSet<String>) -> Result<BTreeSet<String>> {
        let stack = self.stack;
        let own = stack.history().into_iter().flat_map(|it| &it.protected);
        let mut protected: BTreeSet<_> = own.filter_map(|name| names.take(name)).collect();
        // What the program still declares is as protected as the program says.
        names.retain(|name| stack.source_of(name).is_none_or(|it| it.address != *name));
        for (id, history) in &stack.project.manifest.histories {
            let shared: Vec<_> = history
                .protected
                .iter()
                .filter(|it| names.contains(*it))
                .collect();
            if history.place.is_none() && !shared.is_empty() && self.may_descend_from(id)? {
                protected.extend(shared.into_iter().cloned());
            }
        }
        Ok(protected)
    }

    /// Only a state of its own shows that a stack which left the program was another one.
    fn may_descend_from(&self, id: &str) -> Result<bool> {
        let mut stores = self.stack.project.left_stores();
        stores.retain(|store| store.owner == id);
        let left = Search::of(&stores, &self.stack.portable_workspace());
        let own = self.stack.state()?;
        let mut states = left.found.iter().map(|found| &found.state);
        Ok(states.clone().all(|it| it.lineage.is_empty()) || states.any(|it| it.is_kin_of(&own)))
    }
}

/// An element that is moved and replaced has the protection that it declares at its new address.
fn names_of(change: &Change) -> impl Iterator<Item = String> {
    let former = change
        .moved_from
        .iter()
        .filter(|_| change.action == Action::Delete);
    former.chain([&change.address]).map(|it| without_keys(it))
}

fn addresses(changes: &[&Change]) -> String {
    some_of(&Vec::from_iter(
        changes.iter().map(|change| &change.address),
    ))
}
