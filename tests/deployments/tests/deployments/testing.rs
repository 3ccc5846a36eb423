//! The helpers for users' tests: that they pass, that they fail, and what a failure shows.

use std::panic::{AssertUnwindSafe, catch_unwind};

use iac_core::prelude::*;
use iac_core::testing::{self, Tree};

use crate::project::{Project, datum};

#[derive(Resource)]
#[tf(resource = "cloud_server", provider = "acme/cloud")]
struct Server {
    name: String,
    #[tf(sensitive)]
    password: Option<String>,
    tags: Option<Map<String>>,
    zones: Option<Set<String>>,
    #[tf(block)]
    disk: Vec<Disk>,
}

#[derive(Block)]
struct Disk {
    size: Option<u32>,
    kind: Option<String>,
}

fn servers() -> (Stack, Expr<String>) {
    let stack = App::new().stack("main");
    stack.add_aspect(aspects::tags([("Team", "core")]));
    let id = stack.add("name", datum(1)).id();
    let server = Server::builder()
        .name(template!("web-{id}"))
        .password("SECRET")
        .tags([("Role", "web")])
        .zones(["a", "b"]);
    stack
        .scope("web")
        .add("server", server.disk(|disk| disk.size(10).kind("ssd")));
    stack.add_count("worker", 2, |index| {
        Server::builder().name(template!("worker-{index}"))
    });
    (stack, id)
}

#[track_caller]
fn failure(test: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(test))
        .expect_err("it passed")
        .downcast::<String>()
        .unwrap()
}

#[test]
fn assertions_see_the_tree_after_aspects() {
    let (stack, id) = servers();
    testing::inspect(&stack, |tree| {
        tree.assert_count::<Server>(2);
        let web = tree.assert_has(
            Server::builder()
                .tags([("Team", "core"), ("Role", "web")])
                .zones(["b", "a"])
                .disk(|disk| disk.size(10)),
        );
        assert_eq!(web.node().path(), "main/web/server");
        tree.assert_has(Server::builder().name(template!("web-{id}")));
        tree.assert_lacks(Server::builder().name("web-"));
        tree.assert_lacks(Server::builder().tags([("Role", "web")]));
        tree.assert_lacks(Server::builder().zones(["a", "a"]));
        assert_eq!(
            tree.get::<Server>("worker")
                .tags_input()
                .unwrap()
                .literal()
                .unwrap()["Team"],
            "core"
        );
        assert_eq!(tree.one::<TerraformData>().node().id(), "name");
    });
    assert!(stack.find_all::<Server>()[1].tags_input().is_none());
}

#[test]
fn a_patterns_blocks_and_objects_match_if_each_is_among_the_elements() {
    #[derive(Resource)]
    #[tf(resource = "cloud_pool", provider = "acme/cloud")]
    struct Pool {
        #[tf(block)]
        disk: Vec<Disk>,
        #[tf(block)]
        volume: Option<Map<Disk>>,
        spares: Option<Vec<Disk>>,
        rules: Option<Any>,
    }

    let stack = App::new().stack("main");
    let sized = |size: u32| Disk::builder().size(size);
    let sizes = stack.variable::<Vec<u32>>("sizes").value();
    let pool = Pool::builder()
        .disk(|disk| disk.size(10).kind("ssd"))
        .disk(|disk| disk.size(10).kind("hdd"))
        .disk(|disk| disk.size(30))
        .volume(map! { "a" => sized(1), "b" => sized(2) })
        .spares(func::concat((
            list![sized(1), sized(2)],
            sizes.map(|size| Disk::builder().size(size)),
        )))
        .rules(value!([{ "port": 443 }, { "port": 22 }]));
    stack.add("pool", pool);
    testing::inspect(&stack, |tree| {
        let any = Pool::builder;
        for present in [
            any().disk(|disk| disk.size(30)),
            any().disk(|disk| disk.size(30)).disk(|disk| disk.size(10)),
            // The first must leave the second its only match.
            any()
                .disk(|disk| disk.size(10))
                .disk(|disk| disk.kind("ssd")),
            any().volume(map! { "b" => sized(2) }),
            any().spares(list![sized(2)]),
            any().rules(value!([{ "port": 22 }])),
        ] {
            tree.assert_has(present.clone());
            assert!(failure(|| tree.assert_lacks(present)).contains("main/pool"));
        }
        tree.assert_lacks(any().disk(|disk| disk.size(30).kind("ssd")));
        tree.assert_lacks(any().disk(|disk| disk.size(30)).disk(|disk| disk.size(30)));
        tree.assert_lacks(any().volume(map! { "b" => sized(1) }));
        tree.assert_lacks(any().volume(map! { "c" => Disk::builder() }));
        tree.assert_lacks(any().spares(list![sized(3)]));
        tree.assert_lacks(any().rules(value!([])));

        let near = any().disk(|disk| disk.size(20).kind("hdd"));
        let message = failure(|| drop(tree.assert_has(near)));
        assert!(
            message.ends_with("disk[1].size: expected 20, found 10"),
            "{message}"
        );
    });
}

