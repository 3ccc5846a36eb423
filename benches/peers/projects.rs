//! The same project for each tool, under `target/bench`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use iac_codegen::ProviderGenerator;
use iac_test_support::{Engine, provider_schema, provider_version, run, workspace_root};
use serde_json::{Value, json};

/// The first words of the AWS types that both Rust projects have bindings for.
const SERVICES: [&str; 8] = [
    "s3", "iam", "vpc", "subnet", "security", "lambda", "sqs", "dynamodb",
];
const TERRARS: &str = "0.4.0";
const CDK_TERRAIN: [&str; 3] = ["cdktn@0.24", "@cdktn/provider-aws@25.7.0", "constructs@10"];

/// A project's folder.
pub struct Project(pub PathBuf);

impl Project {
    pub fn new(name: &str) -> Self {
        Self(workspace_root().join("target/bench").join(name))
    }

    /// A file that is already right keeps its time, so that nothing is rebuilt.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.0.join(path);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::create_dir_all(path.parent().expect("a file has a folder"))
                .expect("create a folder");
            fs::write(path, text).expect("write a file");
        }
    }

    pub fn remove(&self, folder: &str) {
        let folder = self.0.join(folder);
        if folder.exists() {
            fs::remove_dir_all(folder).expect("remove a folder");
        }
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
            .env("IAC_ROOT", &self.0)
            .env("CARGO_TARGET_DIR", self.0.join("target"));
        command
    }

    pub fn cargo(&self, arguments: &str) -> Command {
        self.command(env!("CARGO"), arguments)
    }

    /// Builds the release binary, and returns a command that runs it.
    pub fn release(&self, arguments: &str) -> Command {
        run(&mut self.cargo("build --release")).success();
        self.command(self.0.join("target/release/bench"), arguments)
    }

    /// A package with the library `library` and the binary `bench`, with cargo's default profiles.
    pub fn package(&self, library: &str, edition: &str, dependencies: &str) {
        let package =
            format!("[package]\nname = \"bench\"\nedition = \"{edition}\"\n\n[workspace]\n");
        self.write(
            "Cargo.toml",
            &format!("{package}\n[lib]\nname = \"{library}\"\n\n[dependencies]\n{dependencies}\n"),
        );
    }

    pub fn add_profile_of_new(&self) {
        let manifest = fs::read_to_string(self.0.join("Cargo.toml")).expect("read Cargo.toml");
        let profile = include_str!("../../iac-cli/templates/profile.toml");
        self.write("Cargo.toml", &(manifest + profile));
    }

    /// A package that depends on iac-core, in the versions that the workspace is tested with.
    pub fn iac_package(&self) {
        self.package(
            "bindings",
            "2024",
            &format!(
                "iac-core = {{ path = {:?} }}",
                workspace_root().join("iac-core")
            ),
        );
        fs::copy(
            workspace_root().join("Cargo.lock"),
            self.0.join("Cargo.lock"),
        )
        .expect("copy Cargo.lock");
    }
}

/// The names of the chosen resources and data sources, without `aws_`.
fn chosen_types(schema: &[u8]) -> [Vec<String>; 2] {
    let schema: Value = serde_json::from_slice(schema).expect("parse the schema");
    let provider = schema["provider_schemas"]
        .as_object()
        .and_then(|all| all.values().next())
        .expect("a provider");
    ["resource_schemas", "data_source_schemas"].map(|kind| {
        let names = provider[kind]
            .as_object()
            .expect("types")
            .keys()
            .filter_map(|name| name.strip_prefix("aws_"));
        names
            .filter(|name| {
                SERVICES
                    .iter()
                    .any(|service| name.split('_').next() == Some(service))
            })
            .map(str::to_owned)
            .collect()
    })
}

/// With cargo's default profiles.
pub fn iac() -> Project {
    with_bindings(Project::new("iac"))
}

/// With the profile that `cargo iac new` writes.
pub fn iac_as_new() -> Project {
    let project = with_bindings(Project::new("iac-new"));
    project.add_profile_of_new();
    project
}

fn with_bindings(project: Project) -> Project {
    project.iac_package();
    project.write("src/lib.rs", "pub mod aws;\n");
    project.write("src/main.rs", include_str!("../programs/iac.rs"));
    let schema = provider_schema("aws");
    let [resources, data] = chosen_types(&schema);
    let types = resources
        .iter()
        .map(|name| format!("resource.aws_{name}"))
        .chain(data.iter().map(|name| format!("data.aws_{name}")));
    let generator = ProviderGenerator::from_schema(&schema)
        .expect("read the schema")
        .types(types);
    generator
        .generate()
        .and_then(|files| files.write_to(project.0.join("src/aws")))
        .expect("generate the bindings");
    project
}

pub fn terrars() -> Project {
    let project = Project::new("terrars");
    let dependencies = format!(
        "terrars = \"={TERRARS}\"\nserde = {{ version = \"1\", features = [\"derive\"] }}\nserde_json = \"1\""
    );
    project.package("tb", "2021", &dependencies);
    project.write(
        "src/lib.rs",
        "#![allow(warnings)]\npub mod tf {\n    pub mod aws;\n}\n",
    );
    project.write("src/main.rs", include_str!("../programs/terrars.rs"));
    if !project.0.join("src/tf/aws/mod.rs").exists() {
        let [mut include, data] = chosen_types(&provider_schema("aws"));
        include.extend(data.iter().map(|name| format!("data_{name}")));
        let settings = json!({
            "provider": "hashicorp/aws",
            "version": provider_version("aws"),
            "include": include,
            "dest": "src/tf/aws",
            "binary": Engine::Terraform.binary(),
        });
        project.write("terrars.json", &settings.to_string());
        run(&mut project.cargo(&format!("install terrars@{TERRARS} --debug --root tools")))
            .success();
        let mut generate =
            project.command(project.0.join("tools/bin/terrars-generate"), "terrars.json");
        run(generate.envs(Engine::Terraform.env(&["aws"]))).success();
    }
    project
}

pub fn cdk_terrain() -> Project {
    let project = Project::new("cdktn");
    project.write("main.js", include_str!("../programs/cdktn.js"));
    if !project.0.join("package-lock.json").exists() {
        project.write("package.json", "{}");
        run(project
            .command("npm", "install --no-audit --no-fund")
            .args(CDK_TERRAIN))
        .success();
    }
    project
}
