//! Values that the server stores differently from how they are sent.

use iac_core::kubernetes::{Quantity, Yaml};
use iac_core::prelude::*;
use iac_kubernetes::api::apps::v1::Deployment;
use iac_kubernetes::api::batch::v1::Job;
use iac_kubernetes::api::core::v1::{
    ConfigMap, Container, EnvVar, Pod, PodSpec, Secret, Toleration,
};
use iac_test_support::{Cluster, Engine, Runner};
use serde_json::json;

use crate::{BACKUP_CRD, apply, assert_errors, get, kubectl, stack};

const LABELS: [(&str, &str); 1] = [("app", "a")];

fn deployment(
    stack: &Stack,
    name: &str,
    pod: impl IntoExpr<PodSpec>,
) -> iac_kubernetes::api::apps::v1::DeploymentHandle {
    let deployment = Deployment::builder()
        .metadata(|m| m.name(name).namespace("default"))
        .spec(|s| {
            s.selector(|s| s.match_labels(LABELS))
                .template(|t| t.metadata(|m| m.labels(LABELS)).put_spec(pod))
        });
    stack.add(name, deployment)
}

/// One whose every value comes from a variable, or from what only the apply knows.
fn from_variables(stack: &Stack, with_nulls: bool) {
    let text = stack.variable::<String>("text").value();
    let flag = stack.variable::<bool>("flag").value();
    let args = stack.variable::<Vec<String>>("args").value();
    let cpu = stack.variable::<Quantity>("cpu").value();
    let env = stack.variable::<Vec<EnvVar>>("env").value();
    let folder = stack.variable::<Option<String>>("folder").value();
    let late = stack
        .add("late", TerraformData::builder().input(&text))
        .output();
    let first = Container::builder()
        .name("first")
        .image("a")
        .args(&args)
        .working_dir(&folder)
        .env(|e| e.name("EARLY").value(&text))
        .env(|e| e.name("LATE").value(late.cast::<String>()))
        .resources(|r| r.limits([("cpu", cpu)]))
        .volume_mounts(|m| m.name("a").mount_path("/a").read_only(&flag));
    let second = Container::builder().name("second").image("a");
    let second = if with_nulls {
        second.put_env(env)
    } else {
        second
    };
    let third = Container::builder().name("third").image("a");
    let third = third.put_env(args.map(|it| EnvVar::builder().name(it).value(&text)));
    let pod = PodSpec::builder()
        .put_containers(list![first, second, third])
        .automount_service_account_token(&flag)
        .volumes(|v| v.name("a").empty_dir(|e| e));
    deployment(stack, "varied", pod);
    if with_nulls {
        let secret = |name| Secret::builder().metadata(move |m| m.name(name).namespace("default"));
        let entries = secret("entries").string_data([("a", text.clone()), ("b", folder)]);
        stack.add("entries", entries).allow_secrets();
        let whole = secret("whole").string_data(args.key_by(|it| it).map(|_, _| text.clone()));
        stack.add("whole", whole).allow_secrets();
    }
}

