//! The manifest tells where a configuration holds secrets as literals, without repeating them.

use iac_core::manifest::Manifest;
use iac_core::prelude::*;
use iac_test_support::Engine;

use crate::project::{Project, datum};

#[derive(Provider)]
#[tf(source = "acme/cloud")]
struct Cloud {
    region: Option<String>,
    secret_key: Option<String>,
    token: Option<String>,
    token_file: Option<String>,
    proxy: Option<String>,
}

#[derive(Resource)]
#[tf(resource = "cloud_database", provider = Cloud)]
struct Database {
    name: Option<String>,
    #[tf(sensitive)]
    password: Option<String>,
    #[tf(write_only)]
    password_wo: Option<String>,
    #[tf(sensitive)]
    keys: Option<Map<String>>,
    #[tf(block)]
    user: Vec<User>,
}

#[derive(Block)]
struct User {
    name: String,
    #[tf(sensitive)]
    pin: Option<u32>,
}

/// What a tool learns of `stack` from the files, sorted.
fn secrets(project: &Project, stack: &str) -> Vec<String> {
    let manifest: Manifest = serde_json::from_str(&project.read("iac.out/manifest.json")).unwrap();
    let mut entries = manifest.stacks.iter().chain(&manifest.modules);
    let entry = entries.find(|entry| entry.id == stack).unwrap();
    let configuration = project.read(&format!("iac.out/{}/{}", entry.directory, entry.file));
    let mut secrets = entry.literal_secrets(&configuration);
    secrets.sort();
    secrets
}

/// Asserts that these are the secrets of `main` in both formats, and that no other file has one.
#[track_caller]
fn assert_secrets(expected: &[&str], build: impl Fn(&App, &Stack)) {
    for project in Project::pair() {
        let app = project.app();
        build(&app, &app.stack("main"));
        let synthesis = app.synth().unwrap();
        let mut expected = expected.to_vec();
        expected.sort_unstable();
        assert_eq!(secrets(&project, "main"), expected, "{:?}", project.format);

        let mut others = project.files("");
        others.retain(|path, _| !path.starts_with("iac.out/stacks/main/main.tf"));
        others.insert("Debug".into(), format!("{synthesis:?}").into());
        for (path, content) in others {
            let content = String::from_utf8_lossy(&content);
            let repeated = expected.iter().find(|secret| content.contains(**secret));
            assert_eq!(repeated, None, "in {path}");
        }
    }
}

#[test]
fn literals_are_found_wherever_a_secret_goes() {
    let expected = [
        "in-field",
        "write-only",
        "in-map",
        "73915528",
        "overridden",
        "wrapped",
        "defaulted",
        "encoded",
        "pg://admin:in-template@",
        "chosen",
    ];
    assert_secrets(&expected, |_, stack| {
        let name = stack.variable::<String>("name").default("public").value();
        let database = Database::builder()
            .name("public")
            .password("in-field")
            .password_wo("write-only")
            .keys(map! {
                "a" => "in-map",
                "again" => "in-field",
                "empty" => "",
                "encoded" => func::base64encode("encoded"),
                "url" => template!("pg://admin:in-template@{name}/db"),
                "file" => func::file("a/long/path/to/the.key"),
                "chosen" => name.equals("production").select("chosen", "in-map"),
            })
            .user(|user| user.name("public").pin(73_915_528));
        stack.add("all", database);
        let changed = stack.add("changed", Database::builder().password("replaced"));
        changed.add_override("password", "overridden");
        stack.add("call", datum(func::sensitive("wrapped")));
        let token = stack.variable::<String>("token");
        token.default("defaulted").sensitive();
    });
}

#[test]
fn literals_are_followed_through_locals_defaults_loops_and_stacks() {
    let expected = ["local", "default", "part", "each-1", "each-2", "far-away"];
    let expected = expected.map(|name| format!("secret-{name}"));
    assert_secrets(&expected.each_ref().map(String::as_str), |app, stack| {
        let with = |password: Expr<String>| Database::builder().password(password);
        // Longer than recursion could follow.
        let mut local = stack.local("first", "secret-local");
        for link in 0..5_000 {
            local = stack.local(format!("link_{link}"), local);
        }
        stack.add("local", with(local));
        let plain = stack.variable::<String>("plain");
        stack.add("default", with(plain.default("secret-default").value()));
        let settings = map! { "user" => "public", "password" => "secret-part" };
        let settings = stack.local("settings", settings);
        stack.add("part", with(settings.get("password")));
        let passwords = map! { "a" => "secret-each-1", "b" => "secret-each-2" };
        stack.add_each("each", passwords, |name, it| with(it).name(name));
        let far = stack.local("far", "secret-far-away");
        app.stack("reader").add("far", with(far));
    });
}