#[test]
fn failures_show_what_was_there_but_no_secret() {
    let (stack, _) = servers();
    let shows = |test: fn(&Tree), texts: &[&str]| {
        let message = failure(|| testing::inspect(&stack, test));
        assert!(
            texts.iter().all(|text| message.contains(text)) && !message.contains("SECRET"),
            "{message}"
        );
    };
    shows(
        |tree| {
            drop(
                tree.assert_has(
                    Server::builder()
                        .name("db")
                        .password("other")
                        .tags([("Role", "db")])
                        .disk(|disk| disk.size(20)),
                ),
            )
        },
        &[
            "main/web/server (cloud_server.web_server, added at tests/deployments",
            r#"name: expected "db", found "web-${terraform_data.name.id}""#,
            r#"name: expected "db", found "worker-${count.index}""#,
            "password: the secret differs",
            r#"tags["Team"]: expected nothing, found "core""#,
            "disk[0].size: expected 20, found 10",
        ],
    );
    shows(
        |tree| drop(tree.one::<Server>()),
        &["expected 1 `Server`, found 2", "main/worker"],
    );
    shows(
        |tree| drop(tree.get::<Server>("server")),
        &["no `Server` at `main/server`", "main/web/server"],
    );
    shows(
        |tree| tree.assert_lacks(Server::builder().zones(["a", "b"])),
        &["main/web/server"],
    );
    stack.add("1a", datum(1));
    shows(|_| {}, &["\"1a\" is not legal"]);
}

#[test]
fn a_snapshot_ignores_line_endings_and_shows_the_lines_that_differ() {
    let project = Project::any();
    let path = project.path("main.tf");
    assert!(failure(|| testing::assert_snapshot(&path, "a")).contains("IAC_UPDATE_SNAPSHOTS=1"));
    project.write("main.tf", "\u{feff}a\r\nb\r\nc");
    testing::assert_snapshot(&path, "a\nb\nc\n");
    assert!(
        failure(|| testing::assert_snapshot(&path, "a\nx\nc\n"))
            .contains("from line 2:\n- b\n+ x\nIf")
    );
}

#[test]
fn a_snapshot_shows_changes_that_are_far_apart_and_counts_what_it_leaves_out() {
    let project = Project::any();
    let path = project.path("main.tf");
    let text = |is_changed: fn(usize) -> bool| -> String {
        let word = |line| if is_changed(line) { "new" } else { "old" };
        (1..=200)
            .map(|line| format!("{} {line}\n", word(line)))
            .collect()
    };
    project.write("main.tf", text(|_| false));
    let shown = |is_changed| failure(|| testing::assert_snapshot(&path, &text(is_changed)));
    let both = "from line 2:\n- old 2\n+ new 2\nand from line 150:\n- old 150\n+ new 150\nIf";
    assert!(shown(|line| line == 2 || line == 150).contains(both));
    assert!(shown(|line| line <= 50).contains("+ new 40\n+ ... and 10 more lines\n"));
    assert!(shown(|line| line % 2 == 0).contains("+ new 40\nand in 80 more places."));
}
