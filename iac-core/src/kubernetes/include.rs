//! Existing YAML as elements of a scope.

use std::collections::{BTreeMap, HashMap};
use std::panic::Location;
use std::path::PathBuf;
use std::sync::Mutex;

use iac_derive::Block;
use iac_yaml::manifests::{self, Object, Source, Tidying};
use iac_yaml::value::{Form, Value};

use super::ObjectMeta;
use crate::app::element::{Dependency, Element};
use crate::app::node::Node;
use crate::app::scope::Scope;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::model::kubernetes::{DEFINITION, built_in};
use crate::model::meta::{DependencyTarget, Override};
use crate::model::payload::PAYLOAD_ARGUMENT;
use crate::model::settings;
use crate::model::store::{What, lock};
use crate::model::term::{Body, Term};
use crate::schema::{ProviderInfo, ResourceInfo};
use crate::typed::Any;
use crate::typed::registry::schema_of;

static PROVIDER: ProviderInfo = ProviderInfo::new("hashicorp/kubernetes", "");

/// Kubernetes objects that are written in YAML or JSON, for [`Include::include`].
///
/// ```
/// use iac_core::kubernetes::Yaml;
/// use iac_core::prelude::*;
///
/// let stack = App::new().stack("cluster");
/// let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {debug: 'no'}";
/// stack.include(Yaml::text(text).namespace("web"));
/// assert!(stack.to_yaml()?.contains("namespace: web"));
/// # Ok::<(), iac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "it does nothing until it is given to `Scope::include`"]
pub struct Yaml {
    input: Input,
    namespace: String,
    definitions: Option<Scope>,
    allows_secrets: bool,
    adopts: bool,
}

#[derive(Clone, Debug)]
enum Input {
    Path(PathBuf),
    Text(String),
}

/// The objects that [`Include::include`] added. An element can depend on them all.
#[derive(Clone, Debug, Default)]
pub struct Included {
    /// Each with its name in the cluster.
    objects: Vec<(String, Node)>,
}

/// An object until it is given its Rust type. Overrides hold its other fields.
#[derive(Block)]
struct Untyped {
    #[tf(object)]
    metadata: ObjectMeta,
    spec: Option<Any>,
}

impl Yaml {
    /// A file, or all the `.yaml`, `.yml` and `.json` files in a folder, at any depth. A relative
    /// path starts from the project's root.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::new(Input::Path(path.into()))
    }

    /// One document or several, such as those that `include_str!` gives.
    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Input::Text(text.into()))
    }

    fn new(input: Input) -> Self {
        Self {
            input,
            namespace: "default".to_owned(),
            definitions: None,
            allows_secrets: false,
            adopts: false,
        }
    }

    /// The namespace of the objects that need one and name none, in place of `default`.
    pub fn namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = namespace.into();
        self
    }

    /// Adds the CRDs to that scope instead. They must be in another stack than their objects.
    pub fn definitions_in(mut self, scope: &Scope) -> Self {
        self.definitions = Some(scope.clone());
        self
    }

    /// As [`Manifest::allow_secrets`](super::Manifest::allow_secrets), for each object.
    pub fn allow_secrets(mut self) -> Self {
        self.allows_secrets = true;
        self
    }

    /// As [`Manifest::adopt`](super::Manifest::adopt), for each object.
    pub fn adopt(mut self) -> Self {
        self.adopts = true;
        self
    }

    /// Adds the objects to `scope`, or reports why it cannot.
    #[track_caller]
    fn add_to(&self, scope: &Scope) -> Included {
        let at = Location::caller();
        let root = settings::root(&scope.app.store.lock(), at);
        let read = |root: PathBuf| {
            self.read(&root).map_err(|error| {
                let remedy = "mend the YAML; a relative path starts from the project's root";
                Diagnostic::error(Code::InvalidManifest, at, error.to_string(), remedy)
            })
        };
        let sources = root.and_then(read).unwrap_or_else(|problem| {
            let problem = problem.in_path(scope.path());
            scope.app.store.lock().problems.push(problem);
            Vec::new()
        });
        let objects = Vec::from_iter(manifests::objects(&sources));
        let mut nodes = Vec::new();
        for object in &objects {
            let elsewhere = self.definitions.as_ref().filter(|_| object.is_definition());
            nodes.push(self.add(elsewhere.unwrap_or(scope), object));
        }
        let mut needed = HashMap::<_, Vec<&Node>>::new();
        for (object, node) in objects.iter().zip(&nodes) {
            match (object.kind.as_str(), object.namespace()) {
                _ if object.is_namespace() => needed.entry((object.name(), false)),
                ("ServiceAccount", Some(namespace)) => needed.entry((namespace, true)),
                _ => continue,
            }
            .or_default()
            .push(node);
        }
        for (object, node) in objects.iter().zip(&nodes) {
            let namespace = object.namespace().unwrap_or_default();
            // The server refuses an object before its namespace, and a pod before its account.
            let accounts = needed
                .get(&(namespace, true))
                .filter(|_| object.kind == "Pod");
            for first in needed
                .get(&(namespace, false))
                .into_iter()
                .chain(accounts)
                .flatten()
            {
                node.depends_on(*first);
            }
        }
        let names = objects.iter().map(|it| it.name().to_owned());
        Included {
            objects: names.zip(nodes).collect(),
        }
    }

    fn read(&self, root: &std::path::Path) -> iac_yaml::Result<Vec<Source>> {
        let mut sources = match &self.input {
            Input::Path(path) => manifests::sources(root, std::slice::from_ref(path))?,
            Input::Text(text) => vec![manifests::from_text("the text", text)?],
        };
        let definitions = manifests::objects(&sources).filter(|it| it.is_definition());
        let defined: HashMap<_, _> = definitions.filter_map(defined_kind).collect();
        let mut tidying = Tidying::default();
        for object in sources.iter_mut().flat_map(|it| &mut it.objects) {
            let kind = built_in::kind(&object.api_version, &object.kind);
            let own = (object.identity()[0].to_owned(), object.kind.clone());
            let is_namespaced = kind
                .map(|it| it.is_namespaced)
                .or(defined.get(&own).copied());
            tidying.object(object, is_namespaced, &self.namespace)?;
        }
        manifests::refuse_unidentified(&sources)?;
        Ok(sources)
    }

    #[track_caller]
    fn add(&self, scope: &Scope, object: &Object) -> Node {
        let schema = schema_of::<Untyped>();
        let (mut body, mut overrides) = (Body::new(schema), Vec::new());
        for (key, value) in object.body.entries() {
            match schema.index_of(key) {
                Some(index) => {
                    let value = term(value).as_typed(schema.field(index).shape());
                    body.set(index, Some(value), None);
                }
                None => {
                    let path = format!("{PAYLOAD_ARGUMENT}[{}]", serde_json::Value::from(&**key));
                    overrides.extend(Override::new(&path, Some(term(value))));
                }
            }
        }
        let what = What::Resource(info(&object.api_version, &object.kind), schema);
        let element = scope.insert(&id(object), what, Term::structure(body), None);
        let store = &scope.app.store;
        let index = store.element_of(&element).unwrap_or_default();
        let mut records = store.lock();
        let meta = records.elements[index].meta_mut();
        meta.manifest.is_included = true;
        meta.manifest.untyped_fields = Some(overrides.len());
        meta.manifest.allows_secrets = self.allows_secrets;
        meta.manifest.adopts = self.adopts.then_some(Location::caller());
        meta.overrides.splice(..0, overrides);
        if object.kind == DEFINITION {
            super::manifest::wait_until_established(meta);
        }
        drop(records);
        Node::new(store, index)
    }
}

