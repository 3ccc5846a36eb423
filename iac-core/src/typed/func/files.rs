//! Paths, and files that exist before the engine starts.

use super::call;
use super::text::rendered;
use crate::typed::Set;
use crate::typed::expr::Expr;
use crate::typed::value::{Complete, IntoExpr, Value};

functions! {
    /// The path from the top of the file system. A relative one starts in the stack's folder.
    fn abspath(path: String) -> String;
    /// The last part of the path.
    fn basename(path: String) -> String;
    /// The path without its last part.
    fn dirname(path: String) -> String;
    /// The path with the user's home folder in place of a leading `~`.
    fn pathexpand(path: String) -> String;
}

macro_rules! readers {
    ($($(#[$docs:meta])+ fn $name:ident -> $result:ty;)*) => {$(
        $(#[$docs])+
        pub fn $name(path: impl IntoExpr<String>) -> Expr<$result> {
            call(stringify!($name), [path.term().rebased()])
        }
    )*};
}

readers! {
    /// The text of a UTF-8 file.
    fn file -> String;
    /// The bytes of a file, as Base64.
    fn filebase64 -> String;
    /// The SHA-256 hash of a file, as Base64.
    fn filebase64sha256 -> String;
    /// The SHA-512 hash of a file, as Base64.
    fn filebase64sha512 -> String;
    /// Whether there is a file at the path.
    fn fileexists -> bool;
    /// The MD5 hash of a file, in hexadecimal.
    fn filemd5 -> String;
    /// The SHA-1 hash of a file, in hexadecimal.
    fn filesha1 -> String;
    /// The SHA-256 hash of a file, in hexadecimal.
    fn filesha256 -> String;
    /// The SHA-512 hash of a file, in hexadecimal.
    fn filesha512 -> String;
}

/// The files under `folder` that match a pattern such as `**/*.json`, by their paths from there.
pub fn fileset(folder: impl IntoExpr<String>, pattern: impl IntoExpr<String>) -> Expr<Set<String>> {
    call("fileset", [folder.term().rebased(), pattern.term()])
}

/// Renders a file in Terraform's template syntax, with `variables` from a map, struct or `value!`.
pub fn templatefile(
    path: impl IntoExpr<String>,
    variables: impl Value<State: Complete>,
) -> Expr<String> {
    rendered("templatefile", path.term().rebased(), variables.term())
}
