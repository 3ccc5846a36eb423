use iac_core::prelude::*;
use iac_local::File;
use iac_random::Pet;

fn main() -> iac_core::Result<()> {
    let app = App::new().deny_warnings();
    let stack = app.stack("main");

    let greeting = stack.variable::<String>("greeting");
    greeting.default("Hello");

    let pet = stack.add("name", Pet::builder().length(2));
    stack.add(
        "hello",
        File::builder()
            .filename(project_path("hello.txt"))
            .content(template!("{}, {}!\n", greeting.value(), pet.id())),
    );
    stack.output("pet", pet.id());

    app.synth()?;
    Ok(())
}