impl Included {
    /// All of them, in the order of their files.
    pub fn nodes(&self) -> Vec<Node> {
        self.objects.iter().map(|it| it.1.clone()).collect()
    }

    /// The first object of the kind `T` that has this `metadata.name`.
    pub fn get<T: super::Kind>(&self, name: &str) -> Option<T::Handle> {
        let mut named = self.objects.iter().filter(|it| it.0 == name);
        named.find_map(|it| it.1.downcast::<T>())
    }
}

impl Dependency for Included {
    fn dependency_targets(&self) -> Vec<DependencyTarget> {
        self.nodes().dependency_targets()
    }
}

/// Adds existing YAML to a scope or a stack. The prelude has it.
pub trait Include {
    /// Adds each object as an element, read as kubectl reads it. Its id is its kind, namespace and
    /// name, so it keeps its address wherever it stands in the files.
    fn include(&self, yaml: Yaml) -> Included;
}

impl Include for Scope {
    #[track_caller]
    fn include(&self, yaml: Yaml) -> Included {
        yaml.add_to(self)
    }
}

/// It is part of addresses in users' state, so it never changes. Kubernetes keeps the groups that
/// have no dot or end in `.k8s.io` for itself, and gives their kinds different names.
fn id(object: &Object) -> String {
    let [group, kind, namespace, name] = object.identity();
    let is_custom = group.contains('.') && !group.ends_with(".k8s.io");
    let parts = [kind, if is_custom { group } else { "" }, namespace, name];
    let parts = Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty()));
    let is_illegal = |it: char| !it.is_ascii_alphanumeric() && it != '-';
    parts.join("_").to_lowercase().replace(is_illegal, "_")
}

/// The group and the kind that a CRD defines, and whether that has namespaces.
fn defined_kind(definition: &Object) -> Option<((String, String), bool)> {
    let spec = definition.body.get("spec")?;
    let (group, kind) = (spec.text("group")?, spec.get("names")?.text("kind")?);
    let is_namespaced = spec.text("scope") != Some("Cluster");
    Some(((group.to_owned(), kind.to_owned()), is_namespaced))
}

/// A record needs one that lasts, as a derived kind has. There is one for each distinct kind.
fn info(api_version: &str, kind: &str) -> &'static ResourceInfo {
    static KNOWN: Mutex<BTreeMap<[String; 2], &ResourceInfo>> = Mutex::new(BTreeMap::new());
    let mut known = lock(&KNOWN);
    let entry = known.entry([api_version, kind].map(str::to_owned));
    entry.or_insert_with_key(|names| {
        let [api_version, kind] = names.clone().map(|it| &*it.leak());
        Box::leak(Box::new(ResourceInfo::kubernetes(
            api_version,
            kind,
            &PROVIDER,
        )))
    })
}

fn term(value: &Value) -> Term {
    match &value.form {
        Form::Null => Term::null(),
        Form::Bool(value) => Term::bool(*value),
        Form::Integer { value, .. } => Term::number(*value),
        Form::Float(value) => Term::number(*value),
        Form::Text(text) => Term::text(text),
        Form::List(items) => Term::list(items.iter().map(term)),
        Form::Map(entries) => {
            Term::object(entries.iter().map(|(key, it)| (Term::text(key), term(it))))
        }
    }
}
