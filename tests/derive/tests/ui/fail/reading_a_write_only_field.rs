use iac_core::prelude::*;

#[derive(Resource)]
#[tf(resource = "example_user", provider = "example/example")]
struct User {
    #[tf(write_only)]
    password_wo: Option<String>,
}

fn main() {
    let stack = App::new().stack("main");
    stack.output("leak", stack.add("user", User::builder()).password_wo());
}
