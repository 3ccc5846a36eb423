//! References among five stacks are added, swapped, reversed and dropped at random.

use std::collections::BTreeSet;
use std::env;

use fastrand::Rng;
use iac_core::prelude::*;
use iac_test_support::Engine;
use serde_json::Value;

use crate::readers::changes;
use crate::site::Site;

/// One for each engine. `IAC_TEST_SEED` runs another.
const SEEDS: [u64; 2] = [1, 2];
const STACKS: usize = 5;
const ROUNDS: usize = 4;
const EDITS_IN_A_ROUND: usize = 3;

#[derive(Debug)]
struct Item {
    name: usize,
    stack: usize,
    /// A new one replaces the object.
    version: usize,
    /// The name of another item, and whether its id is read or its output.
    reads: Option<(usize, bool)>,
}

struct Program {
    /// An item reads only those of stacks that come earlier here.
    order: [usize; STACKS],
    items: Vec<Item>,
    names: usize,
    rng: Rng,
}

#[test]
fn the_plan_foretells_each_change_and_one_deploy_reaches_the_end() {
    let chosen = env::var("IAC_TEST_SEED").map(|seed| vec![seed.parse().unwrap()]);
    for seed in chosen.unwrap_or(SEEDS.into()) {
        let site = Site::new(Engine::ALL[seed as usize % 2]);
        let mut program = Program {
            order: [0, 1, 2, 3, 4],
            items: Vec::new(),
            names: 0,
            rng: Rng::with_seed(seed),
        };
        (0..2 * STACKS).for_each(|_| program.add());
        for round in 0..=ROUNDS {
            (0..EDITS_IN_A_ROUND).for_each(|_| program.edit());
            program.repair();
            println!("seed {seed}, round {round}: {:?}", program.items);
            site.synth(|app| program.build(app));
            let planned = site.iac("plan --all --json").success();
            let deployed = site.deploy("--all --json").success();
            assert_eq!(
                all_changes(&planned.json()),
                all_changes(&deployed.json()),
                "{planned}\n{deployed}"
            );
            site.iac("plan --all --detailed-exitcode").success();
        }
    }
}

fn all_changes(report: &Value) -> BTreeSet<String> {
    report["stacks"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(changes)
        .collect()
}

impl Program {
    fn add(&mut self) {
        self.names += 1;
        let stack = self.rng.usize(..STACKS);
        let reads = self.source_for(stack);
        self.items.push(Item {
            name: self.names,
            stack,
            version: 0,
            reads,
        });
    }

    fn edit(&mut self) {
        let at = self.rng.usize(..self.items.len());
        match self.rng.u8(..7) {
            0 => self.add(),
            1 | 2 => drop(self.items.remove(at)),
            3 => self.items[at].version += 1,
            4 => self.rng.shuffle(&mut self.order),
            5 => self.items[at].reads = None,
            _ => self.items[at].reads = self.source_for(self.items[at].stack),
        }
    }

    /// Gives another source to each item whose own is gone, or comes too late now.
    fn repair(&mut self) {
        for at in 0..self.items.len() {
            let Item { stack, reads, .. } = self.items[at];
            if reads.is_some_and(|(name, _)| !self.readable_from(stack).contains(&name)) {
                self.items[at].reads = self.source_for(stack);
            }
        }
    }

    fn readable_from(&self, stack: usize) -> Vec<usize> {
        let rank = |stack| self.order.iter().position(|it| *it == stack);
        let earlier = self.items.iter().filter(|it| rank(it.stack) < rank(stack));
        earlier.map(|it| it.name).collect()
    }

    fn source_for(&mut self, stack: usize) -> Option<(usize, bool)> {
        let names = self.readable_from(stack);
        Some((self.rng.choice(names)?, self.rng.bool()))
    }

    fn build(&self, app: &App) {
        let stacks: Vec<_> = (0..STACKS).map(|it| app.stack(format!("s{it}"))).collect();
        let add = |item: &Item| {
            let data = TerraformData::builder()
                .input(item.name)
                .triggers_replace(item.version);
            stacks[item.stack].add(format!("item{}", item.name), data)
        };
        let handles: Vec<_> = self.items.iter().map(add).collect();
        for (item, handle) in self.items.iter().zip(&handles) {
            if let Some((name, by_id)) = item.reads {
                let source = &handles[self.items.iter().position(|it| it.name == name).unwrap()];
                let read = if by_id {
                    value!(source.id())
                } else {
                    source.output()
                };
                handle.set_input(value!([item.name, item.version, read]));
            } else {
                handle.set_input(value!([item.name, item.version]));
            }
        }
    }
}
