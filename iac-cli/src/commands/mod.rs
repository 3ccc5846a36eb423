//! One module for each command or family of commands. Each returns its exit code.

pub mod convert;
pub mod diff;
pub mod drift;
pub mod exec;
pub mod generate;
pub mod graph;
pub mod import;
pub mod list;
pub mod new;
pub mod output;
pub mod run;
pub mod watch;
