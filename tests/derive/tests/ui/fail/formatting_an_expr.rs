#[path = "../subnet.rs"]
mod subnet;

use iac_core::prelude::*;
use subnet::Subnet;

fn main() {
    let stack = App::new().stack("example");
    let subnet = stack.add("a", Subnet::builder().vpc_id("v"));
    let _ = format!("{}-logs", subnet.id());
    let _ = subnet.id().to_string();
}