#[test]
fn credentials_of_providers_backends_and_keys_are_found() {
    let expected = [
        "by-name",
        "by-local",
        "in-proxy",
        "http-user",
        "http-pass",
        "in-query",
        "odd-option",
        "in conn",
        "in/url",
        "read-option",
        "sixteen characters",
    ];
    assert_secrets(&expected, |_, stack| {
        let cloud = Cloud::builder()
            .region("public")
            .secret_key("by-name")
            .token(stack.local("token", "by-local"))
            .token_file("public")
            .proxy("http://me:in-proxy@proxy.invalid/a@b");
        stack.provider(cloud);
        let http = backend::Http::builder()
            .address("https://state.invalid/main?name=public&sig=in-query")
            .username("http-user")
            .password("http-pass");
        stack.backend(http.secret_option("odd", "odd-option"));
        let pg = |text: &str| backend::Pg::builder().conn_str(text);
        stack.remote_state::<Any>("pairs", pg("host=public password='in conn'"));
        let url = pg("postgres://public:in/url@db.invalid/name");
        stack.remote_state::<Any>("url", url.secret_option("odd", "read-option"));
        stack.encryption(Encryption::passphrase("main", "sixteen characters"));
    });
}

#[test]
fn a_secret_reads_back_as_the_engine_sees_it() {
    #[derive(Block)]
    struct Login {
        #[tf(sensitive)]
        password: String,
    }

    let texts = [
        "quote \" and \\ and \\n",
        "${a} $${b} %{c} {d} $",
        "tab\t return\r bell\u{7} \u{e9} \u{1f511} \u{110bd}",
        "-----BEGIN-----\n  a \"${b}\" \\\n\nend\n",
    ];
    for project in [Format::Json, Format::Hcl].map(|format| Project::new(Engine::Tofu, format)) {
        let app = project.app();
        let stack = app.stack("main");
        for (number, text) in texts.into_iter().enumerate() {
            let own = |place: &str| format!("{place}{text}");
            let default = stack.variable::<String>(format!("default_{number}"));
            default.default(own("default")).sensitive();
            let login = Login::builder().password(own("field"));
            let login = stack.local(format!("login_{number}"), login);
            let all = list![login.password(), func::sensitive(own("call")), &default];
            stack.output(format!("all_{number}"), all);
        }
        app.synth().unwrap();
        let outputs = project.deploy("main");
        let lists = outputs.as_object().unwrap().values();
        let mut seen: Vec<_> = lists
            .flat_map(|list| list.as_array().unwrap())
            .map(|text| text.as_str().unwrap())
            .collect();
        seen.sort_unstable();
        assert_eq!(seen.len(), 3 * texts.len());
        assert_eq!(secrets(&project, "main"), seen);
    }
}

#[test]
fn modules_and_removed_stacks_have_their_secrets_and_others_no_entry() {
    let project = Project::any();
    let app = project.app();
    app.stack("plain").add("plain", datum("public"));
    app.synth().unwrap();
    assert!(
        !project
            .read("iac.out/manifest.json")
            .contains("\"secrets\"")
    );

    let (old, part) = (app.stack("old"), app.stack("part"));
    old.add("kept", datum(func::sensitive("of a stack")));
    part.emit_as_module();
    part.add("kept", datum(func::sensitive("of a module")));
    app.synth().unwrap();
    assert_eq!(secrets(&project, "part"), ["of a module"]);
    project.app().synth().unwrap();
    assert_eq!(secrets(&project, "old"), ["of a stack"]);
}

#[test]
fn stale_ranges_do_no_harm() {
    for project in Project::pair() {
        let app = project.app();
        let stack = app.stack("main");
        stack.add("a", Database::builder().password("one\ntwo\n"));
        stack.add("b", datum(func::sensitive("\"\u{7}\u{110bd}")));
        let synthesis = app.synth().unwrap();
        let entry = &synthesis.manifest().stacks[0];
        let text = project.read(&format!("iac.out/stacks/main/{}", entry.file));
        assert_eq!(entry.literal_secrets(&text).len(), 2);
        assert_eq!(entry.literal_secrets(""), [""; 0]);
        for filler in [
            "\u{1f511}",
            "\\",
            "\\u",
            "\\ud800",
            "\\Uffffffff",
            "\\\u{e9}",
        ] {
            for shift in 0..10 {
                let other = " ".repeat(shift) + &filler.repeat(text.len());
                let read = entry.literal_secrets(&other);
                assert!(read.iter().all(|it| !it.contains("one")), "{read:?}");
            }
        }
    }
}
