//! One object as a chain of setters.

use iac_codegen::outline::unraw;
use iac_yaml::manifests::Object;
use iac_yaml::value::{Form, Trail, Value};

use super::module::Module;
use super::{literal, names};
use crate::FallbackKind;
use crate::kubernetes::check::missing_field;
use crate::kubernetes::types::{self, BUILT_IN, Member, OBJECT_META, Shape, type_name};
use crate::model::{Bracket, Code, Comment, Link, Statement};

/// Past this many closures in each other, a large part gets a variable.
const MAX_NESTING: usize = 3;
/// The structs that always get a variable, and what that is called if not after its field.
const NAMED: [(&str, Option<&str>); 2] = [
    ("core::v1::Container", None),
    ("core::v1::PodSpec", Some("pod")),
];
/// It nests without end and is half untyped, so it reads better as the document that it is.
const SCHEMA: &str = "apiextensions::v1::JSONSchemaProps";

pub struct Written {
    pub builder: Code,
    /// What to call on the handle.
    pub options: Vec<Link>,
}

pub struct Builder<'m, 'a> {
    module: &'m mut Module<'a>,
    object: &'a Object,
    overrides: Vec<Link>,
    holds_secret: bool,
    /// How many `list!` and `map!` are around the code that is being written.
    macros: usize,
}

/// Where a value is.
struct Site<'a> {
    key: &'a str,
    trail: Trail,
    /// How many closures are around its code.
    nesting: usize,
}

impl<'m, 'a> Builder<'m, 'a> {
    /// The variables that the builder needs are added to `module`.
    pub fn write(module: &'m mut Module<'a>, object: &'a Object, path: &str) -> Written {
        let mut this = Self {
            module,
            object,
            overrides: Vec::new(),
            holds_secret: false,
            macros: 0,
        };
        let builder = this.whole(path, &object.body, &Trail::default(), 0);
        let mut options = this.overrides;
        if this.holds_secret {
            let why = "Plans show its data. `iac_kubernetes::SecretV1` would hide it.";
            let comments = Vec::from_iter(object.is_secret().then(|| why.into()));
            options.push(link(comments, "allow_secrets", []));
        }
        Written { builder, options }
    }

    /// `Type::builder()` and its setters.
    fn whole(&mut self, path: &str, value: &'a Value, trail: &Trail, nesting: usize) -> Code {
        let start = Code::atom(format!("{}::builder()", self.module.imports.name(path)));
        self.setters(start, path, value, trail, nesting)
    }

    fn setters(
        &mut self,
        start: Code,
        path: &str,
        value: &'a Value,
        trail: &Trail,
        nesting: usize,
    ) -> Code {
        let mut chain = start;
        for (key, entry) in value.entries() {
            let (comments, trail) = (self.module.comments.through(entry.line), trail.key(key));
            self.module.program.tally.arguments += 1;
            let site = Site {
                key,
                trail,
                nesting,
            };
            let Some(member) = self.module.types.member(path, key) else {
                self.unknown_field(path, entry, &site, comments);
                continue;
            };
            self.holds_secret |= member.is_secret;
            let mut links = match self.namespace_reference(path, entry, &site) {
                Some(reference) => vec![link(Vec::new(), &member.ident, [reference])],
                None => self.field(member, entry, &site),
            };
            if let Some(first) = links.first_mut() {
                first.comments.splice(..0, comments);
            }
            chain = links.into_iter().fold(chain, Code::linked);
        }
        chain
    }

    fn unknown_field(
        &mut self,
        path: &str,
        value: &'a Value,
        site: &Site<'_>,
        comments: Vec<Comment>,
    ) {
        let reason = format!("{} has no field for {}", type_name(path), site.trail);
        self.module
            .fall_back(value.line, FallbackKind::Override, reason);
        let arguments = [Code::text(site.trail.in_manifest()), self.any(value, site)];
        self.overrides
            .push(link(comments, "add_override", arguments));
    }

    /// A reference makes the engine create the namespace first.
    fn namespace_reference(&self, path: &str, value: &Value, site: &Site<'_>) -> Option<Code> {
        let is_namespace = path == OBJECT_META && site.key == "namespace";
        let variable = self
            .module
            .namespaces
            .get(value.as_text().filter(|_| is_namespace)?)?;
        Some(Code::atom(format!("{variable}.metadata().name()")))
    }

