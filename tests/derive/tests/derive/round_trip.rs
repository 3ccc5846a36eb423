//! Random strings, keys and numbers come back from the real engine as they went in.

use std::collections::BTreeMap;

use fastrand::Rng;
use iac_core::prelude::*;
use iac_test_support::{Engine, Runner};
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

const SEED: u64 = 0x1ac;
const COUNT: usize = 1000;

/// Pieces that mean something to JSON, HCL, a template or a heredoc, and that combine.
const PIECES: &[&str] = &[
    "$",
    "$",
    "%",
    "{",
    "{",
    "}",
    "${",
    "%{",
    "$${",
    "%%{",
    "~",
    "\"",
    "\\",
    "\\n",
    "\\u0041",
    "\n",
    "\n",
    "\r",
    "\r\n",
    "\t",
    " ",
    "  ",
    "\0",
    "\u{7f}",
    "\u{85}",
    "\u{a0}",
    "\u{feff}",
    "\u{2028}",
    "\u{fffd}",
    "\u{301}",
    "\u{e9}",
    "\u{212b}",
    "\u{600}",
    "\u{d4e}",
    "\u{110bd}",
    "日本",
    "😀",
    "\u{200d}",
    "a",
    "e",
    "0",
    "-",
    ".",
    ":",
    "#",
    "//",
    "/*",
    "<<",
    "EOT",
    "for",
    "null",
    "true",
    "var.x",
];

fn text(random: &mut Rng) -> String {
    let mut text: String = (0..random.usize(..8))
        .map(|_| PIECES[random.usize(..PIECES.len())])
        .collect();
    match random.u8(..10) {
        0 => text.push(random.char(..)),
        1 | 2 => text = format!("{text}\nline\n"),
        _ => {}
    }
    text
}

fn number(random: &mut Rng) -> Number {
    match random.u8(..5) {
        0 => (random.i64(..) >> random.u8(..64)).into(),
        1 => random.u128(..).into(),
        2 => random.i128(..).into(),
        3 => (random.f64() * 10f64.powi(random.i32(-30..30))).into(),
        _ => (-random.f32()).into(),
    }
}

/// The engine normalises all text, and nothing can stop it.
fn nfc(text: &str) -> String {
    text.nfc().collect()
}

#[test]
fn strings_keys_and_numbers_come_back_unchanged() {
    let mut random = Rng::with_seed(SEED);
    let texts: Vec<String> = (0..COUNT).map(|_| text(&mut random)).collect();
    let keys: BTreeMap<String, String> = (0..COUNT)
        .map(|_| text(&mut random))
        .map(|key| (nfc(&key), key))
        .collect();
    let numbers: Vec<Number> = (0..COUNT).map(|_| number(&mut random)).collect();
    let keyed: Vec<(&String, &String)> = keys.values().map(|key| (key, key)).collect();
    let pairs = || texts.iter().zip(texts.iter().rev());

    let same = json!(texts.iter().map(|text| nfc(text)).collect::<Vec<_>>());
    let same_keys = json!(
        keys.keys()
            .map(|key| (key, key))
            .collect::<BTreeMap<_, _>>()
    );
    let around = json!(
        pairs()
            .map(|(before, after)| nfc(&format!("{before}X{after}")))
            .collect::<Vec<_>>()
    );
    let around_lines = json!(
        pairs()
            .enumerate()
            .map(|(row, (before, after))| (format!("r{row}"), nfc(&format!("{before}X{after}"))))
            .collect::<BTreeMap<_, _>>()
    );
    let digits = json!(numbers.iter().map(Number::to_string).collect::<Vec<_>>());

    for (engine, format) in [
        (Engine::Tofu, Format::Json),
        (Engine::Tofu, Format::Hcl),
        (Engine::Terraform, Format::Json),
    ] {
        let root = tempfile::tempdir().unwrap();
        let app = App::new().root(root.path()).format(format);
        let stack = app.stack("round_trip");
        let (x, yes) = (stack.local("x", "X"), stack.local("yes", true));
        let templates: Vec<_> = pairs()
            .map(|(before, after)| template!("{before}{x}{after}"))
            .collect();
        let tokens: Vec<_> = pairs()
            .map(|(before, after)| format!(":{before}{}{after}", x.token()))
            .collect();
        let mut expected = Vec::new();
        let mut output = |name: &'static str, value: Expr<Any>, wanted: &Value| {
            stack.output(name, value);
            expected.push((name, wanted.clone()));
        };
        output("texts", value!(texts), &same);
        output("texts_in_expression", value!(yes.then(&texts)), &same);
        output(
            "texts_as_default",
            value!(stack.variable::<Vec<String>>("texts").default(&texts)),
            &same,
        );
        output("keys", value!(keyed), &same_keys);
        output("keys_in_expression", value!(yes.then(&keyed)), &same_keys);
        output(
            "keys_as_default",
            value!(stack.variable::<Map<String>>("keys").default(&keyed)),
            &same_keys,
        );
        output("templates", value!(templates), &around);
        output(
            "templates_in_expression",
            value!(yes.then(&templates)),
            &around,
        );
        let rows: Vec<_> = templates
            .iter()
            .enumerate()
            .map(|(row, text)| (format!("r{row}"), text))
            .collect();
        output("templates_as_rows", value!(rows), &around_lines);
        let with_colon = pairs().map(|(before, after)| nfc(&format!(":{before}X{after}")));
        output(
            "tokens",
            value!(tokens),
            &json!(with_colon.collect::<Vec<_>>()),
        );
        // As text, so that no JSON reader rounds them.
        let as_text =
            |numbers: Expr<Vec<Number>>| value!(numbers.map(|number| template!("{number}")));
        output(
            "numbers",
            as_text(stack.local("numbers", &numbers)),
            &digits,
        );
        output(
            "numbers_in_expression",
            as_text(Expr::new(&numbers)),
            &digits,
        );

        let folder = app.synth().unwrap().stack_directory("round_trip").unwrap();
        let runner = Runner::new(engine, folder, &[]);
        let outputs = runner.init().apply().outputs();
        for (name, wanted) in expected {
            let items = |value: &Value| match value {
                Value::Object(entries) => entries.iter().map(|entry| json!(entry)).collect(),
                list => list.as_array().unwrap().clone(),
            };
            let (found, wanted) = (items(&outputs[name]), items(&wanted));
            let wrong: Vec<_> = found
                .iter()
                .zip(&wanted)
                .filter(|(found, wanted)| found != wanted)
                .take(5)
                .collect();
            assert!(
                wrong.is_empty() && found.len() == wanted.len(),
                "{name} in {format:?} on {engine:?}, as (found, wanted): {wrong:?}"
            );
        }
    }
}
