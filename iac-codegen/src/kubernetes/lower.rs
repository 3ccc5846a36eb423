//! The structs of one group version.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::KubernetesGenerator;
use super::catalog::{Catalog, KindEntry, Member, Shape};
use super::rules::Loosest;
use super::schema::{Definition, OBJECT_META, Property, Schema};
use crate::rule::Rule;
use crate::rust::doc;
use crate::rust::model::{Field, Item, Struct, Type, key_value};
use crate::rust::names::{self, Namespace};

const RUNTIME: &str = "iac_core::kubernetes";

/// Where a definition's struct is, and what it is called.
pub(super) struct Placed {
    /// `group::version`
    pub module: String,
    pub name: String,
    pub list: Option<String>,
    /// Otherwise it is only ever in a `status`, and needs no setters.
    pub is_settable: bool,
}

pub(super) struct Lowering<'a> {
    options: &'a KubernetesGenerator,
    placed: &'a BTreeMap<&'a str, Placed>,
    module: &'a str,
    types: Namespace,
    items: Vec<Item>,
    catalog: &'a mut Catalog,
    /// The unnamed objects of the current definition. A CRD spells each out wherever it is used.
    shapes: HashMap<(&'a [Property], bool), String>,
    rules: Loosest<'a>,
}

/// The struct that a field is in.
#[derive(Clone, Copy)]
struct Owner<'a> {
    definition: &'a Definition,
    name: &'a str,
    is_kind: bool,
    is_settable: bool,
}

impl<'a> Lowering<'a> {
    pub fn new(
        options: &'a KubernetesGenerator,
        placed: &'a BTreeMap<&'a str, Placed>,
        module: &'a str,
        types: Namespace,
        catalog: &'a mut Catalog,
    ) -> Self {
        Self {
            options,
            placed,
            module,
            types,
            items: Vec::new(),
            catalog,
            shapes: HashMap::new(),
            rules: Loosest::default(),
        }
    }

