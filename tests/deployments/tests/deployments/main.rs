//! What a team needs in production, judged by the real engines.

mod aspects;
mod assets;
mod backends;
mod built_assets;
mod cdktf;
mod encryption;
mod folders;
mod golden;
mod interrupted_synthesis;
mod ledger;
mod literal_secrets;
mod output_folder;
mod project;
mod refactoring;
mod remote_state;
mod secrets;
mod servers;
mod stacks;
mod testing;
