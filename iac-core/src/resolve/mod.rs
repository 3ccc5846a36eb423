//! Turns the records into blocks: references get their addresses, loops their variables, and values
//! that cross stacks their exports.
//!
//! [`app`] gives a [`Draft`]. Once its secrets are marked, [`Draft::assemble`] gives the documents.

mod address;
mod arguments;
mod custom_kinds;
mod definitions;
mod draft;
mod element;
mod engines;
mod export;
mod folders;
mod imports;
mod moves;
mod names;
mod overrides;
mod place;
mod promises;
mod providers;
mod quoter;
pub(crate) mod secrets;
pub(crate) mod since;
mod stack;
mod stack_parts;
mod state;
mod timing;
mod value;

use std::collections::HashSet;
use std::sync::Arc;

pub(crate) use self::arguments::order::for_each_block;
pub(crate) use self::draft::{Draft, Resolved};
pub(crate) use self::export::Projection;
use self::moves::Moves;
pub(crate) use self::moves::former_paths;
pub(crate) use self::quoter::Quoter;
use self::state::Backends;
use self::value::Resolver;
pub(crate) use self::value::parts::named_part;
use crate::base::{At, graph};
use crate::model::store::{Records, Store};
use crate::schema::NodeKind;

/// Resolves every element and every stack. It goes on after a mistake, to report them all.
pub(crate) fn app<'a>(store: &'a Arc<Store>, records: &'a Records) -> Draft<'a> {
    let mut resolver = Resolver::new(store, records);
    resolver.report.extend(records.problems.iter().cloned());
    names::check_all(records, &mut resolver.report);
    folders::check_all(records, &mut resolver.report);
    definitions::check_all(records, &mut resolver.report);
    promises::check_all(records, &mut resolver.report);

    let mut moves = Moves::of_stacks(&mut resolver);
    let mut edges = vec![Vec::new(); records.elements.len()];
    for (index, record) in records.live_elements() {
        edges[index] = element(&mut resolver, index);
        moves[records.stack_of(index)].declare_element(&mut resolver, index, record);
    }

    // Any stack can add to the exports of another, so each pass ends before the next begins.
    let stacks = 0..records.stacks.len();
    let statements = |(stack, moves)| stack::statements(&mut resolver, stack, moves);
    let old_addresses: Vec<_> = moves.into_iter().enumerate().map(statements).collect();
    for stack in stacks.clone() {
        stack::prepare_overrides(&mut resolver, stack);
    }
    custom_kinds::follow_definitions(&mut resolver);
    let backends = Backends::resolve(&mut resolver);
    for stack in stacks {
        stack::complete(&mut resolver, stack, &backends, &old_addresses[stack]);
    }

    // The engine orders a module's inputs and outputs one by one, so two modules may feed each other.
    let (order, cycles) = graph::sort(edges.len(), |element| {
        match records.elements[element].kind() {
            NodeKind::Module => &[],
            _ => &edges[element],
        }
    });
    Draft {
        resolver,
        order,
        edges,
        cycles,
    }
}

/// Resolves one element, and with `with_needs` all that it reads too. `None` if its blocks depend
/// on more of the app than that.
pub(crate) fn alone<'a>(
    store: &'a Arc<Store>,
    records: &'a Records,
    index: usize,
    with_needs: bool,
) -> Option<Draft<'a>> {
    let record = &records.elements[index];
    let is_nested = matches!(record.kind(), NodeKind::Backend | NodeKind::Check)
        || record.meta().check.is_some();
    if is_nested || record.retired || moves::may_move(records, record) {
        return None;
    }
    let mut resolver = Resolver::new(store, records);
    let errors = records.problems.iter().filter(|it| it.is_error());
    resolver.report.extend(errors.cloned());
    resolver.report.extend(names::mistake(records, index));

    // Depth first, on a list of our own, as references make chains of any length.
    let (mut order, mut seen) = (Vec::new(), HashSet::from([index]));
    let mut path = vec![(index, element(&mut resolver, index))];
    while let Some((current, needs)) = path.last_mut() {
        match needs.pop().filter(|_| with_needs) {
            Some((next, _)) if seen.insert(next) => path.push((next, element(&mut resolver, next))),
            Some(_) => {}
            None => {
                order.push(*current);
                path.pop();
            }
        }
    }

    let stack = records.stack_of(index);
    let is_overridden = |block| overrides::may_reach(&records.stacks[stack].overrides, block);
    let blocks = resolver.stacks[stack].blocks.iter();
    if blocks
        .filter(|block| block.element() == Some(index))
        .any(is_overridden)
    {
        return None;
    }
    Some(Draft {
        resolver,
        order,
        edges: Vec::new(),
        cycles: Vec::new(),
    })
}

/// Writes an element's blocks, and returns the elements that it waits for.
fn element(resolver: &mut Resolver<'_>, index: usize) -> Vec<(usize, At)> {
    let record = &resolver.records.elements[index];
    resolver.enter(resolver.records.stack_of(index), Some(index), record.at);
    element::write(resolver, index, record);
    std::mem::take(&mut resolver.waits)
}
