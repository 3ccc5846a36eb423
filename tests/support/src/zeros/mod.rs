//! Sets each optional field of the workload, service, networking and RBAC kinds to its zero value,
//! in an object that is otherwise valid, and asks the server what it makes of that.

mod api;

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

pub use self::api::{Api, ApiKind, Item, Property};
use crate::Cluster;

/// One field at its zero value.
#[derive(Debug)]
pub struct Trial {
    /// The type that has the field.
    pub definition: String,
    /// The field.
    pub property: String,
    /// Where the field is in `object`, as a JSON pointer.
    pub pointer: String,
    /// A sample that the server accepts so, or else one that it refuses.
    pub object: Value,
    /// What the server would store, if it accepts any sample so.
    pub stored: Option<Value>,
}

/// A trial for each optional field of each type in the samples. Nothing is stored but the service
/// account that pods need.
pub fn try_all(cluster: &Cluster, api: &Api) -> Vec<Trial> {
    cluster
        .kubectl(&["create", "serviceaccount", "default"])
        .success();
    let samples = samples(api);
    let valid = accepted(cluster, samples.iter());
    let invalid = samples.iter().find(|it| !valid.contains_key(name(it)));
    assert!(invalid.is_none(), "the server refuses {invalid:?}");

    let mut candidates = BTreeMap::<_, Vec<Trial>>::new();
    let mut count = 0;
    for sample in &samples {
        let mut found = Vec::new();
        vary(api, sample, &api.kind_of(sample).definition, "", &mut found);
        for mut trial in found {
            count += 1;
            trial.object["metadata"]["name"] = format!("zero-{count}").into();
            // The server adds more to a pod than to a template of one.
            let is_pod = sample["kind"] == "Pod";
            let key = (trial.definition.clone(), trial.property.clone(), is_pod);
            candidates.entry(key).or_default().push(trial);
        }
    }
    // Most are accepted in the first sample that has them.
    let mut stored = accepted(cluster, candidates.values().map(|it| &it[0].object));
    let refused = candidates.values();
    let refused = refused.filter(|it| !stored.contains_key(name(&it[0].object)));
    let others = Vec::from_iter(refused.flat_map(|it| &it[1..]).map(|it| &it.object));
    stored.extend(accepted(cluster, others.into_iter()));
    let best = |mut trials: Vec<Trial>| {
        let is_stored = |it: &Trial| stored.contains_key(name(&it.object));
        let mut trial = trials.swap_remove(trials.iter().position(is_stored).unwrap_or(0));
        trial.stored = stored.get(name(&trial.object)).cloned();
        trial
    };
    candidates.into_values().map(best).collect()
}

/// The valid objects that the trials start from.
pub fn samples(api: &Api) -> Vec<Value> {
    let labels = json!({"app": "a"});
    let template = |more: &Value| {
        let mut spec = json!({"containers": [{"name": "c", "image": "a"}]});
        for (key, value) in more.as_object().into_iter().flatten() {
            spec[key] = value.clone();
        }
        json!({"metadata": {"labels": labels}, "spec": spec})
    };
    let (selector, job) = (
        json!({"matchLabels": labels}),
        json!({"restartPolicy": "Never"}),
    );
    let objects = include_str!("objects.json")
        .replace("\"SELECTOR\"", &selector.to_string())
        .replace("\"TEMPLATE\"", &template(&Value::Null).to_string())
        .replace("\"JOB\"", &template(&job).to_string());
    let parse = |text| serde_json::from_str::<Vec<Value>>(text).expect("the samples are JSON");
    let mut objects = parse(&objects);
    objects.extend(parse(include_str!("pods.json")).iter().map(|pod| {
        let spec = json!({"selector": selector, "template": template(pod)});
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "spec": spec})
    }));
    for (number, object) in objects.iter_mut().enumerate() {
        object["metadata"]["name"] = format!("sample-{number}").into();
        if api.kind_of(object).is_namespaced {
            object["metadata"]["namespace"] = "default".into();
        }
    }
    objects
}

/// Adds a trial for each optional field of the struct at `pointer`, and of those in it.
fn vary(api: &Api, sample: &Value, definition: &str, pointer: &str, found: &mut Vec<Trial>) {
    for property in api.properties(definition) {
        let own = format!("{pointer}/{}", property.name);
        let is_identity = ["/metadata", "/metadata/name", "/metadata/namespace"].contains(&&*own);
        let needs_fields = match (property.collection, property.item) {
            (None, Item::Struct(inner)) => api.properties(inner).iter().any(|it| it.is_required),
            _ => false,
        };
        let is_optional = !(property.is_required || is_identity || needs_fields);
        let mut object = sample.clone();
        if let (true, Some(zero), Some(parent)) =
            (is_optional, property.zero(), object.pointer_mut(pointer))
        {
            parent[property.name] = zero;
            found.push(Trial {
                definition: definition.to_owned(),
                property: property.name.to_owned(),
                pointer: own.clone(),
                object,
                stored: None,
            });
        }
        match (property.item, sample.pointer(&own)) {
            (Item::Struct(inner), Some(Value::Array(items))) => (0..items.len())
                .for_each(|index| vary(api, sample, inner, &format!("{own}/{index}"), found)),
            (Item::Struct(inner), Some(_)) => vary(api, sample, inner, &own, found),
            _ => {}
        }
    }
}

/// By their names, what the server would store of the objects that it accepts.
fn accepted<'a>(
    cluster: &Cluster,
    objects: impl Iterator<Item = &'a Value>,
) -> HashMap<String, Value> {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(objects)});
    let said = cluster.kubectl_with(
        &["create", "--dry-run=server", "--validate=false", "-o=json"],
        &list,
    );
    let stored = serde_json::Deserializer::from_str(&said.stdout).into_iter::<Value>();
    let stored = stored.map(|it| it.expect("kubectl prints JSON"));
    stored.map(|it| (name(&it).to_owned(), it)).collect()
}

fn name(object: &Value) -> &str {
    object["metadata"]["name"].as_str().unwrap_or_default()
}
