//! What YAML resolves, and what it cannot hold. `workload` has kubectl read it.

use iac_core::prelude::*;
use iac_kubernetes::NamespaceV1;
use iac_kubernetes::api::core::v1::*;

use crate::checks::config_map;
use crate::{assert_errors, stack};

#[test]
fn documents_are_ordered_and_references_resolved() {
    let app = App::new();
    let (stack, other) = (app.stack("main"), app.stack("other"));
    let shared = other.add(
        "shared",
        config_map("shared").data([("script", "a\n  b\n")]),
    );
    let first = stack.add("first", config_map("first"));
    let counted = stack.add_count("counted", 2, |index| {
        ConfigMap::builder().metadata(|m| m.name(template!("n{}", index)))
    });
    stack.add_if("absent", false, config_map("absent"));
    stack.add("team", Namespace::builder().metadata(|m| m.name("team")));
    let names = counted.map(|it| it.metadata().name());
    first.set_data(map! {
        "names" => func::join(",", &names),
        "script" => shared.data().get("script"),
    });
    first.metadata().set_finalizers(names);

    let expected = "\
apiVersion: v1
kind: Namespace
metadata:
  name: team
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: n0
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: n1
---
apiVersion: v1
kind: ConfigMap
metadata:
  finalizers:
    - n0
    - n1
  name: first
data:
  names: \"n0,n1\"
  script: |
    a
      b
";
    assert_eq!(stack.to_yaml().unwrap(), expected);
    assert_eq!(stack.scope("empty").to_yaml().unwrap(), "");
}

#[test]
fn what_only_the_engine_knows_is_an_error_at_its_line() {
    let stack = stack();
    let service = Service::builder().metadata(|m| m.name("web")).spec(|s| s);
    let address = stack.add("web", service).spec().cluster_ip();
    let id = stack.local("id", stack.add("data", TerraformData::builder()).id());
    let found = stack.add("found", ConfigMap::lookup("found"));
    let variable = stack.variable::<String>("region").value();
    let line = line!();
    let a = config_map("a").data([("a", template!("http://{address}"))]);
    let b = config_map("b").data([("a", id)]);
    let c = config_map("c").data(found.data());
    let d = config_map("d").data([("a", variable)]);
    let e = config_map("e").data([("a", func::uuid())]);
    let typed = NamespaceV1::builder().metadata(|m| m.name("a"));
    stack.add("typed", typed);
    for (id, map) in ["a", "b", "c", "d", "e"].into_iter().zip([a, b, c, d, e]) {
        stack.add(id, map);
    }
    let expected = [
        (
            line + 1,
            "in `data.a`: YAML cannot hold `clusterIP` of `kubernetes_manifest.web`",
        ),
        (
            line + 2,
            "`id` of `terraform_data.data`, which is known only at apply",
        ),
        (line + 3, "`data.kubernetes_resource.found`"),
        (line + 4, "`var.region`"),
        (line + 5, "a call of `uuid`"),
        (
            line + 7,
            "`kubernetes_namespace_v1` is one of the provider's own types",
        ),
    ];
    assert_errors(stack.to_yaml(), &expected);
    stack.to_json().unwrap();
}

#[test]
fn a_value_that_multiplies_is_refused() {
    let stack = stack();
    let mut value = stack.local("l0", value!("a"));
    for level in 1..60 {
        value = stack.local(format!("l{level}"), value!([value, value]));
    }
    let map = stack.add("a", config_map("a"));
    let line = line!() - 1;
    map.add_override("manifest.data", value);
    assert_errors(stack.to_yaml(), &[(line, "more than 1000000 values")]);
}
