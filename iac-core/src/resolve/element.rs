//! One element as a top-level block.

use super::{Mode, Resolver, TO_ROOT, since};
use crate::document::{Block, Item, Str, Style, Syntax};
use crate::model::store::{Record, Repeat, Repetition, What};
use crate::model::term::{Form, Term};
use crate::schema::{NodeKind, ResourceInfo};

/// An argument with one of these names goes in a `_` block, or the engine takes it for its own.
const RESOURCE_KEYWORDS: &[&str] = &[
    "count",
    "for_each",
    "provider",
    "depends_on",
    "lifecycle",
    "connection",
    "provisioner",
    "locals",
];
const MODULE_KEYWORDS: &[&str] = &[
    "count",
    "for_each",
    "providers",
    "depends_on",
    "lifecycle",
    "source",
    "version",
    "locals",
];
const PROVIDER_KEYWORDS: &[&str] = &[
    "count",
    "for_each",
    "alias",
    "depends_on",
    "lifecycle",
    "source",
    "version",
    "locals",
];

impl<'a> Resolver<'a> {
    pub(super) fn element(&mut self, index: usize, record: &'a Record) {
        let name = Str::from(self.addresses.name(index).clone());
        let is_module = self.records.stacks[self.place.stack].is_module;
        self.refuse_unused_name(record);
        let mut block = match &record.what {
            What::Resource(info, _) => self.resource(index, record, info, name),
            What::Provider { info, aliased, .. } => {
                self.require(info)
                    .aliases
                    .extend(aliased.then(|| name.clone()));
                if is_module {
                    return;
                }
                let alias =
                    aliased.then(|| Item::styled("alias", Style::Literal, Syntax::Text(name)));
                let body = alias.into_iter().chain(self.arguments(
                    &record.value,
                    Mode::Argument,
                    PROVIDER_KEYWORDS,
                ));
                Block::new("provider", [info.local_name().into()], body.collect())
            }
            // It is part of the `terraform` block.
            What::Backend(..) => return,
            What::Asset(_) => return self.refuse_overrides(record),
            What::Variable(declaration) => Block::new(
                "variable",
                [name],
                self.variable(index, record, declaration),
            ),
            What::Local => Block::new(
                "locals",
                [],
                vec![Item::attribute(name, self.value(&record.value))],
            ),
            What::Output(declaration) => {
                Block::new("output", [name], self.output(index, record, declaration))
            }
            What::Check => {
                if record.meta().preconditions.is_empty() {
                    self.error("a check has no assertion", "add one with `assert`");
                }
                Block::new(
                    "check",
                    [name],
                    self.conditions("assert", &record.meta().preconditions),
                )
            }
        };
        self.override_element(record, &mut block);
        self.refactorings(index, record);
        match record.meta().check {
            Some(check) => self.stack().checked_data.push((check, block)),
            None => self.emit(block, self.addresses.of(index).clone()),
        }
    }

    /// A backend and a provider without an alias are written without a name.
    fn refuse_unused_name(&mut self, record: &Record) {
        let Some(name) = &record.meta().logical_id else {
            return;
        };
        let (what, remedy) = match record.what {
            What::Backend(..) => ("a backend", "test `node.kind()` first"),
            What::Provider { aliased: false, .. } => (
                "a provider without an alias",
                "name it with `provider_alias`, or test `node.kind()` first",
            ),
            _ => return,
        };
        let message = format!("`override_logical_id` does not apply to {what}");
        self.at(name.at, |resolver| resolver.error(message, remedy));
    }

