//! Features that an engine lacks, and variables in a backend.

use iac_core::prelude::*;
use iac_test_support::{Engine, Runner};

use crate::site::{Site, datum};
use crate::state_server::StateServer;

#[test]
fn an_engine_that_lacks_a_feature_is_refused_at_its_line() {
    for engine in Engine::ALL {
        let site = Site::new(engine);
        site.synth(|app| {
            datum(&app.stack("main"), "a", "a").enabled_if(true);
        });
        let line = line!() - 2;
        match engine {
            Engine::Tofu => site.deploy("main").success(),
            Engine::Terraform => site
                .iac("plan")
                .failure()
                .says("cannot run `enabled`")
                .says(&format!("features.rs:{line}:"))
                .says("that needs OpenTofu 1.11"),
        };
    }
}

#[test]
fn a_variable_chooses_the_state_and_another_value_is_another_backend() {
    let (site, server) = (Site::new(Engine::Tofu), StateServer::start());
    let program = |app: &App| {
        let stack = app.stack("main");
        let env = stack.variable::<String>("env").value();
        let retries = stack.variable::<u8>("retries").value();
        let address = template!("{}{env}", server.url(""));
        stack.backend(backend::Http::builder().address(address).retry_max(retries));
        datum(&stack, "a", env)
    };
    site.synth(|app| drop(program(app)));
    site.deploy("--var env=dev --var retries=0").success();
    site.iac("plan --detailed-exitcode --var env=dev --var retries=0")
        .success();
    site.deploy("--var env=prod --var retries=0")
        .failure()
        .says("the backend of stack `main` has changed");
    site.deploy("--var env=prod --var retries=0 --fresh-state")
        .success();
    site.clone_afresh();
    site.synth(|app| drop(program(app)));
    site.iac("plan --detailed-exitcode --var env=dev --var retries=0")
        .success();
    assert!(server.state("dev").contains("\"dev\"") && server.state("prod").contains("\"prod\""));

    // Bare Terraform would take the setting for text.
    let terraform = Runner::new(Engine::Terraform, site.path("iac.out/stacks/main"), &[]);
    terraform
        .raw(&["init", "-no-color", "-backend=false"])
        .failure()
        .says("Unsupported Terraform Core version");

    let app = App::new();
    app.stack("reader").output("id", program(&app).id());
    let error = app.stack("other").to_json().unwrap_err().to_string();
    assert!(
        error.contains("the backend of `main` has variables"),
        "{error}"
    );
}
