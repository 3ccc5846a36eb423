//! `import` and `removed` blocks, and the addresses that a program writes by hand.

use super::{Resolver, since};
use crate::base::Placed;
use crate::document::{Block, Item, Style, Syntax};
use crate::model::meta::OfInstance;
use crate::model::path;
use crate::model::path::Step;
use crate::model::store::{Record, Repetition};
use crate::model::term::Term;
use crate::print::inline;
use crate::schema::NodeKind;

const ADDRESS_REMEDY: &str =
    "write it as in Terraform, such as `aws_vpc.main`, `aws_subnet.a[0]` or `module.db`";

pub(super) fn bare(name: &'static str, address: Syntax) -> Item {
    Item::styled(name, Style::Bare, address)
}

/// From 0 up to `count`, as a tuple: OpenTofu's `import` takes no list.
fn indices(count: Syntax) -> Syntax {
    Syntax::call("range", [count]).each(false, Syntax::name("item"), None)
}

/// A parsed path as a reference.
fn to_syntax(steps: Vec<Step>) -> Syntax {
    steps
        .into_iter()
        .fold(Syntax::Null, |base, step| match (base, step) {
            (Syntax::Null, Step::Name(name)) => Syntax::name(name),
            (base, Step::Name(name)) => base.attribute(name),
            (base, Step::Key(key)) => base.index(Syntax::text(key)),
            (base, Step::Index(index)) => base.index(Syntax::Number(index.into())),
        })
}

impl<'a> Resolver<'a> {
    /// The blocks that an element's and its scopes' `moved_from` and `import_from` make.
    pub(super) fn refactorings(&mut self, index: usize, record: &'a Record) {
        if matches!(record.kind(), NodeKind::Resource | NodeKind::Module) {
            self.element_moves(index, record);
        }
        for import in &record.meta().imports {
            self.at(import.at, |resolver| {
                resolver.import_block(index, record, import)
            });
        }
    }

    pub(super) fn address(&mut self, address: &str) -> Syntax {
        match path::parse(address) {
            Ok(steps) if matches!(steps[..], [_, Step::Name(_), ..]) => to_syntax(steps),
            Ok(_) => self.error(
                format!("{address:?} is not an address: it needs a type and a name"),
                ADDRESS_REMEDY,
            ),
            Err(why) => self.error(
                format!("{address:?} is not an address: {why}"),
                ADDRESS_REMEDY,
            ),
        }
    }

    /// The engine refuses to move or forget what is still declared.
    pub(super) fn refuse_if_declared(&mut self, address: &str, verb: &str) {
        if let Some(element) = self.addresses.find(self.place.stack, address) {
            let message = format!(
                "`{address}` cannot be {verb}: it is the address of `{}`, added at {}",
                self.records.path(element),
                self.records.elements[element].at
            );
            self.error(
                message,
                "give that element another id, or drop this statement",
            );
        }
    }

    fn import_block(&mut self, index: usize, record: &Record, import: &OfInstance<Term>) {
        let mut to = Syntax::name(self.addresses.of(index).clone());
        let mut body = Vec::new();
        // The element's own `each` and `count` mean nothing in another block.
        let element_loop = std::mem::take(&mut self.place.bound);
        match (&import.instance, &record.repeat) {
            (Some(key), _) => to = to.index(self.value(key)),
            (None, Some(repeat)) => {
                self.needs_engine(since::IMPORT_LOOPS);
                let key = Syntax::name(if repeat.how == Repetition::Each {
                    "each.key"
                } else {
                    "each.value"
                });
                let over = self.bind(
                    &repeat.over,
                    &repeat.variables,
                    key.clone(),
                    Syntax::name("each.value"),
                    Vec::new(),
                );
                let over = match repeat.how {
                    Repetition::Each => over,
                    Repetition::Count => indices(over),
                    Repetition::If => indices(over.choose(Syntax::number(1), Syntax::number(0))),
                };
                body.push(Item::attribute("for_each", over));
                to = to.index(key);
            }
            (None, None) => {}
        }
        self.emit_import(body, to, &import.value);
        self.place.bound = element_loop;
    }

    fn emit_import(&mut self, mut body: Vec<Item>, to: Syntax, id: &Term) {
        if self.records.stacks[self.place.stack].is_module {
            self.error(
                "a module cannot import",
                "import in the stack that calls it",
            );
        }
        if id.is_null() || id.as_text() == Some("") {
            self.error(
                "the id to import is empty",
                "give the id that the provider's documentation asks for",
            );
        }
        if id.as_text().is_none() {
            self.needs_engine(since::IMPORT_EXPRESSIONS);
        }
        let address = format!("import.{}", inline(&to));
        body.extend([bare("to", to), Item::attribute("id", self.value(id))]);
        self.emit(Block::new("import", [], body), address);
    }

    /// The stack's own `moved`, `removed` and `import`.
    pub(super) fn stack_refactorings(&mut self) {
        let stack = &self.records.stacks[self.place.stack];
        for Placed {
            value: (from, to),
            at,
        } in &stack.moved
        {
            self.at(at, |resolver| {
                let (from, to) = (resolver.address(from), resolver.address(to));
                if !matches!(to, Syntax::Null) {
                    resolver.declare_move(&from, inline(&to));
                }
            });
        }
        self.moved_blocks();
        for Placed { value: address, at } in &stack.removed {
            self.at(at, |resolver| {
                if address.contains('[') {
                    resolver.error(
                        "one instance cannot be forgotten by itself",
                        "move it to an address without a key, and remove that",
                    );
                }
                if address.starts_with("data.") {
                    resolver.error(
                        "a data source has no object to forget",
                        "drop this statement",
                    );
                }
                resolver.refuse_if_declared(address, "forgotten");
                resolver.needs_engine(since::REMOVED);
                // Without this, Terraform destroys the object.
                let lifecycle = Item::block(
                    "lifecycle",
                    vec![Item::attribute("destroy", Syntax::Bool(false))],
                );
                let body = vec![bare("from", resolver.address(address)), lifecycle];
                resolver.emit(
                    Block::new("removed", [], body),
                    format!("removed.{address}"),
                );
            });
        }
        for Placed {
            value: (info, name, id),
            at,
        } in &stack.imports
        {
            self.at(at, |resolver| {
                let provider = info
                    .provider
                    .filter(|provider| !provider.is_built_in())
                    .map(|provider| {
                        resolver.require(provider);
                        bare("provider", Syntax::keyword(provider.local_name()))
                    });
                let to = resolver.address(&format!("{}.{name}", info.name));
                resolver.emit_import(provider.into_iter().collect(), to, id);
            });
        }
    }
}
