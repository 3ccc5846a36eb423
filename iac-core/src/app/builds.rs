//! Builds the assets that the program's own code makes, for the length of one synthesis.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::base::At;
use crate::base::diagnostic::Result;
use crate::base::manifest::LISTING_VARIABLE;
use crate::model::asset::Recipe;
use crate::model::settings;
use crate::model::store::{Store, What};
use crate::synth::Prepared;

/// Elements that are assets, each with a recipe.
type Recipes = Vec<(usize, Arc<dyn Recipe>)>;

/// The result of `prepare` with every asset built. It first runs without, since a build may take
/// minutes and a mistake elsewhere should not wait for that.
pub(super) fn prepare(
    store: &Store,
    at: At,
    prepare: impl Fn() -> Result<Prepared>,
) -> Result<Prepared> {
    let mut prepared = prepare()?;
    let unbuilt = unbuilt(store);
    if unbuilt.is_empty() {
        return Ok(prepared);
    }
    prepared.listing = settings::variable(LISTING_VARIABLE);
    if prepared.listing.is_some() {
        return Ok(prepared);
    }
    let root = settings::root(&store.lock(), at)?;
    put(store, build(store, &unbuilt, &root)?);
    let prepared = prepare();
    put(store, unbuilt);
    prepared
}

fn unbuilt(store: &Store) -> Recipes {
    let records = store.lock();
    let assets = records
        .live_elements()
        .filter_map(|(index, record)| match &record.what {
            What::Asset(recipe) => recipe.build().map(|_| (index, recipe.clone())),
            _ => None,
        });
    assets.collect()
}

/// Stops at the first failure, as the others most often have the same cause.
fn build(store: &Store, unbuilt: &Recipes, root: &Path) -> Result<Recipes> {
    let (mut by_key, mut built) = (HashMap::new(), Recipes::new());
    for (index, build) in unbuilt.iter().filter_map(|it| Some((it.0, it.1.build()?))) {
        if !by_key.contains_key(&build.key) {
            let recipe = (build.run)(root).map_err(|finding| {
                let records = store.lock();
                let error = finding.into_error().at(records.elements[index].at);
                error.in_element(index, records.path(index))
            })?;
            by_key.insert(&build.key, recipe);
        }
        built.push((index, by_key[&build.key].clone()));
    }
    Ok(built)
}

fn put(store: &Store, recipes: Recipes) {
    let mut records = store.lock();
    for (index, recipe) in recipes {
        records.elements[index].what = What::Asset(recipe);
    }
}
