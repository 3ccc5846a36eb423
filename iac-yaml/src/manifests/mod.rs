//! Files as objects and comments.

mod helm;
mod scalar;
mod tidy;
mod tree;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use self::tidy::{Note, Tidying, refuse_unidentified};
use self::tree::Budget;
use crate::files::{self, Found};
use crate::syntax::{self, Comment, Fault, Node};
use crate::value::{Form, Value};
use crate::{Error, Place, Result, decode};

/// Of all files together.
const MAX_BYTES: u64 = 16 << 20;
const NOTHING: &str = "there is no Kubernetes object here";

/// One file.
pub struct Source {
    pub place: Place,
    pub lines: usize,
    pub objects: Vec<Object>,
    pub comments: Vec<Comment>,
    /// The lines that hold a `---`.
    pub separators: Vec<usize>,
}

pub struct Object {
    pub place: Place,
    pub api_version: String,
    pub kind: String,
    /// All but its `apiVersion` and `kind`.
    pub body: Value,
    /// As it was written, for the generator to read a CRD from.
    pub node: Node,
}

/// Reads files, and folders at any depth. `paths` start from `base`.
pub fn sources(base: &Path, paths: &[PathBuf]) -> Result<Vec<Source>> {
    let (mut sources, mut budget, mut room) = (Vec::new(), Budget::for_input(), MAX_BYTES);
    for Found { place, path } in files::find(base, paths)? {
        helm::refuse_chart(&path, &place)?;
        let mut bytes = Vec::new();
        let length = File::open(&path).and_then(|it| it.take(room + 1).read_to_end(&mut bytes));
        let length = length.map_err(|it| files::unreadable(&place, &it))?;
        room = room.checked_sub(length as u64).ok_or_else(|| {
            let limit = MAX_BYTES >> 20;
            place.error(format!(
                "with this file the input is over {limit} MiB; take it in parts"
            ))
        })?;
        sources.push(input(place, &bytes, &mut budget)?);
    }
    if objects(&sources).next().is_none() {
        let names: Vec<_> = paths.iter().map(|it| it.display().to_string()).collect();
        return Err(Place::whole(&names.join(", ")).error(NOTHING));
    }
    Ok(sources)
}

/// Reads text as a file that is called `name`.
pub fn from_text(name: &str, text: &str) -> Result<Source> {
    let source = input(
        Place::whole(name),
        text.as_bytes(),
        &mut Budget::for_input(),
    )?;
    match source.objects.is_empty() {
        true => Err(source.place.error(NOTHING)),
        false => Ok(source),
    }
}

fn input(place: Place, bytes: &[u8], budget: &mut Budget) -> Result<Source> {
    let text = decode(bytes).map_err(|error| place.error(error))?;
    let source = source(place, &text, budget)?;
    source.objects.iter().try_for_each(helm::refuse_template)?;
    Ok(source)
}

/// The objects in what `to_yaml` gave.
pub fn produced(yaml: &str) -> Result<Vec<Object>> {
    let place = Place::whole("the program's YAML");
    Ok(source(place, yaml, &mut Budget::for_output())?.objects)
}

pub fn objects(sources: &[Source]) -> impl Iterator<Item = &Object> {
    sources.iter().flat_map(|source| &source.objects)
}

pub fn placed(file: &Place, fault: Fault) -> Error {
    file.on_line(fault.line).error(fault.message)
}

fn source(place: Place, text: &str, budget: &mut Budget) -> Result<Source> {
    let stream = syntax::stream(text).map_err(|fault| placed(&place, fault))?;
    let mut objects = Vec::new();
    for node in &stream.documents {
        let value = tree::value(node, budget).map_err(|fault| placed(&place, fault))?;
        if !matches!(value.form, Form::Null) {
            unpack(&place, node, value, None, &mut objects)?;
        }
    }
    let separators = (1..).zip(text.lines()).filter(|it| it.1.starts_with("---"));
    Ok(Source {
        place,
        lines: text.lines().count(),
        objects,
        comments: stream.comments,
        separators: separators.map(|(line, _)| line).collect(),
    })
}

