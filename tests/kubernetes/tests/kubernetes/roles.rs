//! Roles and admission policies, judged by what the API server then allows.

use std::process::Command;

use iac_core::prelude::*;
use iac_kubernetes::api::admissionregistration::v1::ValidatingAdmissionPolicy;
use iac_kubernetes::api::rbac::v1::*;
use iac_test_support::{Cluster, Engine, run};
use serde_json::json;

use crate::{apply, eventually, get, kubectl};

const GROUP: &str = "rbac.authorization.k8s.io";

fn can(cluster: &Cluster, group: &str, action: &str) -> bool {
    let answer = kubectl(
        cluster,
        &format!("auth can-i {action} --as=u --as-group={group}"),
    );
    assert!(["yes", "no"].contains(&answer.stdout.trim()), "{answer}");
    answer.code == Some(0)
}

#[test]
fn the_sample_program_grants_its_role_and_enforces_its_policy() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    assert!(!can(&cluster, "auditors", "list pods"));
    let mut program = Command::new(env!("CARGO_BIN_EXE_roles-and-policy"));
    run(program.env("IAC_ROOT", root.path())).success();
    let runner = apply(&cluster, Engine::Tofu, root.path(), "cluster");

    eventually(|| can(&cluster, "auditors", "list pods"));
    assert!(!can(&cluster, "auditors", "delete pods"));
    let create = |name| {
        kubectl(
            &cluster,
            &format!("create configmap {name} --dry-run=server -v6"),
        )
    };
    eventually(|| create("tmp-a").code != Some(0));
    // Without its `reason`, the answer would be 422.
    create("tmp-a")
        .says("no temporary names")
        .says("403 Forbidden");
    create("kept").success();

    runner.destroy();
    eventually(|| !can(&cluster, "auditors", "list pods"));
}

#[test]
fn roles_aggregate_bind_and_are_looked_up() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let app = App::new().root(root.path()).format(Format::Hcl);
    let stack = app.stack("roles");
    aggregated_role(&stack);
    role_in_a_namespace(&stack);
    let expected_policy = policy_with_every_field(&stack);
    lookups(&stack);
    app.synth().unwrap();

    eventually(|| {
        get(&cluster, "clusterrole view")["rules"]
            .to_string()
            .contains("pods")
    });
    let runner = apply(&cluster, Engine::Terraform, root.path(), "roles");
    eventually(|| can(&cluster, "monitors", "get nodes"));
    runner.assert_empty_plan();
    assert!(!can(&cluster, "monitors", "delete nodes"));
    assert!(can(&cluster, "editors", "update configmaps"));
    assert!(!can(
        &cluster,
        "editors",
        "update configmaps -n kube-system"
    ));
    assert!(can(&cluster, "viewers", "list deployments.apps"));
    assert_eq!(
        get(&cluster, "validatingadmissionpolicy whole")["spec"],
        expected_policy
    );

    let (outputs, view) = (runner.outputs(), get(&cluster, "clusterrole view"));
    assert_eq!(outputs["view_uid"], view["metadata"]["uid"]);
    assert_eq!(outputs["view_verbs"], view["rules"][0]["verbs"]);
    assert_eq!(
        outputs["reader"],
        "extension-apiserver-authentication-reader"
    );
    assert_eq!(outputs["part_of_view"], json!(["system:aggregate-to-view"]));
    assert_eq!(
        outputs["public"],
        json!(["system:controller:bootstrap-signer"])
    );
    let read: ClusterRole = iac_core::from_json(&outputs["view"]).unwrap();
    assert_eq!(read.metadata.name.as_deref(), Some("view"));
}

fn group(name: &str) -> SubjectBuilder {
    Subject::builder().api_group(GROUP).kind("Group").name(name)
}

fn bind(stack: &Stack, name: &str, role: Expr<String>) {
    let binding = ClusterRoleBinding::builder()
        .metadata(|m| m.name(name))
        .role_ref(|r| r.api_group(GROUP).kind("ClusterRole").name(role))
        .put_subjects([group(name)]);
    stack.add(name, binding);
}

