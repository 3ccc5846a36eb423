//! The addresses that a program writes by hand.

use super::value::Resolver;
use crate::base::code::Code;
use crate::document::{Item, Style, Syntax};
use crate::model::path;
use crate::model::path::Step;

const ADDRESS_REMEDY: &str =
    "write it as in Terraform, such as `aws_vpc.main`, `aws_subnet.a[0]` or `module.db`";

pub(super) fn bare(name: &'static str, address: Syntax) -> Item {
    Item::styled(name, Style::Bare, address)
}

/// A parsed path as a reference.
fn to_syntax(base: Syntax, steps: Vec<Step>) -> Syntax {
    steps
        .into_iter()
        .fold(base, |base, step| match (base, step) {
            (Syntax::Null, Step::Name(name)) => Syntax::name(name),
            (base, Step::Name(name)) => base.attribute(name),
            (base, Step::Key(key)) => base.index(Syntax::text(key)),
            (base, Step::Index(index)) => base.index(Syntax::Number(index.into())),
        })
}

pub(super) fn parse(resolver: &mut Resolver<'_>, address: &str) -> Syntax {
    inside(resolver, Syntax::Null, address)
}

/// An address in the module `base`.
pub(super) fn inside(resolver: &mut Resolver<'_>, base: Syntax, address: &str) -> Syntax {
    match path::parse(address) {
        Ok(steps) if matches!(steps[..], [_, Step::Name(_), ..]) => to_syntax(base, steps),
        Ok(_) => resolver.error(
            Code::InvalidMove,
            format!("{address:?} is not an address: it needs a type and a name"),
            ADDRESS_REMEDY,
        ),
        Err(why) => resolver.error(
            Code::InvalidMove,
            format!("{address:?} is not an address: {why}"),
            ADDRESS_REMEDY,
        ),
    }
}

/// The engine refuses to move or forget what is still declared.
pub fn refuse_if_declared(resolver: &mut Resolver<'_>, address: &str, verb: &str) {
    if let Some(element) = resolver.addresses.find(resolver.place.stack, address) {
        let message = format!(
            "`{address}` cannot be {verb}: it is the address of `{}`, added at {}",
            resolver.records.path(element),
            resolver.records.elements[element].at
        );
        resolver.error(
            Code::InvalidMove,
            message,
            "give that element another id, or drop this statement",
        );
    }
}
