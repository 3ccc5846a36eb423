//! `cargo iac`, driven as a user drives it, against the real engines.

mod faults;
mod generate;
mod graph;
mod lifecycle;
mod options;
mod preview;
mod saved_plans;
mod site;
mod stacks;
mod terminal;
mod variables;
