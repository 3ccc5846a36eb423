use iac_core::prelude::*;

#[derive(Resource)]
#[tf(data = "local_file", provider = "hashicorp/local")]
struct File {}

fn main() {
    let stack = App::new().stack("main");
    stack.add("file", File::builder()).prevent_destroy();
    stack.variable::<String>("name").depends_on(&stack);
    let marker = stack.add("marker", TerraformData::builder());
    marker.depends_on(&marker.id());
}
