//! Gives shapes their Rust names and places within one file.
//!
//! The type of `rule.action.block` is `rule::action::Block`. A path decides its own name, so
//! nothing that a newer provider adds can rename it. The shortest path to a shape gets the struct,
//! and the others get aliases. So does a path whose struct an earlier file has under the same name.

use std::collections::{HashMap, VecDeque};
use std::mem::take;

use super::shared::{Place, Places, Shared, StructId};
use super::{ShapeId, Shapes};
use crate::rule::StructRules;
use crate::rust::doc;
use crate::rust::model::{Item, Struct};
use crate::rust::names::{self, Namespace};

/// Paths up to this long have names of their own. Deeper shapes share one module.
const NAMED_LEVELS: usize = 4;
const TOP: usize = 0;

/// A struct at the top of the file, complete but for its fields.
pub(crate) struct Root {
    pub shape: ShapeId,
    /// `PascalCase`. It gets a trailing `_` if it is taken.
    pub name: String,
    pub doc: String,
    pub derive: &'static str,
    pub attributes: Vec<String>,
    /// What to call a module for its nested types, if they are not to stand beside it.
    pub module: Option<String>,
}

#[derive(Default)]
struct Module {
    path: Vec<String>,
    doc: String,
    names: Namespace,
    items: Vec<Item>,
    children: Vec<usize>,
}

/// Where a shape's struct is.
#[derive(Clone)]
struct Home {
    module: usize,
    name: String,
    /// The module that has its nested types.
    nested: Option<usize>,
}

/// A struct that is named and waits for its fields.
struct Pending {
    shape: ShapeId,
    home: Home,
    path: Vec<String>,
    item: Struct,
}

pub(crate) struct Layout<'a> {
    shapes: &'a Shapes,
    shared: Option<&'a mut Shared>,
    rules: Option<&'a HashMap<StructId, StructRules>>,
    /// This file's, and stand-ins for those of other files that it refers to.
    modules: Vec<Module>,
    deep: Option<usize>,
    homes: HashMap<ShapeId, Home>,
    /// The same by path, with the shapes inside those of other files.
    places: Places,
    /// The members whose structs are in this file.
    defined: Vec<(ShapeId, String)>,
    /// The length of the shortest path to each shape.
    levels: HashMap<ShapeId, usize>,
    /// First in, first out: the shortest path finds a shape first.
    pending: VecDeque<Pending>,
}

impl<'a> Layout<'a> {
    pub fn new(shapes: &'a Shapes) -> Self {
        Self {
            shapes,
            shared: None,
            rules: None,
            modules: vec![Module::default()],
            deep: None,
            homes: HashMap::new(),
            places: Places::new(),
            defined: Vec::new(),
            levels: HashMap::new(),
            pending: VecDeque::new(),
        }
    }

    /// For the module at `path`, which takes structs from `shared` and adds its own.
    pub fn sharing(shapes: &'a Shapes, shared: &'a mut Shared, path: Vec<String>) -> Self {
        let mut layout = Self::new(shapes);
        layout.shared = Some(shared);
        layout.modules[TOP].path = path;
        layout
    }

    /// Has the structs' fields state these rules.
    pub fn with_rules(mut self, rules: &'a HashMap<StructId, StructRules>) -> Self {
        self.rules = Some(rules);
        self
    }

    /// Adds a struct, and returns the name that it got.
    pub fn root(&mut self, root: Root) -> String {
        let name = self.modules[TOP].names.structure(root.name);
        let nested = match &root.module {
            Some(module) => self.nested_module(root.shape, TOP, module, &name),
            None => Some(TOP),
        };
        self.pending.push_back(Pending {
            shape: root.shape,
            home: Home {
                module: TOP,
                name: name.clone(),
                nested,
            },
            path: Vec::new(),
            item: Struct {
                name: name.clone(),
                doc: root.doc,
                derive: root.derive,
                attributes: root.attributes,
                fields: Vec::new(),
            },
        });
        name
    }

    /// Adds the struct of a `member` of other files, in a module that is named after its fields.
    pub fn common(&mut self, shape: ShapeId, member: &str) {
        if !self.homes.contains_key(&shape) && self.is_leaf(shape) {
            let fields = self.shapes.members(shape).iter().map(|it| it.name.as_str());
            let name = fields.collect::<Vec<_>>().join("_");
            let doc = format!("One form of {}.", doc::code(member));
            let module = self.add_module(TOP, &name, doc);
            self.name(shape, module, vec![member.to_owned()], &mut Vec::new());
        }
    }

