//! Components whose main object is imported, or moved by itself.

use iac_core::Finding;
use iac_core::prelude::*;

/// Warns if `main` takes over an object and `part` does not. The plan then shows a harmless
/// creation, which writes over `what` the object has. `instead` is the remedy if an import of
/// the part would not help.
#[track_caller]
pub(crate) fn warn_of_overwriting(
    scope: &Scope,
    main: Node,
    part: Node,
    what: &'static str,
    instead: Option<&'static str>,
) {
    scope.add_validation(move |node| {
        if node.address() != part.address() {
            return;
        }
        let (whole, own) = (main.meta_arguments(), part.meta_arguments());
        if !own.moved_from.is_empty() || (own.is_imported && instead.is_none()) {
            return;
        }
        let (code, how, remedy) = if whole.is_imported {
            let remedy = instead.unwrap_or("import this too, so that the plan shows what changes");
            ("partial-import", "imported", remedy)
        } else if !whole.moved_from.is_empty() {
            let remedy = "call `moved_from` on the component's `scope` instead, or on this too";
            ("partial-move", "moved", remedy)
        } else {
            return;
        };
        let message = format!(
            "`{}` is {how}, and this replaces its {what}",
            main.address()
        );
        let remedy = format!("{remedy}; if the object has nothing to lose, allow the code");
        node.report(Finding::warning(code, message).remedy(remedy));
    });
}
