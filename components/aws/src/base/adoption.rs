//! Components whose main object is imported.

use iac_core::Finding;
use iac_core::prelude::*;

/// Warns if `main` is imported and `part` is not. The plan then shows a harmless creation, which
/// writes over `what` the object has.
#[track_caller]
pub(crate) fn warn_of_overwriting(scope: &Scope, main: Node, part: Node, what: &'static str) {
    let address = part.address();
    scope.add_validation(move |node| {
        let is_imported = |it: &Node| it.meta_arguments().is_imported;
        if node.address() == address && is_imported(&main) && !is_imported(&part) {
            let message = format!(
                "`{}` is imported, and this replaces its {what}",
                main.address()
            );
            let remedy = "import this too, so that the plan shows what changes; \
                if the object has nothing to lose, allow the code";
            node.report(Finding::warning("partial-import", message).remedy(remedy));
        }
    });
}
