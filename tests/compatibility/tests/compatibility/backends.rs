//! Remote state is looked for where a release put it. No engine runs, so no service is needed.

use std::fs;

use iac_test_support::Engine;
use serde_json::{Map, Value};

use crate::json::assert_covers;
use crate::site::Site;
use crate::tree::{RELEASES, TODAY, Tree, entries};

/// What locates and opens a stack's state. One more setting could move it, so none may be added.
const OWN: [&str; 3] = [
    "/terraform/backend",
    "/terraform/cloud",
    "/terraform/encryption",
];
const READ: &str = "/reader/data/terraform_remote_state";

#[test]
#[ignore = "slow; .ci/checks/compatibility runs it"]
fn remote_state_stays_in_place() {
    for release in RELEASES.iter() {
        let site = Site::new("remote", "synth", release, Engine::Tofu);
        let released = configurations(&site, release);
        site.use_crates(&TODAY);
        let today = configurations(&site, &TODAY);
        for block in OWN {
            let stacks = released.as_object().unwrap().iter();
            let written = stacks.filter_map(|(id, stack)| Some((id, stack.pointer(block)?)));
            let written: Vec<_> = written.collect();
            assert!(!written.is_empty(), "no stack has {block}");
            for (id, old) in written {
                let new = today[id].pointer(block);
                assert_eq!(Some(old), new, "{block} of `{id}` in {}", release.name);
            }
        }
        let read = today.pointer(READ).unwrap_or(&Value::Null);
        assert_covers("the reader", released.pointer(READ).unwrap(), read);
    }
}

/// What each stack is synthesized as, by its id.
fn configurations(site: &Site, tree: &Tree) -> Value {
    site.iac(tree, "synth").success();
    let stacks = entries(&site.root().join("iac.out/stacks")).into_iter();
    let read = stacks.map(|folder| {
        let json = fs::read(folder.join("main.tf.json")).unwrap();
        let id = folder.file_name().unwrap().display().to_string();
        (id, serde_json::from_slice(&json).unwrap())
    });
    read.collect::<Map<_, _>>().into()
}
