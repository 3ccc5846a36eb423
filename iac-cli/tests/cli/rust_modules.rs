//! Modules that are written in Rust, after their first deployment.

use std::cell::Cell;

use iac_core::prelude::*;
use iac_test_support::{Engine, line_of};

use crate::site::{Site, datum};

#[derive(Module)]
#[tf(define = store)]
struct Store {
    #[tf(sensitive)]
    password: String,
}

#[derive(Module)]
#[tf(define = disk, source = "./modules/disk")]
struct Disk {
    size: u8,
}

thread_local! {
    /// Stands for an edit of the module's code.
    static SIZE: Cell<u8> = const { Cell::new(1) };
    static DISK_LINE: Cell<u32> = const { Cell::new(0) };
}

fn store(module: &Stack, var: &StoreHandle) {
    datum(module, "login", var.password());
    module.add("disk", Disk::builder().size(SIZE.get()));
}

fn disk(module: &Stack, var: &DiskHandle) {
    let kind = list!["none", "small", "large"].get(var.size());
    DISK_LINE.set(line_of!(datum(module, "data", kind).prevent_destroy()));
}

fn program(app: &App) {
    let store = Store::builder().password("hunter2-hunter2");
    app.stack("main").add("store", store);
}

#[test]
fn a_module_is_part_of_its_callers_plans_errors_and_protection() {
    const DATA: &str = "module.store.module.disk.terraform_data.data";
    for (engine, format) in [
        (Engine::Tofu, Format::Json),
        (Engine::Terraform, Format::Hcl),
    ] {
        let site = Site::new(engine);
        let synth = |size| {
            SIZE.set(size);
            let app = App::new().root(site.root()).format(format);
            program(&app);
            app.synth().unwrap();
        };
        synth(3);
        site.iac("plan")
            .failure()
            .says("Invalid index")
            .says(&format!("rust_modules.rs:{}:", DISK_LINE.get()));
        synth(1);
        site.iac("plan --out plans").success().never_says("hunter2");
        synth(2);
        site.deploy("main --plans plans")
            .failure()
            .says("the program has changed");
        synth(1);
        site.deploy("main --plans plans").success();

        assert!(
            site.read("iac.lock")
                .contains(&format!("main protects {DATA}"))
        );
        site.synth(|app| drop(app.stack("main")));
        site.deploy("main")
            .failure()
            .says(&format!("refusing to destroy `{DATA}`"));
    }
}

#[derive(Module)]
#[tf(define = cache)]
struct Cache {
    entries: String,
}

fn cache(module: &Stack, var: &CacheHandle) {
    datum(module, "entries", var.entries());
}

#[test]
fn a_stack_that_left_keeps_its_modules_until_it_is_destroyed() {
    let site = Site::new(Engine::Tofu);
    site.synth(|app| {
        drop(
            app.stack("main")
                .add("cache", Cache::builder().entries("none")),
        )
    });
    site.deploy("main").success();
    for _ in 0..2 {
        site.synth(|app| drop(app.stack("other")));
    }
    site.destroy("main").success().says("1 destroyed");
}
