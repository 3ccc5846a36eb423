//! A user's own types, in a crate of their own, applied by the real engine.

use std::fs;

use iac_test_support::{Engine, Program, Runner};

#[test]
fn own_types_apply_plan_empty_and_are_destroyed() {
    let program = Program::new("own-type", include_str!("../programs/own_type.rs"))
        .project_crate("iac-core", &[]);
    program.run().success();
    let folder = program.root().join("iac.out/stacks/hello");
    let engine = Runner::new(Engine::Tofu, &folder, &["local", "random"]);
    engine.init().apply();

    let pet = engine.outputs()["pet"].as_str().unwrap().to_owned();
    assert_eq!(
        pet.split('-').count(),
        2,
        "the length was reset to the provider's default"
    );
    assert_eq!(
        fs::read_to_string(folder.join("hello.txt")).unwrap(),
        format!("Hello, {pet}! ${{HOME}} stays text")
    );
    let checked = iac_test_support::run(
        std::process::Command::new("sha256sum")
            .args(["--check", "hello.sha256"])
            .current_dir(&folder),
    );
    assert_eq!(checked.success().stdout, "hello.txt: OK\n");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(
            fs::metadata(folder.join("hello.txt"))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            0o600
        );
    }
    assert!(program.root().join("iac.state/hello.tfstate").is_file());

    program.run().success();
    engine.assert_empty_plan().destroy();
    assert!(!folder.join("hello.txt").exists() && !folder.join("hello.sha256").exists());
}
