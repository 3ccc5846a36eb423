//! What is refused, and how.

use std::fs;

use fastrand::Rng;
use iac_hcl::parse_body;
use iac_test_support::{Engine, run};

const SAMPLE: &str = r#"# A note.
resource "a" b {
  list = [1, 2.5e3, -x.y[0].z, f(a, b...), p::q::r(), x.*.y, x[*].y.0]
  map = { a = 1, "b" : !c, (d) = e ? f : g
    h = [for k, v in m : v if k != ""] }
  made = { for k in l : k => k... }
  text = "a ${b} %{ if c }\n%{ else }$${d}%{ endif }"
  doc = <<-END
    %{ for x in l ~} ${x} %{ endfor }
  END
  one { a = 1 } /* more */
  none {}
}
"#;

#[test]
fn a_damaged_file_is_refused_exactly_if_the_engines_refuse_it() {
    let mut rng =
        Rng::with_seed(std::env::var("IAC_TEST_SEED").map_or(1, |it| it.parse().unwrap()));
    let damaged = |_| {
        let mut text = SAMPLE.to_owned();
        let at = rng.usize(..text.len() - 2);
        let inserted = rng
            .choice("\n\n \"{}[](),.=:?*$%~\\#/<-1e".bytes().map(char::from))
            .unwrap();
        match rng.u8(..3) {
            0 => drop(text.remove(at)),
            1 => text.insert(at, inserted),
            _ => text.replace_range(at..=at, &inserted.to_string()),
        }
        text
    };
    let texts: Vec<_> = (0..600).map(damaged).chain([SAMPLE.to_owned()]).collect();
    for engine in Engine::ALL {
        let folder = tempfile::tempdir().unwrap();
        for (index, text) in texts.iter().enumerate() {
            fs::write(folder.path().join(format!("file{index}.tf")), text).unwrap();
        }
        let mut format = engine.command(&[]);
        let complaints = run(format
            .args(["fmt", "-no-color", "-write=false"])
            .current_dir(&folder))
        .stderr;
        for (index, text) in texts.iter().enumerate() {
            let is_refused = complaints.contains(&format!(" file{index}.tf line"));
            let verdict = parse_body(text).map(drop);
            assert_eq!(
                verdict.is_err(),
                is_refused,
                "{engine}: {verdict:?}\n{text}"
            );
        }
    }
}

#[test]
fn a_mistake_is_named_with_its_line_and_no_value() {
    for (text, said) in [
        (
            "a = 1\rb = 2",
            "line 1: expected the end of the line; save the file with LF or CRLF line endings",
        ),
        ("a = 1\na = 2", "line 2: `a` is set twice"),
        ("\nb {\n  a = 1\n", "line 2: this block has no closing `}`"),
        (
            "a = \"secret\nb = 1",
            "line 1: this text has no closing `\"` on its line",
        ),
        (
            "a = 'secret'",
            "line 1: expected a value; only `\"` quotes a text",
        ),
        (
            "a = <<X\nsecret\n",
            "line 1: this heredoc has no line with its marker alone",
        ),
        ("a = 1 +\n2", "line 1: expected a value, and the line ends"),
        (
            "a = \"C:\\secret\"",
            r"line 1: this is not an escape; write `\\` for a backslash",
        ),
        (
            "a = <<X\n\n%{ if b }\nX\n",
            "line 3: this directive has no `endif`",
        ),
    ] {
        assert_eq!(parse_body(text).unwrap_err().to_string(), said);
    }
}

#[test]
fn nesting_past_the_limit_is_refused_on_an_ordinary_stack() {
    let forms = [
        ("(", ")"),
        ("[", "]"),
        ("{a=", "}"),
        ("f(", ")"),
        ("x[", "]"),
        ("\"a${", "}\""),
        ("\"%{if ", "}%{endif}\""),
        ("[for x in ", ":x]"),
        ("{for x in y:x=>", "}"),
        ("-", ""),
        ("a?b:", ""),
        ("", "[*]"),
        ("", ".a"),
        ("", "+1"),
    ];
    let nested = |open: &str, close: &str, levels| {
        format!("{}x{}", open.repeat(levels), close.repeat(levels))
    };
    let all = |levels| {
        let values = forms.map(|(open, close)| format!("a = {}", nested(open, close, levels)));
        let directives = format!("a = \"{}\"", nested("%{if a}", "%{endif}", levels));
        let blocks = nested("b {\n", "\n}", levels).replace('x', "");
        values.into_iter().chain([directives, blocks])
    };
    // Synthesis writes 256 levels at most.
    for text in all(290) {
        parse_body(&text).unwrap();
    }
    for text in all(100_000) {
        assert!(
            parse_body(&text)
                .unwrap_err()
                .message
                .contains("levels deep")
        );
    }
}
