//! Random expression trees: the engine must give what a small evaluator here predicts.

mod build;
mod calls;
mod generate;
mod predict;
mod tree;

use iac_core::prelude::*;

use self::build::{Builder, Item};
use self::generate::Generator;
use self::predict::predict;
use self::tree::{Tree, Type};
use crate::harness::evaluate;

const TREES: usize = 400;
const DEPTH: u8 = 4;

/// `IAC_TEST_SEED` tries other trees.
fn seed() -> u64 {
    std::env::var("IAC_TEST_SEED").map_or(1, |seed| seed.parse().unwrap())
}

#[test]
fn the_engine_agrees_with_an_independent_evaluator() {
    // The engine's own collection types, tuples and objects, and values unknown at plan.
    run(|position| position % 3);
}

#[test]
fn what_iac_works_out_from_locals_is_what_the_engine_does() {
    let known = run(|_| 1);
    assert!(known > TREES / 2, "only {known} were worked out");
}

/// Returns how many of the trees iac works out by itself.
fn run(way_of_input: fn(usize) -> usize) -> usize {
    let mut generator = Generator::new(seed());
    let inputs = generator.inputs();
    let values: Vec<_> = inputs
        .iter()
        .map(|(_, tree)| predict(tree, &[]).unwrap())
        .collect();
    let trees: Vec<(Tree, _)> = std::iter::repeat_with(|| generator.any_tree(DEPTH))
        .filter_map(|tree| predict(&tree, &values).map(|value| (tree, value)))
        .take(TREES)
        .collect();

    evaluate(&[], |cases| {
        let mut builder = Builder::default();
        for (position, (ty, tree)) in inputs.iter().enumerate() {
            let literal = builder.build(tree);
            let reference = match way_of_input(position) {
                0 => {
                    build::with_type!(*ty, T => Expr::new(cases.variable::<T>(literal.cast::<T>())))
                }
                1 => cases.stack.local(format!("input_{position}"), literal),
                _ => cases.later(literal),
            };
            builder.variables.push(reference);
        }
        for (tree, expected) in &trees {
            cases.is(builder.build(tree), expected.clone());
        }
    })
}
