//! `cargo iac`, driven as a user drives it, against the real engines.

mod faults;
mod generate;
mod graph;
mod lifecycle;
mod locks;
mod options;
mod programs;
mod saved_plans;
mod site;
mod stacks;
mod terminal;
mod upgrades;
mod variables;
