use iac_core::prelude::*;

#[derive(Resource)]
#[tf(resource = "example_subnet", provider = "example/example")]
pub struct Subnet {
    vpc_id: String,
    size: Option<u8>,
    #[tf(block)]
    route: Vec<Route>,
    #[tf(computed)]
    id: String,
}

#[derive(Block)]
pub struct Route {
    gateway: String,
    note: Option<String>,
}
