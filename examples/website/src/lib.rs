//! A release name in one stack, and a site that is published under it in another.
//!
//! The stacks are built by a function, so that `main` and the tests get the same ones.

use iac_core::prelude::*;
use iac_local::File;
use iac_random::Pet;

/// Adds both stacks to `app`, and returns the site's.
pub fn build(app: &App) -> Stack {
    let release = app.stack("release");
    let name = release.add("name", Pet::builder().length(2));
    release.export("name", name.id());

    let site = app.stack("site");
    site.add_aspect(read_only);
    publish(&site.scope("home"), &name.id());
    site
}

/// A component: a function that takes a scope.
fn publish(scope: &Scope, release: &Expr<String>) {
    let page = scope.asset("source", Asset::file("site/index.html"));
    let target = project_path(template!("public/{release}/index.html"));
    let copy = scope.add("page", File::builder().filename(target).source(page.path()));
    scope.output("path", copy.filename());
}

/// An aspect: every file that says nothing else is read-only.
fn read_only(node: &Node) {
    if let Some(file) = node.downcast::<File>()
        && file.file_permission_input().is_none()
    {
        file.set_file_permission("0444");
    }
}
