#![deny(warnings)]

mod vendor {
    pub extern crate iac_core as infra;
}

use vendor::infra;

#[derive(infra::Resource)]
#[tf(resource = "example_rule", provider = "example/example", crate = vendor::infra)]
struct Rule {
    action: Action,
    #[tf(block)]
    limit: Option<Limit>,
}

#[derive(infra::Block)]
#[tf(crate = "infra")]
struct Limit {
    rate: u32,
}

#[derive(infra::Enum)]
#[tf(crate = infra)]
enum Action {
    Allow,
}

fn main() {
    let stack = infra::App::new().stack("example");
    let rule = stack.add("a", Rule::builder().action(Action::Allow).limit(|l| l.rate(1)));
    stack.output("all", infra::value!([infra::template!("{}", rule.action()), infra::list![1]]));
    assert!(stack.to_json().unwrap().contains("\"action\": \"Allow\""));
}
