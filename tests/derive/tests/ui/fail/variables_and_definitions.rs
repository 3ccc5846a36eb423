use iac_core::prelude::*;

#[derive(Variables)]
struct Inputs {
    #[tf(computed)]
    id: String,
    #[tf(required, default = ["a"])]
    zones: Vec<String>,
    #[tf(object, list)]
    limit: Limit,
}

#[derive(Block)]
struct Limit {
    #[tf(nullable = false)]
    size: u8,
}

#[derive(Resource)]
#[tf(resource = "example_disk", provider = "example/example")]
struct Disk {
    #[tf(default = 8)]
    size: u8,
}

#[derive(Module)]
#[tf(define = remote, source = "acme/vpc/aws", version = "1.0")]
struct Remote {}

fn remote(_: &Stack, _: &RemoteHandle) {}

#[derive(Module)]
#[tf(define = without_inputs)]
struct Network {}

fn without_inputs(_: &Stack) {}

fn main() {}
