//! `cargo iac`: creates, plans and deploys infrastructure written in Rust with iac.

mod args;
mod cargo;
mod commands;
mod failure;
mod fetch;
mod originals;
mod package;
mod revision;
mod session;
mod signals;
mod synthesis;
mod ui;

use std::process::ExitCode;
use std::sync::Arc;

use args::Command;
use commands::{
    convert, diff, drift, exec, generate, graph, import, list, new, output, run, watch,
};
use ui::Screen;

fn main() -> ExitCode {
    let command = args::parse();
    let screen = Arc::new(Screen::new(command.wants_json()));
    let result = match &command {
        Command::New(args) => new::create(args, &screen),
        Command::Convert(args) => convert::convert(args, &screen),
        Command::Import(args) => import::import(args, &screen),
        Command::Synth(args) => list::synth(args, &screen),
        Command::List(args) => list::list(args, &screen),
        Command::Validate(args) => run::validate(args, &screen),
        Command::Diff(args) => diff::diff(args, &screen),
        Command::Watch(args) => watch::watch(args, &screen),
        Command::Drift(args) => drift::drift(args, &screen),
        Command::Plan(args) => run::plan(args, &screen),
        Command::Deploy(args) => run::deploy(args, &screen),
        Command::Destroy(args) => run::destroy(args, &screen),
        Command::Output(args) => output::show(args, &screen),
        Command::Generate(args) => generate::generate(args, &screen),
        Command::Graph(args) => graph::draw(args, &screen),
        Command::Exec(args) => exec::exec(args, &screen),
        Command::Completions { shell } => screen.data(&args::completions(*shell)).map(|()| 0),
    };
    ExitCode::from(result.unwrap_or_else(|failure| {
        screen.status(&failure.render());
        if command.wants_json() && !matches!(command, Command::Output(_)) {
            // The failure has been shown, whatever becomes of this copy.
            let _ = screen.json(&failure.to_json());
        }
        failure.exit_code()
    }))
}
