#[path = "../subnet.rs"]
mod subnet;

use iac_core::prelude::*;
use subnet::Subnet;

fn main() {
    let _ = Subnet::builder().route(|route| {
        route.gateway("g");
    });
    App::new().stack("example").add_each("a", ["v"], |key, _| {
        Subnet::builder().vpc_id(key);
    });
}
