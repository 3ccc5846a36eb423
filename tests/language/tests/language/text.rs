//! Text arrives as it was typed.

use iac_core::prelude::*;
use serde_json::json;

use crate::harness::evaluate;

#[test]
fn literal_text_evaluates_to_itself() {
    evaluate(&[], |cases| {
        let x = cases.later("X");
        cases.is(func::length("1\n2"), 3);
        cases.is(func::length(r"\n"), 2);
        let texts = [
            "home/${aws:username}/",
            "$${v}",
            "$$ $(a) 100% %%",
            "%{ if a }",
            "%%{",
            "$$${",
            "$",
            "a\rb ${c}",
            "\u{feff}a",
            "\"q\" \\",
            "one\ntwo\n",
            "  one\n  two\n",
            "one\n\n  ${two} \\n $\n",
            "a\nEOT\n",
            "é 日本\n🦀\n",
        ];
        for text in texts {
            cases.is(text, text);
            cases.is(func::trimprefix(text, "none"), text);
            cases.is(template!("{text}{x}{text}"), format!("{text}X{text}"));
            cases.is(template!("{x}\n{text}"), format!("X\n{text}"));
            cases.is([(text, text)], json!({text: text}));
            let variable = cases.variable::<Map<String>>([(text, text)]);
            cases.is(variable, json!({text: text}));
        }
        let default = cases.variable::<String>("${a}");
        cases.is(default, "${a}");

        let job = "job \"web\" {\n  attribute = \"${attr.kernel.name}\"\n  image = \"";
        cases.is(template!("{job}{x}\"\n}}\n"), format!("{job}X\"\n}}\n"));
    });
}

#[test]
fn keys_are_kept_inside_and_outside_a_call() {
    evaluate(&[], |cases| {
        let keys = [
            "for",
            "test:key",
            "a.b",
            "null",
            " ",
            "",
            "true",
            "if",
            "in",
            "1",
            "//",
            "a-b",
            "BusinessOwner",
            "_IMAGE_URL",
            "x.dev/maxScale",
            "ключ",
        ];
        let map = keys.map(|key| (key, key));
        let expected: serde_json::Value = map.into_iter().collect();
        cases.is(map, expected.clone());
        cases.is(func::merge([map, map]), expected.clone());
        cases.is(func::jsondecode(func::jsonencode(map)), expected);
        for key in keys {
            cases.is(Expr::<Map<String>>::new(map).get(key), key);
        }
    });
}

#[test]
fn replace_is_literal_and_replace_regex_is_not() {
    evaluate(&[], |cases| {
        let text = r"a/x/b x.* [$1] \Q\E é";
        for from in ["/x/", "/", "//", "x", ".*", "[$1]", r"\E", "é", ""] {
            for to in ["-", "$0${1}"] {
                let (later_from, later_to) =
                    (cases.variable::<String>(from), cases.variable::<String>(to));
                let expected = text.replace(from, to);
                cases.is(func::replace(text, from, to), &*expected);
                cases.is(func::replace(text, &later_from, to), &*expected);
                cases.is(func::replace(text, later_from, later_to), expected);
            }
        }
        let (slashes, pattern) = (cases.later("/x/"), cases.later("[0-9]+"));
        cases.is(func::replace("a/x/b x", slashes, "-"), "a-b x");
        cases.is(
            func::replace_regex("ab12", "([a-z])([a-z])", "${2}${1}"),
            "ba12",
        );
        cases.is(func::replace_regex("ab12", pattern, "#"), "ab#");
        cases.is(func::replace_regex("ab$", r"b\$$", ""), "a");
    });
}
