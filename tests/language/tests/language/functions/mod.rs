//! Every built-in function, through the engine.

mod generic;

use std::collections::{BTreeMap, BTreeSet};

use iac_core::__private::FUNCTIONS;
use iac_core::ProviderCall;
use iac_core::prelude::*;
use iac_test_support::{Engine, run};
use serde_json::{Value, json};

use self::generic::{lists, maps, mixed, sets, values};
use crate::harness::{Cases, evaluate};
use crate::schemas::sites;

const ONLY_IN_OPENTOFU: [&str; 3] = ["base64gunzip", "cidrcontains", "urldecode"];

#[test]
fn values_of_several_types_are_converted_where_the_manual_says() {
    evaluate(&[], mixed);
}

#[test]
fn every_function_of_the_engine_is_called_and_gives_the_right_value() {
    evaluate(&[], |cases| {
        for topic in [
            numbers,
            text,
            encodings,
            files,
            networks_and_times,
            lists,
            sets,
            maps,
            values,
        ] {
            topic(cases);
        }
        if cases.project.engine == Engine::Tofu {
            cases.is(func::base64gunzip(func::base64gzip("hi")), "hi");
            cases.is(func::cidrcontains("10.0.0.0/8", "10.1.2.3"), true);
            cases.is(func::urldecode("a+%26"), "a &");

            let hcl = cases.stack.to_hcl().unwrap();
            let before_brackets = hcl
                .split('(')
                .filter_map(|text| text.rsplit(|letter: char| !letter.is_alphanumeric()).next());
            let called: BTreeSet<String> = before_brackets.map(str::to_owned).collect();
            let missing = &built_in(Engine::Tofu) - &called;
            assert!(missing.is_empty(), "never called: {missing:?}");
        }
    });
}

#[test]
fn terraform_lacks_only_the_functions_that_the_docs_name() {
    let tofu = built_in(Engine::Tofu);
    assert_eq!(tofu.len(), 121);
    assert_eq!(
        Vec::from_iter(&tofu - &built_in(Engine::Terraform)),
        ONLY_IN_OPENTOFU
    );
}

#[test]
fn the_table_of_functions_has_the_signatures_of_opentofu() {
    fn written(ty: &Value) -> String {
        match ty {
            Value::String(name) => name.replace("dynamic", "any"),
            _ => format!("{}({})", written(&ty[0]), written(&ty[1])),
        }
    }
    let signatures = signatures(Engine::Tofu);
    let names: Vec<_> = FUNCTIONS.iter().map(|function| function.name).collect();
    assert_eq!(names, Vec::from_iter(signatures.keys()));
    for (function, signature) in FUNCTIONS.iter().zip(signatures.values()) {
        let parameters = signature["parameters"].as_array().into_iter().flatten();
        let parameters: Vec<_> = parameters.map(|it| written(&it["type"])).collect();
        let variadic = signature
            .get("variadic_parameter")
            .map(|it| written(&it["type"]));
        let name = function.name;
        assert_eq!(function.parameters, parameters, "{name}");
        assert_eq!(function.variadic, variadic.as_deref(), "{name}");
        assert_eq!(
            function.result,
            written(&signature["return_type"]),
            "{name}"
        );
    }
}

fn built_in(engine: Engine) -> BTreeSet<String> {
    signatures(engine).into_keys().collect()
}

fn signatures(engine: Engine) -> BTreeMap<String, Value> {
    let metadata = run(engine.command(&[]).args(["metadata", "functions", "-json"]))
        .success()
        .json();
    let all = metadata["function_signatures"].as_object().unwrap().clone();
    all.into_iter()
        .filter(|(name, _)| !name.contains("::"))
        .collect()
}

fn numbers(cases: &mut Cases<'_>) {
    let (two, set) = (cases.later(2), cases.variable::<Set<u8>>([3, 1]));
    cases.is(
        [
            func::abs(-2),
            func::ceil(1.2),
            func::floor(1.8),
            func::signum(-5),
        ],
        [2, 2, 1, -1],
    );
    cases.is(
        [
            func::log(8, 2),
            func::pow(3, &two),
            func::parseint("ff", 16),
        ],
        [3, 9, 255],
    );
    cases.is(
        [
            func::max([1, 3]),
            func::max((1, &two)),
            func::max(&set),
            func::min(set.map(|n| n + 1)),
        ],
        [3, 2, 3, 2],
    );
    cases.is(
        [func::sum([1, 2]), func::sum(&set), func::sum((&two, 1))],
        [3, 4, 3],
    );
    cases.is(
        [
            func::range([2]),
            func::range((1, &two)),
            func::range([5, 0, -3]),
        ],
        json!([[0, 1], [1], [5, 2]]),
    );
}

