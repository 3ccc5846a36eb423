use iac_core::prelude::*;

struct Limits;
struct Mount;

mod places {
    pub struct Zone;
}

#[derive(Block)]
struct Task {
    #[tf(block)]
    limits: Option<Limits>,
    #[tf(block)]
    mount: Vec<Mount>,
    #[tf(object)]
    zone: Box<places::Zone>,
}

fn main() {}
