//! A piece of HCL as Rust on standard output. There is no program to build, and so no proof.

use std::io::{self, Read};
use std::path::Path;

use iac_convert::{Catalog, Project, Schemas};

use crate::args::Convert;
use crate::failure::{Failure, Result};
use crate::fetch::Fetcher;
use crate::ui::{self, Screen};
use crate::{cargo, session};

const NAME: &str = "<stdin>";
/// Just past what a file may have, so that an endless input is refused too.
const MOST_READ: u64 = (16 << 20) + 1;

pub fn from_input(args: &Convert, screen: &Screen) -> Result<()> {
    if args.check || args.out.is_some() {
        return Err(Failure::new(
            "a snippet goes to standard output, so --check and --out do not apply",
        ));
    }
    let mut text = Vec::new();
    io::stdin()
        .take(MOST_READ)
        .read_to_end(&mut text)
        .map_err(|error| Failure::io("read", Path::new(NAME), error))?;
    let root = cargo::package_folder().unwrap_or_else(|| ".".into());
    let project = Project::snippet(&root, &text, NAME)?;
    print(
        project,
        &Fetcher::new(session::engine(args.engine.as_ref())?),
        screen,
    )
}

/// Says on standard error what the package needs for it.
pub fn print(project: Project, fetcher: &Fetcher, screen: &Screen) -> Result<()> {
    let mut program = Catalog::new(project, &Schemas::new(fetcher))?.translate_snippet()?;
    super::finish(&mut program, Path::new("."), screen);
    for (provider, features) in &program.providers {
        let with = if features.is_empty() {
            String::new()
        } else {
            format!(", with {}", ui::quoted(features))
        };
        screen.status(&format!("It needs the crate iac-{provider}{with}."));
    }
    program
        .commands
        .iter()
        .for_each(|it| screen.status(&format!("It needs the types from: {it}")));
    screen.data(program.files.get("src/main.rs").map_or("", |it| it))
}
