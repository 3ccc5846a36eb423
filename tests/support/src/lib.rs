//! Installs and runs the tools that iac's tests need. Every failure is a panic, so no test skips.
//!
//! Tools come from conda-forge on first use, through `micromamba` or, without it, `python3` and
//! py-rattler. They are kept in `IAC_TEST_TOOLS`, by default `~/.cache/iac-test-tools`.
//!
//! ```no_run
//! use iac_test_support::{Engine, Runner};
//!
//! for engine in Engine::ALL {
//!     let runner = Runner::new(engine, "iac.out/stacks/hello", &["local", "random"]);
//!     runner.init().apply().assert_empty_plan();
//!     assert_eq!(runner.outputs()["answer"], 42);
//!     runner.destroy();
//! }
//! ```

mod cluster;
mod engine;
mod install;
mod lambda;
mod moto;
mod postgres;
mod process;
mod program;
mod runner;
mod schema;
pub mod zeros;

pub use cluster::{Cluster, KUBERNETES_VERSION};
pub use engine::{Engine, PROVIDERS, provider_version};
pub use install::{install, install_in, node_with, path_with_cargo_lambda};
pub use lambda::Bootstrap;
pub use moto::Moto;
pub use postgres::Postgres;
pub use process::{Finished, Server, free_port, run};
pub use program::{Program, target_directory, workspace_root};
pub use runner::Runner;
pub use schema::{provider_schema, provider_schema_by};

/// Evaluates an expression, and gives the number of the line that it starts on.
#[macro_export]
macro_rules! line_of {
    ($expression:expr) => {{
        let _ = $expression;
        line!()
    }};
}
