//! A text and the tree that is read from it have the same value.

use std::{env, fs};

use fastrand::Rng;
use iac_test_support::{Engine, Runner};

use crate::explicit;

const CASES: usize = 400;
const SAMPLES: &[&str] = &[
    "{ for k in [1, 2] : k => k == 1 ? \"one\" :\n \"many\" }",
    "{ a = 1, a = 2 }",
    "{ null = 1, true : 2, (\"x\") = 3, \"${\"y\"}\" = 4, 5 = 6, for-ever = 7, ключ = 8 }",
    "{ for k, v in { a = 1, b = 1 } : v => k... if k != \"\" }",
    "[for in in [1] : in if true]",
    "[local.rows.*.cells[0], local.rows[*].cells[0], local.rows.*.cells.0, local.rows.1.name]",
    "local.rows[*].cells[*].n",
    "local.rows.*.cells[*][0]",
    "-local.rows[0].cells[1].n - -1",
    "[1e3, 1.5E-2, 007, 1.e1, 0.10]",
    "max([1, 2]...) + min(\n1,\n2,\n)",
    "[\"${1}\", \" ${~ 1}\", \"${1}${\"\"}\", \"%{ if true }${1}%{ endif }\"]",
    r#""\n\r\t\"\\ \u00e9 \U0001F600 $${a} %%{b} $$ %% $$${c} # // /*""#,
    "<<A\nA B\n ${<<B\ninner\nB\n}\n  A \n",
    "<<-A\r\n    one\r\n\r\n      two\r\n    A\r\n",
    "<<A\nA\n",
    "false ? 1 : true ? 2 : 3",
];

#[test]
fn samples_and_random_expressions_keep_their_values() {
    let seed = env::var("IAC_TEST_SEED").map_or(1, |it| it.parse().unwrap());
    let mut writer = Writer(Rng::with_seed(seed));
    let mut sources: Vec<_> = SAMPLES.iter().map(|it| it.to_string()).collect();
    sources.extend((0..CASES).map(|case| match case % 4 {
        0 => format!("({})", writer.number(4)),
        1 => format!("({})", writer.condition(4)),
        2 => format!("\"{}\"", writer.template(3, false)),
        _ => format!(
            "<<{}END\n{}\n  END\n",
            writer.pick(&["", "-", "-"]),
            writer.template(3, true)
        ),
    }));
    let mut file = "locals {\n  rows = [for name in [\"a\", \"b\"] : { name = name, cells = [{ n = 1 }, { n = 2 }] }]\n}\n".to_owned();
    for (index, source) in sources.iter().enumerate() {
        let body = iac_hcl::parse_body(&format!("value = {source}\n"));
        let body = body.unwrap_or_else(|error| panic!("{error}\n{source}"));
        let explicit = explicit::source(&body.attributes[0].value);
        file += &format!("output \"case{index}\" {{\n  value = [\n{source},\n{explicit}\n]\n}}\n");
    }
    for engine in Engine::ALL {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("main.tf"), &file).unwrap();
        let outputs = Runner::new(engine, folder.path(), &[]).apply().outputs();
        for (index, source) in sources.iter().enumerate() {
            let values = outputs[format!("case{index}")].as_array().unwrap();
            assert_eq!(values[0], values[1], "{engine}, seed {seed}: {source:?}");
        }
    }
}

/// Writes source with few parentheses, and with spaces and comments of every kind.
struct Writer(Rng);

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.0.usize(..choices.len())]
    }

    fn spaced(&mut self, symbols: &[&'static str]) -> String {
        let gaps = [
            " ",
            " ",
            "\t",
            "\n",
            "\r\n",
            " # note\n",
            " // note\n",
            " /* a\nb */ ",
        ];
        [self.pick(&gaps), self.pick(symbols), self.pick(&gaps)].concat()
    }

    fn number(&mut self, depth: u8) -> String {
        match self.0.u8(..if depth == 0 { 1 } else { 9 }) {
            0 => self
                .pick(&["2", "3", "7", "1e1", "local.rows.0.cells[1].n"])
                .to_owned(),
            1 => format!("-{}", self.number(depth - 1)),
            2 => format!("({})", self.number(depth - 1)),
            3 => {
                let [yes, no] = [(); 2].map(|()| self.number(depth - 1));
                format!(
                    "({}{}{yes} : {no})",
                    self.condition(depth - 1),
                    self.spaced(&["?"])
                )
            }
            4 => format!("{}{}4", self.number(depth - 1), self.spaced(&["/", "%"])),
            _ => [
                self.number(depth - 1),
                self.spaced(&["+", "-", "*"]),
                self.number(depth - 1),
            ]
            .concat(),
        }
    }

    fn condition(&mut self, depth: u8) -> String {
        match self.0.u8(..if depth == 0 { 1 } else { 6 }) {
            0 => self.pick(&["true", "false", "!true", "!!true"]).to_owned(),
            1 => format!("!({})", self.condition(depth - 1)),
            2 => [
                self.number(depth - 1),
                self.spaced(&["<", "<=", ">", ">="]),
                self.number(depth - 1),
            ]
            .concat(),
            _ => {
                let operator = self.spaced(&["&&", "||", "==", "!="]);
                [
                    self.condition(depth - 1),
                    operator,
                    self.condition(depth - 1),
                ]
                .concat()
            }
        }
    }

    fn template(&mut self, depth: u8, has_lines: bool) -> String {
        (0..self.0.usize(1..7))
            .map(|_| self.part(depth, has_lines))
            .collect()
    }

    fn part(&mut self, depth: u8, has_lines: bool) -> String {
        match self.0.u8(..if depth == 0 { 7 } else { 9 }) {
            0 | 1 => self
                .pick(&[
                    "a", " b ", "  ", "\t", "é", "$ ", " % ", "$${x}", "%%{x}", "\\\\", "}", "~",
                ])
                .to_owned(),
            2..5 if has_lines => self
                .pick(&["\n", "\n  ", "\n    ", "\r\n  ", "\n\n  ", "\n \n\t"])
                .to_owned(),
            2..5 => self.pick(&["\\n", " ", "\\u0020"]).to_owned(),
            5 | 6 => {
                let value = self.pick(&["1", "\" v \"", "true"]);
                self.sequence('$', value)
            }
            7 => {
                let test = self.pick(&["if true", "if false"]);
                let [yes, no] = [(); 2].map(|()| self.template(depth - 1, has_lines));
                [
                    self.sequence('%', test),
                    yes,
                    self.sequence('%', "else"),
                    no,
                    self.sequence('%', "endif"),
                ]
                .concat()
            }
            _ => {
                let body = self.template(depth - 1, has_lines);
                [
                    self.sequence('%', "for i, x in [1, 2]"),
                    body,
                    self.sequence('%', "endfor"),
                ]
                .concat()
            }
        }
    }

    fn sequence(&mut self, sign: char, inside: &str) -> String {
        let [left, right] = [(); 2].map(|()| self.pick(&["", "", "~"]));
        format!("{sign}{{{left} {inside} {right}}}")
    }
}
