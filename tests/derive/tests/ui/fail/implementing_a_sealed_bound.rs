use iac_core::bounds::Keyed;

struct Zones;

impl Keyed for Zones {
    type Item = String;
}

fn main() {}
