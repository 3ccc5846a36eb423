//! The stack and the id of each object.
//!
//! kubectl applies objects in order. An engine follows references, and cannot even plan an object
//! before its CRD exists. So what must come first, and cannot be referred to, gets a stack of its own.

use std::collections::{BTreeSet, HashMap, HashSet};

use iac_codegen::outline::snake;
use iac_yaml::manifests::{self, Object, Source};

use super::names::Names;
use crate::kubernetes::types::{CUSTOM, Types};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stack {
    Setup,
    Main,
}

/// Objects are known by their [`Object::identity`].
pub struct Layout<'a> {
    ids: HashMap<[&'a str; 4], String>,
    in_setup: HashSet<[&'a str; 4]>,
    /// The namespaces that all their objects follow in one file, by name.
    referred_to: HashSet<&'a str>,
}

impl Stack {
    pub fn variable(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::Main => "stack",
        }
    }
}

impl<'a> Layout<'a> {
    pub fn of(sources: &'a [Source], types: &Types) -> Self {
        let (mut referred_to, mut out_of_reach) = (HashSet::new(), HashSet::new());
        for source in sources {
            let mut made_here = HashSet::new();
            for object in &source.objects {
                match object.namespace() {
                    _ if object.is_namespace() => made_here.insert(object.name()),
                    Some(name) if made_here.contains(name) => referred_to.insert(name),
                    Some(name) => out_of_reach.insert(name),
                    None => false,
                };
            }
        }
        referred_to.retain(|name| !out_of_reach.contains(name));
        let is_custom = |it: &Object| types.kind(it).is_some_and(|it| it.path.starts_with(CUSTOM));
        let has_custom_objects = manifests::objects(sources).any(is_custom);
        let comes_first = |it: &&Object| {
            (it.is_definition() && has_custom_objects)
                || (it.is_namespace() && out_of_reach.contains(it.name()))
        };
        Self {
            ids: ids(sources),
            in_setup: manifests::objects(sources)
                .filter(comes_first)
                .map(Object::identity)
                .collect(),
            referred_to,
        }
    }

    pub fn id(&self, object: &'a Object) -> &str {
        &self.ids[&object.identity()]
    }

    pub fn stack(&self, object: &'a Object) -> Stack {
        match self.in_setup.contains(&object.identity()) {
            true => Stack::Setup,
            false => Stack::Main,
        }
    }

    pub fn stacks_of(&self, source: &'a Source) -> BTreeSet<Stack> {
        source.objects.iter().map(|it| self.stack(it)).collect()
    }

    pub fn has_setup(&self) -> bool {
        !self.in_setup.is_empty()
    }

    pub fn is_referred_to(&self, object: &Object) -> bool {
        object.is_namespace() && self.referred_to.contains(object.name())
    }
}

/// An id is a name and a kind, after the namespace where that tells objects apart.
fn ids(sources: &[Source]) -> HashMap<[&str; 4], String> {
    let short = |object: &Object| {
        let kind = if object.is_definition() {
            "crd"
        } else {
            &object.kind
        };
        format!("{}_{}", snake(object.name()), snake(kind))
    };
    let mut counts = HashMap::<_, usize>::new();
    for object in manifests::objects(sources) {
        *counts.entry(short(object)).or_default() += 1;
    }
    let mut names = Names::default();
    let with_id = manifests::objects(sources).map(|object| {
        let id = short(object);
        let id = match object.namespace() {
            Some(namespace) if counts[&id] > 1 => format!("{namespace}_{id}"),
            _ => id,
        };
        (object.identity(), names.take(&id))
    });
    with_id.collect()
}