    /// The roots and every type that they need.
    pub fn finish(mut self) -> Vec<Item> {
        self.define_all();
        if let Some(shared) = &mut self.shared {
            shared.add(take(&mut self.defined), take(&mut self.places));
        }
        self.take_items(TOP)
    }

    /// The struct of each nested shape, whether this file or an earlier one has it.
    pub fn structs(&mut self) -> HashMap<ShapeId, StructId> {
        self.define_all();
        let id = |place: &Place| (place.module.clone(), place.name.clone());
        self.places
            .iter()
            .map(|(shape, place)| (*shape, id(place)))
            .collect()
    }

    /// The path of each nested struct, from the file's top.
    pub fn paths(mut self) -> HashMap<ShapeId, String> {
        self.define_all();
        let path = |place: Place| [place.module, vec![place.name]].concat().join("::");
        self.places
            .into_iter()
            .map(|(shape, place)| (shape, path(place)))
            .collect()
    }

    fn define_all(&mut self) {
        self.levels = self
            .shapes
            .levels(self.pending.iter().map(|root| root.shape));
        while let Some(pending) = self.pending.pop_front() {
            self.define(pending);
        }
    }

    fn define(&mut self, mut pending: Pending) {
        let members = self.shapes.members(pending.shape);
        let wire_names: Vec<_> = members.iter().map(|member| member.name.as_str()).collect();
        let mut aliases = Vec::new();
        for (member, name) in members.iter().zip(names::fields(&wire_names)) {
            let ty = member.ty.with_name(|&shape| {
                let path = [&pending.path[..], std::slice::from_ref(&member.name)].concat();
                let (module, name) = match pending.home.nested {
                    Some(module) => (module, self.name(shape, module, path, &mut aliases)),
                    None => self.name_deep(shape, path),
                };
                self.path(pending.home.module, module, Some(&name))
            });
            pending.item.fields.push(member.field(name, ty));
        }
        let id = (
            self.modules[pending.home.module].path.clone(),
            pending.home.name,
        );
        if let Some(rules) = self.rules.and_then(|rules| rules.get(&id)) {
            rules.write(members, &mut pending.item.fields);
        }
        let item = Item::Struct(pending.item);
        self.modules[pending.home.module].items.push(item);
        if let Some(nested) = pending.home.nested {
            self.modules[nested].items.extend(aliases);
        }
    }

    /// Names the type at `path` in `module`: a new struct, or an alias if the shape has one.
    fn name(
        &mut self,
        shape: ShapeId,
        module: usize,
        path: Vec<String>,
        aliases: &mut Vec<Item>,
    ) -> String {
        let member = &path[path.len() - 1];
        let name = self.struct_name(module, member);
        let wants_module = path.len() < NAMED_LEVELS;
        let Some(home) = self.home(shape, &path) else {
            let nested = wants_module
                .then(|| self.nested_module(shape, module, member, &name))
                .flatten();
            let home = Home {
                module,
                name: name.clone(),
                nested,
            };
            self.settle(shape, home, path);
            return name;
        };
        aliases.push(Item::StructAlias {
            name: name.clone(),
            doc: contents(&path),
            module: self.path(module, home.module, None),
            target: home.name,
        });
        if let Some(nested) = home.nested.filter(|_| wants_module) {
            aliases.push(Item::ModuleAlias {
                name: self.modules[module].names.module(member),
                target: self.path(module, nested, None),
            });
        }
        name
    }

    fn name_deep(&mut self, shape: ShapeId, path: Vec<String>) -> (usize, String) {
        if let Some(home) = self.home(shape, &path) {
            return (home.module, home.name);
        }
        let doc = "Types more than four levels deep. Their names may change with the schema.";
        let module = match self.deep {
            Some(module) => module,
            None => self.add_module(TOP, "deeply_nested", doc.to_owned()),
        };
        self.deep = Some(module);

        let member = &path[path.len() - 1];
        let names = &mut self.modules[module].names;
        let mut candidate = member.clone();
        for number in 2.. {
            // The `#` keeps this record apart from the names themselves.
            if names.reserve(&format!("#{}", names::pascal(&candidate))) {
                break;
            }
            candidate = format!("{member}_{number}");
        }
        let name = self.struct_name(module, &candidate);
        let home = Home {
            module,
            name: name.clone(),
            nested: None,
        };
        self.settle(shape, home, path);
        (module, name)
    }

