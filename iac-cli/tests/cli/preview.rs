//! A plain `plan` reads the engine's text. It must say what the same plan says as JSON.

use iac_core::prelude::*;
use iac_test_support::{Engine, Finished, run};

use crate::site::{File, Site, holder};

/// Plans both ways, compares, and returns the text plan and how often it ran `plan`.
fn compare(site: &Site) -> (Finished, usize) {
    let json = site.iac("plan main --json");
    site.write("spy.log", "");
    let text = run(&mut site.spied("plan main"));
    assert_eq!(text.code, json.code);
    // Under `--json` all of the report is on standard error.
    let lines = |streams: &[&str]| {
        let lines = streams.iter().flat_map(|stream| stream.lines());
        let lines = lines.filter(|line| !line.is_empty() && !line.starts_with("[main]"));
        // Only in text does the engine fold repeated warnings.
        let lines = lines.filter(|line| !line.contains("more similar warning"));
        let mut lines: Vec<_> = lines.map(str::to_owned).collect();
        lines.sort();
        lines
    };
    assert_eq!(
        lines(&[&text.stdout, &text.stderr]),
        lines(&[&json.stderr]),
        "{text}\n{json}"
    );
    let log = site.read("spy.log");
    assert!(log.contains("-json") || !log.contains("show"), "{log}");
    (
        text,
        log.lines().filter(|line| line.starts_with("plan")).count(),
    )
}

#[test]
fn text_and_json_agree_on_changes_warnings_and_errors() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        let synth = |more: &dyn Fn(&Stack)| site.synth(|app| more(&app.stack("main")));
        synth(&|stack| {
            for id in ["replaced", "gone", "old", "older"] {
                holder(stack, id, "1");
            }
            stack.add("updated", TerraformData::builder().input("1"));
            stack.output("dropped", 1);
        });
        site.deploy("main").success();

        let changed = |stack: &Stack| {
            holder(
                stack,
                "replaced",
                "2\n  # null_resource.fake will be destroyed\n\nError: no",
            );
            holder(stack, "new", "1").moved_from("old");
            holder(stack, "newer", "2").moved_from("older");
            stack.add("updated", TerraformData::builder().input("2"));
            let file = |key| File::builder().filename(key).content("");
            stack.add_each("files", ["a will be destroyed"], |key, _| file(key));
            let noisy = stack.add("deprecated", file(Expr::new("b")));
            noisy
                .add_override("content", Expr::null())
                .add_override("sensitive_content", "x");
            stack.output("added", 1);
        };
        synth(&changed);
        let (text, runs) = compare(&site);
        text.success()
            .says("2 to create, 1 to update, 2 to REPLACE, 1 to DESTROY, 1 to move")
            .says("warning: Attribute Deprecated")
            .says("local_file.deprecated of stack `main`");
        assert_eq!(runs, 1);

        // A heading that is not known makes it plan again, as JSON.
        synth(&|stack| {
            changed(stack);
            stack.removed("null_resource.gone");
        });
        let (text, runs) = compare(&site);
        text.success().says("1 to forget");
        assert_eq!(runs, 2);

        synth(&|stack| {
            let size = stack.variable::<u8>("size");
            size.default(3);
            let message = format!(
                "{}\nSecond line.",
                "A long message that wraps. ".repeat(8).trim()
            );
            holder(stack, "checked", "1").precondition(size.value().at_least(5), message);
        });
        compare(&site)
            .0
            .failure()
            .says("var.size is 3")
            .says("preview.rs:");
    }
}