fn aggregated_role(stack: &Stack) {
    let part = ClusterRole::builder()
        .metadata(|m| m.name("nodes").labels([("example.com/monitoring", "true")]))
        .rules(|r| r.api_groups([""]).resources(["nodes"]).verbs(["get"]));
    let part = stack.add("part", part);
    let whole = ClusterRole::builder()
        .metadata(|m| m.name("monitoring"))
        .aggregation_rule(|a| {
            a.cluster_role_selectors(|s| s.match_labels(part.metadata().labels_input()))
        });
    bind(
        stack,
        "monitors",
        stack.add("whole", whole).metadata().name(),
    );
}

fn role_in_a_namespace(stack: &Stack) {
    let role = Role::builder()
        .metadata(|m| m.name("editor").namespace("default"))
        .rules(|r| {
            r.api_groups([""])
                .resources(["configmaps"])
                .verbs(["update"])
        });
    let role = stack.add("editor", role);
    let binding = RoleBinding::builder()
        .metadata(|m| m.name("editors").namespace(role.metadata().namespace()))
        .role_ref(|r| r.api_group(GROUP).kind("Role").name(role.metadata().name()))
        .put_subjects([group("editors")]);
    stack.add("editors", binding);
}

fn lookups(stack: &Stack) {
    let view = stack.add("view", ClusterRole::lookup("view"));
    bind(stack, "viewers", view.metadata().name());
    stack.output("view", view.object());
    stack.output("view_uid", view.uid());
    stack.output("view_verbs", view.rules().get(0).verbs());

    let reader = Role::lookup_in("kube-system", "extension-apiserver-authentication-reader");
    stack.output("reader", stack.add("reader", reader).metadata().name());
    let parts = ClusterRoleList::lookup()
        .label_selector(format!("{GROUP}/aggregate-to-view=true"))
        .field_selector("metadata.name!=view")
        .limit(500);
    let parts = stack.add("parts", parts).items();
    stack.output("part_of_view", parts.map(|role| role.metadata().name()));
    let public = stack.add("public", RoleBindingList::lookup_in("kube-public"));
    stack.output("public", public.items().map(|it| it.role_ref().name()));
}

/// Adds the policy, and gives the spec that the server must then have.
fn policy_with_every_field(stack: &Stack) -> serde_json::Value {
    let policy = ValidatingAdmissionPolicy::builder()
        .metadata(|m| m.name("whole"))
        .spec(|s| {
            s.audit_annotations(|a| a.key("name").value_expression("string(variables.name)"))
                .failure_policy("Ignore")
                .match_conditions(|c| c.name("always").expression("true"))
                .match_constraints(|c| {
                    c.match_policy("Exact")
                        .namespace_selector(|n| n.match_labels([("a", "b")]))
                        .object_selector(|o| o.match_expressions(|e| e.key("c").operator("Exists")))
                        .resource_rules(|r| {
                            r.api_groups([""])
                                .api_versions(["v1"])
                                .operations(["CREATE"])
                                .resources(["pods"])
                                .scope("Namespaced")
                        })
                        .exclude_resource_rules(|r| {
                            r.api_groups([""])
                                .api_versions(["v1"])
                                .operations(["*"])
                                .resources(["pods"])
                                .resource_names(["x"])
                        })
                })
                .param_kind(|p| p.api_version("v1").kind("ConfigMap"))
                .validations(|v| {
                    v.expression("true")
                        .message("m")
                        .message_expression("'m'")
                        .reason("Invalid")
                })
                .variables(|v| v.name("name").expression("object.metadata.name"))
        });
    stack.add("policy", policy);
    json!({
        "auditAnnotations": [{"key": "name", "valueExpression": "string(variables.name)"}],
        "failurePolicy": "Ignore",
        "matchConditions": [{"name": "always", "expression": "true"}],
        "matchConstraints": {
            "matchPolicy": "Exact",
            "namespaceSelector": {"matchLabels": {"a": "b"}},
            "objectSelector": {"matchExpressions": [{"key": "c", "operator": "Exists"}]},
            "resourceRules": [{
                "apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"],
                "resources": ["pods"], "scope": "Namespaced",
            }],
            "excludeResourceRules": [{
                "apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"],
                "resources": ["pods"], "resourceNames": ["x"], "scope": "*",
            }],
        },
        "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"},
        "validations": [
            {"expression": "true", "message": "m", "messageExpression": "'m'", "reason": "Invalid"},
        ],
        "variables": [{"name": "name", "expression": "object.metadata.name"}],
    })
}
