use iac_core::prelude::*;

fn main() {
    let stack = App::new().stack("main");
    let names = stack.variable::<Vec<String>>("names").value();
    func::upper(1);
    func::reverse("text");
    func::keys(&names);
    func::sum(func::reverse(&names));
    func::contains(&names, 1);
    func::length(true);
}
