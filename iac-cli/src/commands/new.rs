//! `new`: a project that builds and deploys at once.

use crate::args::{New, Template};
use crate::failure::{Failure, Result};
use crate::package::{self, write};
use crate::ui::Screen;

/// The member of the workspace that a function is built from.
const HANDLER: &str = "handler";

/// A bundled crate, by its name after `iac-`, and the features that a template needs of it.
type Dependency = (&'static str, &'static [&'static str]);

/// A template's program, and what it depends on.
fn parts_of(template: Template) -> (&'static str, &'static [Dependency]) {
    match template {
        Template::Local => (
            include_str!("../../templates/local.rs"),
            &[("local", &[]), ("random", &[])],
        ),
        Template::Aws => (include_str!("../../templates/aws.rs"), &[("aws", &["s3"])]),
        Template::AwsLambda => (
            include_str!("../../templates/aws-lambda/main.rs"),
            &[
                ("aws", &[]),
                ("aws-components", &["http-api", "security", "table"]),
            ],
        ),
        Template::Azurerm => (
            include_str!("../../templates/azurerm.rs"),
            &[("azurerm", &[])],
        ),
        Template::Google => (
            include_str!("../../templates/google.rs"),
            &[("google", &["storage"])],
        ),
        Template::Helm => (include_str!("../../templates/helm.rs"), &[("helm", &[])]),
        Template::Kubernetes => (
            include_str!("../../templates/kubernetes.rs"),
            &[("kubernetes", &["core"])],
        ),
        Template::Nomad => (include_str!("../../templates/nomad.rs"), &[("nomad", &[])]),
    }
}

/// The files that a template's program reads.
fn files_of(template: Template) -> &'static [(&'static str, &'static str)] {
    match template {
        Template::AwsLambda => &[
            // Cargo would leave a folder with a `Cargo.toml` out of this package.
            (
                "handler/Cargo.toml",
                include_str!("../../templates/aws-lambda/handler.toml"),
            ),
            (
                "handler/src/main.rs",
                include_str!("../../templates/aws-lambda/handler.rs"),
            ),
        ],
        Template::Helm => &[
            (
                "chart/Chart.yaml",
                include_str!("../../templates/chart/Chart.yaml"),
            ),
            (
                "chart/templates/settings.yaml",
                include_str!("../../templates/chart/templates/settings.yaml"),
            ),
        ],
        _ => &[],
    }
}

pub fn create(args: &New, screen: &Screen) -> Result<u8> {
    let name = package::name(&args.package, &args.path)?;
    let (main, providers) = parts_of(args.template);
    let providers = providers
        .iter()
        .map(|(name, features)| (*name, features.to_vec()));
    let members: &[&str] = match args.template {
        Template::AwsLambda => &[HANDLER],
        _ => &[],
    };
    if members.contains(&name.as_str()) {
        let summary = format!("the template has a package `{name}` already");
        return Err(Failure::with_help(summary, "pass another --name"));
    }
    let manifest = package::manifest(&name, &args.package, providers, members, screen)?;
    // A stack's id is in the names of what it deploys, which share an account with other projects'.
    let main = main.replace("my-project", &name);

    let files = [("Cargo.toml", manifest.as_str()), ("src/main.rs", &main)];
    let files = [&files, files_of(args.template)].concat();
    if let Some((taken, _)) = files.iter().find(|(file, _)| args.path.join(file).exists()) {
        let summary = format!("{} already exists", args.path.join(taken).display());
        return Err(Failure::with_help(summary, "choose a new or empty folder"));
    }
    // iac.out and iac.state bring their own .gitignore.
    let ignore = (!args.path.join(".gitignore").exists()).then_some((".gitignore", "/target\n"));
    for (file, text) in files.into_iter().chain(ignore) {
        write(&args.path.join(file), text)?;
    }
    let path = args.path.display();
    screen.result(&format!(
        "Created `{name}`. Edit src/main.rs in {path}, then run there:\n\n    cargo iac deploy"
    ));
    Ok(0)
}
