//! What enters and leaves state: `import`, `moved`, `removed`, and ephemeral values.

use iac_core::prelude::*;
use iac_core::provisioner::LocalExec;
use iac_test_support::Cluster;
use serde_json::json;

use crate::harness::{actions, change, everywhere};
use crate::schemas::{EphemeralPassword, Integer, Metadata, data};

#[test]
fn objects_are_imported_moved_and_forgotten() {
    everywhere(&["random"], |project| {
        let number = || Integer::builder().min(1).max(1000);
        let runner = project.synth(|stack| {
            let single = stack.add("single", number());
            single.import_from("7,1,1000");
            let ids = stack.local("ids", [("a", 8), ("b", 9)]);
            let each = stack.add_each("each", &ids, |_, _| number());
            each.import_from(template!("{},1,1000", ids.get(each.key())));
            let counted = stack.add_count("counted", 2, |_| number());
            counted.import_from(template!("1{},1,1000", counted.index()));
            let one = stack.add_if("one", true, number());
            one.get().import_from("12,1,1000");
            let results = list![
                single.result(),
                each.map(|_, it| it.result()),
                counted.map(|it| it.result()),
                one.get().result()
            ];
            stack.output("results", results);
            stack.add("kept", data("${id}"));
        });
        assert_eq!(
            runner.apply().outputs()["results"],
            json!([7, {"a": 8, "b": 9}, [10, 11], 12])
        );

        let runner = project.synth(|stack| {
            stack
                .scope("inner")
                .add("renamed", number())
                .moved_from("single");
            let each = stack.add_each("each", ["a", "b", "c"], |_, _| number());
            each.get("c").moved_from("random_integer.one[0]");
            stack.add_count("other", 2, |_| number());
            stack
                .moved("random_integer.counted", "random_integer.other")
                .removed("terraform_data.kept");
        });
        let plan = runner.plan();
        assert_eq!(actions(&plan), json!({"terraform_data.kept": ["forget"]}));
        assert_eq!(
            change(&plan, "random_integer.each[\"c\"]")["after"]["result"],
            12
        );
    });
}

#[test]
fn an_import_without_a_resource_lets_the_engine_write_one() {
    everywhere(&["random"], |project| {
        let runner = project.synth(|stack| _ = stack.import::<Integer>("found", "7,1,9"));
        runner
            .raw(&["plan", "-no-color", "-generate-config-out=found.tf"])
            .success()
            .says("1 to import");
        assert!(
            project
                .read("iac.out/stacks/main/found.tf")
                .contains(r#"resource "random_integer" "found""#)
        );
    });
}

#[derive(Resource)]
#[tf(resource = "kubernetes_secret_v1", provider = "hashicorp/kubernetes")]
struct Secret {
    #[tf(block, list)]
    metadata: Metadata,
    #[tf(write_only)]
    data_wo: Option<Map<String>>,
    data_wo_revision: Option<u32>,
}

#[test]
fn an_ephemeral_value_reaches_a_write_only_field_and_stays_out_of_state() {
    let cluster = Cluster::start();
    everywhere(&["kubernetes", "random"], |project| {
        let name = format!("{}-{:?}", project.engine, project.format).to_lowercase();
        let runner = project.synth(|stack| {
            let length = stack.variable::<u8>("length");
            length.default(24).ephemeral();
            let passwords = stack.add_each("password", ["admin"], |_, _| {
                EphemeralPassword::builder().length(&length)
            });
            passwords.postcondition(|it| it.result().not_equals(""), "It is empty.");
            let password = stack.local("password", func::sha1(passwords.get("admin").result()));
            let secret = Secret::builder()
                .metadata(|it| it.name(&name))
                .data_wo([("password", &password)])
                .data_wo_revision(1);
            stack.add("secret", secret).provisioner(|_| {
                LocalExec::builder()
                    .command("printf %s $PASSWORD > seen")
                    .environment([("PASSWORD", &password)])
            });
        });
        cluster.attach(runner).apply();
        let template = "--output=go-template={{.data.password | base64decode}}";
        let password = cluster
            .kubectl(&["get", "secret", &name, template])
            .success()
            .stdout;
        assert_eq!(password.len(), 40);
        assert_eq!(project.read("iac.out/stacks/main/seen"), password);
        let state = project.read("iac.state/main.tfstate");
        assert!(
            state.contains(&name) && !state.contains(&password),
            "{state}"
        );
    });
}