    /// The calls that set one field.
    fn field(&mut self, member: &Member, value: &'a Value, site: &Site<'_>) -> Vec<Link> {
        let (path, parts) = match (&member.shape, types::item(&member.shape)) {
            (Shape::Struct(path), _) => (path, std::slice::from_ref(value)),
            (Shape::List(_), Shape::Struct(path)) => (path, value.items()),
            (shape, _) => {
                let argument = self.argument(shape, value, site);
                return vec![link(Vec::new(), &member.ident, [argument])];
            }
        };
        let is_list = matches!(member.shape, Shape::List(_));
        let trail = |index| {
            if is_list {
                site.trail.index(index)
            } else {
                site.trail.clone()
            }
        };
        let put = |argument| vec![link(Vec::new(), &self::put(member), [argument])];
        if parts.is_empty() || self.why_untyped(&member.shape, value).is_some() {
            return put(self.argument(&member.shape, value, site));
        }
        if parts
            .iter()
            .any(|part| deserves_variable(path, part, site.nesting))
        {
            let parts = parts.iter().enumerate();
            let mut variables: Vec<_> = parts
                .map(|(index, part)| self.variable(path, part, site.key, &trail(index), is_list))
                .collect();
            return put(if is_list {
                Code::Group(Bracket::Array, variables)
            } else {
                variables.remove(0)
            });
        }
        let parameter = names::parameter(&member.ident);
        let closures = parts.iter().enumerate().map(|(index, part)| {
            let comments = self.module.comments.before(part.line);
            let body = self.setters(
                Code::atom(&parameter),
                path,
                part,
                &trail(index),
                site.nesting + 1,
            );
            link(
                comments,
                &member.ident,
                [Code::closure(&[&parameter], body)],
            )
        });
        closures.collect()
    }

    /// Builds a struct in a statement of its own.
    fn variable(
        &mut self,
        path: &str,
        value: &'a Value,
        key: &str,
        trail: &Trail,
        is_item: bool,
    ) -> Code {
        let comments = self.module.comments.before(value.line);
        let builder = self.whole(path, value, trail, 0);
        let role =
            named(path)
                .flatten()
                .unwrap_or(if is_item { names::singular(key) } else { key });
        let name = match value.text("name").filter(|_| is_item) {
            Some(own) => self.module.names.take(&format!("{own}_{role}")),
            None => self.module.name_in(self.object, role),
        };
        self.module.statements.push(Statement {
            comments,
            ..Statement::new(Some(name.clone()), builder)
        });
        Code::Atom(name)
    }

    /// Why builders cannot make `value`, and on which line. What is inside a struct is its own affair.
    fn why_untyped(&self, shape: &Shape, value: &Value) -> Option<(usize, String)> {
        let reason = match shape {
            Shape::List(item) | Shape::Map(item) => {
                return value.children().find_map(|it| self.why_untyped(item, it));
            }
            Shape::Struct(path) if is_schema(path) => {
                "a CRD's schema is kept as a document".to_owned()
            }
            Shape::Struct(path) => {
                let missing = missing_field(self.module.types, path, value)?;
                format!(
                    "the builder of {} needs `{missing}`, which is not set",
                    type_name(path)
                )
            }
            _ => return None,
        };
        Some((value.line, reason))
    }

    /// A value for a setter that takes no closure.
    fn argument(&mut self, shape: &Shape, value: &'a Value, site: &Site<'_>) -> Code {
        if let Some((line, reason)) = self.why_untyped(shape, value) {
            self.module.fall_back(line, FallbackKind::Cast, reason);
            let document = match shape {
                Shape::Struct(path) if is_schema(path) => {
                    literal::document_apart(self.module, value, "schema")
                }
                _ => self.document(value, site),
            };
            return document.method("untyped", []);
        }
        match shape {
            Shape::Any => self.any(value, site),
            Shape::Struct(path) => self.whole(path, value, &site.trail, site.nesting + 1),
            Shape::Map(item) if **item == Shape::String => self.labels(value, site),
            Shape::List(item) | Shape::Map(item) => self.collection(item, value, site),
            _ => self.scalar(value),
        }
    }

