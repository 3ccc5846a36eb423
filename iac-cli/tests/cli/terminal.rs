//! Questions and live progress, on a pseudo-terminal.

use std::ffi::OsStr;
use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use iac_test_support::Engine;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::site::{Site, holder, step};

/// Runs a command on a terminal, types `answer` once it asks, and returns all that it showed.
fn converse(mut command: Command, answer: impl FnOnce() -> &'static str) -> (Option<i32>, String) {
    let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&keyboard)
        .and_then(|()| unlockpt(&keyboard))
        .unwrap();
    let name = ptsname(&keyboard, Vec::new()).unwrap();
    let open = || {
        OpenOptions::new()
            .read(true)
            .write(true)
            .open(OsStr::from_bytes(name.as_bytes()))
            .unwrap()
    };
    command
        .env("TERM", "xterm")
        .stdin(open())
        .stdout(open())
        .stderr(open());
    let mut child = command.spawn().unwrap();
    drop(command);

    let (mut terminal, mut shown, mut answer) = (File::from(keyboard), Vec::new(), Some(answer));
    let mut buffer = [0; 4096];
    while let Ok(count @ 1..) = terminal.read(&mut buffer) {
        shown.extend(&buffer[..count]);
        if let Some(answer) =
            answer.take_if(|_| String::from_utf8_lossy(&shown).contains("[yes/no]"))
        {
            terminal.write_all(answer().as_bytes()).unwrap();
        }
    }
    (
        child.wait().unwrap().code(),
        String::from_utf8_lossy(&shown).into_owned(),
    )
}

fn has_colour(text: &str) -> bool {
    let mut codes = text.split("\x1b[").skip(1);
    codes.any(|code| {
        code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')
            .starts_with('m')
    })
}

#[test]
fn only_the_plan_that_was_shown_and_approved_is_applied() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| drop(step(&app.stack("main"), "shown", "sleep 0.5")));
    let (code, shown) = converse(site.prepared("deploy"), || "\n");
    assert!(code == Some(1) && shown.contains("declined"), "{shown}");
    assert!(site.deployed("main").is_empty());

    let mut deploy = site.prepared("deploy");
    deploy.env("NO_COLOR", "1");
    let (code, shown) = converse(deploy, || {
        site.synth(|app| drop(holder(&app.stack("main"), "unseen", "1")));
        "yes\n"
    });
    assert!(code == Some(0) && !has_colour(&shown), "{shown}");
    assert!(
        shown.matches("creating null_resource.shown").count() > 1,
        "not redrawn: {shown}"
    );
    assert_eq!(site.deployed("main"), ["shown"]);

    let (code, shown) = converse(site.prepared("destroy"), || "no\n");
    assert!(code == Some(1) && has_colour(&shown), "{shown}");
    assert!(shown.contains("DESTROY null_resource.shown"), "{shown}");
    assert_eq!(site.deployed("main"), ["shown"]);
}
