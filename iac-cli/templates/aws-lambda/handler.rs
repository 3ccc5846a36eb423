//! The function. `cargo iac deploy` builds it for Lambda.

use lambda_http::{Error, Request, RequestExt, run, service_fn};
use serde_json::{Value, json};

async fn greet(request: Request) -> Result<Value, Error> {
    let parameters = request.path_parameters();
    let name = parameters.first("name").unwrap_or("world");
    // The function may read and write this table. Add aws-sdk-dynamodb to do so.
    let table = std::env::var("ITEMS_TABLE")?;
    Ok(json!({ "greeting": format!("Hello, {name}"), "table": table }))
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    run(service_fn(greet)).await
}
