//! The texts by which one object names another.

use serde_json::Value;

use super::State;

const ATTRIBUTES: [&str; 3] = ["id", "arn", "self_link"];
/// A shorter one could mean anything.
const SHORTEST: usize = 4;

impl State {
    pub fn identities(&self) -> impl Iterator<Item = &str> {
        let managed = self.instances().filter(|(of, _)| of.mode == "managed");
        managed.flat_map(|(_, instance)| identities_of(&instance.attributes))
    }

    /// The address and attributes of each object that was made from another stack's values.
    pub fn objects_that_read_stacks(&self) -> impl Iterator<Item = (String, &Value)> {
        let is_remote_state = |it: &String| it.starts_with("data.terraform_remote_state.");
        self.instances()
            .filter(move |(of, it)| {
                of.mode == "managed" && it.dependencies.iter().any(is_remote_state)
            })
            .map(|(of, instance)| (of.address(instance), &instance.attributes))
    }
}

pub(crate) fn identities_of(attributes: &Value) -> impl Iterator<Item = &str> {
    let texts = ATTRIBUTES
        .iter()
        .filter_map(|name| attributes[name].as_str());
    texts.filter(|text| text.len() >= SHORTEST)
}

pub(crate) fn strings_in(value: &Value) -> impl Iterator<Item = &str> {
    let mut pending = vec![value];
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                Value::String(text) => return Some(text.as_str()),
                Value::Array(items) => pending.extend(items),
                Value::Object(entries) => pending.extend(entries.values()),
                _ => {}
            }
        }
    })
}
