//! A signature without what no caller sees: ids, spellings of paths, and names of parameters.

use serde_json::{Map, Value, json};

use super::names::{Names, list, text};

#[derive(Clone)]
pub struct Shaper<'a> {
    pub krate: &'a Value,
    pub names: &'a Names,
    /// The generic parameters in scope, which are known by their position.
    parameters: Vec<&'a str>,
}

impl<'a> Shaper<'a> {
    pub fn new(krate: &'a Value, names: &'a Names) -> Self {
        let parameters = Vec::new();
        Self {
            krate,
            names,
            parameters,
        }
    }

    /// Enters a type, a trait, an `impl` or a function.
    pub fn within(&self, inner: &'a Value) -> Self {
        let declared = inner["generics"]["params"].as_array().into_iter().flatten();
        let mut shaper = self.clone();
        let names = declared.map(|parameter| text(&parameter["name"]));
        shaper.parameters.extend(names);
        shaper
    }

    pub fn shape(&self, value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| self.shape(item)).collect(),
            Value::Object(fields) if fields.contains_key("id") => {
                let name = self.names.of(self.krate, &fields["id"]);
                json!([name, self.shape(&value["args"])])
            }
            Value::Object(fields) => {
                let field = |(key, value): (&String, &Value)| (key.clone(), self.field(key, value));
                fields.iter().map(field).collect::<Map<_, _>>().into()
            }
            other => other.clone(),
        }
    }

    fn field(&self, key: &str, value: &Value) -> Value {
        let position = self.parameters.iter().position(|name| value == name);
        match (key, position) {
            ("generic" | "lifetime" | "name" | "outlives", Some(position)) => position.into(),
            ("sig", _) => {
                // Only `self` is more than a name: it allows the call with a dot.
                let input = |pair: &Value| json!([pair[0] == "self", self.shape(&pair[1])]);
                let inputs: Vec<_> = list(&value["inputs"]).iter().map(input).collect();
                json!([inputs, self.shape(&value["output"])])
            }
            _ => self.shape(value),
        }
    }
}
