//! The rules that a struct of one's own can state.

use iac_core::prelude::*;

use crate::{is_quiet, preceding_line, warnings, warns};

#[derive(Resource)]
#[tf(resource = "acme_server", provider = "acme/acme")]
pub struct Server {
    #[tf(one_of = ["small", "large", "a \"b\"\n"], also = [""])]
    size: Option<String>,
    #[tf(one_of = ["TCP", "UDP"], ignore_case)]
    protocols: Option<Set<String>>,
    #[tf(range = 1..=64, whole, also = [-1])]
    cores: Option<Number>,
    #[tf(range = -0.5..)]
    bias: Option<Number>,
    #[tf(length = 2..=4, conflicts_with = [name_prefix, disk])]
    name: Option<String>,
    name_prefix: Option<String>,
    #[tf(format = "cidr")]
    ranges: Option<Map<String>>,
    #[tf(format = "arn")]
    owner: Option<String>,
    #[tf(format = "json")]
    settings: Option<String>,
    #[tf(sensitive, one_of = ["open-sesame"])]
    password: Option<String>,
    #[tf(block)]
    disk: Vec<Disk>,
}

#[derive(Block)]
pub struct Disk {
    #[tf(exactly_one_of = [snapshot], one_of = [10, 20])]
    size: Option<Number>,
    snapshot: Option<String>,
}

fn code_for(server: ServerBuilder) -> String {
    let (_, found) = warnings(|stack| stack.add("web", server));
    Vec::from_iter(found.iter().map(|it| it.code())).join(" ")
}

#[test]
fn each_rule_refuses_what_is_outside_it() {
    let server = Server::builder;
    for (number, (wrong, code)) in [
        (server().size("Small"), "not-allowed"),
        (server().protocols(["tcp", "icmp"]), "not-allowed"),
        (server().cores(0), "out-of-range"),
        (server().cores(65), "out-of-range"),
        (server().cores(2.5), "out-of-range"),
        (server().bias(-0.75), "out-of-range"),
        (server().name("a"), "bad-length"),
        (server().name("abcde"), "bad-length"),
        (server().ranges([("a", "10.0.0.0")]), "bad-format"),
        (server().ranges([("a", "10.0.0.256/8")]), "bad-format"),
        (server().ranges([("a", "::/129")]), "bad-format"),
        (server().owner("arn:aws:iam"), "bad-format"),
        (server().settings("{'a': 1}"), "bad-format"),
        (server().name("ab").name_prefix(""), "conflicting-arguments"),
        (
            server().name("ab").disk(|it| it.size(10)),
            "conflicting-arguments",
        ),
        (
            server().disk(|it| it.size(10).snapshot("a")),
            "conflicting-arguments",
        ),
        (server().disk(|it| it), "missing-alternative"),
        (server().disk(|it| it.size(15)), "not-allowed"),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(code_for(wrong), code, "case {number}");
    }
}

#[test]
fn each_rule_takes_its_edges() {
    let server = Server::builder;
    for (number, right) in [
        server()
            .size("")
            .protocols(["tcp", "UDP"])
            .cores(1)
            .bias(-0.5),
        server().size("a \"b\"\n").cores(64).name("éééé"),
        server().cores(-1).name("é").name_prefix(None::<String>),
        server()
            .ranges([("a", "10.0.0.7/8"), ("b", "::/0")])
            .settings("1e999"),
        server()
            .owner("arn:aws:s3:::bucket")
            .disk(|it| it.snapshot("a")),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(code_for(right), "", "case {number}");
    }
}

#[test]
fn a_near_miss_gets_a_suggestion_at_its_setter() {
    warns("not-allowed", "did you mean \"large\"?", |stack| {
        let server = Server::builder().cores(2);
        let server = server.size("lagre");
        let line = preceding_line();
        stack.add("web", server);
        line
    });
}

#[test]
fn a_value_is_worked_out_through_locals_functions_and_loops() {
    warns("out-of-range", "instance \"b\"", |stack| {
        let cores = stack.local("cores", map! { "a" => 16, "b" => 40, "c" => 50 });
        stack.add_each("web", cores, |_, it| Server::builder().cores(it * 2));
        preceding_line()
    });
    warns("not-allowed", "in `disk.size`", |stack| {
        let disks = list![10, 30].map(|it| Disk::builder().size(it));
        let line = preceding_line();
        stack.add("web", Server::builder().put_disk(disks));
        line
    });
}

#[test]
fn what_is_not_known_or_not_used_is_left_alone() {
    is_quiet(|stack| {
        let name = stack.variable::<String>("name");
        name.default("far too long");
        stack.add("a", Server::builder().name(name.value()).name_prefix("a"));
        let never = stack.local("never", false);
        let unused = never.then(Disk::builder().size(1));
        stack.add(
            "b",
            Server::builder()
                .name("ab")
                .disk(|_| unused)
                .size(never.select("huge", "small")),
        );
        let overridden = stack.add("c", Server::builder().size("huge"));
        overridden.add_override("size", "small");
        stack.add("d", Server::builder().disk(|it| it.snapshot(name.value())));
    });
}

#[test]
fn a_secret_is_not_quoted_and_nor_is_what_it_is_near() {
    let said = warns("not-allowed", "in `password`", |stack| {
        stack.add("web", Server::builder().password("open-sesamy"));
        preceding_line()
    });
    assert!(
        !said.contains("sesamy") && !said.contains("did you"),
        "{said}"
    );
    let said = warns("not-allowed", "in `size`", |stack| {
        let size = stack.local("size", func::sensitive("lagre"));
        stack.add("web", Server::builder().size(func::lower(size)));
        preceding_line()
    });
    assert!(
        !said.contains("lagre") && !said.contains("did you"),
        "{said}"
    );
}

#[test]
fn a_part_of_a_secret_is_not_quoted_either() {
    let said = warns("not-allowed", "in `size`", |stack| {
        stack.local("a", func::sensitive(Server::builder().size("lagre")));
        preceding_line()
    });
    assert!(!said.contains("did you"), "{said}");
}

#[test]
fn values_of_any_size_or_depth_are_given_up_on() {
    is_quiet(|stack| {
        let chain = (0..5_000).fold(Expr::from("huge"), |last, i| {
            stack.local(format!("a{i}"), func::lower(last))
        });
        let doubled = (0..60).fold(value!(1), |last, i| {
            stack.local(format!("b{i}"), value!([last, last]))
        });
        let wide = stack.local("wide", func::range([1000]));
        let cubed = wide.map(|_| wide.map(|_| wide.map(|it| it + 1)));
        stack.add(
            "a",
            Server::builder()
                .size(chain)
                .settings(func::jsonencode(doubled))
                .cores(func::length(cubed)),
        );
    });
}
