//! Text that was meant to be a reference.

use super::Linter;
use crate::base::At;
use crate::base::code::Code;

const USE_A_GETTER: &str =
    "text stays text: pass the element's getter, in `template!` if there is more around it";

impl Linter<'_> {
    pub(super) fn text(&mut self, text: &str, at: At) {
        let has = |byte| text.as_bytes().contains(&byte);
        if has(b'<') && has_debug_form(text) {
            let message = "this text holds the debug form of an `Expr`, not its value";
            self.warn(
                Code::DebugText,
                at,
                message,
                "use `template!` in place of `format!`, with `{}`",
            );
        }
        if !has(b'.') {
            return;
        }
        let found = match has(b'$') {
            true => interpolations(text).find_map(|it| self.named_in(it)),
            false => self.bare_reference(text),
        };
        if let Some(element) = found {
            let address = self.records.index.addresses.of(element);
            let message =
                format!("this text names `{address}` as HCL would, but it is written as it is");
            self.warn(Code::ReferenceAsText, at, message, USE_A_GETTER);
        }
    }

    /// The element of this stack that some word of an HCL expression starts with.
    fn named_in(&self, expression: &str) -> Option<usize> {
        let is_in_word = |it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '-' | '.');
        let mut words = expression.split(|it| !is_in_word(it));
        words.find_map(|word| {
            let dots = word.match_indices('.').map(|(end, _)| end);
            dots.chain([word.len()])
                .take(3)
                .find_map(|end| self.find(&word[..end]))
        })
    }

    /// The resource, if all of `text` is its address and one of its attributes.
    fn bare_reference(&self, text: &str) -> Option<usize> {
        let (address, attribute) = text.rsplit_once('.').filter(|it| it.0.contains('_'))?;
        let has_it = |element: &usize| {
            self.records.elements[*element]
                .schema()
                .named(attribute)
                .is_some()
        };
        self.find(address).filter(has_it)
    }

    fn find(&self, address: &str) -> Option<usize> {
        let stack = self.records.stack_of(self.element);
        self.records.index.addresses.find(stack, address)
    }
}

/// What is inside each `${ }` that is not written `$${ }`.
fn interpolations(text: &str) -> impl Iterator<Item = &str> {
    let parts = || text.split("${");
    let openings = parts()
        .zip(parts().skip(1))
        .filter(|(before, _)| !before.ends_with('$'));
    openings.filter_map(|(_, rest)| Some(rest.split_once('}')?.0))
}

/// That is `Expr<bool>`, or else has the path of a type.
fn has_debug_form(text: &str) -> bool {
    let mut types = text
        .split("Expr<")
        .skip(1)
        .filter_map(|it| Some(it.split_once('>')?.0));
    types.any(|name| name == "bool" || name.contains("::"))
}
