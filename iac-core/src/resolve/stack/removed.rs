//! `removed` blocks.

use crate::base::Placed;
use crate::base::code::Code;
use crate::document::{Block, Item, Syntax};
use crate::resolve::address::{bare, refuse_if_declared};
use crate::resolve::value::Resolver;
use crate::resolve::{address, since};

pub(super) fn write(resolver: &mut Resolver<'_>) {
    let stack = &resolver.records.stacks[resolver.place.stack];
    for Placed {
        value: (address, destroys),
        at,
    } in &stack.removed
    {
        resolver.at(at, |resolver| {
            if address.contains('[') {
                resolver.error(
                    Code::InvalidMove,
                    "one instance cannot be forgotten by itself",
                    "move it to an address without a key, and remove that",
                );
            }
            if address.starts_with("data.") {
                resolver.error(
                    Code::InvalidMove,
                    "a data source has no object to forget",
                    "drop this statement",
                );
            }
            refuse_if_declared(
                resolver,
                address,
                if *destroys { "destroyed" } else { "forgotten" },
            );
            resolver.needs_engine(since::REMOVED);
            // Without this, Terraform destroys the object and OpenTofu does not.
            let lifecycle = Item::block(
                "lifecycle",
                vec![Item::attribute("destroy", Syntax::Bool(*destroys))],
            );
            let body = vec![bare("from", address::parse(resolver, address)), lifecycle];
            resolver.emit(
                Block::new("removed", [], body),
                format!("removed.{address}"),
            );
        });
    }
}
