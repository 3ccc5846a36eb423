//! Assets: read once, written into the configuration as literals, and copied to each stack that uses them.

use std::path::PathBuf;
use std::rc::Rc;

use super::Resolver;
use crate::base::code::Code;
use crate::document::Syntax;
use crate::model::asset::{self, Snapshot};
use crate::model::store::What;
use crate::model::term::{Form, Term};
use crate::resolve::place::Place;

impl Resolver<'_> {
    /// Reads an asset, unless that was done, and gives its own stack a copy.
    pub fn asset(&mut self, index: usize) -> Option<Rc<dyn Snapshot>> {
        let record = &self.records.elements[index];
        let What::Asset(recipe) = &record.what else {
            return None;
        };
        if let Some(known) = self.assets.get(&index) {
            return known.clone();
        }
        let own = Place::new(self.records.stack_of(index), Some(index), record.at);
        let reader = std::mem::replace(&mut self.place, own);
        let naming = self.records.naming_of(record.scope);
        let mut found = None;
        let records = self.records;
        let read = |root: &PathBuf| {
            let stacks =
                (0..records.stacks.len()).filter(|it| records.stacks[*it].folder.is_some());
            let stacks = Vec::from_iter(stacks.map(|it| root.join(records.folder(it))));
            recipe.read(root, &stacks, naming)
        };
        match self.root.as_ref().map(read) {
            Ok(Ok(snapshot)) => {
                self.copy_asset(index, &snapshot);
                found = Some(snapshot);
            }
            Ok(Err((message, remedy))) => drop(self.error(Code::InvalidAsset, message, remedy)),
            Err(unknown_root) => self.report.add(unknown_root.clone()),
        }
        self.place = reader;
        self.assets.insert(index, found.clone());
        found
    }

    fn asset_folder(&self, stack: usize, index: usize, snapshot: &dyn Snapshot) -> String {
        format!(
            "{}/{}/{}",
            asset::folder(self.records.stacks[stack].folder.is_some()),
            self.addresses.name(index),
            snapshot.hash()
        )
    }

    /// Gives the current stack a copy, and returns its folder.
    fn copy_asset(&mut self, index: usize, snapshot: &Rc<dyn Snapshot>) -> String {
        let folder = self.asset_folder(self.place.stack, index, &**snapshot);
        let first = self
            .stack()
            .facts
            .assets
            .entry(folder.clone())
            .or_insert_with(|| snapshot.clone());
        if !Rc::ptr_eq(first, snapshot) {
            let message = format!("two assets would be at `{folder}` in this stack");
            self.error(
                Code::InvalidAsset,
                message,
                "use one of them, or give one another id",
            );
        }
        folder
    }

    /// The property `name` of `base`, if that is an asset.
    pub fn asset_property(&mut self, base: &Term, name: &str) -> Option<Syntax> {
        let Form::Element(element) = base.form() else {
            return None;
        };
        if !self.store.owns(element)
            || !matches!(self.records.elements[element.index].what, What::Asset(_))
        {
            return None;
        }
        // One that could not be read is reported already.
        let Some((index, snapshot)) = self
            .own(element)
            .and_then(|index| Some((index, self.asset(index)?)))
        else {
            return Some(Syntax::text(""));
        };
        Some(match name {
            "path" => {
                let folder = self.copy_asset(index, &snapshot);
                let path = Syntax::text(
                    snapshot
                        .file_name()
                        .map_or(folder.clone(), |name| format!("{folder}/{name}")),
                );
                match self.records.stacks[self.place.stack].is_module {
                    true => {
                        Syntax::template([Syntax::name("path.module"), Syntax::text("/"), path])
                    }
                    false => path,
                }
            }
            "hash" => Syntax::text(snapshot.hash().to_owned()),
            "file_name" => Syntax::text(snapshot.file_name().unwrap_or(snapshot.hash()).to_owned()),
            "base64sha256" => {
                let stack = self.records.stack_of(index);
                let copy = (self.root.clone().unwrap_or_default())
                    .join(self.records.folder(stack))
                    .join(self.asset_folder(stack, index, &*snapshot));
                match snapshot.base64sha256(&copy) {
                    Ok(sum) => Syntax::text(sum),
                    Err(error) => self.error(
                        Code::InvalidAsset,
                        format!("cannot read the asset: {error}"),
                        "run the program again once its files are complete",
                    ),
                }
            }
            _ => self.error(
                Code::InvalidAsset,
                format!("an asset has no `{name}`"),
                "use the methods of its handle",
            ),
        })
    }
}
