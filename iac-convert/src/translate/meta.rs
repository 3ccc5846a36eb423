//! Meta-arguments, as calls on an element's handle.

use std::rc::Rc;

use super::elements::link;
use super::translator::{Override, Translator};
use super::value::{Repeat, Value};
use crate::Result;
use crate::model::{Code, Link};
use crate::read::{Entry, Expr, Head};
use crate::types::{Struct, Type, arguments, builtin, is_meta};

/// Of the tuples that `ignore_changes` takes.
const LONGEST_TUPLE: usize = 12;

/// References as the strings that an override takes for them.
pub fn quoted(value: &Expr) -> Expr {
    match value.head {
        Head::List | Head::Object => value.beside(
            value.head.clone(),
            Vec::from_iter(value.parts.iter().map(quoted)),
        ),
        _ => Expr::text(value.to_string(), value.line),
    }
}

impl Translator<'_> {
    pub fn meta_arguments(&mut self, entry: &Entry, structure: &Rc<Struct>) -> Result<Vec<Link>> {
        let (outer, own) = (
            self.bound.len(),
            Code::atom(&self.names.elements[self.current]),
        );
        let own = |method: &str, ty| Value::new(own.clone().method(method, []), ty);
        match Repeat::of(entry) {
            Some(Repeat::Each) => {
                self.bind("each.key", own("key", Type::String));
                self.bind("each.value", own("value", Type::Untyped));
            }
            Some(Repeat::Counted) => self.bind("count.index", own("index", Type::Number)),
            _ => {}
        }
        let (mut calls, this) = (Vec::new(), Type::Struct(structure.clone()));
        for part in entry
            .body()
            .iter()
            .filter(|it| is_meta(&entry.name, &it.name))
        {
            self.place = part.place.clone();
            match (&*part.name, part.value()) {
                ("count" | "for_each" | "source" | "version", Some(_)) => {}
                ("provider", Some(name)) if name.parts.is_empty() => {}
                ("provider", Some(name)) => calls.push(link(
                    "use_provider",
                    [self.configuration_named(name)?],
                    part,
                )),
                ("providers", Some(map)) if map.parts.is_empty() => {
                    self.override_bare("providers", part, map)
                }
                ("providers", Some(map)) => {
                    for (name, provider) in map.pairs() {
                        let name = Code::text(
                            name.dotted()
                                .or_else(|| name.as_printed())
                                .unwrap_or_default(),
                        );
                        calls.push(Link {
                            comments: Vec::new(),
                            ..link(
                                "pass_provider",
                                [name, self.configuration_named(provider)?],
                                part,
                            )
                        });
                    }
                }
                ("depends_on", Some(list)) => calls.extend(self.depends_on(part, list)?),
                ("lifecycle", None) => {
                    for setting in part.body() {
                        calls.extend(self.lifecycle(setting, entry, &this)?);
                    }
                }
                ("provisioner" | "connection", None) => {
                    let make = |it: &mut Self| match &*part.name {
                        "connection" => it.connection(part, None).map(|(_, code)| code),
                        _ => it.provisioner(part),
                    };
                    let (closure, _) = self.closure(&[("self", "this", this.clone())], |it| {
                        Ok(Value::plain(make(it)?, Type::Any))
                    })?;
                    calls.push(link(&part.name, [closure], part));
                }
                _ => {
                    return Err(part
                        .place
                        .error(format!("`{}` cannot be written so", part.name)));
                }
            }
        }
        calls.extend(self.override_calls()?);
        if self.bound.drain(outer..).any(|it| it.is_used) {
            self.used.insert(self.current);
        }
        Ok(calls)
    }

    fn configuration_named(&mut self, name: &Expr) -> Result<Code> {
        let index = name
            .dotted()
            .and_then(|it| self.plan.find(&format!("provider.{it}")));
        match index.filter(|it| self.plan.is_before(*it, self.current)) {
            Some(index) => Ok(self.element(index)?.code),
            None => Err(self.error(
                name,
                format!("`{name}` is not a provider's configuration that can be used here"),
            )),
        }
    }

    fn override_bare(&mut self, path: &str, source: &Entry, value: &Expr) {
        self.overrides.push(Override {
            path: path.to_owned(),
            value: quoted(value),
            comments: source.comments.clone(),
        });
    }

    pub fn depends_on(&mut self, source: &Entry, list: &Expr) -> Result<Vec<Link>> {
        let element = |it: &Expr| {
            self.plan
                .find(&it.dotted()?)
                .filter(|it| self.plan.elements[*it].entry.name != "local")
        };
        let Some(elements) = list
            .parts
            .iter()
            .map(element)
            .collect::<Option<Vec<_>>>()
            .filter(|_| list.head == Head::List)
        else {
            self.override_bare("depends_on", source, list);
            return Ok(Vec::new());
        };
        let mut calls = Vec::new();
        for (position, (element, item)) in elements.into_iter().zip(&list.parts).enumerate() {
            let mut call = link(
                "depends_on",
                [Code::Prefix("&", self.element(element)?.code.into())],
                source,
            );
            call.comments.retain(|_| position == 0);
            call.comments.extend_from_slice(&item.comments);
            calls.push(call);
        }
        Ok(calls)
    }

    fn lifecycle(&mut self, setting: &Entry, element: &Entry, this: &Type) -> Result<Vec<Link>> {
        let (name, this) = (&*setting.name, [("self", "this", this.clone())]);
        let is_managed = element.name == "resource";
        Ok(match (name, setting.value()) {
            ("create_before_destroy" | "prevent_destroy", Some(flag))
                if is_managed && flag.as_bool().is_some() =>
            {
                Vec::from_iter((flag.as_bool() == Some(true)).then(|| link(name, [], setting)))
            }
            ("ignore_changes", Some(value)) if is_managed => {
                self.ignore_changes(setting, value, &this[0].2)
            }
            ("replace_triggered_by", Some(list))
                if is_managed && list.parts.iter().all(|it| it.path().is_some()) =>
            {
                let triggers = list
                    .parts
                    .iter()
                    .map(|it| Ok(link(name, [self.value(it)?.code], setting)));
                triggers.collect::<Result<_>>()?
            }
            ("precondition", None) if element.name != "module" => {
                vec![link(name, self.assertion(setting)?, setting)]
            }
            ("postcondition", None) if element.name != "module" => {
                let (condition, _) = self.closure(&this, |it| it.condition(setting))?;
                // The message is outside the closure, where only a single resource can name itself.
                let (outer, own) = (
                    self.bound.len(),
                    Code::Binding(self.names.elements[self.current].clone()),
                );
                if Repeat::of(element).is_none()
                    && self.plan.elements[self.current].entry.name != "check"
                {
                    self.bind("self", Value::new(own, this[0].2.clone()));
                }
                let message = self.message(setting);
                self.used.extend(
                    self.bound
                        .drain(outer..)
                        .any(|it| it.is_used)
                        .then_some(self.current),
                );
                vec![link(name, [condition, message?], setting)]
            }
            _ => {
                self.override_with(setting, Some("lifecycle.".to_owned()), 0)?;
                Vec::new()
            }
        })
    }

    fn ignore_changes(&mut self, setting: &Entry, value: &Expr, this: &Type) -> Vec<Link> {
        if value.head == Head::Name("all".to_owned()) {
            return vec![link(
                "ignore_changes",
                [Code::closure(&["it"], Code::atom("it"))],
                setting,
            )];
        }
        let paths = value
            .parts
            .iter()
            .map(|it| Some(ignored(it, this)?.commented(&it.comments)));
        let Some(paths) = paths
            .collect::<Option<Vec<_>>>()
            .filter(|_| value.head == Head::List)
        else {
            self.override_bare("lifecycle.ignore_changes", setting, value);
            return Vec::new();
        };
        let call = |paths: &[Code]| match paths {
            [only] if !matches!(only, Code::Commented(..)) => only.clone(),
            _ => Code::tuple(paths.to_vec()),
        };
        paths
            .chunks(LONGEST_TUPLE)
            .map(|it| {
                link(
                    "ignore_changes",
                    [Code::closure(&["it"], call(it))],
                    setting,
                )
            })
            .collect()
    }

    fn provisioner(&mut self, block: &Entry) -> Result<Code> {
        let kind = block.label(0);
        let structure = builtin::provisioner(kind).ok_or_else(|| {
            block
                .place
                .error(format!("the engines have no `{kind}` provisioner"))
        })?;
        let builder = self.builder(&structure);
        let mut builder = self.fill(
            builder,
            &arguments(block.body(), "provisioner"),
            &structure,
            None,
        )?;
        for part in block
            .body()
            .iter()
            .filter(|it| is_meta("provisioner", &it.name))
        {
            let word = part
                .value()
                .and_then(Expr::dotted)
                .map(|it| iac_codegen::outline::pascal(&it));
            let (method, argument) = match (&*part.name, word.as_deref()) {
                ("when", Some(word @ ("Create" | "Destroy"))) => {
                    ("when", Code::Atom(format!("provisioner::When::{word}")))
                }
                ("on_failure", Some(word @ ("Fail" | "Continue"))) => (
                    "on_failure",
                    Code::Atom(format!("provisioner::OnFailure::{word}")),
                ),
                ("connection", None) if kind != "local-exec" => {
                    let (method, made) = self.connection(part, Some(Code::atom("it")))?;
                    (method, Code::closure(&["it"], made))
                }
                _ => {
                    return Err(part.place.error(format!(
                        "iac has no such `{}` for this provisioner",
                        part.name
                    )));
                }
            };
            builder = builder.method(method, [argument]).explained(&part.comments);
        }
        Ok(builder)
    }

    /// Its type, and its builder.
    fn connection(&mut self, block: &Entry, builder: Option<Code>) -> Result<(&'static str, Code)> {
        let kind = match block.get("type").map(Expr::as_text) {
            None | Some(Some("ssh")) => "ssh",
            Some(Some("winrm")) => "winrm",
            _ => "",
        };
        let structure = builtin::connection(kind).ok_or_else(|| {
            block
                .place
                .error("a connection's `type` must be plain text for iac")
        })?;
        let builder = builder.unwrap_or_else(|| self.builder(&structure));
        Ok((
            kind,
            self.fill(
                builder,
                &arguments(block.body(), "connection"),
                &structure,
                None,
            )?,
        ))
    }
}

