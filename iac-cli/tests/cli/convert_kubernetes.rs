//! `convert` on Kubernetes manifests, from the YAML to a real API server.

use std::fs;
use std::path::Path;
use std::process::Command;

use iac_test_support::{Cluster, Engine, Finished, run, target_directory, workspace_root};

use crate::site::Site;

/// A copy of a folder of `manifests`, which is converted in place. Its name is the package's.
struct Project {
    site: Site,
    name: &'static str,
}

impl Project {
    fn new(name: &'static str) -> Self {
        let site = Site::new(Engine::Tofu);
        let manifests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/manifests");
        let files = fs::read_dir(manifests.join(name))
            .unwrap()
            .map(|it| it.unwrap().path());
        // The workspace's versions keep its dependencies from compiling again.
        for file in files.chain([workspace_root().join("Cargo.lock")]) {
            let copy = format!("{name}/{}", file.file_name().unwrap().display());
            site.write(&copy, fs::read(&file).unwrap());
        }
        Self { site, name }
    }

    fn command(&self, words: &str) -> Command {
        let mut command = self.site.command(words);
        command.current_dir(self.site.path(self.name));
        command
    }

    fn iac(&self, words: &str) -> Finished {
        run(&mut self.command(words))
    }

    fn iac_on(&self, cluster: &Cluster, words: &str) -> Finished {
        let mut command = self.command(words);
        command.arg(format!(
            "--var=kubeconfig={}",
            cluster.kubeconfig().display()
        ));
        run(command.envs(self.site.engine.env(&["kubernetes"])))
    }

    fn read(&self, file: &str) -> String {
        self.site.read(&format!("{}/{file}", self.name))
    }

    fn write(&self, file: &str, text: &str) {
        self.site.write(&format!("{}/{file}", self.name), text);
    }

    #[track_caller]
    fn assert_tidy(&self) {
        for words in ["fmt --check", "clippy --quiet -- --deny warnings"] {
            let mut cargo = Command::new(env!("CARGO"));
            cargo
                .args(words.split(' '))
                .current_dir(self.site.path(self.name));
            run(cargo.env("CARGO_TARGET_DIR", target_directory())).success();
        }
    }
}

#[test]
fn a_manifest_becomes_a_program_that_deploys_and_mistakes_fail_the_proof() {
    let project = Project::new("shop");
    let yaml = project.read("app.yaml");
    project
        .iac("convert app.yaml")
        .success()
        .says("the same 5 objects")
        .never_says("hunter2");
    project
        .iac("convert app.yaml")
        .failure()
        .says("Cargo.toml already exists");
    assert_eq!(project.read("app.yaml"), yaml);
    assert!(
        project
            .read("Cargo.toml")
            .contains(r#"features = ["apps", "core"]"#)
    );
    project.assert_tidy();

    let cluster = Cluster::start();
    project.iac_on(&cluster, "deploy --auto-approve").success();
    project
        .iac_on(&cluster, "plan --detailed-exitcode")
        .success();
    // It exits with 1 if applying the original would change anything.
    let original = project.site.path("shop/app.yaml");
    cluster
        .kubectl(&[
            "diff",
            "--server-side",
            "--force-conflicts",
            "-f",
            original.to_str().unwrap(),
        ])
        .success();

    let rust = project.read("src/app.rs");
    project.write("src/app.rs", &rust.replace("web_labels", "labels"));
    project.iac("convert app.yaml --check").success();

    let (without_service, _) = rust.rsplit_once("stack.add(").unwrap();
    let planted = without_service
        .replace(".replicas(2)", ".replicas(3)")
        .replace(".default_mode(0o755)", "");
    project.write("src/app.rs", &format!("{planted}}}"));
    project
        .iac("convert app.yaml --check")
        .failure()
        .says("app.yaml:36: Deployment shop/web: `spec.replicas` is 2, and 3 in the program")
        .says("app.yaml:66: Deployment shop/web: the program lacks")
        .says("app.yaml:71: Service shop/web: the program lacks it")
        .says("in 3 places");
}

#[test]
#[ignore = "takes minutes; .ci/checks/kubernetes runs it"]
fn custom_resources_are_typed_and_deploy_after_their_definition() {
    let project = Project::new("odd");
    project
        .iac("convert .")
        .success()
        .says("invalid.yaml:16: override: StackSpec has no field for `spec.extra`")
        .says("invalid.yaml:2: cast: Widget of other.example.com/v1")
        .says("main.yaml:3: this Stack names no namespace")
        .says("the same 6 objects");
    assert!(project.read("src/main_.rs").contains(".ratio(0.25)"));
    project.assert_tidy();
    // The folder now holds JSON of iac's own.
    project.iac("convert . --check").success();

    let main = project.read("src/main.rs");
    project.write("src/main.rs", &main.replace("invalid::add_to(&stack);", ""));
    let cluster = Cluster::start();
    project
        .iac_on(&cluster, "deploy --all --auto-approve")
        .success();
    let stored = cluster
        .kubectl(&["get", "stacks.example.com", "1st", "-o=json"])
        .success()
        .json();
    assert_eq!(stored["spec"]["size"], 5_000_000_000_i64);
}
