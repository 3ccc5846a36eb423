//! The named values that the engine gives every configuration.

use super::Expr;
use crate::model::term::{Form, Term};
use crate::typed::value::IntoExpr;

fn global(name: &'static str) -> Expr<String> {
    Expr::from_term(Term::new(Form::Global(name)))
}

/// Terraform's `path.*` values. For a file of your project, use [`project_path`].
pub mod path {
    use super::{Expr, Form, Term, global};

    /// A path that starts from the folder that the engine runs in. `func::file` and its kin start a
    /// plain literal from the project's root.
    pub fn relative(path: &str) -> Expr<String> {
        Expr::from_term(Term::new(Form::Template([Term::string(path)].into())))
    }

    /// `path.module`: the folder of this configuration.
    pub fn module() -> Expr<String> {
        global("path.module")
    }

    /// `path.root`: the folder of the root configuration.
    pub fn root() -> Expr<String> {
        global("path.root")
    }

    /// `path.cwd`: the absolute path of the folder that the engine was started in.
    pub fn cwd() -> Expr<String> {
        global("path.cwd")
    }
}

/// Terraform's `terraform.*` values.
pub mod terraform {
    use super::{Expr, global};

    /// `terraform.workspace`: the name of the selected workspace.
    pub fn workspace() -> Expr<String> {
        global("terraform.workspace")
    }
}

/// A path under the project's root, as the engine must be given it: it runs in the stack's folder.
///
/// An absolute literal stays as it is.
pub fn project_path(path: impl IntoExpr<String>) -> Expr<String> {
    let path = path.term();
    Expr::from_term(match path.as_text() {
        Some(_) => path.rebased(),
        None => Term::template([
            Term::new(Form::ProjectPath("".into())),
            Term::text("/"),
            path,
        ]),
    })
}
