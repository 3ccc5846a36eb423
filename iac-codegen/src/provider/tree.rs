//! The files of one provider: one for each type, and the modules that list them.

use std::collections::{BTreeMap, HashMap};

use super::identity::Identity;
use super::lower::Lowering;
use super::rules::Usage;
use super::schema::{Block, Provider, Schema};
use super::{ProviderGenerator, fixes, functions};
use crate::outline::Struct;
use crate::rule::StructRules;
use crate::rust::doc;
use crate::rust::model::{Item, SourceFile, key_value};
use crate::rust::names::{self, COMPANIONS, Namespace};
use crate::shape::{Layout, Member, Root, Shapes, Shared, StructId};
use crate::{Files, Result};

/// One of the kinds of type that a provider has.
pub(super) struct Kind {
    /// Its key in `#[tf(...)]`, and for all but resources the name of its module.
    pub key: &'static str,
    noun: &'static str,
    page: &'static str,
    pub schemas: fn(&Provider) -> &BTreeMap<String, Schema>,
}

pub(super) const KINDS: [Kind; 4] = [
    Kind {
        key: "resource",
        noun: "resource",
        page: "resources",
        schemas: |provider| &provider.resource_schemas,
    },
    Kind {
        key: "data",
        noun: "data source",
        page: "data-sources",
        schemas: |provider| &provider.data_source_schemas,
    },
    Kind {
        key: "ephemeral",
        noun: "ephemeral resource",
        page: "ephemeral-resources",
        schemas: |provider| &provider.ephemeral_resource_schemas,
    },
    Kind {
        key: "action",
        noun: "action",
        page: "actions",
        schemas: |provider| &provider.action_schemas,
    },
];

/// Modules beside the resources. They are kept free even where a provider has none of them yet.
const ROOT_MODULES: [&str; 6] = ["api", "data", "ephemeral", "func", "provider", TIMEOUTS];
/// The block that types of every service have.
const TIMEOUTS: &str = "timeouts";

/// A type's name in Terraform, its schema, its module and its struct.
type Named<'a> = (&'a String, &'a Block, String, String);

pub(super) struct Tree<'a> {
    options: &'a ProviderGenerator,
    identity: Identity<'a>,
    provider: &'a Provider,
    files: Files,
    lowering: Lowering,
    /// The structs that need no feature.
    common: Shared,
    /// For each feature, since a type cannot count on another feature being on.
    shared: HashMap<Option<&'static str>, Shared>,
    rules: HashMap<StructId, StructRules>,
    usages: Vec<Usage>,
}

/// The files, and what each type in them is made of.
pub(super) struct Built {
    pub files: Files,
    pub shapes: Shapes,
    pub usages: Vec<Usage>,
}

impl<'a> Tree<'a> {
    pub fn new(
        options: &'a ProviderGenerator,
        identity: Identity<'a>,
        provider: &'a Provider,
    ) -> Self {
        Self {
            options,
            identity,
            provider,
            files: Files::default(),
            lowering: Lowering::new(options.descriptions),
            common: Shared::default(),
            shared: HashMap::new(),
            rules: HashMap::new(),
            usages: Vec::new(),
        }
    }

    pub fn build(mut self, rules: HashMap<StructId, StructRules>) -> Result<Built> {
        self.rules = rules;
        let [resources, others @ ..] = &KINDS;
        let timeouts = self.timeouts();
        let mut items = vec![self.configuration()?];
        // First, so that a shared struct is in the module of a resource.
        let resources = self.types(resources, None)?;
        for kind in others {
            // A resource had the module `action` before there were actions.
            let is_taken = |it: &Item| matches!(it, Item::Child { name, .. } if name == kind.key);
            let end = if resources.iter().any(is_taken) {
                "_"
            } else {
                ""
            };
            let folder = format!("{}{end}", kind.key);
            let types = self.types(kind, Some(&folder))?;
            let doc = format!("The provider's {}s.", kind.noun);
            items.extend(self.module(&folder, &format!("{folder}/mod.rs"), doc, types));
        }
        let lowering = Lowering::new(self.options.descriptions);
        let functions = functions::items(&self.identity, &self.provider.functions, lowering)?;
        let doc = "The provider's functions.".to_owned();
        items.extend(self.module("func", "func.rs", doc, functions));
        items.extend(timeouts);
        items.extend(resources);

        let title = format!("Types for the provider {}.", self.identity.title());
        let root = SourceFile {
            origin: self.identity.source.to_owned(),
            doc: doc::paragraphs(&[&title, &self.identity.link("")]),
            allow: crate::rust::ALLOWED_LINTS.to_vec(),
            items,
        };
        self.files.insert("mod.rs", root.print());
        Ok(Built {
            files: self.files,
            shapes: self.lowering.shapes,
            usages: self.usages,
        })
    }

    fn write(&mut self, path: &str, doc: String, items: Vec<Item>) {
        let file = SourceFile {
            origin: self.identity.source.to_owned(),
            doc,
            allow: Vec::new(),
            items,
        };
        self.files.insert(path, file.print());
    }

