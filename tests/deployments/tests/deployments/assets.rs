//! Files, folders and archives.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Command;
use std::time::SystemTime;

use iac_core::prelude::*;
use iac_test_support::{install, run};
use serde_json::json;

use crate::project::{Project, json_of, refused};

fn with_sources(project: Project) -> Project {
    project.write("code/run.sh", "#!/bin/sh\n");
    project.write("code/lib/naïve ${name}.txt", "text");
    project.write("code/lib/empty", "");
    project.write(
        "code/large",
        (0..40_000_u32)
            .flat_map(|n| (n * n / 7).to_le_bytes())
            .collect::<Vec<_>>(),
    );
    fs::create_dir(project.path("code/hollow")).unwrap();
    fs::set_permissions(project.path("code/run.sh"), Permissions::from_mode(0o750)).unwrap();
    symlink("run.sh", project.path("code/linked.sh")).unwrap();
    project
}

/// Synthesizes one asset, and returns the path of its copy from the root.
fn copy_of(project: &Project, naming: Naming, asset: Asset) -> String {
    let app = project.app().naming(naming);
    let stack = app.stack("main");
    stack.output("path", stack.asset("it", asset).path());
    app.synth().unwrap();
    format!(
        "iac.out/stacks/main/{}",
        json_of(&stack)["output"]["path"]["value"].as_str().unwrap()
    )
}

fn copy(project: &Project, asset: Asset) -> String {
    copy_of(project, Naming::Joined, asset)
}

#[test]
fn the_engine_finds_assets_and_agrees_on_their_sums() {
    for project in Project::pair().map(with_sources) {
        let app = project.app();
        let (owner, other) = (app.stack("owner"), app.stack("other"));
        let file = owner
            .scope("a")
            .asset("file", Asset::file("code/lib/naïve ${name}.txt"));
        let folder = owner.asset("folder", Asset::directory("code"));
        let archive = owner.asset("archive", Asset::archive("code"));
        for stack in [&owner, &other] {
            let sums = [&file, &archive]
                .map(|asset| func::filebase64sha256(asset.path()).equals(asset.base64sha256()));
            stack.output("sums", sums);
            stack.output("files", func::fileset(folder.path(), "**/*.sh"));
            stack.output("names", [file.file_name(), archive.file_name()]);
        }
        let expected = json!({ "sums": [true, true], "files": ["linked.sh", "run.sh"], "names": ["naïve ${name}.txt", "archive.zip"] });
        // The second time, the archive's sum comes from its copy.
        for stack in ["other", "owner"] {
            assert!(
                app.synth()
                    .unwrap()
                    .manifest()
                    .stacks
                    .iter()
                    .all(|stack| stack.depends_on.is_empty() && stack.assets.len() == 3)
            );
            assert_eq!(project.deploy(stack), expected);
        }
    }
}

#[test]
fn an_archive_is_the_same_everywhere_and_unpacks_to_its_source() {
    let [project, other] = [Project::any(), Project::any()].map(with_sources);
    fs::set_permissions(other.path("code/run.sh"), Permissions::from_mode(0o777)).unwrap();
    File::open(other.path("code/large"))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    let [zip, _] = [&project, &other].map(|project| copy(project, Asset::archive("code")));
    assert!(project.files("iac.out") == other.files("iac.out"));

    let unzip = install(&["unzip=6.0"]).join("bin/unzip");
    run(Command::new(unzip)
        .args([&zip, "-d", "unpacked"])
        .current_dir(project.root())
        .env("LC_ALL", "C.UTF-8"))
    .success();
    assert!(project.files("unpacked") == project.files("code"));
    assert!(project.path("unpacked/hollow").is_dir());
    let mode = |path: &str| project.path(path).metadata().unwrap().mode() & 0o777;
    assert_eq!(
        (mode("unpacked/run.sh"), mode("unpacked/large")),
        (0o755, 0o644)
    );
}

#[test]
fn the_hash_follows_names_bytes_and_the_executable_bit_only() {
    let project = with_sources(Project::any());
    let hashed = || copy(&project, Asset::directory("code"));
    let mut seen = vec![hashed()];
    let mode = |path: &str| {
        project
            .path(&format!("{}/{path}", seen[0]))
            .metadata()
            .unwrap()
            .mode()
            & 0o107
    };
    assert_eq!((mode("run.sh"), mode("large") & 0o100), (0o100, 0));
    File::open(project.path("code/large"))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    assert_eq!(hashed(), seen[0]);

    project.write("code/run.sh", "#!/bin/sH\n");
    seen.push(hashed());
    fs::rename(
        project.path("code/lib/empty"),
        project.path("code/lib/emptz"),
    )
    .unwrap();
    seen.push(hashed());
    fs::set_permissions(project.path("code/large"), Permissions::from_mode(0o755)).unwrap();
    seen.push(hashed());
    seen.sort();
    seen.dedup();
    assert_eq!(seen.len(), 4);
}