const PLAIN: [(&str, &str); 6] = [
    ("text", "a"),
    ("flag", "true"),
    ("args", r#"["A"]"#),
    ("cpu", "500m"),
    ("env", r#"[{name = "A", value = "a"}]"#),
    ("folder", "/a"),
];

fn given(runner: &Runner, values: &[(&str, &str)]) -> Runner {
    let set =
        |runner: Runner, (name, value): &(&str, &str)| runner.env(format!("TF_VAR_{name}"), value);
    values.iter().fold(runner.clone(), set)
}

fn runner(cluster: &Cluster, engine: Engine, root: &std::path::Path) -> Runner {
    cluster.attach(Runner::new(
        engine,
        root.join("iac.out/stacks/main"),
        &["kubernetes"],
    ))
}

#[test]
fn zeros_from_variables_apply_on_create_and_on_update() {
    let cluster = Cluster::start();
    for (engine, format) in Engine::ALL.into_iter().zip([Format::Json, Format::Hcl]) {
        let root = tempfile::tempdir().unwrap();
        let app = App::new().root(root.path()).format(format).deny_warnings();
        from_variables(&app.stack("main"), true);
        app.synth().unwrap();
        let bare = runner(&cluster, engine, root.path());
        let zeros = [
            ("text", ""),
            ("flag", "false"),
            ("args", "[]"),
            ("cpu", "0.5"),
            ("env", r#"[{name = "A", value = ""}, {name = "B"}]"#),
        ];
        let pod = || get(&cluster, "deployment varied")["spec"]["template"]["spec"].clone();
        given(&bare, &zeros).init().apply().assert_empty_plan();
        assert_eq!(pod()["automountServiceAccountToken"], false);
        given(&bare, &PLAIN).apply().assert_empty_plan();
        assert_eq!(
            get(&cluster, "secret entries")["data"],
            json!({"a": "YQ==", "b": "L2E="})
        );
        assert_eq!(get(&cluster, "secret whole")["data"], json!({"A": "YQ=="}));
        assert_eq!(
            pod()["containers"][0]["env"][1],
            json!({"name": "LATE", "value": "a"})
        );
        given(
            &given(&bare, &zeros),
            &[("args", r#"["A"]"#), ("cpu", "2000m")],
        )
        .apply()
        .assert_empty_plan();
        let first = &pod()["containers"][0];
        assert_eq!(first["env"], json!([{"name": "EARLY"}, {"name": "LATE"}]));
        assert_eq!(
            first["volumeMounts"],
            json!([{"name": "a", "mountPath": "/a"}])
        );
        assert_eq!(
            (&first["resources"]["limits"]["cpu"], &first["workingDir"]),
            (&json!("2"), &json!(null))
        );
        given(&bare, &zeros).destroy();
    }
}

/// A verbatim stack is written as every stack was before the server's ways were known.
#[test]
fn what_is_deployed_plans_empty() {
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    let write = |is_verbatim: bool| {
        let app = App::new().root(root.path());
        let stack = app.stack("main");
        if is_verbatim {
            stack.verbatim();
        }
        // An object with nulls could not be deployed.
        from_variables(&stack, false);
        let late = stack.add("later", TerraformData::builder()).id();
        let container = Container::builder().name("a").image("a").args(list![]);
        let container = container.env(|e| e.name("A").value(late));
        let own = deployment(
            &stack,
            "own",
            PodSpec::builder().put_containers([container]),
        );
        own.spec().set_replicas(0);
        own.computed_fields(|it| it.spec().template().spec().containers().get(0).args());
        app.synth().unwrap();
    };
    write(true);
    let runner = given(&runner(&cluster, Engine::Tofu, root.path()), &PLAIN);
    runner.init().apply();
    let before = runner.plan();
    write(false);
    let changed = |plan: &serde_json::Value| {
        let changes = plan["resource_changes"].as_array().unwrap().iter();
        changes
            .filter(|it| it["change"]["actions"] != json!(["no-op"]))
            .count()
    };
    assert_eq!((changed(&before), changed(&runner.plan())), (0, 0));
    runner.destroy().apply().assert_empty_plan();
}

#[test]
fn literals_apply_on_create_and_on_update() {
    const MORE: &str = "
apiVersion: v1
kind: Pod
metadata: {name: bare, labels: {}}
spec:
  tolerations: [{key: a, operator: Exists}]
  volumes: [{name: a, emptyDir: {sizeLimit: 1024Mi}}]
  containers:
    - {name: a, image: a, volumeMounts: [{name: a, mountPath: /a}], resources: {limits: {cpu: 0.1, memory: 1Gi}, requests: {cpu: 0.1}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: claim, finalizers: [example.com/a]}
spec: {accessModes: [ReadWriteOnce], storageClassName: '', resources: {requests: {storage: 1.5Gi}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: kube-public}
spec: {limits: [{type: Container, max: {cpu: 2, memory: 1Gi}, default: {cpu: 1}}]}
---
apiVersion: storage.example.com/v1
kind: Backup
metadata: {name: empty, namespace: default, finalizers: []}
spec: {schedule: a, targets: [{name: ''}], caURLs: [], tags: {}, self: false, ratio: 0, options: {a: [], b: {}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notes.example.com}
spec:
  group: example.com
  scope: Cluster
  preserveUnknownFields: false
  names: {kind: Note, plural: notes, shortNames: []}
  versions:
    - {name: v1, served: true, storage: true, deprecated: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, description: '', nullable: false, default: ''}, b: {type: array, items: {type: string, nullable: false}}}}}}
";
    let (cluster, root) = (Cluster::start(), tempfile::tempdir().unwrap());
    std::fs::write(root.path().join("crd.yaml"), BACKUP_CRD).unwrap();
    kubectl(
        &cluster,
        &format!("apply -f {}/crd.yaml", root.path().display()),
    )
    .success();
    kubectl(&cluster, "create serviceaccount default").success();
    for (round, is_zero) in [true, false, true].into_iter().enumerate() {
        let app = App::new().root(root.path()).deny_warnings();
        let stack = app.stack("main");
        stack.add_aspect(aspects::labels([("round", round.to_string())]));
        let text = if is_zero { "" } else { "a" };
        let container = Container::builder()
            .name("a")
            .image("a")
            .args(Vec::from_iter((!is_zero).then_some("a")))
            .env(|e| e.name("A").value(text))
            .volume_mounts(|m| m.name("a").mount_path("/a").read_only(!is_zero));
        let pod = PodSpec::builder()
            .put_containers([container])
            .put_tolerations([Toleration::builder().operator("Exists").key(text)])
            .automount_service_account_token(!is_zero)
            .volumes(|v| v.name("a").empty_dir(|e| e));
        deployment(&stack, "web", pod)
            .spec()
            .set_replicas(i32::from(!is_zero));
        let pod = PodSpec::builder()
            .restart_policy("Never")
            .containers(|c| c.name("a").image("a"));
        let job = Job::builder().metadata(|m| m.name("once").namespace("default"));
        stack.add(
            "once",
            job.spec(|s| s.template(|t| t.metadata(|m| m.labels(LABELS)).put_spec(pod))),
        );
        let secret = Secret::builder().metadata(|m| m.name("a").namespace("default"));
        stack
            .add(
                "secret",
                secret
                    .string_data([("a", round.to_string())])
                    .data([("b", "Yg==")]),
            )
            .allow_secrets();
        let map = ConfigMap::builder().metadata(|m| m.name("a").namespace("default"));
        stack.add(
            "map",
            map.data(Map::from_iter(
                (!is_zero).then(|| ("a".to_owned(), String::new())),
            )),
        );
        stack.include(Yaml::text(MORE));
        app.synth().unwrap();
        apply(&cluster, Engine::Tofu, root.path(), "main");

        let web = &get(&cluster, "deployment web")["spec"];
        let pod = &web["template"]["spec"];
        assert_eq!(
            (&web["replicas"], &pod["automountServiceAccountToken"]),
            (&json!(i32::from(!is_zero)), &json!(!is_zero))
        );
        assert_eq!(
            pod["containers"][0]["env"][0]["value"],
            json!((!is_zero).then_some("a"))
        );
        assert_eq!(
            get(&cluster, "secret a")["data"],
            json!({"a": (["MA==", "MQ==", "Mg=="][round]), "b": "Yg=="})
        );
        let mount = &get(&cluster, "pod bare")["spec"]["containers"][0]["volumeMounts"][1];
        assert_eq!(mount["name"], "kube-api-access-iac");
        assert_eq!(get(&cluster, "pvc claim")["spec"]["storageClassName"], "");
        assert_eq!(get(&cluster, "backup empty")["spec"]["caURLs"], json!([]));
    }
}

#[test]
fn a_zero_that_the_server_refuses_is_reported_at_its_setter() {
    let stack = stack();
    stack.deny("not-allowed");
    let pod = PodSpec::builder().containers(|c| c.name("a").image("a"));
    let (pod, line) = (pod.runtime_class_name(""), line!());
    deployment(&stack, "web", pod);
    assert_errors(
        stack.to_json(),
        &[(
            line,
            "`spec.template.spec.runtimeClassName`: the API server refuses",
        )],
    );
}

#[test]
fn a_bare_pod_with_volumes_says_whether_it_gets_a_token() {
    let written = |mounts: Option<bool>| {
        let stack = stack();
        stack.deny("unknown-at-plan");
        let spec = PodSpec::builder().containers(|c| c.name("a").image("a"));
        let spec = spec.volumes(|v| v.name("a").empty_dir(|e| e));
        let spec = spec.automount_service_account_token(mounts);
        let pod = Pod::builder().metadata(|m| m.name("a").namespace("default"));
        let (_, line) = (stack.add("a", pod.put_spec(spec)), line!());
        (stack.to_json(), line)
    };
    let has_token = |mounts| written(Some(mounts)).0.unwrap().contains("kube-api-access");
    assert_eq!([true, false].map(has_token), [true, false]);
    let (result, line) = written(None);
    assert_errors(result, &[(line, "automount_service_account_token")]);
}
