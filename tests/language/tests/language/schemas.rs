//! Cut-down types of real providers, and plain structs that several tests share.

use iac_core::prelude::*;

#[derive(Block, Clone)]
pub struct Site {
    pub name: String,
    pub port: u16,
    pub public: Option<bool>,
}

pub fn sites() -> [Site; 2] {
    let site = |name: &str, port, public| Site {
        name: name.into(),
        port,
        public,
    };
    [site("web", 8080, Some(true)), site("img", 8081, None)]
}

#[derive(Provider)]
#[tf(source = "hashicorp/random")]
pub struct Random {}

#[derive(Resource)]
#[tf(resource = "random_password", provider = Random)]
pub struct Password {
    length: u32,
    keepers: Option<Map<String>>,
    #[tf(computed, sensitive)]
    result: String,
}

#[derive(Resource)]
#[tf(ephemeral = "random_password", provider = Random)]
pub struct EphemeralPassword {
    length: u32,
    #[tf(computed, sensitive)]
    result: String,
}

#[derive(Resource)]
#[tf(resource = "random_integer", provider = Random)]
pub struct Integer {
    min: i64,
    max: i64,
    keepers: Option<Map<String>>,
    #[tf(computed)]
    result: i64,
}

#[derive(Resource)]
#[tf(data = "local_file", provider = "hashicorp/local")]
pub struct ReadFile {
    filename: String,
    #[tf(computed)]
    content: String,
}

pub fn data(input: impl IntoExpr<Any>) -> Expr<TerraformData> {
    Expr::new(TerraformData::builder().input(input))
}

#[derive(Block)]
pub struct Metadata {
    name: String,
}
