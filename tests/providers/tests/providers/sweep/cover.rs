//! A small instance that still has every field of every shape in a type.
//!
//! Blocks with equal schemas have one shape, and share one generated struct.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Value, json};

use super::sample::entries;

/// The distinct blocks of a schema.
#[derive(Default)]
struct Shapes<'a> {
    all: Vec<Shape<'a>>,
    by_description: HashMap<String, usize>,
}

struct Shape<'a> {
    /// Where it is first met.
    path: String,
    schema: &'a Value,
    blocks: BTreeMap<&'a str, usize>,
}

impl<'a> Shapes<'a> {
    fn intern(&mut self, schema: &'a Value, path: String) -> usize {
        let mut description = schema["attributes"].to_string();
        let mut blocks = BTreeMap::new();
        for (name, nested) in entries(&schema["block_types"]) {
            let shape = self.intern(&nested["block"], format!("{path}{name}."));
            let [mode, min, max] = ["nesting_mode", "min_items", "max_items"].map(|k| &nested[k]);
            assert_ne!(mode, "map", "a map of blocks is not provided for");
            description += &format!("{name} {mode} {min} {max} {shape};");
            blocks.insert(name.as_str(), shape);
        }
        *self.by_description.entry(description).or_insert_with(|| {
            self.all.push(Shape {
                path,
                schema,
                blocks,
            });
            self.all.len() - 1
        })
    }

    /// A shape that was met before keeps only the blocks that it requires.
    fn prune(&self, shape: usize, value: &Value, met: &mut HashSet<usize>) -> Value {
        if let Value::Array(items) = value {
            return items.iter().map(|it| self.prune(shape, it, met)).collect();
        }
        let is_first = met.insert(shape);
        let Shape { schema, blocks, .. } = &self.all[shape];
        let mut kept = json!({});
        for (name, value) in entries(value) {
            let is_required = schema["block_types"][name]["min_items"].as_u64() > Some(0);
            match blocks.get(name.as_str()) {
                None => kept[name] = value.clone(),
                Some(nested) if is_first || is_required => {
                    kept[name] = self.prune(*nested, value, met);
                }
                Some(_) => {}
            }
        }
        kept
    }

    fn find_set(&self, shape: usize, value: &Value, set: &mut HashSet<(usize, String)>) {
        for item in value.as_array().into_iter().flatten() {
            self.find_set(shape, item, set);
        }
        for (name, value) in entries(value) {
            set.insert((shape, name.clone()));
            if let Some(nested) = self.all[shape].blocks.get(name.as_str()) {
                self.find_set(*nested, value, set);
            }
        }
    }
}

/// The cover within `sample`, which has every block of `schema`.
pub fn of(schema: &Value, sample: &Value) -> Value {
    let mut shapes = Shapes::default();
    let root = shapes.intern(schema, String::new());
    shapes.prune(root, sample, &mut HashSet::new())
}

/// The arguments and blocks of the shapes in `schema` that `instance` has nowhere.
pub fn lacks(schema: &Value, instance: &Value) -> Vec<String> {
    let (mut shapes, mut set) = (Shapes::default(), HashSet::new());
    let root = shapes.intern(schema, String::new());
    shapes.find_set(root, instance, &mut set);
    let mut lacking = Vec::new();
    for (number, shape) in shapes.all.iter().enumerate() {
        let arguments = entries(&shape.schema["attributes"])
            .filter(|(_, it)| it["required"] == true || it["optional"] == true);
        let fields = arguments.chain(entries(&shape.schema["block_types"]));
        let unset = fields.filter(|(name, _)| !set.contains(&(number, name.to_string())));
        lacking.extend(unset.map(|(name, _)| format!("{}{name}", shape.path)));
    }
    lacking
}

#[test]
fn a_repeated_shape_is_filled_once_and_a_gap_is_found() {
    let nested = |block: &Value| json!({ "nesting_mode": "list", "block": block });
    let leaf = json!({ "attributes": { "x": { "type": "number", "optional": true } } });
    let branch = json!({ "block_types": { "leaf": nested(&leaf) } });
    let schema = json!({ "block_types": { "a": nested(&branch), "b": nested(&branch) } });

    let cover = of(&schema, &super::Samples::default().block(&schema));
    assert_eq!(cover, json!({ "a": [{ "leaf": [{ "x": 1 }] }], "b": [{}] }));
    assert_eq!(lacks(&schema, &cover), [""; 0]);
    let with_gaps = json!({ "b": { "leaf": {} } });
    assert_eq!(lacks(&schema, &with_gaps), ["a.leaf.x", "a"]);
}
