//! Functions on text.

use super::arguments::Columns;
use super::{call, variadic};
use crate::base::Number;
use crate::model::term::Term;
use crate::typed::Any;
use crate::typed::expr::Expr;
use crate::typed::value::{Complete, IntoExpr, Value, Variadic};

functions! {
    /// The text without the line breaks at its end.
    fn chomp(text: String) -> String;
    /// Whether `suffix` is the end of the text.
    fn endswith(text: String, suffix: String) -> bool;
    /// The text with `spaces` more spaces before each line but the first.
    fn indent(spaces: Number, text: String) -> String;
    /// The text in small letters.
    fn lower(text: String) -> String;
    /// The first match of an RE2 pattern: a string, a list if it has groups, a map if they have names.
    fn regex(pattern: String, text: String) -> Any;
    /// Every match of an RE2 pattern, each as [`regex`] gives it.
    fn regexall(pattern: String, text: String) -> Vec<Any>;
    /// The pieces of the text between each `separator`.
    fn split(separator: String, text: String) -> Vec<String>;
    /// Whether `prefix` is the start of the text.
    fn startswith(text: String, prefix: String) -> bool;
    /// Whether `part` is anywhere in the text.
    fn strcontains(text: String, part: String) -> bool;
    /// The text backwards.
    fn strrev(text: String) -> String;
    /// `length` characters from `offset`. A negative offset counts from the end; a length of -1 takes the rest.
    fn substr(text: String, offset: Number, length: Number) -> String;
    /// The text with a capital at the start of each word.
    fn title(text: String) -> String;
    /// The text without any of `characters` at either end.
    fn trim(text: String, characters: String) -> String;
    /// The text without `prefix`, if it starts with that.
    fn trimprefix(text: String, prefix: String) -> String;
    /// The text without white space at either end.
    fn trimspace(text: String) -> String;
    /// The text without `suffix`, if it ends with that.
    fn trimsuffix(text: String, suffix: String) -> String;
    /// The text in capitals.
    fn upper(text: String) -> String;
}

/// Fills the verbs of a printf-style `pattern`: `format("%s-%03d", (name, 7))`.
///
/// A list stands for its items; to format the list itself, pass `(list,)`.
pub fn format(pattern: impl IntoExpr<String>, arguments: impl Variadic<Any>) -> Expr<String> {
    Expr::from_term(variadic(
        "format",
        [pattern.term()],
        arguments.list_term(),
        0,
    ))
}

/// [`format()`] for each row of the lists among `arguments`: `formatlist("%s:%d", (hosts, 443))`.
pub fn formatlist(pattern: impl IntoExpr<String>, arguments: impl Columns) -> Expr<Vec<String>> {
    Expr::from_term(variadic(
        "formatlist",
        [pattern.term()],
        arguments.columns(),
        0,
    ))
}

/// The strings as one, with `separator` between them.
pub fn join(separator: impl IntoExpr<String>, strings: impl Variadic<String>) -> Expr<String> {
    call("join", [separator.term(), strings.list_term()])
}

/// The text with `to` in place of each `from`. Both are plain text, even `/x/`: see [`replace_regex`].
pub fn replace(
    text: impl IntoExpr<String>,
    from: impl IntoExpr<String>,
    to: impl IntoExpr<String>,
) -> Expr<String> {
    let (text, from, to) = (text.term(), from.term(), to.term());
    match from.as_text() {
        Some(from) if from.len() > 1 && from.starts_with('/') && from.ends_with('/') => {
            call("join", [to, Term::call("split", [Term::text(from), text])])
        }
        Some(_) => call("replace", [text, from, to]),
        // It may turn out to be in slashes, or empty, so it is made a pattern that matches itself.
        None => {
            let escape =
                |text, from, to| Term::call("replace", [text, Term::text(from), Term::text(to)]);
            let pattern = escape(from, "/[[:punct:]]/", r"\$0");
            let to = match to.as_text() {
                Some(to) => Term::text(&to.replace('$', "$$")),
                None => escape(to, "$", "$$"),
            };
            call("replace", [text, in_slashes(pattern), to])
        }
    }
}

/// The text with `to` in place of each match of an RE2 pattern. In `to`, `${1}` is the first group.
pub fn replace_regex(
    text: impl IntoExpr<String>,
    pattern: impl IntoExpr<String>,
    to: impl IntoExpr<String>,
) -> Expr<String> {
    call(
        "replace",
        [text.term(), in_slashes(pattern.term()), to.term()],
    )
}

fn in_slashes(pattern: Term) -> Term {
    Term::template([Term::text("/"), pattern, Term::text("/")])
}

/// Renders text in Terraform's template syntax, with `variables` from a map, struct or `value!`.
pub fn templatestring(
    template: impl IntoExpr<String>,
    variables: impl Value<State: Complete>,
) -> Expr<String> {
    rendered("templatestring", template.term(), variables.term())
}

/// A template that is one interpolation and no more gives that value, which need not be text.
pub(super) fn rendered(function: &'static str, template: Term, variables: Term) -> Expr<String> {
    call("tostring", [Term::call(function, [template, variables])])
}
