//! Answers `GET /orders/{id}` with where that order is kept and billed.

use std::env;

use lambda_http::{Error, Request, RequestExt, run, service_fn};
use serde_json::{Value, json};

async fn locate(request: Request) -> Result<Value, Error> {
    let parameters = request.path_parameters();
    let id = parameters.first("id").ok_or("the route has no `id`")?;
    Ok(json!({
        "order": id,
        "table": env::var("ORDERS_TABLE")?,
        "invoice": format!("{}/invoices/{id}", env::var("BILLING_URL")?),
    }))
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    run(service_fn(locate)).await
}
