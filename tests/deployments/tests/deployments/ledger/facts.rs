//! What the ledger remembers, and what it leaves out.

use super::*;

#[test]
fn facts_are_sorted_lines_whatever_the_programs_order() {
    for ids in [["db", "web"], ["web", "db"]] {
        let checkout = Checkout::new();
        let build = |app: &App| {
            let mut stacks = ids.map(|id| (id, app.stack(id)));
            stacks.sort_by_key(|(id, _)| *id);
            let [(_, db), (_, web)] = stacks;
            in_bucket(&db, "db");
            let store = db.scope("store");
            for id in ids {
                web.output(id, protect(&store, id).id());
            }
            let each = web.add_each("each", ["a"], |_, _| TerraformData::builder());
            each.prevent_destroy();
            web.add("plain", TerraformData::builder());
        };
        assert_eq!(checkout.synth_app(build).warnings(), []);
        checkout.assert_facts(&[
            "db protects terraform_data.store_db",
            "db protects terraform_data.store_web",
            r#"db state 1 s3 {"bucket":"states","key":"db"}"#,
            "web follows db",
            "web protects terraform_data.each",
        ]);

        // A file that says all this already is not written again.
        let annotated = checkout.text() + "# Ask before you change this.\n";
        fs::write(checkout.path("iac.lock"), &annotated).unwrap();
        checkout.synth_app(build);
        assert_eq!(checkout.text(), annotated);
    }
}

#[test]
fn there_is_no_file_with_nothing_to_remember() {
    let checkout = Checkout::new();
    let plain = |stack: &Stack| drop(stack.add("db", TerraformData::builder()));
    checkout.synth(plain);
    assert!(!checkout.path("iac.lock").exists());
    checkout.synth(|stack| drop(stack.backend(backend::Local::builder())));
    assert!(!checkout.path("iac.lock").exists());

    // Dropping `prevent_destroy` from an element that stays ends its protection.
    checkout.synth(|stack| drop(protect(stack, "db")));
    checkout.assert_facts(&["main protects terraform_data.db"]);
    let synthesis = checkout.synth(plain);
    assert!(history(&synthesis, "main").protected.is_empty());
    assert!(!checkout.path("iac.lock").exists());
    assert_eq!(checkout.synth(|_| {}).warnings(), []);
}

#[test]
fn it_holds_no_credential_and_no_absolute_path() {
    let checkout = Checkout::new();
    let absolute = |path: &str| checkout.path(path).display().to_string();
    checkout.synth_app(|app| {
        let s3 = backend::S3::builder()
            .bucket("states")
            .key("main")
            .secret_key("hunter2")
            .shared_credentials_files([absolute("credentials")]);
        let s3 = s3.secret_option("odd", "hunter2");
        app.stack("s3").backend(s3.option("api_token", "hunter2"));
        let address = "https://me:hunter2@state.invalid/main?sig=hunter2";
        let http = backend::Http::builder().address(address);
        app.stack("http").backend(http.password("hunter2"));
        let pg = backend::Pg::builder().conn_str("host=db.invalid password=hunter2");
        app.stack("pg").backend(pg);
        let local = backend::Local::builder().path(absolute("kept/main.tfstate"));
        app.stack("local").backend(local);
        let kubernetes = backend::Kubernetes::builder().secret_suffix("main");
        let kubernetes = kubernetes.config_path(absolute("kubeconfig"));
        app.stack("kubernetes").backend(kubernetes.token("hunter2"));
    });
    checkout.assert_facts(&[
        r#"http state 1 http {"address":"https://state.invalid/main"}"#,
        r#"kubernetes state 1 kubernetes {"secret_suffix":"main"}"#,
        r#"local state 1 local {"path":"kept/main.tfstate","workspace_dir":"kept/main.workspaces"}"#,
        r#"pg state 1 pg {"conn_str":"host=db.invalid"}"#,
        r#"s3 state 1 s3 {"bucket":"states","key":"main"}"#,
    ]);
}