    pub fn items(mut self, members: &[&'a Definition]) -> Vec<Item> {
        for definition in members {
            self.shapes.clear();
            self.rules = Loosest::default();
            self.rules
                .add(&definition.schema, definition.kind.is_some());
            let references = definition.schema.references().into_iter();
            for id in references.filter(|id| !self.placed.contains_key(id)) {
                self.rules
                    .add(self.target(id).unwrap_or(&Schema::Any), false);
            }
            self.definition(definition);
        }
        self.items
    }

    fn definition(&mut self, definition: &'a Definition) {
        let (Schema::Object(properties), Some(placed)) =
            (&definition.schema, self.placed.get(definition.id.as_str()))
        else {
            return;
        };
        let name = doc::code(&definition.name);
        let (title, mut attributes) = match &definition.kind {
            Some(kind) => (
                format!("The kind {name} of {}.", doc::code(&kind.api_version)),
                vec![
                    key_value("api_version", &kind.api_version),
                    key_value("kind", &definition.name),
                ],
            ),
            None => (format!("The API's {name}."), Vec::new()),
        };
        self.catalog
            .kinds
            .extend(definition.kind.iter().map(|kind| KindEntry {
                api_version: kind.api_version.clone(),
                kind: definition.name.clone(),
                path: format!("{}::{}", self.module, placed.name),
                is_namespaced: kind.is_namespaced,
            }));
        let is_kind = definition.kind.is_some();
        let provider = self.options.provider.iter().filter(|_| is_kind);
        attributes.extend(provider.map(|path| format!("provider = {path}")));
        let owner = Owner {
            definition,
            name: &placed.name,
            is_kind,
            is_settable: placed.is_settable,
        };
        let doc = self.doc(&title, &definition.description);
        self.structure(owner, doc, attributes, properties);
        self.items
            .extend(placed.list.iter().map(|list| Item::Alias {
                name: list.clone(),
                doc: format!("Reads many objects of the kind [`{}`].", placed.name),
                target: format!("{RUNTIME}::List<{}>", placed.name),
            }));
    }

    fn structure(
        &mut self,
        owner: Owner<'_>,
        doc: String,
        mut attributes: Vec<String>,
        properties: &'a [Property],
    ) {
        let position = self.items.len();
        let wire_names: Vec<_> = properties.iter().map(|it| it.name.as_str()).collect();
        let names = names::fields(&wire_names);
        if names.iter().any(|name| name.contains('_')) {
            attributes.push(key_value("rename_all", "camelCase"));
        }
        let fields = names
            .into_iter()
            .zip(properties)
            .zip(self.rules.of(properties));
        let fields =
            fields.map(|((name, property), rule)| self.field(owner, name, property, &rule));
        let item = Struct {
            name: owner.name.to_owned(),
            doc,
            derive: if owner.is_kind { "Resource" } else { "Block" },
            attributes,
            fields: fields.collect(),
        };
        self.items.insert(position, Item::Struct(item));
    }

    fn field(
        &mut self,
        mut owner: Owner<'_>,
        name: String,
        property: &'a Property,
        rule: &Rule,
    ) -> Field {
        owner.is_settable &= !(owner.is_kind && property.name == "status");
        let mut ty = self.ty(owner, &property.name, &property.schema, 0);
        let mut is_required = property.is_required && owner.is_settable;
        if self.holds(&property.schema, owner.definition) {
            ty = Type::Named(format!("Box<{ty}>"));
            is_required = false;
        }
        let flags = [
            ("required", is_required && ty.inner().is_some()),
            ("computed", !owner.is_settable),
            ("object", self.is_struct(&property.schema)),
            ("sensitive", property.is_secret),
        ];
        let flags = flags.iter().filter(|(_, is_set)| *is_set);
        let mut attributes: Vec<_> = flags.map(|(flag, _)| (*flag).to_owned()).collect();
        if owner.is_settable && matches!(ty, Type::List(_)) {
            let bounds = [("min", property.min_items), ("max", property.max_items)];
            attributes.extend(bounds.into_iter().filter_map(|(side, count)| {
                Some(format!("{side}_items = {}", u32::try_from(count?).ok()?))
            }));
        }
        if owner.is_settable {
            let member = Member {
                name: property.name.clone(),
                ident: name.clone(),
                shape: self.shape(&ty),
                is_required,
                is_secret: property.is_secret,
            };
            let path = format!("{}::{}", self.module, owner.name);
            self.catalog.structs.entry(path).or_default().push(member);
        }
        if camel_case(&name) != property.name {
            attributes.push(key_value("rename", &property.name));
        }
        let choices: Vec<_> = property.choices.iter().map(|it| doc::code(it)).collect();
        // A rule says what is allowed. The values of a field that is only read are still worth knowing.
        let has_list = owner.is_settable && !rule.one_of.is_empty();
        let title = match choices.is_empty() || has_list {
            true => doc::code(&property.name),
            false => format!("{}: {}", doc::code(&property.name), choices.join(", ")),
        };
        let is_number = *ty.innermost() != Type::String;
        let mut field = Field {
            name,
            doc: self.doc(&title, &property.description),
            attributes,
            ty: if is_required { ty } else { ty.optional() },
        };
        if owner.is_settable {
            rule.write(&mut field, is_number);
        }
        field
    }

    /// `hops` counts the definitions passed that are no struct: only they can go round forever.
    fn ty(&mut self, owner: Owner<'_>, field: &str, schema: &'a Schema, hops: usize) -> Type {
        let runtime = |name| Type::Named(format!("{RUNTIME}::{name}"));
        match schema {
            Schema::String => Type::String,
            Schema::Bool => Type::Bool,
            Schema::Int32 => Type::Named("i32".to_owned()),
            Schema::Int64 => Type::Named("i64".to_owned()),
            Schema::Number => Type::Number,
            Schema::IntOrString => runtime("IntOrString"),
            Schema::Quantity => runtime("Quantity"),
            Schema::Any => Type::Any,
            Schema::List(item) => self.ty(owner, field, item, hops).list(),
            Schema::Map(item) => self.ty(owner, field, item, hops).map(),
            Schema::Object(properties) => Type::Named(self.unnamed(owner, field, properties)),
            Schema::Reference(id) if id == OBJECT_META => runtime("ObjectMeta"),
            Schema::Reference(id) => match (self.placed.get(id.as_str()), self.target(id)) {
                (Some(it), _) if it.module == self.module => Type::Named(it.name.clone()),
                (Some(it), _) => Type::Named(format!("super::super::{}::{}", it.module, it.name)),
                (None, Some(target)) if hops == 0 => self.ty(owner, field, target, 1),
                (None, _) => Type::Any,
            },
        }
    }

    /// What [`ty`](Self::ty) wrote, for the catalog.
    fn shape(&self, ty: &Type) -> Shape {
        let name = match ty {
            Type::String => return Shape::String,
            Type::Bool => return Shape::Bool,
            Type::Number => return Shape::Number,
            Type::Any | Type::Untyped => return Shape::Any,
            Type::Option(inner) => return self.shape(inner),
            Type::List(item) | Type::Set(item) => return Shape::List(self.shape(item).into()),
            Type::Map(item) => return Shape::Map(self.shape(item).into()),
            Type::Named(name) => name.trim_start_matches("Box<").trim_end_matches('>'),
        };
        match (
            name.strip_prefix(RUNTIME),
            name.strip_prefix("super::super::"),
        ) {
            _ if name == "i32" => Shape::Int32,
            _ if name == "i64" => Shape::Int64,
            (Some("::IntOrString"), _) => Shape::IntOrString,
            (Some("::Quantity"), _) => Shape::Quantity,
            (Some(_), _) => Shape::Struct(name.to_owned()),
            (None, Some(path)) => Shape::Struct(path.to_owned()),
            (None, None) => Shape::Struct(format!("{}::{name}", self.module)),
        }
    }

    /// The name of an object that has none: its path. One seen before is an alias.
    fn unnamed(&mut self, owner: Owner<'_>, field: &str, properties: &'a [Property]) -> String {
        let stem = owner.name.trim_end_matches('_');
        let name = self
            .types
            .structure(format!("{stem}{}", names::pascal(field)));
        let doc = format!("{} in [`{}`].", doc::code(field), owner.name);
        let shape = (properties, owner.is_settable);
        if let Some(target) = self.shapes.get(&shape).cloned() {
            let path = |name| format!("{}::{name}", self.module);
            self.catalog.aliases.insert(path(&name), path(&target));
            let name = name.clone();
            self.items.push(Item::StructAlias {
                name,
                doc,
                module: String::new(),
                target,
            });
        } else {
            self.shapes.insert(shape, name.clone());
            let owner = Owner {
                name: &name,
                is_kind: false,
                ..owner
            };
            self.structure(owner, doc, Vec::new(), properties);
        }
        name
    }

    fn target(&self, id: &str) -> Option<&'a Schema> {
        Some(&self.options.definitions.get(id)?.0.schema)
    }

