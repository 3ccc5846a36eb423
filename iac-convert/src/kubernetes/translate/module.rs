//! The module of one source file: a function that adds its objects to their stacks.

use std::collections::HashMap;

use iac_yaml::manifests::{Object, Source};

use super::builder::{Builder, Written};
use super::comments::Comments;
use super::imports::Imports;
use super::labels::Labels;
use super::layout::Layout;
use super::names::Names;
use crate::kubernetes::types::{Types, UNTYPED};
use crate::model::{Code, Comment, File, Function, Item, Statement};
use crate::{Fallback, FallbackKind, Program};

pub struct Module<'a> {
    source: &'a Source,
    layout: &'a Layout<'a>,
    pub types: &'a Types,
    pub program: &'a mut Program,
    pub comments: Comments<'a>,
    pub imports: Imports,
    pub names: Names,
    pub labels: Labels<'a>,
    /// The variable of each Namespace that others refer to, by its name.
    pub namespaces: HashMap<&'a str, String>,
    pub statements: Vec<Statement>,
    /// The parts of large documents.
    pub helpers: Vec<Function>,
}

impl<'a> Module<'a> {
    pub fn new(
        source: &'a Source,
        types: &'a Types,
        layout: &'a Layout<'a>,
        program: &'a mut Program,
    ) -> Self {
        Self {
            source,
            layout,
            types,
            program,
            comments: Comments(&source.comments),
            imports: Imports::default(),
            names: Names::in_module(),
            labels: Labels::of(source),
            namespaces: HashMap::new(),
            statements: Vec::new(),
            helpers: Vec::new(),
        }
    }

    pub fn file(mut self) -> File {
        for (position, object) in self.source.objects.iter().enumerate() {
            self.object(object);
            let next = self.source.objects.get(position + 1);
            let closing = self
                .comments
                .before(next.map_or(usize::MAX, |it| self.start_of(it, object)));
            if !closing.is_empty() {
                self.statements.push(Statement {
                    comments: closing,
                    continues: true,
                    ..Statement::default()
                });
            }
        }
        let features = self.program.providers.entry("kubernetes").or_default();
        features.extend(self.imports.features());
        let stacks = self.layout.stacks_of(self.source).into_iter();
        let parameters: Vec<_> = stacks
            .map(|it| format!("{}: &Stack", it.variable()))
            .collect();
        let add_to = Function {
            signature: format!("pub fn add_to({})", parameters.join(", ")),
            statements: self.statements,
            ..Function::default()
        };
        File {
            imports: self.imports.lines(),
            items: [add_to]
                .into_iter()
                .chain(self.helpers)
                .map(Item::Function)
                .collect(),
            ..File::default()
        }
    }

    /// A name for a part of `object`, which says whose it is if there are others.
    pub fn name_in(&mut self, object: &Object, part: &str) -> String {
        match self.source.objects.len() {
            1 => self.names.take(part),
            _ => self.names.take(&format!("{}_{part}", object.name())),
        }
    }

    pub fn fall_back(&mut self, line: usize, kind: FallbackKind, reason: String) {
        let place = self.source.place.on_line(line);
        self.program.tally.with_cast += usize::from(kind == FallbackKind::Cast);
        self.program.fallbacks.push(Fallback {
            place,
            kind,
            reason,
        });
    }

    /// The line from which comments belong to `object`, and not to the one before.
    fn start_of(&self, object: &Object, previous: &Object) -> usize {
        let separators = &self.source.separators;
        let earlier = &separators[..separators.partition_point(|it| *it <= object.place.line)];
        let own = earlier.last().filter(|it| **it > previous.place.line);
        own.copied().unwrap_or_default()
    }

    fn object(&mut self, object: &'a Object) {
        let Some(kind) = self.types.kind(object) else {
            return;
        };
        if kind.path.starts_with(UNTYPED) {
            let (name, version) = (&object.kind, &object.api_version);
            let reason = format!(
                "{name} of {version} is not built in and has no CRD here, so only its metadata is typed"
            );
            self.fall_back(object.place.line, FallbackKind::Cast, reason);
        }
        let heading = self.heading(object);
        let first = self.statements.len();
        let Written { builder, options } = Builder::write(self, object, &kind.path);

        let (id, is_referred_to) = (self.layout.id(object), self.layout.is_referred_to(object));
        let add = Code::atom(self.layout.stack(object).variable())
            .method("add", [Code::text(id), builder]);
        let variable =
            (is_referred_to || !options.is_empty()).then(|| self.name_in(object, &object.kind));
        self.statements.push(Statement::new(variable.clone(), add));
        self.statements[first].comments.splice(..0, heading);
        let Some(variable) = variable else {
            return;
        };
        for mut link in options {
            let comments = std::mem::take(&mut link.comments);
            let call = Statement::new(None, Code::atom(&variable).linked(link));
            self.statements.push(Statement {
                comments,
                continues: true,
                ..call
            });
        }
        if is_referred_to {
            self.namespaces.insert(object.name(), variable);
        }
    }

    /// The comments above an object, and beside its `apiVersion` and `kind`.
    fn heading(&mut self, object: &Object) -> Vec<Comment> {
        let first_field = object.body.children().next().map_or(0, |it| it.line);
        self.comments
            .through(object.place.line.max(first_field.saturating_sub(1)))
    }
}
