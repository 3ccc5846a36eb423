//! A made-up value for every argument and block in a schema, written without the generator's help.

use serde_json::{Map, Value, json};

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// Makes values that all differ, so that a set keeps its items and a mix-up shows.
#[derive(Default)]
pub struct Samples {
    count: u64,
}

impl Samples {
    pub fn block(&mut self, block: &Value) -> Value {
        let mut body = Map::new();
        for (name, attribute) in entries(&block["attributes"]) {
            if attribute["required"] != true && attribute["optional"] != true {
                continue;
            }
            let value = match attribute.get("nested_type") {
                Some(nested) => self.nested(nested, nested),
                None => self.argument(name, &attribute["type"]),
            };
            body.insert(name.clone(), value);
        }
        for (name, nested) in entries(&block["block_types"]) {
            body.insert(name.clone(), self.nested(nested, &nested["block"]));
        }
        body.into()
    }

    fn nested(&mut self, nesting: &Value, block: &Value) -> Value {
        let count = nesting["min_items"].as_u64().unwrap_or(0).max(1);
        match nesting["nesting_mode"].as_str().unwrap() {
            "single" | "group" => self.block(block),
            "map" => json!({ "Key": self.block(block) }),
            _ => (0..count).map(|_| self.block(block)).collect(),
        }
    }

    fn argument(&mut self, name: &str, ty: &Value) -> Value {
        // With any other values for these, `aws_dynamodb_table` crashes its provider.
        match (name, ty.as_str()) {
            ("attribute_type", Some("string")) => "S".into(),
            ("key_type", Some("string")) => "HASH".into(),
            _ => self.value(ty),
        }
    }

    fn value(&mut self, ty: &Value) -> Value {
        self.count += 1;
        match ty.as_str().or(ty[0].as_str()).unwrap() {
            "string" => format!("v{}", self.count).into(),
            "number" => self.count.into(),
            "bool" => self.count.is_multiple_of(2).into(),
            "dynamic" => json!({ "key": self.count }),
            "list" | "set" => json!([self.value(&ty[1])]),
            "map" => json!({ "Key": self.value(&ty[1]) }),
            "object" => entries(&ty[1])
                .map(|(key, ty)| (key.clone(), self.value(ty)))
                .collect(),
            other => panic!("no sample for the type {other}"),
        }
    }
}
