use iac_core::prelude::*;

#[derive(Block)]
struct Balancer {
    #[tf(required)]
    zones: Vec<String>,
    subnets: Option<Set<String>>,
}

fn main() {
    let ids = ["a", "b"];
    let _ = Balancer::builder().subnets(ids.iter().map(|id| id.to_string()));
    let _ = Balancer::builder().zones(ids.iter());
    let _ = Balancer::builder().zones([Some("a")]);
    let _ = func::join(",", ids.iter());
    let _ = func::distinct(ids.iter());
    let _ = func::concat(ids.iter());
    let _ = func::max(0..3);
    App::new().stack("example").output("ids", ids.iter());
}
