//! Every type of a provider, with every argument and block, through its generated struct.
//!
//! Made-up values are read into each struct, which fails on a wrong Rust type. What is then
//! synthesized must equal them, and the real provider must accept its structure.

mod cover;
mod judge;
mod sample;

use std::fmt::Write;
use std::{env, fs};

use iac_test_support::{Program, provider_schema};
use serde_json::{Value, json};

use crate::{generated, normalized};
use sample::{Samples, entries};

/// The key in a configuration, the key in a schema, and the Rust module.
const KINDS: [(&str, &str, &str); 3] = [
    ("resource", "resource_schemas", ""),
    ("data", "data_source_schemas", "data::"),
    ("ephemeral", "ephemeral_resource_schemas", "ephemeral::"),
];

/// The provider needs over a tenth of a second for each block of this type, which has 21,026. So it
/// validates a [`cover`], and the instance with them all is compared with the schema.
const TOO_SLOW: &str = "aws_wafv2_web_acl_rule";
/// The id of that instance.
const UNVALIDATED: &str = "unvalidated";

struct Sweep {
    name: &'static str,
    schema: Value,
    program: Program,
    /// Rust code that declares the crate or module `provider`.
    prelude: String,
}

impl Sweep {
    fn new(name: &'static str, schema: &[u8], prelude: String) -> Self {
        let schema: Value = serde_json::from_slice(schema).unwrap();
        let (_, schema) = entries(&schema["provider_schemas"]).next().unwrap();
        let main = include_str!("../../../programs/sweep.rs");
        Self {
            name,
            schema: schema.clone(),
            program: Program::new(&format!("sweep-{name}"), main)
                .project_crate("iac-core", &[])
                .dependency(r#"serde_json = "1""#),
            prelude,
        }
    }

    fn bundled(name: &'static str, schema: &[u8]) -> Self {
        let mut sweep = Self::new(name, schema, format!("use iac_{name} as provider;"));
        let folder = format!("providers/{name}");
        sweep.program = sweep.program.project_crate(&folder, &["full"]);
        sweep
    }

    /// The types whose names begin with `start`, generated as a user would.
    fn generated(name: &'static str, start: &str) -> Self {
        let mut sweep = Self::new(name, &provider_schema(name), "mod provider;".to_owned());
        let files = generated::provider(name, &[&format!("{start}*")]);
        sweep.program = generated::with_module(sweep.program, "provider", &files);
        for (_, key, _) in KINDS {
            if let Some(types) = sweep.schema[key].as_object_mut() {
                types.retain(|name, _| name.starts_with(start));
            }
        }
        sweep
    }

    /// Builds the types, of which there must be as many as `counts` says, kind by kind.
    fn build(mut self, counts: [usize; 3]) -> Self {
        let (mut samples, mut made_up) = (json!({}), Samples::default());
        let mut types = String::new();
        for ((kind, key, module), count) in KINDS.into_iter().zip(counts) {
            assert_eq!(entries(&self.schema[key]).count(), count, "{key}");
            for (name, schema) in entries(&self.schema[key]) {
                let mut sample = made_up.block(&schema["block"]);
                if is_implicit(&schema["block"]["attributes"]["id"]) {
                    sample.as_object_mut().unwrap().remove("id");
                }
                samples[kind][name] = match name == TOO_SLOW {
                    true => {
                        json!({ "all": cover::of(&schema["block"], &sample), UNVALIDATED: sample })
                    }
                    false => json!({ "all": sample }),
                };
                let rust = pascal(&name[self.name.len()..]);
                writeln!(
                    types,
                    "({kind:?}, {name:?}, add::<provider::{module}{rust}>),"
                )
                .unwrap();
            }
        }
        let code = format!(
            "{}\nconst TYPES: &[(&str, &str, Add)] = &[{types}];\n\
             fn configure(stack: &Stack) {{ stack.provider(provider::{}Provider::builder(){}); }}",
            self.prelude,
            pascal(self.name),
            if self.name == "nomad" {
                r#".address("")"#
            } else {
                ""
            },
        );
        self.program = (self.program)
            .file("src/types.rs", code)
            .file("samples.json", samples.to_string());
        // Cargo sums up a crate's warnings in a line that starts so.
        let finished = self.program.cargo(&["run"]).success();
        finished.never_says("warning: `");

        let written = fs::read(self.program.root().join("sweep.json")).unwrap();
        let written: Value = serde_json::from_slice(&written).unwrap();
        for (kind, types) in entries(&samples) {
            for (name, sample) in entries(types) {
                let written = normalized(&written[kind][name]);
                assert_eq!(written, normalized(sample), "{kind}.{name}");
                if name == TOO_SLOW {
                    let schema = &self.schema["resource_schemas"][name]["block"];
                    assert_eq!(cover::lacks(schema, &written["all"]), [""; 0]);
                }
            }
        }
        self
    }

    /// From HCL, where a block and an attribute cannot be mistaken for each other.
    fn validate(self) {
        judge::by_provider(self.name, &self.schema, &self.program.root().join("hcl"));
    }
}

/// The `id` that the older plugin SDK lists as optional on every type, and refuses on most.
fn is_implicit(id: &Value) -> bool {
    id["optional"] == true && id["computed"] == true && id.get("description").is_none()
}

fn pascal(name: &str) -> String {
    let words = name.split('_').filter(|word| !word.is_empty());
    words
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect()
}

fn bundled(name: &'static str, counts: [usize; 3]) {
    Sweep::bundled(name, &provider_schema(name))
        .build(counts)
        .validate();
}

#[test]
#[ignore = "takes minutes; .ci/checks/providers runs it"]
fn aws() {
    bundled("aws", [1659, 663, 10]);
}

#[test]
#[ignore = "takes minutes; .ci/checks/providers runs it"]
fn azurerm() {
    bundled("azurerm", [1132, 396, 2]);
}

#[test]
#[ignore = "takes minutes; .ci/checks/providers runs it"]
fn google() {
    bundled("google", [1242, 426, 6]);
}

#[test]
#[ignore = "slow; .ci/checks/providers runs it"]
fn kubernetes() {
    bundled("kubernetes", [81, 27, 2]);
}

#[test]
#[ignore = "slow; .ci/checks/providers runs it"]
fn small_providers() {
    bundled("local", [2, 3, 1]);
    bundled("random", [10, 0, 2]);
    bundled("helm", [1, 1, 0]);
    bundled("null", [1, 1, 0]);
    bundled("time", [4, 0, 0]);
    bundled("tls", [4, 2, 2]);
}

#[test]
#[ignore = "slow; .ci/checks/providers runs it"]
fn types_that_a_user_generated() {
    Sweep::generated("tls", "tls").build([4, 2, 2]).validate();
}

#[test]
#[ignore = "needs the Nomad provider's schema; .ci/checks/providers runs it"]
fn nomad() {
    let path = env::var("IAC_NOMAD_SCHEMA").expect("IAC_NOMAD_SCHEMA names the schema's file");
    let sweep = Sweep::bundled("nomad", &fs::read(path).unwrap()).build([18, 25, 0]);
    let hcl = fs::read_to_string(sweep.program.root().join("hcl/main.tf")).unwrap();
    assert_eq!(judge::by_schema(&sweep.schema, &hcl), 18 + 25);

    let example = crate::Synthesized::new(crate::examples::NOMAD_VOLUME, "storage", "hcl");
    let hcl = fs::read_to_string(example.folder.join("main.tf")).unwrap();
    assert_eq!(judge::by_schema(&sweep.schema, &hcl), 1);
}
