//! Random expressions have the same values and types as HCL and as Rust. `IAC_TEST_SEED` tries others.

use fastrand::Rng;
use iac_test_support::Engine;

use crate::trial::Trial;

const COUNT: usize = 150;

const VARIABLES: &str = r#"
variable "text" {
  type    = string
  default = "7"
}
variable "number" {
  type    = number
  default = 2
}
variable "flag" {
  type    = bool
  default = true
}
variable "unset" {
  type    = string
  default = null
}
variable "texts" {
  type    = list(string)
  default = ["b", "1", "b"]
}
variable "numbers" {
  type    = list(number)
  default = [10, 9]
}
variable "set" {
  type    = set(string)
  default = ["y", "1"]
}
variable "map" {
  type    = map(string)
  default = { a = "1", b = "true" }
}
variable "record" {
  type    = object({ a = string, n = number, o = optional(bool), l = list(number) })
  default = { a = "r", n = 1, l = [3] }
}
variable "records" {
  type    = list(object({ a = string, n = number }))
  default = [{ a = "p", n = 1 }, { a = "q", n = 0 }]
}
variable "any" {
  type    = any
  default = { a = 1, l = [1, "two"], m = { a = true } }
}
variable "untyped" {
  default = ["u", 1]
}
"#;

/// By kind of value, its plain forms and then its compound ones. A capital after `§` is a hole for that kind:
/// Text, Number, Boolean, List, Map, or Any of them. `§V` is the nearest loop's variable.
const FORMS: &[(char, &[&str], &[&str])] = &[
    (
        'T',
        &[
            "\"a\"",
            "\"1\"",
            "\"/b/\"",
            "\"{$${x}}\"",
            "var.text",
            "var.record.a",
            "var.map.a",
            "var.texts[0]",
            "§V",
        ],
        &[
            "\"${§T}-${§N}\"",
            "\"%{ if §B }${§N}%{ else }n%{ endif }\"",
            "\"%{ for v in §L }<${jsonencode(v)}>%{ endfor }\"",
            "upper(§T)",
            "upper(§N)",
            "join(\",\", §L)",
            "replace(§T, §T, \"-\")",
            "format(\"%v/%v\", §A, §N)",
            "jsonencode(§A)",
            "tostring(§N)",
            "lookup(§M, \"a\", §T)",
            "lookup(§M, \"z\", §N)",
            "coalesce(var.unset, §T, §N)",
            "(var.unset != null ? var.unset : §T)",
            "element(§L, §N)",
        ],
    ),
    (
        'N',
        &[
            "0",
            "1",
            "-3",
            "2.5",
            "var.number",
            "var.text",
            "var.record.n",
            "var.any.a",
        ],
        &[
            "(§N + §N)",
            "(§N - §N * §N)",
            "(§N / 4)",
            "(§N % 3)",
            "-(§N)",
            "length(§L)",
            "length(§M)",
            "max(§N, §N)",
            "min(var.numbers...)",
            "sum([§N, §N])",
            "index(§L, §T)",
        ],
    ),
    (
        'B',
        &[
            "true",
            "false",
            "\"true\"",
            "var.flag",
            "var.any.m.a",
            "var.map.b",
        ],
        &[
            "(§A == §A)",
            "(§L != §L)",
            "(§T == §N)",
            "(§N < §N)",
            "(§B && §B)",
            "(§B || §B)",
            "!(§B)",
            "(§A == null)",
            "contains(§L, §A)",
            "can(§A)",
            "alltrue([§B, §B])",
        ],
    ),
    (
        'L',
        &[
            "[]",
            "[\"b\", \"1\"]",
            "[1, 2]",
            "var.texts",
            "var.numbers",
            "var.set",
            "var.records",
            "var.untyped",
            "var.any.l",
        ],
        &[
            "[§A, §A]",
            "[§T, §T]",
            "concat(§L, §L)",
            "concat([§L, §L]...)",
            "concat([for v in §L : [v]]...)",
            "toset(§L)",
            "tolist(§L)",
            "distinct(§L)",
            "flatten([§L, §A])",
            "keys(§M)",
            "values(§M)",
            "sort(§L)",
            "compact(§L)",
            "reverse(§L)",
            "setunion(§L, §L)",
            "setsubtract(§L, §L)",
            "setproduct(§L, §L)",
            "var.records[*].a",
            "(§A)[*]",
            "(§L)[*].n",
            "[for v in §L : §A]",
            "[for k, v in §M : [k, §A] if §B]",
            "[for k, v in §L : k]",
            "[for v in §L : v if §B]",
            "coalescelist(§L, §L)",
        ],
    ),
    (
        'M',
        &[
            "{}",
            "{ a = 1 }",
            "{ a = \"x\", n = 2 }",
            "var.map",
            "var.record",
            "var.any",
        ],
        &[
            "{ a = §A, b = §A }",
            "{ (§T) = §N }",
            "merge(§M, §M)",
            "merge([§M, §M]...)",
            "merge([for v in §L : §M]...)",
            "tomap(§M)",
            "zipmap([\"a\", \"n\"], [§A, §A])",
            "{ for k, v in §M : k => §A }",
            "{ for k, v in §M : k => v if §B }",
            "{ for v in §L : §T => v... }",
            "{ for k, v in §L : k => §A }",
        ],
    ),
];

fn expression(rng: &mut Rng, wanted: char, depth: u8, in_loop: bool) -> String {
    // Now and then a value of the wrong kind, which the engine converts or refuses.
    let is_free = wanted == 'A' || rng.u8(..25) == 0;
    let (kind, plain, compound) = FORMS
        .iter()
        .find(|it| it.0 == wanted)
        .filter(|_| !is_free)
        .unwrap_or(&FORMS[rng.usize(..FORMS.len())]);
    let form = match rng.u8(..8) {
        _ if depth == 0 => plain[rng.usize(..plain.len())].to_owned(),
        0 => format!("(§B ? §{kind} : §{kind})"),
        1 if rng.bool() => format!("(§B ? §{kind} : null)"),
        1 => format!("try(§{kind}, §A)"),
        _ => compound[rng.usize(..compound.len())].to_owned(),
    };
    let (mut parts, mut in_loop) = (form.split('§'), in_loop);
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        text += &match part.chars().next().unwrap() {
            'V' => if in_loop { "v" } else { "var.text" }.to_owned(),
            hole => {
                let below = rng.u8(..depth);
                expression(rng, hole, below, in_loop)
            }
        };
        text += &part[1..];
        in_loop |= form.contains("for ") && part.contains(" : ");
    }
    text
}

#[test]
#[ignore = "slow"]
fn the_engines_find_the_same_values_and_types() {
    let first = std::env::var("IAC_TEST_SEED").map_or(1, |it| it.parse().unwrap());
    for (seed, engine) in (first..).zip(Engine::ALL) {
        let (trial, mut rng) = (Trial::new("random", engine, &[]), Rng::with_seed(seed));
        let mut source = VARIABLES.to_owned();
        for number in 0..COUNT {
            // Unlike an output, this is replaced when only the type of its value changes.
            let value = expression(&mut rng, 'A', 4, false);
            source += &format!(
                "resource \"terraform_data\" \"e{number}\" {{\n  triggers_replace = [try({value}, \"refused\")]\n}}\n"
            );
        }
        trial.write("main.tf", source);
        trial.apply(".");
        let refused = trial
            .read("terraform.tfstate")
            .matches("\"refused\"")
            .count();
        assert!(
            refused < COUNT / 2,
            "the engine refuses {refused} with the seed {seed}"
        );
        trial.iac("convert").success();
        trial.assert_no_changes("");
    }
}
