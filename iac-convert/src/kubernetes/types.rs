//! The Rust type of each kind: a bundled one, one from a CRD of the input, or one with untyped fields.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use iac_codegen::catalog::{self, Catalog};
pub use iac_codegen::catalog::{KindEntry, Member, Shape};
use iac_codegen::outline::{Namespace, fields, pascal};
use iac_codegen::{Files, KubernetesGenerator};
use iac_yaml::manifests::{self, Object, Source};

use crate::Result;

/// `providers/regenerate` writes it with the types that it describes.
static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    Catalog::from_text(include_str!("built_in.jsonl")).expect("the generator wrote it")
});

/// The modules that the types are in.
pub const BUILT_IN: &str = "iac_kubernetes::api::";
pub const CUSTOM: &str = "crate::crds::";
pub const UNTYPED: &str = "crate::untyped::";

pub const OBJECT_META: &str = "iac_core::kubernetes::ObjectMeta";
const OWNER_REFERENCE: &str = "iac_core::kubernetes::OwnerReference";
pub const PROVIDER: &str = "iac_kubernetes::KubernetesProvider";

/// Every path here is one that a `use` can name.
#[derive(Default)]
pub struct Types {
    kinds: BTreeMap<(String, String), KindEntry>,
    structs: HashMap<String, Vec<Member>>,
    aliases: HashMap<String, String>,
    /// The source of the module [`CUSTOM`].
    pub generated: Files,
}

impl Types {
    /// The bundled kinds, and those of the CRDs in `sources`.
    pub fn defined_by(sources: &[Source]) -> Result<Self> {
        let mut types = Self::default();
        types.add_metadata();
        types.add(CATALOG.clone(), BUILT_IN);

        let (mut generator, mut last) = (KubernetesGenerator::new().provider(PROVIDER), None);
        for crd in manifests::objects(sources).filter(|it| it.is_definition()) {
            let served = catalog::define(&mut generator, &crd.place.file, &crd.node);
            if served.map_err(|fault| manifests::placed(&crd.place, fault))? > 0 {
                last = Some(&crd.place);
            }
        }
        if let Some(place) = last {
            let (files, catalog) = catalog::generate(&generator).map_err(|it| place.error(it))?;
            types.generated = files;
            types.add(catalog, CUSTOM);
        }
        Ok(types)
    }

    /// Gives each kind that has no type one with the top-level fields that its objects have.
    pub fn add_untyped(&mut self, sources: &[Source]) {
        let mut unknown = BTreeMap::<_, BTreeSet<&str>>::new();
        for object in manifests::objects(sources).filter(|it| self.kind(it).is_none()) {
            let keys = object.body.entries().iter().map(|(key, _)| &**key);
            let known = unknown.entry((object.api_version.clone(), object.kind.clone()));
            known
                .or_default()
                .extend(keys.filter(|it| !matches!(*it, "" | "metadata")));
        }
        let mut names = Namespace::default();
        for ((api_version, kind), keys) in unknown {
            let path = format!("{UNTYPED}{}", names.structure(pascal(&kind)));
            let keys = Vec::from_iter(["metadata"].into_iter().chain(keys));
            let members = keys
                .iter()
                .zip(fields(&keys))
                .map(|(name, ident)| match *name {
                    "metadata" => required(name, Shape::Struct(OBJECT_META.to_owned())),
                    _ => Member {
                        ident,
                        ..optional(name, Shape::Any)
                    },
                });
            self.structs.insert(path.clone(), members.collect());
            // Nobody knows, so its objects keep their namespaces as they are.
            self.add_kind(KindEntry {
                api_version,
                kind,
                path,
                is_namespaced: false,
            });
        }
    }

    pub fn kind(&self, object: &Object) -> Option<&KindEntry> {
        self.kinds
            .get(&(object.api_version.clone(), object.kind.clone()))
    }

    pub fn untyped_kinds(&self) -> impl Iterator<Item = &KindEntry> {
        self.kinds
            .values()
            .filter(|it| it.path.starts_with(UNTYPED))
    }

