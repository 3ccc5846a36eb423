//! The proof's rewrites, with the engines as the judge of each, and what the proof must tell apart.

use std::fs;
use std::path::{Path, PathBuf};

use iac_convert::{Catalog, Project, Registry, Schemas};
use iac_test_support::{Engine, Runner};

const VARIABLES: &str = r#"
variable "map" {
  type    = map(number)
  default = { a = 1, b = 2 }
}
variable "list" {
  type    = list(number)
  default = [2, 1, 2]
}
variable "set" {
  type    = set(string)
  default = ["y", "x"]
}
variable "text" { default = "7" }
"#;

/// It keeps each of its inputs as the engine has converted it.
const MODULE: &str = r#"
variable "any" { default = null }
variable "typed" {
  type = object({
    text   = optional(string)
    number = optional(number, 5)
    flag   = optional(bool)
    list   = optional(list(string), [])
    set    = optional(set(string))
  })
  default = {}
}
resource "terraform_data" "kept" { triggers_replace = [var.any, var.typed] }
"#;

/// The arguments of two calls of that module.
const SAME: &[(&str, &str)] = &[
    (
        "any = [for k, v in var.list : v]",
        "any = [for item in var.list : item]",
    ),
    (
        "any = { b = 1, a = 2, b = 3 }",
        "any = { \"a\" = 2.0, b = 3e0 }",
    ),
    (
        "any = [var.map.a, lookup(var.map, \"b\"), var.list[\"1\"]]",
        "any = [var.map[\"a\"], var.map[tostring(\"b\")], var.list.1]",
    ),
    (
        "any = \"%{ if var.map.a > 0 }${1}%{ endif }\"",
        "any = tostring(var.map.a > \"0\" ? \"1\" : \"\")",
    ),
    (
        "any = \"<%{ for v in var.set }${v},%{ endfor }\"",
        "any = \"<${join(\"\", [for v in var.set : \"${v},\"])}\"",
    ),
    (
        "any = max([1, var.text]...)",
        "any = max(\"1\", tonumber(var.text))",
    ),
    (
        "any = join(1, var.set)",
        "any = join(\"1\", tolist(var.set))",
    ),
    (
        "any = toset(var.list)",
        "any = toset(tolist(toset(var.list)))",
    ),
    (
        "typed = { text = 80, number = \"80\", flag = \"true\" }",
        "typed = { text = \"80\", number = 80, flag = true }",
    ),
    (
        "typed = { text = var.map.a, number = var.text }",
        "typed = { text = tostring(var.map.a), number = tonumber(var.text) }",
    ),
    (
        "typed = { list = var.set, set = var.list }",
        "typed = { list = tolist(var.set), set = toset(var.list) }",
    ),
    (
        "typed = {}",
        "typed = { text = null, number = null, list = [], set = null }",
    ),
    ("for_each = var.set", "for_each = toset(var.set)"),
];

const DIFFERENT: &[(&str, &str)] = &[
    ("any = 80", "any = \"80\""),
    ("any = var.map.a", "any = tostring(var.map.a)"),
    ("any = var.set", "any = tolist(var.set)"),
    ("any = {}", "any = { a = null }"),
    ("any = var.list[*]", "any = [for v in var.list : v]"),
    (
        "any = [for k, v in var.list : k]",
        "any = [for k, v in var.list : v]",
    ),
    (
        "any = [for a in [1] : [for b in [2] : a]]",
        "any = [for a in [1] : [for a in [2] : a]]",
    ),
    ("any = 1 == var.map.a", "any = \"1\" == var.map.a"),
    ("any = true ? 80 : \"x\"", "any = [80, \"x\"][true ? 0 : 1]"),
    (
        "any = try(upper(\"x\") || true, 0)",
        "any = try(tobool(upper(\"x\")) || true, 0)",
    ),
    ("any = (1 + 2) * 3", "any = 1 + 2 * 3"),
    ("any = \"$${var.text}\"", "any = \"${var.text}\""),
    (
        "typed = { list = var.list }",
        "typed = { list = toset(var.list) }",
    ),
    (
        "typed = { text = \"07\" }",
        "typed = { text = tonumber(\"07\") }",
    ),
    ("typed = {}", "typed = { set = [] }"),
];

struct Nothing;

impl Registry for Nothing {
    fn provider(&self, source: &str, _: Option<&str>) -> Result<(Vec<u8>, String), String> {
        Err(format!("no {source}"))
    }

    fn module(&self, source: &str, _: Option<&str>) -> Result<PathBuf, String> {
        Err(format!("no {source}"))
    }
}

fn write(folder: &Path, calls: impl Iterator<Item = &'static str>) {
    let call =
        |(number, body)| format!("module \"m{number}\" {{\n  source = \"./kept\"\n  {body}\n}}\n");
    fs::create_dir_all(folder.join("kept")).unwrap();
    fs::write(folder.join("kept/main.tf"), MODULE).unwrap();
    fs::write(
        folder.join("main.tf"),
        VARIABLES.to_owned() + &String::from_iter(calls.enumerate().map(call)),
    )
    .unwrap();
}

#[test]
fn the_proof_finds_a_difference_just_where_the_engines_do() {
    let pairs = || SAME.iter().chain(DIFFERENT);
    let expected =
        Vec::from_iter((SAME.len()..pairs().count()).map(|number| format!("module.m{number}")));
    let (first, second) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write(first.path(), pairs().map(|it| it.0));
    write(second.path(), pairs().map(|it| it.1));
    let project = Project::read(first.path(), &[String::new()], true, false).unwrap();
    let differences = Catalog::new(project, &Schemas::new(&Nothing))
        .unwrap()
        .compare(second.path())
        .unwrap();
    assert_eq!(
        Vec::from_iter(
            differences
                .iter()
                .filter_map(|it| it.subject.split(':').next())
        ),
        expected
    );

    for engine in Engine::ALL {
        let folder = tempfile::tempdir().unwrap();
        let runner = Runner::new(engine, folder.path(), &[]);
        write(folder.path(), pairs().map(|it| it.0));
        runner.init().apply();
        write(folder.path(), pairs().map(|it| it.1));
        let plan = runner.plan();
        let changes = plan["resource_changes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["change"]["actions"][0] != "no-op");
        assert_eq!(
            Vec::from_iter(changes.map(|it| it["module_address"].as_str().unwrap())),
            expected,
            "{engine}"
        );
    }
}
