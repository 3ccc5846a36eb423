//! Synthesizes the estate, as it is on the later day if there is an argument.

fn main() -> iac_core::Result<()> {
    let app = iac_core::App::new().deny_warnings();
    iac_test_components::estate(&app, std::env::args().len() > 1);
    app.synth().map(drop)
}
