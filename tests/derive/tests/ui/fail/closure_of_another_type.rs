use iac_core::prelude::*;

#[derive(Block)]
struct Group {
    #[tf(block)]
    rule: Vec<Rule>,
}

#[derive(Block)]
struct Rule {
    port: u16,
}

fn main() {
    let _ = Group::builder().rule(|_| list![80]);
    let _ = Group::builder().rule(|rule| list![80].map(|_| rule).blocks());
}
