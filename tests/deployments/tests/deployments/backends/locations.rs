//! Where a state is kept.

use iac_core::backend::*;
use iac_core::prelude::*;
use iac_core::{Complete, Value};

use crate::project::{Project, refused};

#[test]
fn a_local_path_starts_from_the_root_however_it_is_set() {
    for project in Project::pair() {
        let app = project.app();
        let [field, changed, absolute] = ["field", "changed", "absolute"].map(|id| app.stack(id));
        field.backend(Local::builder().path("./state/field.tfstate"));
        changed
            .backend(Local::builder())
            .add_override("path", "state/changed.tfstate");
        absolute.backend(
            Local::builder().path(project.path("state/absolute.tfstate").to_str().unwrap()),
        );
        absolute.output("sum", field.local("n", 1) + changed.local("n", 2));
        app.synth().unwrap();
        let outputs = ["field", "changed", "absolute"].map(|id| project.deploy(id));
        assert_eq!(outputs[2]["sum"], 3);
        assert_eq!(
            Vec::from_iter(project.files("state").into_keys()),
            ["absolute.tfstate", "changed.tfstate", "field.tfstate"]
        );
    }
}

#[test]
fn two_stacks_cannot_share_a_state() {
    fn is_shared<V: Value<Type: iac_core::Backend, State: Complete>>(first: V, second: V) -> bool {
        let app = App::new().root("/project");
        app.stack("a").backend(first);
        let stack = app.stack("b");
        stack.backend(second);
        stack.to_json().is_err()
            && refused(&stack, "`b` would keep its state where `a` does")
                .path()
                .starts_with("b/")
    }
    let s3 = |key| S3::builder().bucket("b").key(key);
    assert!(is_shared(
        s3("k").region("eu-west-1"),
        s3("k").profile("other")
    ));
    assert!(!is_shared(s3("a"), s3("b")));
    assert!(!is_shared(
        s3("k"),
        s3("k").endpoints(|e| e.s3("http://other"))
    ));
    let local = |path| Local::builder().path(path);
    assert!(is_shared(
        local("state/x"),
        local("/project/other/../state/X")
    ));
    assert!(is_shared(Local::builder(), local("iac.state/a.tfstate")));
    assert!(is_shared(
        local("a").workspace_dir("w"),
        local("b").workspace_dir("w/")
    ));
    assert!(!is_shared(Local::builder(), Local::builder()));
    let gcs = || Gcs::builder().bucket("b");
    assert!(
        is_shared(gcs(), gcs())
            && is_shared(gcs().prefix("p"), gcs().prefix("p/"))
            && !is_shared(gcs(), gcs().prefix("p"))
    );
    let pg = |password: &str| Pg::builder().conn_str(format!("postgres://u:{password}@db/state"));
    assert!(
        is_shared(pg("a"), pg("b").schema_name("terraform_remote_state"))
            && !is_shared(pg("a"), pg("a").schema_name("b"))
    );
    assert!(is_shared(Pg::builder(), Pg::builder()));
    let azurerm = |key| {
        Azurerm::builder()
            .storage_account_name("a")
            .container_name("c")
            .key(key)
    };
    assert!(is_shared(azurerm("k"), azurerm("k")) && !is_shared(azurerm("a"), azurerm("b")));
    let http = |address| Http::builder().address(address);
    assert!(
        is_shared(http("http://h/a"), http("http://u:p@h/a"))
            && !is_shared(http("http://h/a"), http("http://h/b"))
    );
    let consul = |path| Consul::builder().path(path);
    assert!(is_shared(consul("p"), consul("p")) && !is_shared(consul("a"), consul("b")));
    let kubernetes = || Kubernetes::builder().secret_suffix("s");
    assert!(
        is_shared(kubernetes(), kubernetes().namespace("default"))
            && !is_shared(kubernetes(), kubernetes().namespace("n"))
    );
    let cloud = |name| {
        Cloud::builder()
            .organization("o")
            .workspaces(|w| w.name(name))
    };
    assert!(is_shared(cloud("w"), cloud("w")) && !is_shared(cloud("a"), cloud("b")));
}
