//! Waiting for the state's lock.

use iac_test_support::{Engine, Server};

use crate::site::{Site, step};

#[test]
fn a_lock_is_waited_for_as_long_as_asked() {
    let site = Site::new(Engine::Terraform);
    let hold = "touch held; for i in $(seq 1200); do [ -e go ] && exit; sleep 0.1; done; exit 1";
    site.synth(|app| drop(step(&app.stack("main"), "hold", hold)));
    let mut holder = Server::start(&mut site.prepared("deploy --auto-approve --brief"));
    holder.wait_until(|| site.path("held").exists());

    let mut patient = Server::start(&mut site.spied("plan --brief --lock-timeout 2m"));
    patient.wait_until(|| {
        let log = std::fs::read_to_string(site.path("spy.log"));
        log.is_ok_and(|log| log.contains("-lock-timeout=120000ms"))
    });
    // By the time that this gives up, the patient one has met the lock too.
    site.iac("plan --lock-timeout 1s")
        .failure()
        .says("another operation holds the lock of `main`");
    site.write("go", "");
    holder.finish().success();
    patient.finish().success().says("no changes");
}
