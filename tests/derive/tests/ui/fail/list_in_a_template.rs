use iac_core::prelude::*;

fn main() {
    let stack = App::new().stack("main");
    let ids = stack.variable::<Vec<String>>("ids").value();
    stack.output("text", template!("ids: {ids}"));
}