/// Adds an object, or those of a list. The items of a `RoleList` may leave their kind `implied`.
fn unpack(
    file: &Place,
    node: &Node,
    mut body: Value,
    implied: Option<[&str; 2]>,
    objects: &mut Vec<Object>,
) -> Result<()> {
    let place = file.on_line(body.line);
    let api_version = header(&place, &mut body, "apiVersion", implied.map(|it| it[0]))?;
    let kind = header(&place, &mut body, "kind", implied.map(|it| it[1]))?;
    if api_version.starts_with("kustomize.config.k8s.io/") {
        return Err(place.error(
            "this is a kustomization, which changes the files that it names; \
             take the output of `kubectl kustomize` instead",
        ));
    }
    let item_kind = kind.strip_suffix("List");
    let Some((item_kind, items)) = item_kind.and_then(|it| Some((it, body.remove("items")?)))
    else {
        let node = node.clone();
        objects.push(Object {
            place,
            api_version,
            kind,
            body,
            node,
        });
        return Ok(());
    };
    if let Some((key, value)) = body.entries().iter().find(|it| &*it.0 != "metadata") {
        return Err(file
            .on_line(value.line)
            .error(format!("a list of objects has no `{key}`")));
    }
    let values = match items.form {
        Form::List(values) => values,
        Form::Null => Vec::new(),
        _ => return Err(file.on_line(items.line).error("`items` must be a list")),
    };
    let implied = (!item_kind.is_empty()).then_some([&*api_version, item_kind]);
    let mut items = item_nodes(node).iter().zip(values);
    items.try_for_each(|(node, value)| unpack(file, node, value, implied, objects))
}

fn item_nodes(list: &Node) -> &[Node] {
    let syntax::Value::Map(entries) = &list.value else {
        return &[];
    };
    match entries.get("items").map(|items| &items.value) {
        Some(syntax::Value::List(items)) => items,
        _ => &[],
    }
}

/// Takes the `apiVersion` or the `kind` out of `body`.
fn header(place: &Place, body: &mut Value, key: &str, implied: Option<&str>) -> Result<String> {
    let Some(value) = body.remove(key) else {
        let missing = || {
            place.error(format!(
                "this has no `{key}`, so it is no Kubernetes object"
            ))
        };
        return implied.map(str::to_owned).ok_or_else(missing);
    };
    let is_legal = |text: &&str| {
        !text.is_empty()
            && text
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || "./-".contains(it))
    };
    let text = value.as_text().filter(is_legal).map(str::to_owned);
    text.ok_or_else(|| {
        place
            .on_line(value.line)
            .error(format!("`{key}` cannot be {value}"))
    })
}

impl Object {
    pub fn name(&self) -> &str {
        self.metadata("name").unwrap_or_default()
    }

    pub fn namespace(&self) -> Option<&str> {
        self.metadata("namespace")
    }

    /// What tells it from every other object of a cluster: its group, kind, namespace and name.
    pub fn identity(&self) -> [&str; 4] {
        let (group, _) = self.api_version.rsplit_once('/').unwrap_or_default();
        [
            group,
            &self.kind,
            self.namespace().unwrap_or_default(),
            self.name(),
        ]
    }

    pub fn is_namespace(&self) -> bool {
        self.api_version == "v1" && self.kind == "Namespace"
    }

    pub fn is_secret(&self) -> bool {
        self.api_version == "v1" && self.kind == "Secret"
    }

    pub fn is_definition(&self) -> bool {
        self.identity()[..2] == ["apiextensions.k8s.io", "CustomResourceDefinition"]
    }

    fn metadata(&self, key: &str) -> Option<&str> {
        self.body
            .get("metadata")?
            .text(key)
            .filter(|it| !it.is_empty())
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let namespace = self.namespace().map(|it| format!("{it}/"));
        write!(
            f,
            "{} {}{}",
            self.kind,
            namespace.unwrap_or_default(),
            self.name()
        )
    }
}
