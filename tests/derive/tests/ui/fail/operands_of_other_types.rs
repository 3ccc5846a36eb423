use iac_core::prelude::*;

fn main() {
    let stack = App::new().stack("main");
    let name = stack.variable::<String>("name").value();
    let on = stack.variable::<bool>("on").value();
    on.select(&name, 1);
    name.equals(1);
    stack.add_if("maybe", &name, TerraformData::builder());
}
