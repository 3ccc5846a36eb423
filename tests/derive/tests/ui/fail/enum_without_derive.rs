use iac_core::prelude::*;

enum Tier {}
enum Zone {}

#[derive(Block)]
struct Task {
    tier: Tier,
    zones: Option<Vec<Zone>>,
    by_port: std::collections::HashMap<u16, String>,
}

fn main() {}