    fn resource(
        &mut self,
        index: usize,
        record: &Record,
        info: &'static ResourceInfo,
        name: Str,
    ) -> Block {
        let mut body = Vec::new();
        if info.kind == NodeKind::Module {
            body.push(Item::styled(
                "source",
                Style::Literal,
                self.module_source(info.name),
            ));
            if !info.version.is_empty() {
                body.push(Item::styled(
                    "version",
                    Style::Literal,
                    Syntax::text(info.version),
                ));
            }
        }
        body.extend(record.repeat.as_ref().map(|repeat| self.repeat(repeat)));
        body.extend(self.provider_argument(record, info));
        let arguments = match (info.kind, info.kubernetes) {
            (_, Some((api_version, kind))) => self.manifest(record, api_version, kind),
            // A module's variable may have no type to convert to.
            (NodeKind::Module, _) => self.arguments(&record.value, Mode::Value, MODULE_KEYWORDS),
            _ => self.arguments(&record.value, Mode::Argument, RESOURCE_KEYWORDS),
        };
        if body.is_empty() {
            body = arguments;
        } else {
            body.extend(arguments);
        }
        if record.meta.is_some() {
            self.meta_arguments(index, record, &mut body);
        }
        match info.kind {
            NodeKind::Module => Block::new("module", [name], body),
            NodeKind::Data => Block::new("data", [info.name.into(), name], body),
            NodeKind::Ephemeral => {
                self.needs_engine(since::EPHEMERAL);
                Block::new("ephemeral", [info.name.into(), name], body)
            }
            _ => Block::new("resource", [info.name.into(), name], body),
        }
    }

    pub(super) fn arguments(&mut self, value: &Term, mode: Mode, keywords: &[&str]) -> Vec<Item> {
        let Form::Struct(body) = value.form() else {
            self.expression(value);
            return Vec::new();
        };
        let mut items = self.in_mode(mode, |resolver| resolver.body(body));
        let is_keyword = |item: &mut Item| {
            keywords.contains(&item.as_block().map_or(item.name(), Block::effective_kind))
        };
        let escaped: Vec<Item> = items.extract_if(.., is_keyword).collect();
        if !escaped.is_empty() {
            items.push(Item::block("_", escaped));
        }
        items
    }

    fn manifest(
        &mut self,
        record: &Record,
        api_version: &'static str,
        kind: &'static str,
    ) -> Vec<Item> {
        let value = &record.value;
        let mut manifest = self.in_mode(Mode::Manifest, |resolver| resolver.expression(value));
        if let Syntax::Object(entries) = &mut manifest {
            let header = [("apiVersion", api_version), ("kind", kind)];
            entries.retain(|(key, _)| !header.iter().any(|(name, _)| key.as_text() == Some(name)));
            entries.splice(
                ..0,
                header.map(|(name, value)| (Syntax::text(name), Syntax::text(value))),
            );
        }
        let mut items = vec![Item::attribute("manifest", manifest)];
        if let Some(arguments) = record.meta().manifest.arguments() {
            items.extend(self.arguments(&arguments, Mode::Argument, &[]));
        }
        items
    }

    /// Writes `for_each` or `count`, and brings the loop's variables into scope for the element.
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> Item {
        let Repeat {
            how,
            variables,
            over,
        } = repeat;
        if over.is_null() {
            self.error(
                "a loop's collection, count or condition is null",
                "give it a fallback with `or_else`",
            );
        }
        if let (Repetition::Count, Form::Number(count)) = (how, over.form())
            && count.as_u64().is_none()
        {
            self.error(
                "a count must be a whole number that is not negative",
                "check the arithmetic that made it",
            );
        }
        let (key, value) = if *how == Repetition::Each {
            ("each.key", "each.value")
        } else {
            ("count.index", "count.index")
        };
        let over = self.bind(
            over,
            variables,
            Syntax::name(key),
            Syntax::name(value),
            Vec::new(),
        );
        match how {
            Repetition::Each => Item::attribute("for_each", over),
            Repetition::Count => Item::attribute("count", over),
            Repetition::If => {
                Item::attribute("count", over.choose(Syntax::number(1), Syntax::number(0)))
            }
        }
    }

    /// A local source is relative to the root, and the engine runs in the stack's folder.
    pub(super) fn module_source(&mut self, source: &str) -> Syntax {
        let local = source.replace('\\', "/");
        if source.contains("${") || source.contains("%{") {
            self.error("OpenTofu would evaluate the `${` or `%{` in this module's source, and Terraform would not", "use a source without it")
        } else if local == "."
            || local == ".."
            || local.starts_with("./")
            || local.starts_with("../")
        {
            Syntax::text(format!("{TO_ROOT}/{}", local.trim_start_matches("./")))
        } else {
            Syntax::text(source.to_owned())
        }
    }
}
