//! The tutorial is followed step by step, and must print what it shows.

use std::fs;

use iac_test_support::{Engine, run, workspace_root};

use crate::site::Site;

#[test]
fn the_tutorial_shows_the_real_output() {
    let page = fs::read_to_string(workspace_root().join("docs/tutorial.md")).unwrap();
    let site = Site::new(Engine::Tofu);
    site.create("tutorial", "local");
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("rust,no_run", program) => site.write("src/main.rs", program),
            ("diff", diff) => {
                let side = |other: char| -> String {
                    let lines = diff.split_inclusive('\n');
                    let lines = lines.filter(|line| !line.starts_with(other));
                    lines.map(|line| &line[1..]).collect()
                };
                let program = site.read("src/main.rs");
                assert!(program.contains(&side('+')), "{diff}");
                site.write("src/main.rs", program.replace(&side('+'), &side('-')));
            }
            ("console", session) => {
                let (command, shown) = session.split_once('\n').unwrap();
                let words = command.strip_prefix("$ cargo iac ").unwrap();
                let finished = run(&mut site.command(&format!("{words} --auto-approve")));
                assert_eq!(finished.code == Some(0), !shown.starts_with("error"));
                shown.split('…').fold(finished, |it, part| it.says(part));
                commands += 1;
            }
            _ => {}
        }
    }
    assert_eq!(commands, 5);
}
