#[path = "../subnet.rs"]
mod subnet;

use iac_core::prelude::*;
use subnet::Subnet;

fn main() {
    let stack = App::new().stack("example");
    let subnet = stack.add("a", Subnet::builder().vpc_id("v"));
    subnet.set_id("x");
    let _ = Subnet::builder().id("x");
}
