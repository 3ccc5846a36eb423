//! The lists and maps of an object to which the API server adds entries of its own.

use super::unstable::{Path, Unstable};
use crate::document::Syntax;
use crate::model::term::Operator;

const NODE_TAINTS: [&str; 2] = [
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/unreachable",
];

struct Additions<'a> {
    object: &'a Syntax,
    found: Vec<Unstable>,
}

/// Only those that the object sets: the provider expects anything of what it leaves out.
pub(super) fn of(object: &Syntax, api_version: &str, kind: &str) -> Vec<Unstable> {
    let mut this = Additions {
        object,
        found: Vec::new(),
    };
    match (api_version, kind) {
        ("batch/v1", "Job") if !this.is("spec.manualSelector", true) => {
            this.add("spec.template.metadata.labels");
            this.add("spec.selector.matchLabels");
        }
        ("v1", "Namespace") => this.add_unless_it_has("spec.finalizers", &["kubernetes"]),
        ("v1", "PersistentVolume") => {
            this.add_unless_it_has("metadata.finalizers", &["kubernetes.io/pv-protection"]);
        }
        ("v1", "PersistentVolumeClaim") => {
            this.add_unless_it_has("metadata.finalizers", &["kubernetes.io/pvc-protection"]);
        }
        ("v1", "LimitRange") => this.each("spec.limits", |this, item| {
            this.add_keys(item, "default", &["max"]);
            this.add_keys(item, "defaultRequest", &["default", "max", "min"]);
        }),
        ("v1", "Pod") => this.pod(),
        _ => {}
    }
    this.found
}

impl<'a> Additions<'a> {
    fn pod(&mut self) {
        self.add_unless_it_has("spec.tolerations", &NODE_TAINTS);
        let has_token = !self.is("spec.automountServiceAccountToken", false);
        for containers in ["spec.containers", "spec.initContainers"] {
            self.each(containers, |this, container| {
                if has_token {
                    this.add(&format!("{container}.volumeMounts"));
                }
                this.add_keys(&format!("{container}.resources"), "requests", &["limits"]);
            });
        }
    }

    /// The last value on the way to `path` that is written out, and the steps that are left.
    fn walk<'p>(&self, path: &'p str) -> Option<(&'a Syntax, Vec<&'p str>)> {
        let (mut value, mut steps) = (self.object, path.split('.').peekable());
        while let Some(step) = steps.peek() {
            value = match value {
                Syntax::Object(entries) => {
                    &entries.iter().find(|it| it.0.as_text() == Some(step))?.1
                }
                Syntax::List(items) => items.get(step.parse::<usize>().ok()?)?,
                _ => break,
            };
            steps.next();
        }
        (!matches!(value, Syntax::Null)).then(|| (value, steps.collect()))
    }

    fn written(&self, path: &str) -> Option<&'a Syntax> {
        self.walk(path).filter(|it| it.1.is_empty()).map(|it| it.0)
    }

    fn is(&self, path: &str, wanted: bool) -> bool {
        matches!(self.written(path), Some(Syntax::Bool(value)) if *value == wanted)
    }

    fn each(&mut self, path: &str, mut work: impl FnMut(&mut Self, &str)) {
        if let Some(Syntax::List(items)) = self.written(path) {
            (0..items.len()).for_each(|index| work(self, &format!("{path}.{index}")));
        }
    }

    fn add(&mut self, path: &str) {
        let Some((value, rest)) = self.walk(path) else {
            return;
        };
        let condition = (!rest.is_empty()).then(|| {
            let names = rest.iter().map(|it| (*it).to_owned());
            let part = names.fold(value.clone(), Syntax::attribute);
            let is_set = part.binary(Operator::NotEqual, Syntax::Null);
            Syntax::call("try", [is_set, Syntax::Bool(false)])
        });
        let path = Path::from_iter(path.split('.').map(str::to_owned));
        self.found.push(Unstable { path, condition });
    }

    fn add_unless_it_has(&mut self, path: &str, texts: &[&str]) {
        let has = |list: &Syntax, text| !list.all_leaves(&|leaf| leaf.as_text() != Some(text));
        let list = self.written(path);
        if !list.is_some_and(|list| texts.iter().all(|text| has(list, *text))) {
            self.add(path);
        }
    }

    /// The map `name` in the struct at `path` gets the keys that it lacks from its `sources` there.
    fn add_keys(&mut self, path: &str, name: &str, sources: &[&str]) {
        let keys = |name: &str| match self.written(&format!("{path}.{name}")) {
            Some(Syntax::Object(entries)) => {
                Some(Vec::from_iter(entries.iter().map(|it| it.0.as_text())))
            }
            _ => None,
        };
        let mut given = sources.iter().filter_map(|it| keys(it)).flatten();
        if keys(name).is_some_and(|own| given.any(|key| !own.contains(&key))) {
            self.add(&format!("{path}.{name}"));
        }
    }
}