#[test]
fn a_good_copy_is_left_alone_and_a_harmed_one_is_mended() {
    for asset in [Asset::file("code/large"), Asset::archive("code")] {
        let project = with_sources(Project::any());
        let path = project.path(&copy(&project, asset.clone()));
        let good = fs::read(&path).unwrap();
        File::open(&path)
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
        copy(&project, asset.clone());
        assert_eq!(path.metadata().unwrap().mtime(), 0);
        fs::write(&path, vec![0; good.len()]).unwrap();
        copy(&project, asset);
        assert!(fs::read(&path).unwrap() == good);
    }
}

#[test]
fn a_rename_that_cdktfs_hash_misses_still_reaches_the_copy() {
    for asset in [Asset::directory("code"), Asset::archive("code")] {
        let project = Project::any();
        project.write("code/a", "same");
        let path = copy_of(&project, Naming::Cdktf, asset.clone());
        let before = project.files(&path);
        fs::rename(project.path("code/a"), project.path("code/b")).unwrap();
        assert_eq!(copy_of(&project, Naming::Cdktf, asset), path);
        assert_ne!(project.files(&path), before);
    }
}

#[test]
fn only_the_stale_assets_that_iac_wrote_are_removed() {
    let project = Project::any();
    project.write("note", "one");
    let old = copy(&project, Asset::file("note"));
    project.write("iac.out/stacks/main/assets/it/mine/keep", "");
    project.write("note", "two");
    let new = copy(&project, Asset::file("note"));
    assert!(!project.path(&old).exists() && project.read(&new) == "two");

    project.write("precious/file", "");
    let manifest = project.read("iac.out/manifest.json");
    project.write(
        "iac.out/manifest.json",
        manifest.replace(
            r#""assets":["#,
            r#""assets":["../../../precious","assets/it/..","#,
        ),
    );
    let app = project.app();
    app.stack("main");
    app.synth().unwrap();
    assert_eq!(
        Vec::from_iter(project.files("iac.out/stacks/main").into_keys()),
        ["assets/it/mine/keep", "main.tf.json"]
    );
    assert!(project.path("precious/file").exists());
}

#[test]
fn the_ledger_is_no_part_of_an_asset_of_the_root() {
    let project = Project::any();
    project.write("nested/iac.lock", "another project's");
    let asset = Asset::directory(".");
    let before = copy(&project, asset.clone());

    let app = project.app();
    let kept = app.stack("main").add("kept", TerraformData::builder());
    kept.prevent_destroy();
    app.synth().unwrap();
    assert!(project.path("iac.lock").is_file());
    project.write(".iac.lock.new", "left by a killed synthesis");
    let after = copy(&project, asset);
    assert_eq!(after, before);
    let files = project.files(&after);
    assert_eq!(Vec::from_iter(files.into_keys()), ["nested/iac.lock"]);
}

#[test]
fn exclusions_read_as_in_gitignore_and_state_is_never_copied() {
    let project = Project::any();
    let kept = ["cache", "docs/a/keep.txt", "src/build/x", "src/main.py"];
    let left_out = [
        "a.pyc",
        "src/.b.pyc",
        "build/x",
        "src/cache/x",
        "docs/x.md",
        "docs/a/y.md",
        "iac.state/main.tfstate",
        "terraform.main.tfstate.backup",
    ];
    kept.iter()
        .chain(&left_out)
        .for_each(|path| project.write(path, ""));
    symlink("nowhere", project.path("dangling")).unwrap();
    let asset = ["*.pyc", "/build", "cache/", "docs/**/*.md", "dangling"]
        .into_iter()
        .fold(Asset::directory("."), Asset::exclude);
    let path = copy(&project, asset.clone());
    assert_eq!(Vec::from_iter(project.files(&path).into_keys()), kept);
    assert_eq!(
        copy(&project, asset),
        path,
        "the first copy is not part of the second"
    );
}

