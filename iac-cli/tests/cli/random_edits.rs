//! A team edits an app at random, deploys without looking, and does what each refusal says.

use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

use fastrand::Rng;
use iac_core::prelude::*;
use iac_test_support::Engine;
use serde_json::Value;

use crate::site::Site;
use crate::state_server::StateServer;

/// One for each engine. `IAC_TEST_SEED` runs another.
const SEEDS: [u64; 2] = [1, 2];
/// Each seed makes all of these, in an order of its own.
const EDITS: [Edit; 14] = {
    use Edit::*;
    [
        Add,
        Add,
        Delete,
        Rename,
        Rename,
        Move,
        RenameScope,
        RenameScope,
        Reshape,
        Reshape,
        Relocate,
        Relocate,
        RenameStack,
        RemoveStack,
    ]
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    Add,
    Delete,
    Rename,
    Move,
    RenameScope,
    Reshape,
    Relocate,
    RenameStack,
    RemoveStack,
}

#[derive(Clone, Debug, PartialEq)]
enum Place {
    Default,
    File(String),
    Server(String),
}

/// Each makes one instance.
#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Plain,
    If,
    Count,
    Each(String),
}

#[derive(Clone, Debug)]
struct Item {
    /// What it stores, which no other does.
    content: String,
    scopes: Vec<String>,
    id: String,
    shape: Shape,
    is_protected: bool,
    calls: Vec<String>,
}

#[derive(Clone, Debug)]
struct Draft {
    id: String,
    place: Place,
    items: Vec<Item>,
    /// By the path of their scope, which is empty for the stack.
    calls: Vec<(String, String)>,
}

struct Team {
    site: Site,
    server: StateServer,
    rng: Rng,
    names: usize,
    stacks: Vec<Draft>,
    /// The id of each protected object, by its content.
    treasures: BTreeMap<String, String>,
    gone: BTreeSet<String>,
}

#[test]
fn no_protected_object_is_destroyed_or_orphaned_and_all_advice_gives_moves() {
    let chosen = env::var("IAC_TEST_SEED").map(|seed| vec![seed.parse().unwrap()]);
    for seed in chosen.unwrap_or(SEEDS.into()) {
        let mut team = Team {
            site: Site::new(Engine::ALL[seed as usize % 2]),
            server: StateServer::start(),
            rng: Rng::with_seed(seed),
            names: 0,
            stacks: Vec::new(),
            treasures: BTreeMap::new(),
            gone: BTreeSet::new(),
        };
        for _ in 0..3 {
            let items = (0..3).map(|_| team.new_item()).collect();
            let (id, place) = (team.name("stack"), team.new_place());
            team.stacks.push(Draft {
                id,
                place,
                items,
                calls: Vec::new(),
            });
        }
        team.synth();
        team.site.deploy("--all").success();
        team.check();
        let mut edits = EDITS;
        team.rng.shuffle(&mut edits);
        for edit in edits {
            let is_fresh = team.rng.bool();
            println!("seed {seed}: {edit:?}, fresh clone: {is_fresh}");
            if is_fresh {
                team.site.clone_afresh();
            }
            team.live_through(edit);
            team.check();
        }
    }
}

impl Team {
    fn live_through(&mut self, edit: Edit) {
        let at = self.rng.usize(..self.stacks.len());
        let before = self.stacks[at].clone();
        self.make(edit, at);
        self.synth();
        let Some(stack) = self.stacks.get(at).filter(|_| edit != Edit::RemoveStack) else {
            return;
        };
        let id = stack.id.clone();
        // An unprotected object would simply go, and the advice for it could not be tried.
        let is_changed = |old: &&Item| {
            let same = |new: &Item| {
                (&new.scopes, &new.id, &new.shape) == (&old.scopes, &old.id, &old.shape)
            };
            !stack.items.iter().any(same)
        };
        let risks_treasure = before
            .items
            .iter()
            .filter(is_changed)
            .any(|it| it.is_protected);
        let care = if risks_treasure || edit == Edit::Delete {
            ""
        } else {
            " --no-destroy"
        };
        let first = self.site.deploy(&format!("{id} --json{care}"));
        let report = first.json()["stacks"][0].clone();
        println!("{first}");
        match (report["error"]["kind"].as_str(), edit) {
            (None, Edit::Delete) => assert!(!risks_treasure, "{first}"),
            (None, _) => {}
            (Some("backend_changed"), Edit::Relocate | Edit::RenameStack) => {
                self.site
                    .deploy(&format!("{id} --migrate-state"))
                    .success()
                    .says("no changes");
            }
            (Some("protected"), Edit::Delete) => {
                self.stacks[at] = before;
                self.synth();
            }
            (Some("protected" | "destructive" | "engine"), _) => {
                self.take_advice(at, &report, edit);
                self.synth();
                let second = self.site.deploy(&format!("{id} --json")).success();
                let changes = second.json()["stacks"][0]["changes"]
                    .as_array()
                    .unwrap()
                    .clone();
                assert!(
                    !changes.is_empty() && changes.iter().all(|it| it["action"] == "move"),
                    "{second}"
                );
            }
            _ => panic!("{first}"),
        }
        // Only an element's own old addresses stay in the program for good.
        self.stacks[at].calls.clear();
    }

