//! A ledger as editors and merges leave it.

use super::*;

#[test]
fn a_byte_order_mark_and_other_line_endings_are_read() {
    for (start, end) in [("\u{feff}", "\n"), ("", "\r\n"), ("\u{feff}", "\r\n")] {
        let checkout = Checkout::new();
        let first = |stack: &Stack| {
            in_bucket(stack, "main");
            protect(stack, "a");
        };
        checkout.synth(first);
        let converted = format!("{start}{}", checkout.text().replace('\n', end));
        fs::write(checkout.path("iac.lock"), &converted).unwrap();
        assert_eq!(checkout.synth(first).warnings(), []);
        assert_eq!(checkout.text(), converted);

        let synthesis = checkout.synth(|stack| {
            in_bucket(stack, "main");
            protect(stack, "b");
        });
        assert_warns(&synthesis, "main", &["`terraform_data.a` had"]);
        checkout.assert_facts(&[
            "main protects terraform_data.a",
            "main protects terraform_data.b",
            r#"main state 1 s3 {"bucket":"states","key":"main"}"#,
        ]);
    }
}

#[test]
fn a_merge_conflict_becomes_the_facts_of_both_sides() {
    let checkout = Checkout::new();
    let conflict = r#"<<<<<<< HEAD
main protects terraform_data.a
main state 1 s3 {"bucket":"states","key":"ours"}
||||||| base
=======
main protected terraform_data.a
main protects terraform_data.b
main state 1 s3 {"bucket":"states","key":"theirs"}
>>>>>>> topic
"#;
    fs::write(checkout.path("iac.lock"), format!("{HEADING}{conflict}")).unwrap();
    let synthesis = checkout.synth(|stack| {
        in_bucket(stack, "ours");
        protect(stack, "a");
        protect(stack, "b");
    });
    checkout.assert_facts(&[
        "main protects terraform_data.a",
        "main protects terraform_data.b",
        r#"main state 1 s3 {"bucket":"states","key":"ours"}"#,
        r#"main state 1 s3 {"bucket":"states","key":"theirs"}"#,
    ]);
    let former = &history(&synthesis, "main").former_places;
    assert_eq!(former[0].settings["key"], "theirs");
}

#[test]
fn a_file_that_cannot_be_understood_is_refused_and_nothing_changes() {
    let after_a_fact = |line: &str| format!("{HEADING}main protects terraform_data.a\n{line}\n");
    let bad_lines = [
        "main",
        "main protects",
        "main protects two words",
        "main guards terraform_data.b",
        "main state one s3 {}",
        r#"main state 1 s3 {"bucket":"#,
        "format new",
    ];
    let bad_lines = bad_lines.map(|line| (after_a_fact(line).into_bytes(), "at line 5"));
    let others = [
        (
            b"format 2\nmain has unheard of facts\n".to_vec(),
            "has format 2",
        ),
        (b"\xff\xfem\0a\0".to_vec(), "is not UTF-8"),
    ];
    for (content, text) in bad_lines.into_iter().chain(others) {
        let checkout = Checkout::new();
        checkout.synth(|stack| drop(protect(stack, "a")));
        fs::write(checkout.path("iac.lock"), &content).unwrap();
        let files = [
            "iac.lock",
            "iac.out/manifest.json",
            "iac.out/stacks/main/main.tf.json",
        ];
        let read = || files.map(|file| fs::read(checkout.path(file)).unwrap());
        let before = read();

        let changed = checkout.try_synth(|app| drop(protect(&app.stack("main"), "b")));
        let error = changed.expect_err(text).to_string();
        assert!(
            error.contains("iac.lock") && error.contains(text),
            "{error}"
        );
        assert!(read() == before, "{error}");
    }
}
