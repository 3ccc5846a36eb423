#[path = "../subnet.rs"]
mod subnet;

use iac_core::prelude::*;
use subnet::Subnet;

fn main() {
    let stack = App::new().stack("example");
    stack.add("a", Subnet::builder().vpc_id("v")).reset_vpc_id();
}
