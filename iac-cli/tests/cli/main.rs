//! `cargo iac`, driven as a user drives it, against the real engines.

mod crashes;
mod faults;
mod generate;
mod graph;
mod lifecycle;
mod locks;
mod options;
mod plans;
mod programs;
mod protection;
mod random_edits;
mod random_references;
mod readers;
mod relocation;
mod saved_plans;
mod secrets;
mod site;
mod stacks;
mod state_server;
mod terminal;
mod tutorial;
mod unstored;
mod upgrades;
mod variables;