    /// The struct that can stand for `shape` at `path`, in this file or an earlier one.
    fn home(&mut self, shape: ShapeId, path: &[String]) -> Option<Home> {
        if let Some(home) = self.homes.get(&shape) {
            return Some(home.clone());
        }
        if !self.places.contains_key(&shape) {
            let borrowed = self.borrow(shape, path.last()?)?;
            self.places.extend(borrowed);
        }
        let place = self.places.get(&shape)?.clone();
        let mut stand_in = |path| {
            self.modules.push(Module {
                path,
                ..Module::default()
            });
            self.modules.len() - 1
        };
        let home = Home {
            module: stand_in(place.module),
            name: place.name,
            nested: place.nested.map(stand_in),
        };
        self.homes.insert(shape, home.clone());
        Some(home)
    }

    /// An earlier file's structs for `shape` and all inside it. Each must suit this file, in which
    /// a shape has one struct and the types inside it have names.
    fn borrow(&self, shape: ShapeId, member: &str) -> Option<Places> {
        let mut files = self.shared.as_ref()?.files_with(shape, member).iter();
        files.find_map(|file| {
            let suitable = |inner: ShapeId| {
                let place = file.get(&inner)?;
                let agrees = self.places.get(&inner).is_none_or(|own| own == place);
                (agrees && place.level <= *self.levels.get(&inner)?).then(|| (inner, place.clone()))
            };
            let inside = self.shapes.levels([shape]);
            inside.into_keys().map(suitable).collect()
        })
    }

    fn struct_name(&mut self, module: usize, member: &str) -> String {
        let mut name = names::pascal(member);
        // Step aside even with no `image` beside `image_builder`, for a newer schema may add one.
        let companion = |end| name.strip_suffix(end).is_some_and(|rest| !rest.is_empty());
        if companion("Builder") || companion("Handle") {
            name.push('_');
        }
        self.modules[module].names.structure(name)
    }

    fn settle(&mut self, shape: ShapeId, home: Home, path: Vec<String>) {
        self.homes.insert(shape, home.clone());
        let path_of = |module: usize| self.modules[module].path.clone();
        let place = Place {
            module: path_of(home.module),
            name: home.name.clone(),
            nested: home.nested.map(path_of),
            level: if self.is_leaf(shape) {
                1
            } else {
                path.len().min(NAMED_LEVELS)
            },
        };
        self.places.insert(shape, place);
        self.defined
            .extend(path.last().map(|member| (shape, member.clone())));
        let item = Struct {
            name: home.name.clone(),
            doc: contents(&path),
            derive: "Block",
            attributes: Vec::new(),
            fields: Vec::new(),
        };
        self.pending.push_back(Pending {
            shape,
            home,
            path,
            item,
        });
    }

    /// A module for the types inside `shape`, if there are any.
    fn nested_module(
        &mut self,
        shape: ShapeId,
        parent: usize,
        name: &str,
        owner: &str,
    ) -> Option<usize> {
        (!self.is_leaf(shape))
            .then(|| self.add_module(parent, name, format!("The types inside [`{owner}`].")))
    }

    fn is_leaf(&self, shape: ShapeId) -> bool {
        let mut members = self.shapes.members(shape).iter();
        members.all(|member| member.ty.named().is_none())
    }

    fn add_module(&mut self, parent: usize, name: &str, doc: String) -> usize {
        let index = self.modules.len();
        let parent = &mut self.modules[parent];
        parent.children.push(index);
        let mut path = parent.path.clone();
        path.push(parent.names.module(name));
        self.modules.push(Module {
            path,
            doc,
            ..Module::default()
        });
        index
    }

    /// The relative path from inside one module to another, or to an item of it.
    fn path(&self, from: usize, to: usize, item: Option<&str>) -> String {
        let (from, to) = (&self.modules[from].path, &self.modules[to].path);
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let mut parts = vec!["super"; from.len() - shared];
        parts.extend(to[shared..].iter().map(String::as_str));
        parts.extend(item);
        parts.join("::")
    }

    fn take_items(&mut self, index: usize) -> Vec<Item> {
        let mut items = take(&mut self.modules[index].items);
        items.sort_by_key(|item| !matches!(item, Item::Struct(_)));
        for child in take(&mut self.modules[index].children) {
            let module = &mut self.modules[child];
            items.push(Item::Module {
                name: module.path.pop().unwrap_or_default(),
                doc: take(&mut module.doc),
                items: self.take_items(child),
            });
        }
        items
    }
}

fn contents(path: &[String]) -> String {
    format!("The contents of {}.", doc::code(&path.join(".")))
}
