//! The function is in `handler/`. Building it takes cargo-lambda: `pip install cargo-lambda`.
//! The provider finds its credentials as the AWS CLI does, for example through AWS_PROFILE.

use iac_aws::AwsProvider;
use iac_aws_components::{Function, HttpApi, Key, Table, security};
use iac_core::prelude::*;

fn main() -> iac_core::Result<()> {
    let app = App::new().deny_warnings();
    let stack = app.stack("my-project");
    stack.add_validation(security::check);

    let region = stack.variable::<String>("region");
    region.default("us-east-1");
    stack.provider(AwsProvider::builder().region(region.value()));

    // Drop `disposable` before the table holds anything that you would miss.
    let items = Table::builder(&stack, "items", Key::text("id"))
        .disposable(true)
        .build();

    let handler = Function::builder(&stack, "api", "handler").build();
    handler.bind("ITEMS_TABLE", items.read_write());

    let http = HttpApi::new(&stack, "http");
    http.route("GET /hello/{name}", &handler);
    stack.output("url", template!("{}/hello/world", http.url()));

    app.synth()?;
    Ok(())
}