    fn make(&mut self, edit: Edit, at: usize) {
        let (name, scopes, place, new_item) = (
            self.name("n"),
            self.new_scopes(),
            self.new_place(),
            self.new_item(),
        );
        let shape = self.new_shape();
        let can_leave = self.stacks.len() > 1;
        let stack = &mut self.stacks[at];
        let chosen = self.rng.usize(..stack.items.len());
        let item = &mut stack.items[chosen];
        match edit {
            Edit::Add => stack.items.push(new_item),
            Edit::Rename => item.id = name,
            Edit::Move => (item.scopes, item.calls) = (scopes, Vec::new()),
            Edit::Reshape => (item.shape, item.calls) = (shape, Vec::new()),
            Edit::RenameScope if item.scopes.is_empty() => {
                stack
                    .items
                    .iter_mut()
                    .for_each(|it| it.scopes.insert(0, name.clone()));
            }
            Edit::RenameScope => {
                let path = item.scopes[..=self.rng.usize(..item.scopes.len())].to_vec();
                for item in stack
                    .items
                    .iter_mut()
                    .filter(|it| it.scopes.starts_with(&path))
                {
                    item.scopes[path.len() - 1].clone_from(&name);
                }
            }
            Edit::Delete if stack.items.len() > 1 => drop(stack.items.remove(chosen)),
            Edit::Relocate => stack.place = place,
            Edit::RenameStack => {
                (stack.id, stack.place) =
                    (name, self.rng.choice([place, stack.place.clone()]).unwrap())
            }
            Edit::RemoveStack if can_leave => _ = self.gone.insert(self.stacks.remove(at).id),
            Edit::Delete | Edit::RemoveStack => {}
        }
    }

    fn take_advice(&mut self, at: usize, report: &Value, edit: Edit) {
        let stack = &mut self.stacks[at];
        let renames = report["renames"].as_array().unwrap();
        assert!(
            !renames.is_empty() && (edit != Edit::RenameScope || renames.len() == 1),
            "{report:#}"
        );
        for rename in renames {
            let call = rename["call"].as_str().unwrap().to_owned();
            let name = rename["on"]["name"].as_str().unwrap_or_default();
            if rename["on"]["kind"] == "element" {
                let mut items = stack.items.iter_mut();
                items
                    .find(|item| item.address() == name)
                    .unwrap()
                    .calls
                    .push(call);
            } else {
                stack.calls.push((name.to_owned(), call));
            }
        }
    }

    /// Every protected object is in the state that its stack names, or its stack is reported.
    fn check(&mut self) {
        for stack in &self.stacks {
            let state = match &stack.place {
                Place::Default => self.site.read(&format!("iac.state/{}.tfstate", stack.id)),
                Place::File(name) => fs::read_to_string(self.site.path(name)).unwrap(),
                Place::Server(name) => self.server.state(name),
            };
            let state: Value = serde_json::from_str(&state).unwrap();
            let resources = state["resources"].as_array().unwrap().iter();
            let objects = resources.map(|resource| &resource["instances"][0]["attributes"]);
            for item in stack.items.iter().filter(|item| item.is_protected) {
                let object = objects
                    .clone()
                    .find(|it| it["input"]["value"] == *item.content);
                let id = object.unwrap()["id"].to_string();
                assert_eq!(
                    *self
                        .treasures
                        .entry(item.content.clone())
                        .or_insert(id.clone()),
                    id,
                    "{item:?}"
                );
            }
        }
        let listed = self.site.iac("list --json").success();
        let leftovers = listed.json()["leftovers"].as_array().unwrap().clone();
        let reported = leftovers
            .iter()
            .map(|it| it["stack"].as_str().unwrap().to_owned());
        assert_eq!(reported.collect::<BTreeSet<_>>(), self.gone, "{listed}");
    }

