use iac_core::prelude::*;

fn main() {
    let stack = App::new().stack("main");
    let names = stack.variable::<Vec<String>>("names").value();
    func::formatlist("%s!", &names);
    func::concat(&names);
    func::merge((&names, [("a", "b")]));
    func::coalesce((names.get(0), 1));
}
