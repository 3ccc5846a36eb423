//! A provider and the prelude each have a `func`, and the compiler takes the first with a warning.

#![allow(ambiguous_glob_imports)]

use iac_local::*;

use iac_core::prelude::*;

fn main() {
    let content = func::jsonencode(iac_local::func::direxists("."));
    let file = File::builder().filename("a").content(content);
    App::new().stack("example").add("a", file);
}