    /// Writes a module unless it is empty, and gives its declaration.
    fn module(&mut self, name: &str, path: &str, doc: String, items: Vec<Item>) -> Option<Item> {
        (!items.is_empty()).then(|| {
            self.write(path, doc, items);
            Item::Child {
                name: name.to_owned(),
                feature: None,
                exports: Vec::new(),
            }
        })
    }

    /// Defines each form of that block once, and not once a feature.
    fn timeouts(&mut self) -> Option<Item> {
        self.options.feature?;
        let mut shapes = Vec::new();
        for kind in &KINDS {
            for (name, schema) in (kind.schemas)(self.provider) {
                let block = schema.block.block_types.get(TIMEOUTS);
                if let Some(block) = block.filter(|_| self.options.wants(kind, name)) {
                    // A fault in it is reported with its type.
                    let member = self.lowering.block(TIMEOUTS, block).ok();
                    shapes.extend(member.and_then(|member| member.ty.named().copied()));
                }
            }
        }
        let path = vec![TIMEOUTS.to_owned()];
        let mut layout = Layout::sharing(&self.lowering.shapes, &mut self.common, path);
        for shape in shapes {
            layout.common(shape, TIMEOUTS);
        }
        let items = layout.finish();
        let doc = "Blocks that types of many features share, and export as their own.".to_owned();
        self.module(TIMEOUTS, "timeouts.rs", doc, items)?;
        Some(Item::PrivateChild(TIMEOUTS.to_owned()))
    }

    fn configuration(&mut self) -> Result<Item> {
        let members = self.configuration_members()?;
        let mut attributes = vec![key_value("source", self.identity.source)];
        if let Some((name, source)) = &self.options.requirement {
            attributes = vec![key_value("source", source)];
            let is_implied = source.rsplit('/').next() == Some(name);
            attributes.extend((!is_implied).then(|| key_value("name", name)));
        }
        attributes.extend(self.identity.constraint().map(|v| key_value("version", &v)));
        let title = format!("The configuration of {}.", doc::code(self.identity.source));
        let name = self.identity.struct_name();
        let root = Root {
            shape: self.lowering.shapes.intern(members),
            name: name.clone(),
            doc: doc::paragraphs(&[&title, &self.identity.link("")]),
            derive: "Provider",
            attributes,
            module: None,
        };
        self.write_type(None, "provider", None, (root, None), None);
        Ok(Item::Child {
            name: "provider".to_owned(),
            feature: None,
            exports: COMPANIONS.map(|end| format!("{name}{end}")).to_vec(),
        })
    }

