//! Random calls of the functions that iac works out, with awkward arguments. The engine must give
//! the same value, and fail where iac says that it will.

use fastrand::Rng;
use iac_core::prelude::*;
use serde_json::{Value as Json, json};

use crate::harness::{agreements, everywhere};

const CALLS_OF_EACH: usize = 20;

struct Arguments(Rng);

impl Arguments {
    fn pick(&mut self, choices: Json) -> Json {
        self.0.choice(choices.as_array().unwrap()).unwrap().clone()
    }

    fn of(&mut self, kind: char) -> Json {
        let many =
            |this: &mut Self, kind| Vec::from_iter((0..this.0.usize(..4)).map(|_| this.of(kind)));
        match kind {
            't' => self.pick(json!([
                "", "a", "A b", "ab-ab", "b", " a\n", "1", "-", "/", "é", "e\u{301}", "<&>",
                "true", "a\r\n", "10", "9"
            ])),
            'n' => self.pick(json!([0, 1, 1, 2, 3, 4, 8, 16, 255, 256, -1, -3, 2.5, "2"])),
            'i' => self.0.i64(0..4).into(),
            'b' => self.0.bool().into(),
            'c' => self.pick(json!([
                "10.0.0.0/16",
                "10.9.3.7/22",
                "192.168.1.0/30",
                "0.0.0.0/0",
                "010.0.0.0/8",
                "10.0.0.1/32",
                "10.0.0.0",
                "10.0.0.0/33",
                "fd00:1:0:a0::/56",
                "2001:db8::/126"
            ])),
            'f' => self.pick(json!([
                "%s-%d", "%s%03d%%", "%d %s", "%s", "%q %v", "%5s %d"
            ])),
            'j' => self.pick(json!([
                "{\"a\":[1,null,\"x\"]}",
                "[1.5, 1e3]",
                "{",
                "",
                "\"\\u00e9\"",
                "12345678901234567890123"
            ])),
            's' => {
                let kind = self.0.choice(['t', 't', 'n', 'b']).unwrap();
                self.of(kind)
            }
            'T' | 'N' | 'B' | 'S' => many(self, kind.to_ascii_lowercase()).into(),
            'L' => many(self, 'S').into(),
            _ => ["b", "a", "1"].into_iter().zip(many(self, 's')).collect(),
        }
    }
}

/// Each function with the kinds of its arguments, and how to call it.
macro_rules! calls {
    ($($kinds:literal $name:ident($($position:literal as $ty:ty),*) $(as $tuple:tt)?;)*) => {
        [$((stringify!($name), $kinds, (|a| {
            calls!(@call $name $($tuple)? $(a[$position].cast::<$ty>()),*).cast::<Any>()
        }) as fn(&[Expr<Any>]) -> Expr<Any>)),*]
    };
    (@call $name:ident tuple $($argument:expr),*) => { func::$name(($($argument),*)) };
    (@call $name:ident $($argument:expr),*) => { func::$name($($argument),*) };
}

#[test]
fn what_iac_works_out_of_a_call_is_what_the_engine_does() {
    type Texts = Vec<String>;
    let calls = calls! {
        "n" abs(0 as Number);
        "B" alltrue(0 as Vec<bool>);
        "B" anytrue(0 as Vec<bool>);
        "n" ceil(0 as Number);
        "t" chomp(0 as String);
        "cn" cidrhost(0 as String, 1 as Number);
        "c" cidrnetmask(0 as String);
        "cnn" cidrsubnet(0 as String, 1 as Number, 2 as Number);
        "ciii" cidrsubnet(0 as String, 1 as Number, 2 as Number);
        "cN" cidrsubnets(0 as String, 1 as Vec<Number>);
        "ss" coalesce(0 as String, 1 as String) as tuple;
        "SS" coalescelist(0 as Texts, 1 as Texts) as tuple;
        "S" compact(0 as Texts);
        "SS" concat(0 as Texts, 1 as Texts) as tuple;
        "Ss" contains(0 as Texts, 1 as String);
        "S" distinct(0 as Texts);
        "Sn" element(0 as Texts, 1 as Number);
        "tt" endswith(0 as String, 1 as String);
        "L" flatten(0 as Vec<Texts>);
        "n" floor(0 as Number);
        "Nn" index(0 as Vec<Number>, 1 as Number);
        "tS" join(0 as String, 1 as Texts);
        "j" jsondecode(0 as String);
        "M" jsonencode(0 as Any);
        "L" jsonencode(0 as Any);
        "M" keys(0 as Map<String>);
        "t" length(0 as String);
        "Mts" lookup(0 as Map<String>, 1 as String, 2 as String);
        "t" lower(0 as String);
        "nn" max(0 as Number, 1 as Number) as tuple;
        "MM" merge(0 as Map<String>, 1 as Map<String>) as tuple;
        "nn" min(0 as Number, 1 as Number) as tuple;
        "S" one(0 as Texts);
        "nn" range(0 as Number, 1 as Number) as tuple;
        "ttt" replace(0 as String, 1 as String, 2 as String);
        "S" reverse(0 as Texts);
        "SS" setunion(0 as Set<String>, 1 as Set<String>) as tuple;
        "Sii" slice(0 as Texts, 1 as Number, 2 as Number);
        "S" sort(0 as Texts);
        "tt" split(0 as String, 1 as String);
        "tt" startswith(0 as String, 1 as String);
        "tt" strcontains(0 as String, 1 as String);
        "tnn" substr(0 as String, 1 as Number, 2 as Number);
        "N" sum(0 as Vec<Number>);
        "s" tobool(0 as String);
        "S" tolist(0 as Texts);
        "L" tolist(0 as Vec<Texts>);
        "M" tomap(0 as Map<String>);
        "s" tonumber(0 as String);
        "S" toset(0 as Texts);
        "N" toset(0 as Vec<Number>);
        "s" tostring(0 as Number);
        "tt" trim(0 as String, 1 as String);
        "tt" trimprefix(0 as String, 1 as String);
        "t" trimspace(0 as String);
        "tt" trimsuffix(0 as String, 1 as String);
        "t" upper(0 as String);
        "M" values(0 as Map<String>);
        "TS" zipmap(0 as Texts, 1 as Texts);
    };
    let format: fn(&[Expr<Any>]) -> Expr<Any> =
        |a| func::format(a[0].cast::<String>(), (&a[1], &a[2])).cast::<Any>();
    everywhere(&[], |project| {
        let mut arguments = Arguments(Rng::with_seed(super::seed()));
        let app = project.app();
        let (stack, mut count) = (app.stack("main"), 0);
        for (name, kinds, call) in calls.into_iter().chain([("format", "fsn", format)]) {
            for _ in 0..CALLS_OF_EACH {
                let given = Vec::from_iter(kinds.chars().map(|it| arguments.of(it).into_expr()));
                count += 1;
                stack.output(
                    format!("case_{count}_{name}"),
                    func::r#try((value!([call(&given)]), value!("fails"))),
                );
            }
        }
        let known = agreements(&stack, &project.synth_app(&app).apply().outputs());
        assert!(
            known > count * 2 / 3,
            "only {known} of {count} were worked out"
        );
    });
}