#[test]
fn what_cannot_be_copied_is_refused_and_nothing_is_written() {
    let project = Project::any();
    for folder in ["up/a", "mutual/a", "mutual/b", "itself", "dangling", "pipe"] {
        project.write(&format!("{folder}/file"), "");
    }
    for (target, link) in [
        ("..", "up/a/link"),
        ("../b", "mutual/a/link"),
        ("../a", "mutual/b/link"),
        ("link", "itself/link"),
        ("nowhere", "dangling/link"),
    ] {
        symlink(target, project.path(link)).unwrap();
    }
    run(Command::new("mkfifo").arg(project.path("pipe/fifo"))).success();
    for (asset, text) in [
        (Asset::file("missing.txt"), "missing.txt: No such file"),
        (Asset::directory(""), "path is empty"),
        (Asset::file("up"), "is a folder"),
        (Asset::directory("up/a/file"), "is not a folder"),
        (Asset::directory("up"), "makes a loop"),
        (Asset::archive("mutual"), "makes a loop"),
        (Asset::archive("itself"), "leads nowhere, or in a loop"),
        (Asset::directory("dangling"), "leads nowhere"),
        (Asset::directory("pipe"), "neither a file nor a folder"),
        (Asset::file("pipe/fifo"), "neither a file nor a folder"),
        (Asset::directory("up").exclude("[a"), "not a pattern"),
        (Asset::directory("up").exclude("!a"), "not a pattern"),
    ] {
        let app = project.app();
        let stack = app.stack("main");
        stack.output("path", stack.asset("it", asset).path());
        assert_eq!(refused(&stack, text).path(), "main/it");
        assert!(app.synth().is_err() && !project.path("iac.out").exists());
    }
}

#[test]
fn a_module_finds_its_own_assets() {
    #[derive(Module)]
    #[tf(source = "./iac.out/modules/greeter")]
    struct Greeter {}

    let project = Project::any();
    project.write("greeting", "Hello");
    let app = project.app();
    let module = app.stack("greeter");
    module.emit_as_module().output(
        "text",
        func::file(module.asset("greeting", Asset::file("greeting")).path()),
    );
    let stack = app.stack("main");
    stack.output(
        "text",
        stack
            .add("greeter", Greeter::builder())
            .get_attribute::<String>("text"),
    );
    app.synth().unwrap();
    assert_eq!(project.deploy("main")["text"], "Hello");
}

#[test]
fn a_meta_argument_of_an_asset_is_refused_and_its_name_is_used() {
    type Change = fn(&Node) -> &Node;
    let project = Project::any();
    project.write("note", "text");
    let with = |change: Change| {
        let stack = project.app().stack("main");
        stack.output("path", stack.asset("note", Asset::file("note")).path());
        stack.add_aspect(move |node| {
            if node.kind() == NodeKind::Asset {
                change(node);
            }
        });
        stack
    };
    let changes: [(&str, Change); 6] = [
        ("add_override", |it| it.add_override("path", "other")),
        ("depends_on", |it| it.depends_on(it)),
        ("prevent_destroy", |it| it.prevent_destroy()),
        ("precondition", |it| it.precondition(true, "never")),
        ("import_from", |it| it.import_from("id")),
        ("moved_from", |it| it.moved_from("old")),
    ];
    for (method, change) in changes {
        let text = format!("`{method}` does not apply to an asset");
        assert_eq!(refused(&with(change), &text).path(), "main/note");
    }
    let renamed = with(|it| it.override_logical_id("other"));
    assert!(renamed.to_json().unwrap().contains("assets/other/"));
}

#[test]
fn an_asset_can_name_what_it_holds() {
    let [project, _] = Project::pair().map(with_sources);
    project.write("code/docs/deep/a.md", "");
    project.write("code/docs/deep/b.txt", "");
    symlink("nowhere", project.path("code/broken")).unwrap();
    let listed = |asset| {
        let mut find = Command::new("find");
        let found = run(find
            .args([".", "-mindepth", "1"])
            .current_dir(project.path(&copy(&project, asset))));
        let mut names = Vec::from_iter(found.stdout.lines().map(|it| it[2..].to_owned()));
        names.sort();
        names
    };
    let code = || Asset::directory("code");
    assert_eq!(
        listed(code().include("*.md").include("/run.sh")),
        ["docs", "docs/deep", "docs/deep/a.md", "run.sh"]
    );
    assert_eq!(
        listed(code().include("lib/").exclude("*.txt")),
        ["lib", "lib/empty"]
    );

    let renamed = copy(&project, Asset::file("code/run.sh").named("start"));
    assert!(renamed.ends_with("/start"));
    assert_eq!(project.read(&renamed), "#!/bin/sh\n");
    let zip = copy(&project, Asset::archive("code/run.sh").named("bootstrap"));
    let mut python = Command::new("python3");
    run(python.args(["-m", "zipfile", "-l"]).arg(project.path(&zip)))
        .success()
        .says("bootstrap")
        .never_says("run.sh");

    for (asset, text) in [
        (code().include("*.rs"), "matches `*.rs`"),
        (code().named("a"), "only one file can be given a name"),
        (
            Asset::file("code/run.sh").named("../a"),
            "not the name of a file",
        ),
        (
            Asset::file("code/run.sh").include("a"),
            "nothing in it to include",
        ),
    ] {
        let stack = project.app().stack("main");
        stack.asset("it", asset);
        refused(&stack, text);
    }
}