    fn write_type(
        &mut self,
        folder: Option<&str>,
        module: &str,
        feature: Option<&'static str>,
        (mut root, identity): (Root, Option<Root>),
        subject: Option<(&'static str, String)>,
    ) {
        let path: Vec<_> = folder
            .into_iter()
            .chain([module])
            .map(str::to_owned)
            .collect();
        let shared = self
            .shared
            .entry(feature)
            .or_insert_with(|| self.common.clone());
        let mut layout =
            Layout::sharing(&self.lowering.shapes, shared, path.clone()).with_rules(&self.rules);
        let shape = root.shape;
        let has_own_name = |it: &Root| it.name != root.name;
        let identity = identity.filter(has_own_name);
        root.attributes
            .extend(identity.iter().map(|it| format!("identity = {}", it.name)));
        let name = layout.root(root);
        if let Some(identity) = identity {
            layout.root(identity);
        }
        let mut structs = layout.structs();
        structs.insert(shape, (path, name.clone()));
        self.usages.push(Usage {
            subject,
            shape,
            structs,
        });
        let doc = format!("[`{name}`] and the types inside it.");
        let items = layout.finish();
        let folder = folder.map_or_else(String::new, |folder| format!("{folder}/"));
        self.write(&format!("{folder}{}.rs", names::unraw(module)), doc, items);
    }

    /// Writes the chosen types of one kind into `folder`, and gives their declarations.
    fn types(&mut self, kind: &Kind, folder: Option<&str>) -> Result<Vec<Item>> {
        let (named, mut exported) = self.names(kind, |_| true);
        let mut items = Vec::new();
        for (type_name, block, module, name) in named {
            if !self.options.wants(kind, type_name) {
                continue;
            }
            let defined = self.defined_name(&name);
            let feature = self.options.feature.and_then(|feature| feature(type_name));
            let members = members(kind, block, &mut self.lowering).map_err(|e| e.at(type_name))?;
            let up = if folder.is_none() { "" } else { "super::" };
            let root = Root {
                shape: self.lowering.shapes.intern(members),
                name: defined.clone(),
                doc: self.type_doc(kind, type_name, block, feature),
                derive: "Resource",
                attributes: vec![
                    key_value(kind.key, type_name),
                    format!("provider = {up}super::{}", self.identity.struct_name()),
                ],
                module: None,
            };
            // An engine that does not know the other kinds would refuse all the probes.
            let is_probed = matches!(kind.key, "resource" | "data");
            let subject = is_probed.then(|| (kind.key, type_name.clone()));
            let identity = self.import_identity(kind, type_name)?;
            self.write_type(folder, &module, feature, (root, identity), subject);
            items.push(Item::Child {
                name: module,
                feature: feature.map(str::to_owned),
                exports: exports(&name, &defined, &mut exported),
            });
        }
        Ok(items)
    }

    fn import_identity(&mut self, kind: &Kind, type_name: &str) -> Result<Option<Root>> {
        let schema = self.provider.resource_identity_schemas.get(type_name);
        let Some(schema) = schema.filter(|_| kind.key == "resource") else {
            return Ok(None);
        };
        let members = self
            .lowering
            .members(schema)
            .map_err(|it| it.at(type_name))?;
        Ok(Some(Root {
            shape: self.lowering.shapes.intern(members),
            name: "ImportIdentity".to_owned(),
            doc: format!(
                "What tells one {} from all others, for `import_by`.",
                doc::code(type_name)
            ),
            derive: "Block",
            attributes: Vec::new(),
            module: None,
        }))
    }

    /// The types of one kind whose short names `count`, and the names that they export.
    fn names(&self, kind: &Kind, counts: impl Fn(&str) -> bool) -> (Vec<Named<'a>>, Namespace) {
        let (mut modules, mut exported) = (Namespace::default(), Namespace::default());
        for name in ROOT_MODULES.iter().filter(|_| kind.key == "resource") {
            modules.reserve(name);
        }
        exported.structure(self.identity.struct_name());

        // Every type is named, chosen or not, so that a subset has the same names as the whole.
        let mut named = Vec::new();
        for (type_name, schema) in (kind.schemas)(self.provider) {
            let short = self.identity.short_name(type_name);
            if !counts(short) {
                continue;
            }
            let mut name = names::pascal(short);
            while !exported.reserve(&name) {
                name.push('_');
            }
            named.push((type_name, &schema.block, modules.file(short), name));
        }

        (named, exported)
    }

    /// `random_string` cannot be defined as `String`, but it can be exported so.
    fn defined_name(&self, name: &str) -> String {
        match names::is_reserved_type(name) {
            true => format!("{}{name}", names::pascal(self.identity.name)),
            false => name.to_owned(),
        }
    }

    /// The struct of a type, or without one that of the configuration. Its path starts in the root module.
    pub fn outline(mut self, wanted: Option<(&Kind, &str)>) -> Result<Option<Struct>> {
        let (members, path) = match wanted {
            None => (self.configuration_members()?, self.identity.struct_name()),
            Some((kind, wanted)) => {
                // Only a type with the same letters can take its name.
                let letters = |name: &str| name.bytes().filter(u8::is_ascii_alphanumeric).count();
                let own = letters(self.identity.short_name(wanted));
                let mut named = self.names(kind, |it| letters(it) == own).0.into_iter();
                let Some((_, block, _, name)) = named.find(|it| it.0 == wanted) else {
                    return Ok(None);
                };
                let path = match kind.key {
                    "resource" => self.defined_name(&name),
                    folder => format!("{folder}::{}", self.defined_name(&name)),
                };
                (members(kind, block, &mut self.lowering)?, path)
            }
        };
        let shape = self.lowering.shapes.intern(members);
        Ok(Some(Struct {
            path: Some(path),
            ..self.lowering.shapes.outline(shape, &|_| None)
        }))
    }

    fn configuration_members(&mut self) -> Result<Vec<Member>> {
        let mut members = self.lowering.members(&self.provider.provider.block)?;
        fixes::azurerm_needs_features(self.identity.name, &mut members);
        Ok(members)
    }

    fn type_doc(
        &self,
        kind: &Kind,
        type_name: &str,
        block: &Block,
        feature: Option<&str>,
    ) -> String {
        let mut title = format!("The {} {}.", doc::code(type_name), kind.noun);
        if block.deprecated {
            title.push_str(" Deprecated.");
        }
        title.extend(feature.map(|feature| format!(" Needs the feature `{feature}`.")));
        let page = format!("/{}/{}", kind.page, self.identity.short_name(type_name));
        doc::paragraphs(&[
            &title,
            &doc::escape(self.lowering.description(&block.description)),
            &self.identity.link(&page),
        ])
    }
}

fn members(kind: &Kind, block: &Block, lowering: &mut Lowering) -> Result<Vec<Member>> {
    let mut members = lowering.members(block)?;
    if kind.key == "resource" {
        fixes::id_is_read_only(block, &mut members);
    }
    Ok(members)
}

/// A type, with its builder and handle unless another type has their names.
fn exports(name: &str, defined: &str, exported: &mut Namespace) -> Vec<String> {
    let mut exports = Vec::new();
    for end in COMPANIONS {
        let item = format!("{defined}{end}");
        if item == name || exported.reserve(&item) {
            exports.push(item.clone());
        }
        if end.is_empty() && item != name {
            exports.push(format!("{item} as {name}"));
        }
    }
    exports
}
