//! Generated code raises no warning in a user's crate, however strict that is.

use iac_test_support::Program;

const SOURCE: &str = r#"//! Strict.
#![deny(warnings, missing_docs, missing_debug_implementations, unreachable_pub, unused_qualifications)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]

/// A server.
#[derive(infra::Resource, Debug)]
#[tf(resource = "example_server", provider = Example, crate = infra)]
pub struct Server {
    /// Its [`Tier`].
    pub tier: Tier,
    is_public: Option<bool>,
    from_port: u16,
    default: Option<String>,
    len: Option<u8>,
    new: Option<bool>,
    #[tf(deprecated = "use `tier`")]
    size: Option<String>,
    #[tf(block)]
    disk: Vec<Disk>,
}

#[derive(infra::Block, Debug)]
#[tf(crate = infra)]
struct Disk {
    size: u32,
}

/// A tier.
#[derive(infra::Enum, Debug)]
#[tf(crate = infra)]
pub enum Tier {
    /// The only one.
    Gold,
}

#[derive(infra::Provider)]
#[tf(source = "example/example", crate = infra)]
struct Example {
    never_read: Option<String>,
}

fn main() {
    let name = infra::template!("{}", 1);
    drop(infra::value!({ "names": infra::list![name, infra::raw!("{}", 1)], "none": null }));
}
"#;

#[test]
fn a_strict_crate_that_renames_iac_core_is_clean() {
    let core = iac_test_support::workspace_root().join("iac-core");
    let dependency = format!("infra = {{ package = \"iac-core\", path = {core:?} }}");
    Program::new("strict", SOURCE)
        .dependency(&dependency)
        .cargo(&["clippy"])
        .success();
}
