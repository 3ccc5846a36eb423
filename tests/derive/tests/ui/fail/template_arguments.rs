use iac_core::prelude::*;

fn main() {
    let _ = template!("{} and {}", 1);
    let _ = template!("{}", 1, 2);
    let _ = template!("{:>8}", 1);
    let _ = template!("{");
}