    fn synth(&self) {
        self.site.synth(|app| {
            for draft in &self.stacks {
                let stack = app.stack(&draft.id);
                match &draft.place {
                    Place::Default => {}
                    Place::File(name) => drop(stack.backend(backend::Local::builder().path(name))),
                    Place::Server(name) => self.server.hold(&stack, name),
                }
                let mut scopes = BTreeMap::new();
                for item in &draft.items {
                    let mut scope = Scope::clone(&stack);
                    for depth in 0..item.scopes.len() {
                        let inner = scopes.entry(item.scopes[..=depth].join("/"));
                        scope = inner
                            .or_insert_with(|| scope.scope(&item.scopes[depth]))
                            .clone();
                    }
                    item.add_to(&scope);
                }
                for (path, call) in &draft.calls {
                    match &arguments(call)[..] {
                        [from, to] if call.starts_with("moved(") => _ = stack.moved(from, to),
                        [old] if call.starts_with("moved_from(") => {
                            _ = scopes[path].moved_from(old)
                        }
                        _ => panic!("{call}"),
                    }
                }
            }
        });
    }

    fn name(&mut self, start: &str) -> String {
        self.names += 1;
        format!("{start}{}", self.names)
    }

    fn new_place(&mut self) -> Place {
        let name = self.name("place");
        self.rng
            .choice([
                Place::Default,
                Place::File(name.clone()),
                Place::Server(name),
            ])
            .unwrap()
    }

    fn new_scopes(&mut self) -> Vec<String> {
        let depth = self.rng.usize(..3);
        (0..depth)
            .map(|_| self.rng.choice(["a", "b_c"]).unwrap().to_owned())
            .collect()
    }

    fn new_shape(&mut self) -> Shape {
        let each = Shape::Each(self.name("key "));
        self.rng
            .choice([Shape::Plain, Shape::If, Shape::Count, each.clone(), each])
            .unwrap()
    }

    fn new_item(&mut self) -> Item {
        Item {
            content: self.name("content"),
            scopes: self.new_scopes(),
            id: self.name("item"),
            shape: self.new_shape(),
            is_protected: self.rng.u8(..3) > 0,
            calls: Vec::new(),
        }
    }
}

impl Item {
    fn address(&self) -> String {
        format!(
            "terraform_data.{}",
            [&self.scopes[..], std::slice::from_ref(&self.id)]
                .concat()
                .join("_")
        )
    }

    fn add_to(&self, scope: &Scope) {
        let data = || TerraformData::builder().input(&self.content);
        let mut each = None;
        let node = match &self.shape {
            Shape::Plain => scope.add(&self.id, data()).node(),
            Shape::If => scope.add_if(&self.id, true, data()).node(),
            Shape::Count => scope.add_count(&self.id, 1, |_| data()).node(),
            Shape::Each(key) => each
                .insert(scope.add_each(&self.id, [key.as_str()], |_, _| data()))
                .node(),
        };
        if self.is_protected {
            node.prevent_destroy();
        }
        for call in &self.calls {
            match &arguments(call)[..] {
                [key, old] if call.starts_with("get(") => {
                    _ = each.as_ref().unwrap().get(key).moved_from(old)
                }
                [old] if call.starts_with("moved_from(") => _ = node.moved_from(old),
                _ => panic!("{call}"),
            }
        }
    }
}

/// The string literals in a call.
fn arguments(call: &str) -> Vec<String> {
    let list = call.replacen(").moved_from(", ", ", 1);
    let (_, list) = list.split_once('(').unwrap();
    serde_json::from_str(&format!("[{}]", list.strip_suffix(')').unwrap())).unwrap()
}
