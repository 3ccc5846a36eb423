use iac_core::prelude::*;

#[derive(Block)]
struct Server {
    #[tf(one_of = "small")]
    size: Option<String>,
    #[tf(range = 1..64)]
    cores: Option<u32>,
    #[tf(range = 9..=1, length = 1..)]
    disks: Option<u32>,
    #[tf(format = "uuid", ignore_case)]
    owner: Option<String>,
    #[tf(conflicts_with = [sise, name])]
    name: Option<String>,
}

fn main() {}
