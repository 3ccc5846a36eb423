//! Synthesizes each release that is named on the command line. Tests kill it, and race it.
//! The one called `hcl` is written in that format.

use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    for release in std::env::args().skip(1) {
        let app = match &*release {
            "hcl" => App::new().format(Format::Hcl),
            _ => App::new(),
        };
        for id in ["a", "b", "c", "d"] {
            let stack = app.stack(id);
            let files = stack.asset("files", Asset::directory(format!("releases/{release}")));
            stack.output("release", &release);
            stack.output("copied", func::file(template!("{}/0", files.path())));
            stack.output("files", files.path());
        }
        app.synth()?;
        println!("{release}");
    }
    Ok(())
}