    /// The type of a whole object.
    pub fn shape(&self, object: &Object) -> Shape {
        self.kind(object)
            .map_or(Shape::Any, |it| Shape::Struct(it.path.clone()))
    }

    pub fn members(&self, path: &str) -> &[Member] {
        let path = self.aliases.get(path).map_or(path, String::as_str);
        self.structs.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn member(&self, path: &str, name: &str) -> Option<&Member> {
        self.members(path).iter().find(|it| it.name == name)
    }

    /// The type of the entry `key`, in a value of the type `shape`.
    pub fn entry<'a>(&'a self, shape: &'a Shape, key: &str) -> &'a Shape {
        match shape {
            Shape::Struct(path) => self.member(path, key).map_or(&Shape::Any, |it| &it.shape),
            _ => item(shape),
        }
    }

    fn add_kind(&mut self, kind: KindEntry) {
        let key = (kind.api_version.clone(), kind.kind.clone());
        self.kinds.entry(key).or_insert(kind);
    }

    fn add(&mut self, catalog: Catalog, module: &str) {
        for mut kind in catalog.kinds {
            kind.path.insert_str(0, module);
            self.add_kind(kind);
        }
        for (path, mut members) in catalog.structs {
            members
                .iter_mut()
                .for_each(|it| move_into(module, &mut it.shape));
            self.structs.insert(format!("{module}{path}"), members);
        }
        for (path, target) in catalog.aliases {
            self.aliases
                .insert(format!("{module}{path}"), format!("{module}{target}"));
        }
    }

    /// iac-core has these two by hand.
    fn add_metadata(&mut self) {
        let list = |item| Shape::List(Box::new(item));
        let metadata = [
            ("name", Shape::String),
            ("namespace", Shape::String),
            ("generateName", Shape::String),
            ("labels", Shape::Map(Box::new(Shape::String))),
            ("annotations", Shape::Map(Box::new(Shape::String))),
            ("finalizers", list(Shape::String)),
            (
                "ownerReferences",
                list(Shape::Struct(OWNER_REFERENCE.to_owned())),
            ),
        ];
        let metadata = metadata.map(|(name, shape)| optional(name, shape));
        self.structs.insert(OBJECT_META.to_owned(), metadata.into());
        let owner = ["apiVersion", "kind", "name", "uid"].map(|it| required(it, Shape::String));
        let flags = ["blockOwnerDeletion", "controller"].map(|it| optional(it, Shape::Bool));
        self.structs
            .insert(OWNER_REFERENCE.to_owned(), [&owner[..], &flags].concat());
    }
}

/// The type of what is in a collection.
pub fn item(shape: &Shape) -> &Shape {
    match shape {
        Shape::List(item) | Shape::Map(item) => item,
        _ => &Shape::Any,
    }
}

/// The cargo feature that the type at `path` needs. Each group that has kinds has one of its name.
pub fn feature(path: &str) -> Option<&'static str> {
    let (wanted, _) = path.strip_prefix(BUILT_IN)?.split_once("::")?;
    let groups = CATALOG
        .kinds
        .iter()
        .filter_map(|it| it.path.split_once("::"));
    groups.map(|(group, _)| group).find(|it| *it == wanted)
}

/// The last part of a path.
pub fn type_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

fn move_into(module: &str, shape: &mut Shape) {
    match shape {
        Shape::List(item) | Shape::Map(item) => move_into(module, item),
        Shape::Struct(path) if path != OBJECT_META => path.insert_str(0, module),
        _ => {}
    }
}

fn optional(name: &str, shape: Shape) -> Member {
    Member {
        name: name.to_owned(),
        ident: Namespace::default().value(name),
        shape,
        is_required: false,
        is_secret: false,
    }
}

fn required(name: &str, shape: Shape) -> Member {
    Member {
        is_required: true,
        ..optional(name, shape)
    }
}
