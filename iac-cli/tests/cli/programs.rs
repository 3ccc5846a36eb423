//! Choosing the program in a Cargo workspace.

use std::fs;

use iac_core::manifest::RECEIPT_VARIABLE;
use iac_test_support::{Engine, run};

use crate::site::Site;

/// A package whose programs say how they were built and run. They stand in for a synthesis, so that
/// they have no dependency to build.
fn package(site: &Site, name: &str, programs: &[&str]) {
    let features = "[features]\ndefault = ['a']\na = []\nb = []\nc = []";
    let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n{features}");
    site.write(&format!("{name}/Cargo.toml"), manifest);
    site.write(
        &format!("{name}/iac.out/manifest.json"),
        r#"{ "format_version": 1, "stacks": [] }"#,
    );
    let program = format!(
        r#"fn main() {{
            let root = std::env::var("CARGO_MANIFEST_DIR").unwrap();
            if cfg!(feature = "c") {{
                std::fs::write("iac.lock", "").unwrap();
            }}
            std::fs::write(std::env::var("{RECEIPT_VARIABLE}").unwrap(), root).unwrap();
            let features = [cfg!(feature = "a"), cfg!(feature = "b"), cfg!(feature = "c")].map(u8::from);
            let here = std::env::current_dir().unwrap();
            println!("{{}} in {{:?}} with {{features:?}}", env!("CARGO_CRATE_NAME"), here.file_name().unwrap());
        }}"#
    );
    for path in programs {
        site.write(&format!("{name}/{path}"), &program);
    }
}

#[test]
fn cargos_flags_choose_the_program_and_it_runs_in_its_own_folder() {
    let site = Site::new(Engine::Tofu);
    let iac = |folder: &str, words: &str| {
        let mut command = site.command(words);
        run(command
            .current_dir(site.path(folder))
            .env("CARGO_TARGET_DIR", site.path("target")))
    };
    site.write(
        "Cargo.toml",
        "[workspace]\nresolver = '3'\nmembers = ['one', 'two']",
    );
    package(&site, "one", &["src/main.rs", "examples/demo.rs"]);
    package(&site, "two", &["src/bin/blue.rs", "src/bin/green.rs"]);

    iac("", "synth --locked -p one").failure().says("--locked");
    for (folder, words, expected) in [
        ("", "synth -p one", r#"one in "one" with [1, 0, 0]"#),
        ("one/src", "list", r#"one in "one""#),
        ("two", "synth --package one --locked", r#"one in "one""#),
        (
            "two",
            "synth --manifest-path ../one/Cargo.toml",
            r#"one in "one""#,
        ),
        ("", "synth --example demo", r#"demo in "one""#),
        ("", "synth --bin green", r#"green in "two""#),
        (
            "one",
            "synth --no-default-features -F b -F c",
            "with [0, 1, 1]",
        ),
        ("one", "synth --all-features", "with [1, 1, 1]"),
    ] {
        iac(folder, words).success().says(expected);
    }
    let changed = "iac.lock has changed; commit it";
    iac("one", "synth").success().never_says(changed);
    iac("one", "synth --all-features").success().says(changed);
    for (words, expected) in [
        ("synth", "--bin"),
        ("synth -p three", "three"),
        ("synth -p one -F d", "feature"),
        (
            "synth --manifest-path absent.toml",
            "cannot read absent.toml",
        ),
        ("list --skip-synth -p one", "cannot be used with"),
    ] {
        iac("", words).failure().says(expected);
    }
    // The only program of a workspace needs no flag.
    fs::rename(
        site.path("two/src/bin/blue.rs"),
        site.path("two/src/lib.rs"),
    )
    .unwrap();
    fs::remove_dir_all(site.path("two/src/bin")).unwrap();
    iac("", "synth").success().says(r#"one in "one""#);
}
