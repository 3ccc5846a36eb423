//! CDKTF's own bindings, given the same input as the examples.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use iac_test_support::{install, run};
use serde_json::Value;

use crate::examples::{NOMAD_VOLUME, SPARK_CLUSTER, STACK_SET};
use crate::{Synthesized, normalized};

fn synthesized_by_cdktf() -> Value {
    let folder = tempfile::tempdir().unwrap();
    for name in ["package.json", "stacks.js"] {
        fs::copy(Path::new("cdktf").join(name), folder.path().join(name)).unwrap();
    }
    let tools = install(&["nodejs=22"]).join("bin");
    let path = format!("{}:{}", tools.display(), env::var("PATH").unwrap());
    let command = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(tools.join(program));
        run(command
            .args(arguments)
            .current_dir(&folder)
            .env("PATH", &path))
        .success()
    };
    command(
        "npm",
        &["install", "--ignore-scripts", "--no-audit", "--no-fund"],
    );
    let stacks = command("node", &["stacks.js"]).stdout;
    // CDKTF writes an index after a call in the older way.
    serde_json::from_str(&stacks.replace(").0.", ")[0].")).unwrap()
}

#[test]
#[ignore = "installs 700 MB of CDKTF bindings; .ci/checks/providers runs it"]
fn the_examples_agree_with_cdktf() {
    let theirs = normalized(&synthesized_by_cdktf());
    for (program, stack) in [
        (NOMAD_VOLUME, "storage"),
        (STACK_SET, "organization"),
        (SPARK_CLUSTER, "analytics"),
    ] {
        let ours = normalized(&Synthesized::new(program, stack, "json").json());
        let theirs = &theirs[stack];
        assert!(ours["resource"].is_object());
        for section in ["provider", "resource", "import", "output"] {
            assert_eq!(ours[section], theirs[section], "{section} of {stack}");
        }
    }
}