/// The getters for a path of `ignore_changes`, if the struct has them all.
fn ignored(path: &Expr, this: &Type) -> Option<Code> {
    let (first, keys) = path.path()?;
    let first = Expr::text(first, path.line);
    let (mut code, mut ty, mut keys) = (
        Code::atom("it"),
        this.clone(),
        [&first].into_iter().chain(keys).peekable(),
    );
    while let Some(key) = keys.next() {
        (code, ty) = match (&ty, &key.head) {
            (Type::Struct(structure), Head::Text(name)) => {
                let field = structure.field(name).filter(|it| !it.is_write_only)?;
                if field.wrapper.is_some() && keys.peek().is_some() {
                    keys.next_if(|it| it.is_number("0") && field.wrapper == Some("list"))?;
                    keys.peek()?;
                }
                (code.method(&field.ident, []), field.ty.clone())
            }
            (Type::Map(item), Head::Text(name)) => {
                (code.method("get", [Code::text(name)]), Type::clone(item))
            }
            (Type::List(item), Head::Number(position)) => (
                code.method("get", [Code::atom(position)]),
                Type::clone(item),
            ),
            (Type::Any, Head::Text(name)) => (code.method("get", [Code::text(name)]), Type::Any),
            _ => return None,
        };
    }
    Some(code)
}
