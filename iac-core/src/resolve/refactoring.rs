//! `moved`, `import` and `removed` blocks.

use super::path::{self, Step};
use super::{Resolver, since};
use crate::document::{Block, Item, Style, Syntax};
use crate::print::inline;
use crate::term::{At, Term};
use crate::tree::meta::OfInstance;
use crate::tree::naming::is_name;
use crate::tree::node::NodeKind;
use crate::tree::store::{Placed, Record, Repetition};

const ADDRESS_REMEDY: &str =
    "write it as in Terraform, such as `aws_vpc.main`, `aws_subnet.a[0]` or `module.db`";

fn bare(name: &'static str, address: Syntax) -> Item {
    Item::styled(name, Style::Bare, address)
}

/// From 0 up to `count`, as a tuple: OpenTofu's `import` takes no list.
fn indices(count: Syntax) -> Syntax {
    Syntax::call("range", [count]).each(false, Syntax::name("item"), None)
}

impl Resolver<'_> {
    /// The blocks that an element's and its scopes' `moved_from` and `import_from` make.
    pub(super) fn refactorings(&mut self, index: usize, record: &Record) {
        if matches!(record.kind(), NodeKind::Resource | NodeKind::Module) {
            self.moves(index, record);
        }
        for import in &record.meta().imports {
            self.at(import.at, |resolver| {
                resolver.import_block(index, record, import)
            });
        }
    }

    fn moves(&mut self, index: usize, record: &Record) {
        let state = self.state;
        let moved_scopes = || {
            state
                .ancestors(record.scope)
                .filter(|scope| !state.scopes[*scope].moved_from.is_empty())
        };
        let old_naming = state
            .ancestors(record.scope)
            .find_map(|scope| state.scopes[scope].old_naming.as_ref());
        if record.meta().moves.is_empty() && moved_scopes().next().is_none() && old_naming.is_none()
        {
            return;
        }
        let current = Syntax::name(self.addresses.of(index).clone());
        let mut olds: Vec<(Syntax, At)> = Vec::new();
        // The paths that the element has had, which a scope's old path is applied to in turn.
        let mut paths: Vec<Vec<&str>> = Vec::new();
        if record.meta().logical_id.is_none() {
            paths.push(state.ids(index));
        }
        for OfInstance {
            instance,
            value: old,
            at,
        } in &record.meta().moves
        {
            let from = self.at(at, |resolver| {
                if old.contains('.') {
                    resolver.address(old)
                } else {
                    resolver.old_address(index, &split(old))
                }
            });
            match instance {
                Some(key) => self.at(at, |resolver| {
                    let to = current
                        .clone()
                        .index(resolver.constant(key, "the key of an instance that is moved to"));
                    resolver.moved_block(from, to);
                }),
                None => {
                    paths.extend((!old.contains('.')).then(|| split(old)));
                    olds.push((from, at));
                }
            }
        }
        for scope in moved_scopes() {
            let prefix = &state.scope_ids(scope)[1..];
            let tails: Vec<Vec<&str>> = paths
                .iter()
                .filter_map(|path| Some(path.strip_prefix(prefix)?.to_vec()))
                .collect();
            for Placed { value: old, at } in &state.scopes[scope].moved_from {
                for tail in tails.iter().filter(|tail| !tail.is_empty()) {
                    let path = [split(old), tail.clone()].concat();
                    olds.push((
                        self.at(at, |resolver| resolver.old_address(index, &path)),
                        at,
                    ));
                    paths.push(path);
                }
            }
        }

        if let Some(Placed { value: naming, at }) = old_naming {
            let names = paths
                .iter()
                .map(|path| naming.name(path))
                .filter(|name| is_name(name));
            olds.extend(names.map(|name| (Syntax::name(state.address(index, &name)), *at)));
        }

        // The engine takes one move to each address, so the old ones form a chain. A state has the
        // object at only one of them, so their order does not matter.
        let mut seen = vec![inline(&current)];
        let mut to = current;
        for (from, at) in olds
            .into_iter()
            .rev()
            .filter(|(from, _)| !matches!(from, Syntax::Null))
        {
            let text = inline(&from);
            if !seen.contains(&text) {
                seen.push(text);
                self.at(at, |resolver| resolver.moved_block(from.clone(), to));
                to = from;
            }
        }
    }

    /// The address that the element had when its ids were `path`.
    fn old_address(&mut self, index: usize, path: &[&str]) -> Syntax {
        let name = self
            .state
            .naming_of(self.state.elements[index].scope)
            .name(path);
        if !is_name(&name) {
            return self.error(
                format!("{:?} was never the path of an element", path.join("/")),
                "give the ids below the stack, joined by `/`",
            );
        }
        Syntax::name(self.state.address(index, &name))
    }

    /// The addresses that the current stack's moves lead to `address` from.
    pub(super) fn old_addresses(&self, address: &str) -> Vec<String> {
        let moves = &self.stacks[self.place.stack].moves;
        let leads_here = |old: &&String| {
            let chain =
                std::iter::successors(Some(*old), |from| moves.get(*from).map(|(to, _)| to));
            chain.skip(1).take(moves.len()).any(|to| to == address)
        };
        let mut olds: Vec<String> = moves.keys().filter(leads_here).cloned().collect();
        olds.sort();
        olds
    }

    fn address(&mut self, address: &str) -> Syntax {
        match path::parse(address) {
            Ok(steps) if matches!(steps[..], [_, Step::Name(_), ..]) => path::to_syntax(steps),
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
    fn refuse_if_declared(&mut self, address: &str, verb: &str) {
        if let Some(element) = self.addresses.find(self.place.stack, address) {
            let message = format!(
                "`{address}` cannot be {verb}: it is the address of `{}`, added at {}",
                self.state.path(element),
                self.state.elements[element].at
            );
            self.error(
                message,
                "give that element another id, or drop this statement",
            );
        }
    }

    fn moved_block(&mut self, from: Syntax, to: Syntax) {
        let (old, new) = (inline(&from), inline(&to));
        // `a.b` to `a.b[0]` gives an existing object a key.
        if !new
            .strip_prefix(&old)
            .is_some_and(|key| key.starts_with('['))
        {
            self.refuse_if_declared(&old, "moved from");
        }
        let at = self.place.at;
        match self.stack().moves.insert(old.clone(), (new.clone(), at)) {
            Some((other, _)) if other == new => {}
            Some((other, other_at)) => {
                self.error(
                    format!("`{old}` is moved to `{new}` here, and to `{other}` at {other_at}"),
                    "an object can go to one place; keep one",
                );
            }
            None => self.emit(
                Block::new("moved", [], vec![bare("from", from), bare("to", to)]),
                format!("moved.{old}"),
            ),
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
        if self.state.stacks[self.place.stack].is_module {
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
        let stack = &self.state.stacks[self.place.stack];
        for Placed {
            value: (from, to),
            at,
        } in &stack.moved
        {
            self.at(at, |resolver| {
                let (from, to) = (resolver.address(from), resolver.address(to));
                resolver.moved_block(from, to);
            });
        }
        for Placed { value: address, at } in &stack.removed {
            self.at(at, |resolver| {
                if address.contains('[') {
                    resolver.error(
                        "one instance cannot be forgotten by itself",
                        "move it to an address without a key, and remove that",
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

fn split(path: &str) -> Vec<&str> {
    path.split('/').filter(|id| !id.is_empty()).collect()
}