    fn is_struct(&self, schema: &Schema) -> bool {
        match schema {
            Schema::List(item) | Schema::Map(item) => self.is_struct(item),
            Schema::Object(_) => true,
            Schema::Reference(id) => id == OBJECT_META || self.placed.contains_key(id.as_str()),
            _ => false,
        }
    }

    /// Whether a value of `schema` holds a `definition` outside any collection, which needs a `Box`.
    fn holds(&self, schema: &Schema, definition: &Definition) -> bool {
        let (mut pending, mut seen) = (vec![schema], BTreeSet::new());
        while let Some(schema) = pending.pop() {
            match schema {
                Schema::Reference(id) if *id == definition.id => return true,
                Schema::Reference(id) if seen.insert(id) => pending.extend(self.target(id)),
                Schema::Object(properties) => {
                    pending.extend(properties.iter().map(|it| &it.schema))
                }
                _ => {}
            }
        }
        false
    }

    fn doc(&self, title: &str, description: &str) -> String {
        match self.options.omits_descriptions {
            true => title.to_owned(),
            false => doc::paragraphs(&[title, &doc::escape(description)]),
        }
    }
}

/// What the derive makes of a field under `rename_all = "camelCase"`.
fn camel_case(field: &str) -> String {
    let mut words = names::unraw(field).split('_');
    let mut name = words.next().unwrap_or_default().to_owned();
    for word in words.filter(|word| !word.is_empty()) {
        name += &word[..1].to_ascii_uppercase();
        name += &word[1..];
    }
    name
}
