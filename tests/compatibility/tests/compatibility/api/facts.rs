//! What a program can rely on, as facts that a later API must have too.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::names::{Names, UNNAMED, is_hidden, item, list, text};
use super::shape::Shaper;

/// The compiler implements these, and no stable program can name them.
const UNSTABLE: [&str; 4] = [
    "Freeze",
    "StructuralPartialEq",
    "TrivialClone",
    "UnsafeUnpin",
];

#[derive(Default)]
pub struct Api {
    facts: Vec<Fact>,
    /// What an `impl` must define, for each trait that users can implement.
    demands: BTreeMap<String, BTreeSet<String>>,
}

struct Fact {
    /// What a report calls it.
    subject: String,
    shape: String,
    /// The items without a public path that a program must get hold of to rely on it.
    needs: BTreeSet<String>,
}

impl Api {
    pub fn of(crates: &[Value], names: &Names) -> Self {
        let mut api = Self::default();
        for (path, definition) in &names.paths {
            let shape = json!([definition.0, names.of_definition(definition)]);
            api.add(path, shape, &Value::Null);
        }
        for krate in crates {
            let items = krate["index"].as_object().unwrap().values();
            for item in items.filter(|item| item["crate_id"] == 0 && names.shows(item)) {
                let shaper = Shaper::new(krate, names);
                let listed = &krate["paths"][item["id"].to_string()];
                if item["inner"]["impl"].is_object() {
                    api.implementation(&shaper, &item["inner"]["impl"]);
                } else if listed.is_object() && listed["kind"] != "variant" {
                    let name = names.of(krate, &item["id"]);
                    api.item(&shaper, item, &name, &json!([name]));
                }
            }
        }
        api
    }

    /// What a program written against this API would miss in `later`.
    pub fn losses(&self, later: &Self) -> BTreeSet<String> {
        let pairs = later.facts.iter().map(|fact| (&fact.subject, &fact.shape));
        let kept: BTreeSet<_> = pairs.collect();
        let mut lost = BTreeSet::new();
        for Fact { subject, shape, .. } in self.reachable() {
            if !kept.contains(&(subject, shape)) {
                let is_there = kept.iter().any(|(other, _)| *other == subject);
                let verb = if is_there { "changed" } else { "gone" };
                lost.insert(format!("{verb}: {subject}"));
            }
        }
        for (name, demands) in &self.demands {
            if !later
                .demands
                .get(name)
                .is_some_and(|it| it.is_subset(demands))
            {
                lost.insert(format!("harder to implement: {name}"));
            }
        }
        lost
    }

    /// The facts about items that have a public path, or that the signatures of those lead to.
    fn reachable(&self) -> Vec<&Fact> {
        let mut reached = BTreeSet::new();
        loop {
            let all = self.facts.iter();
            let facts: Vec<_> = all.filter(|it| it.needs.is_subset(&reached)).collect();
            let before = reached.len();
            reached.extend(facts.iter().flat_map(|fact| unnamed_in(&fact.shape)));
            if reached.len() == before {
                return facts;
            }
        }
    }

    fn add(&mut self, subject: &str, shape: Value, owner: &Value) {
        self.facts.push(Fact {
            subject: subject.to_owned(),
            shape: json!([owner, shape]).to_string(),
            needs: unnamed_in(&owner.to_string()).collect(),
        });
    }