    /// A map of strings, through a variable if it is labels that the file repeats.
    fn labels(&mut self, value: &'a Value, site: &Site<'_>) -> Code {
        let last_line = value.children().map(|it| it.line).max().unwrap_or_default();
        let is_explained = self.module.comments.any_through(last_line);
        let role = self.module.labels.role(site.key, value);
        let known = role.and_then(|_| self.module.labels.variable(value));
        match (role, known) {
            (_, Some(variable)) if !is_explained => Code::Atom(variable),
            (Some(role), None) => {
                let name = self.module.name_in(self.object, role);
                let pairs = self.collection(&Shape::String, value, site);
                self.module
                    .statements
                    .push(Statement::new(Some(name.clone()), pairs));
                self.module.labels.bind(value, &name);
                Code::Atom(name)
            }
            _ => self.collection(&Shape::String, value, site),
        }
    }

    /// An array where all items have one Rust type, and else `list!` or `map!`.
    fn collection(&mut self, item: &Shape, value: &'a Value, site: &Site<'_>) -> Code {
        let is_array = literal::are_alike(value);
        let items = value
            .items()
            .iter()
            .enumerate()
            .map(|(index, it)| (None, site.trail.index(index), it));
        let entries = value
            .entries()
            .iter()
            .map(|(key, it)| (Some(key), site.trail.key(key), it));
        self.macros += usize::from(!is_array);
        let parts = items.chain(entries).map(|(key, trail, part)| {
            let comments = self.module.comments.through(part.line);
            let inner = Site { trail, ..*site };
            let code = match item {
                // The macros find one type for their items, which a document always has.
                Shape::Any if !is_array => self.document(part, &inner),
                _ => self.argument(item, part, &inner),
            };
            let code = match key.map(|it| Code::text(&**it)) {
                Some(key) if is_array => Code::tuple([key, code]),
                Some(key) => Code::Pair(Box::new([key, code])),
                None => code,
            };
            code.commented(&comments)
        });
        let parts = parts.collect();
        self.macros -= usize::from(!is_array);
        let bracket = match value.form {
            _ if is_array => Bracket::Array,
            Form::List(_) => Bracket::List,
            _ => Bracket::Map,
        };
        Code::Group(bracket, parts)
    }

    fn any(&mut self, value: &Value, site: &Site<'_>) -> Code {
        match value.form {
            Form::List(_) | Form::Map(_) => self.document(value, site),
            _ => self.scalar(value),
        }
    }

    fn scalar(&self, value: &Value) -> Code {
        match self.macros {
            0 => literal::scalar(value),
            _ => literal::scalar(value),
        }
    }

    fn document(&mut self, value: &Value, site: &Site<'_>) -> Code {
        literal::document(self.module, value, site.key)
    }
}

fn link(comments: Vec<Comment>, method: &str, arguments: impl IntoIterator<Item = Code>) -> Link {
    Link {
        comments,
        method: method.to_owned(),
        arguments: arguments.into_iter().collect(),
    }
}

/// The setter that takes a struct, or all of a list of them.
fn put(member: &Member) -> String {
    match unraw(&member.ident) {
        keyword @ ("self_" | "crate_" | "super_") => {
            format!("put_{}", keyword.trim_end_matches('_'))
        }
        stem => format!("put_{stem}"),
    }
}

fn is_schema(path: &str) -> bool {
    path.strip_prefix(BUILT_IN) == Some(SCHEMA)
}

fn named(path: &str) -> Option<Option<&'static str>> {
    let found = NAMED
        .iter()
        .find(|it| path.strip_prefix(BUILT_IN) == Some(it.0));
    found.map(|it| it.1)
}

/// Deep closures are hard to read, and rustfmt's time doubles with each.
fn deserves_variable(path: &str, value: &Value, nesting: usize) -> bool {
    named(path).is_some() || (nesting >= MAX_NESTING && levels(value) >= 3)
}

/// How many maps are in each other.
fn levels(value: &Value) -> usize {
    let inside = value.children().map(levels).max().unwrap_or_default();
    inside + usize::from(matches!(value.form, Form::Map(_)))
}
