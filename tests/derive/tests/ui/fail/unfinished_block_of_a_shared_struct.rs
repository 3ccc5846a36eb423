use iac_core::prelude::*;

#[derive(Block)]
struct Statement {
    #[tf(block)]
    not_principals: Vec<NotPrincipals>,
    #[tf(block)]
    principals: Vec<Principals>,
}

#[derive(Block)]
struct NotPrincipals {
    r#type: String,
}

use NotPrincipals as Principals;

fn main() {
    let _ = Statement::builder().principals(|principals| principals);
}