    fn item<'a>(&mut self, outer: &Shaper<'a>, item: &'a Value, name: &str, owner: &Value) {
        let (kind, inner) = item["inner"].as_object().unwrap().iter().next().unwrap();
        let shaper = outer.within(inner);
        let parts = |keys: &[&str]| keys.iter().map(|&key| shaper.shape(&inner[key])).collect();
        let shape: Value = match kind.as_str() {
            "function" => {
                let header = &inner["header"];
                if header["is_const"] == true {
                    self.add(&format!("{name} is const"), Value::Null, owner);
                }
                let signature = shaper.shape(&json!({ "sig": inner["sig"] }));
                let qualifiers = [&header["is_async"], &header["is_unsafe"]];
                json!([signature, shaper.shape(&inner["generics"]), qualifiers])
            }
            "struct" | "variant" => {
                let (style, fields) = fields(&inner["kind"]);
                if self.members(&shaper, item, fields, name, owner) {
                    self.add(&format!("the literal of {name}"), style.into(), owner);
                }
                parts(&["generics"])
            }
            "enum" => {
                self.members(&shaper, item, list(&inner["variants"]), name, owner);
                parts(&["generics"])
            }
            "trait" => {
                self.trait_items(&shaper, inner, name, owner);
                parts(&["generics", "bounds", "is_unsafe"])
            }
            "proc_macro" => {
                for helper in list(&inner["helpers"]) {
                    self.add(
                        &format!("#[{}] of {name}", text(helper)),
                        Value::Null,
                        owner,
                    );
                }
                parts(&["kind"])
            }
            "struct_field" => shaper.shape(inner),
            "assoc_const" | "assoc_type" | "constant" | "static" | "type_alias" => {
                parts(&["generics", "bounds", "type"])
            }
            "macro" | "module" => Value::Null,
            other => panic!("cannot compare {name}, which is a {other}"),
        };
        self.add(name, json!([kind, shape]), owner);
    }

    /// Adds fields or variants, and tells whether a program can list them all.
    fn members<'a>(
        &mut self,
        shaper: &Shaper<'a>,
        parent: &Value,
        ids: &[Value],
        name: &str,
        owner: &Value,
    ) -> bool {
        let members = ids.iter().map(|id| item(shaper.krate, id));
        let shown = members.filter(|member| member.is_object() && shaper.names.shows(member));
        let mut listed = BTreeSet::new();
        for member in shown {
            let own = text(&member["name"]);
            self.item(shaper, member, &format!("{name}::{own}"), owner);
            listed.insert(own);
        }
        let inner = &parent["inner"];
        let is_whole = listed.len() == ids.len()
            && !list(&parent["attrs"]).contains(&json!("non_exhaustive"))
            && inner["struct"]["kind"]["plain"]["has_stripped_fields"] != true;
        if is_whole {
            self.add(&format!("the full list of {name}"), json!(listed), owner);
        }
        is_whole
    }

    fn trait_items<'a>(&mut self, shaper: &Shaper<'a>, inner: &Value, name: &str, owner: &Value) {
        let members = list(&inner["items"])
            .iter()
            .map(|id| item(shaper.krate, id));
        for member in members.clone().filter(|member| shaper.names.shows(member)) {
            // No program can import a trait without a path, and so none calls its methods.
            if !(name.contains(UNNAMED) && member["inner"]["function"].is_object()) {
                let name = format!("{name}::{}", text(&member["name"]));
                self.item(shaper, member, &name, owner);
            }
        }
        if inner["is_dyn_compatible"] == true {
            self.add(&format!("dyn {name}"), Value::Null, owner);
        }
        if !name.contains(UNNAMED) && is_open(shaper, inner) {
            let required = members.filter(|member| is_required(member));
            let required = required.map(|member| text(&member["name"]).to_owned());
            self.demands.insert(name.to_owned(), required.collect());
        }
    }

    fn implementation<'a>(&mut self, outer: &Shaper<'a>, inner: &'a Value) {
        // A blanket `impl` counts once, where it is written, and not for each type that it covers.
        if !inner["blanket_impl"].is_null() || inner["is_negative"] == true {
            return;
        }
        let shaper = outer.within(inner);
        let name_of = |path: &Value| shaper.names.of(shaper.krate, &path["id"]);
        let target = match &inner["for"]["resolved_path"] {
            Value::Null => inner["for"].as_object().unwrap().keys().cloned().collect(),
            path => name_of(path),
        };
        let owner = json!([shaper.shape(&inner["for"]), shaper.shape(&inner["trait"])]);
        let bounds = shaper.shape(&inner["generics"]);
        let members = list(&inner["items"])
            .iter()
            .map(|id| item(shaper.krate, id));
        let mut members: Vec<_> = members.filter(|it| shaper.names.shows(it)).collect();
        let mut subject = target;
        if !inner["trait"].is_null() {
            let name = name_of(&inner["trait"]);
            if UNSTABLE.contains(&name.rsplit("::").next().unwrap()) {
                return;
            }
            subject = format!("<{subject} as {name}>");
            self.add(&subject, bounds.clone(), &owner);
            // The trait fixes all but its associated types, of which it may hide some.
            let declared = &item(shaper.krate, &inner["trait"]["id"])["inner"]["trait"]["items"];
            let declared = declared.as_array().into_iter().flatten();
            let declared = declared.map(|id| item(shaper.krate, id));
            let hidden: Vec<_> = declared.filter(|it| !shaper.names.shows(it)).collect();
            members.retain(|member| {
                let is_shown = hidden.iter().all(|it| it["name"] != member["name"]);
                is_shown && member["inner"]["assoc_type"].is_object()
            });
        }
        for member in members {
            let name = format!("{subject}::{}", text(&member["name"]));
            let first = self.facts.len();
            self.item(&shaper, member, &name, &owner);
            for fact in &mut self.facts[first..] {
                fact.shape += &bounds.to_string();
            }
        }
    }
}

/// How a struct or a variant is written, and its fields.
fn fields(kind: &Value) -> (&'static str, &[Value]) {
    match kind.as_object().and_then(|kind| kind.values().next()) {
        None => ("unit", &[]),
        Some(Value::Array(fields)) => ("tuple", fields),
        Some(named) => ("named", list(&named["fields"])),
    }
}

/// Whether users can implement a trait: neither it nor one that it extends needs something hidden.
fn is_open(shaper: &Shaper, inner: &Value) -> bool {
    let mut members = list(&inner["items"])
        .iter()
        .map(|id| item(shaper.krate, id));
    let bounds = list(&inner["bounds"]).iter();
    let parents = bounds.map(|bound| &bound["trait_bound"]["trait"]["id"]);
    !members.any(|member| is_required(member) && is_hidden(member))
        && parents.filter(|id| !id.is_null()).all(|id| {
            let parent = &item(shaper.krate, id)["inner"]["trait"];
            !shaper.names.of(shaper.krate, id).contains(UNNAMED)
                && (parent.is_null() || is_open(shaper, parent))
        })
}

fn is_required(member: &Value) -> bool {
    let inner = &member["inner"];
    inner["function"]["has_body"] == false
        || inner["assoc_type"].get("type") == Some(&Value::Null)
        || inner["assoc_const"].get("value") == Some(&Value::Null)
}

fn unnamed_in(json: &str) -> impl Iterator<Item = String> {
    let strings = json.split('"').filter(|part| part.contains(UNNAMED));
    strings.map(str::to_owned)
}