fn text(cases: &mut Cases<'_>) {
    let names = cases.later(["a", "b"]);
    cases.is(
        [
            func::chomp("a\n\n"),
            func::indent(2, "a\nb"),
            func::strrev("ab"),
        ],
        ["a", "a\n  b", "ba"],
    );
    cases.is(
        [func::lower("aB"), func::upper("aB"), func::title("a b")],
        ["ab", "AB", "A B"],
    );
    cases.is(
        [
            func::startswith("ab", "a"),
            func::endswith("ab", "a"),
            func::strcontains("abc", "b"),
        ],
        [true, false, true],
    );
    cases.is(
        [
            func::trim("?a!", "!?"),
            func::trimprefix("aab", "a"),
            func::trimsuffix("abb", "b"),
            func::trimspace(" a\n"),
        ],
        ["a", "ab", "ab", "a"],
    );
    cases.is(
        [func::substr("hello", 1, 3), func::replace("aba", "a", "c")],
        ["ell", "cbc"],
    );
    cases.is(func::split(",", "a,b"), ["a", "b"]);
    cases.is(
        [
            func::join("-", &names),
            func::join("-", ("x", names.get(0))),
            func::join("-", Set::from(["b", "a"])),
        ],
        ["a-b", "x-a", "a-b"],
    );
    cases.is(
        [
            func::regex("[0-9]+", "a12"),
            func::regex("(a)(1)", "a12").get(1),
            func::regex("(?P<n>2)", "a12").get("n"),
        ],
        ["12", "1", "2"],
    );
    cases.is(func::regexall("[0-9]", "a12"), ["1", "2"]);

    cases.is(
        func::format("%s-%03d %t 100%%{x} ${y}", (names.get(0), 7, true)),
        "a-007 true 100%{x} ${y}",
    );
    cases.is(func::format("%[2]s%[1]s", &names), "ba");
    cases.is(func::format("%v", (&names,)), r#"["a","b"]"#);
    cases.is(func::format("%.1f", [1.25 + 1.0 / 8.0]), "1.4");
    cases.is(func::format("%%", list![]), "%");
    cases.is(func::formatlist("%s:%d", (&names, 443)), ["a:443", "b:443"]);
    cases.is(func::formatlist("%s%s", [&names, &names]), ["aa", "bb"]);

    let (stored, later) = (cases.variable::<String>("${name}!"), cases.later("${port}"));
    let [web, _] = sites();
    cases.is(func::templatestring(&stored, &web), "web!");
    cases.is(func::templatestring(later, &web), "8080");
    cases.is(
        func::templatestring(
            "%{ for n in names }${n};%{ endfor }",
            value!({ "names": names }),
        ),
        "a;b;",
    );
    cases.is(
        names.map(|name| func::templatestring(template!("{name}{stored}"), [("name", &name)])),
        ["aa!", "bb!"],
    );
    cases.is(
        func::templatestring("${a}", [("a", func::templatestring("${b}", [("b", 1)]))]),
        "1",
    );
}

fn encodings(cases: &mut Cases<'_>) {
    cases.is(
        [func::base64encode("hi"), func::base64decode("aGk=")],
        ["aGk=", "hi"],
    );
    cases.is(func::substr(func::base64gzip("hi"), 0, 4), "H4sI");
    cases.is(
        [
            func::textencodebase64("hi", "UTF-16LE"),
            func::textdecodebase64("aABpAA==", "UTF-16LE"),
        ],
        ["aABpAA==", "hi"],
    );
    cases.is(func::urlencode("a &"), "a+%26");
    cases.is(func::csvdecode("a,b\n1,2\n").get(0).get("b"), "2");
    cases.is(
        [func::jsonencode([("a", 1)]), func::yamlencode([("a", 1)])],
        ["{\"a\":1}", "\"a\": 1\n"],
    );
    cases.is(
        [func::jsondecode("[1]"), func::yamldecode("a: true")],
        json!([[1], {"a": true}]),
    );
    cases.is(func::substr(func::bcrypt("hi", 4), 0, 7), "$2a$04$");
    cases.is(func::length(func::uuid()), 36);
    cases.is(
        func::uuidv5("dns", "example.com"),
        "cfbff0d1-9375-5685-968c-48ce8b15ae17",
    );
    // A key that is good for nothing else.
    cases.is(
        func::rsadecrypt(
            include_str!("rsa/hi.base64"),
            include_str!("rsa/throwaway.pem"),
        ),
        "hi",
    );
}

fn files(cases: &mut Cases<'_>) {
    cases.project.write("files/hi.txt", "hi");
    cases.project.write("files/more/port.tpl", "${port}");
    cases.is(
        [
            func::file("files/hi.txt"),
            func::file("./files/hi.txt"),
            func::filebase64("files/hi.txt"),
        ],
        ["hi", "hi", "aGk="],
    );
    cases.is(
        func::file(cases.project.root().join("files/hi.txt").to_str().unwrap()),
        "hi",
    );
    cases.is(
        [
            func::fileexists("files/hi.txt"),
            func::fileexists("main.tf"),
        ],
        [true, false],
    );
    cases.is(func::fileset("files", "**"), ["hi.txt", "more/port.tpl"]);
    cases.is(
        func::fileset(".", "files/*.txt").map(|path| func::file(project_path(path))),
        ["hi"],
    );
    cases.is(
        func::templatefile("files/more/port.tpl", [("port", 80)]),
        "80",
    );
    cases.is(
        [
            func::abspath("/a/../b"),
            func::basename("a/b"),
            func::dirname("a/b"),
            func::pathexpand("/a"),
        ],
        ["/b", "b", "a", "/a"],
    );
    let md5 = "49f68a5c8493ec2c0bf489821c21fc3b";
    cases.is([func::md5("hi"), func::filemd5("files/hi.txt")], [md5; 2]);
    let sha1 = "c22b5f9178342609428d6f51b2c5af4c0bde6a42";
    cases.is(
        [func::sha1("hi"), func::filesha1("files/hi.txt")],
        [sha1; 2],
    );
    let sha256 = "8f434346648f6b96df89dda901c5176b10a6d83961dd3c1ac88b59b2dc327aa4";
    cases.is(
        [func::sha256("hi"), func::filesha256("files/hi.txt")],
        [sha256; 2],
    );
    let sha512 = "150a14ed5bea6cc731cf86c41566ac427a8db48ef1b9fd626664b3bfbb99071fa4c922f33dde38719b8c8354e2b7ab9d77e0e67fc12843920a712e73d558e197";
    cases.is(
        [func::sha512("hi"), func::filesha512("files/hi.txt")],
        [sha512; 2],
    );
    let sha256 = "j0NDRmSPa5bfid2pAcUXaxCm2Dlh3TwayItZstwyeqQ=";
    cases.is(
        [
            func::base64sha256("hi"),
            func::filebase64sha256("files/hi.txt"),
        ],
        [sha256; 2],
    );
    let sha512 =
        "FQoU7VvqbMcxz4bEFWasQnqNtI7xuf1iZmSzv7uZBx+kySLzPd44cZuMg1Tit6udd+Dmf8EoQ5IKcS5z1Vjhlw==";
    cases.is(
        [
            func::base64sha512("hi"),
            func::filebase64sha512("files/hi.txt"),
        ],
        [sha512; 2],
    );
}

fn networks_and_times(cases: &mut Cases<'_>) {
    let network = "10.0.0.0/16";
    cases.is(
        [
            func::cidrhost(network, 5),
            func::cidrnetmask(network),
            func::cidrsubnet(network, 8, 2),
        ],
        ["10.0.0.5", "255.255.0.0", "10.0.2.0/24"],
    );
    cases.is(
        func::cidrsubnets(network, [1, 8]),
        ["10.0.0.0/17", "10.0.128.0/24"],
    );
    let noon = "2020-01-02T12:00:00Z";
    cases.is(
        [
            func::formatdate("DD.MM.YYYY", noon),
            func::timeadd(noon, "90m"),
        ],
        ["02.01.2020", "2020-01-02T13:30:00Z"],
    );
    cases.is(
        [
            func::timecmp(func::timestamp(), noon),
            func::timecmp(noon, func::plantimestamp()),
        ],
        [1, -1],
    );
}

#[derive(Provider)]
#[tf(source = "hashicorp/time")]
struct Time {}

#[derive(Block)]
struct Parsed {
    year: u16,
    weekday_name: String,
}

#[test]
fn a_provider_function_brings_its_provider() {
    evaluate(&["time"], |cases| {
        let noon = cases.later("2020-01-02T12:00:00Z");
        let parsed = ProviderCall::new::<Time>("rfc3339_parse")
            .arg::<String>(noon)
            .returns::<Parsed>();
        cases.is(
            template!("{} in {}", parsed.weekday_name(), parsed.year()),
            "Thursday in 2020",
        );
    });
}
