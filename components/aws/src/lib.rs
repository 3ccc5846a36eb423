//! Components for AWS: a few resources each, with safe defaults and the permissions between them.
//!
//! ```
//! use iac_aws_components::{Function, HttpApi, Key, Table};
//! use iac_core::prelude::*;
//!
//! let stack = App::new().stack("shop");
//! let orders = Table::builder(&stack, "orders", Key::text("id")).build();
//! let api = Function::builder(&stack, "api", "orders-api").build();
//! api.bind("ORDERS_TABLE", orders.read_write());
//!
//! let http = HttpApi::new(&stack, "http");
//! http.route("GET /orders/{id}", &api);
//! stack.output("url", http.url());
//! # stack.to_json()?;
//! # Ok::<(), iac_core::Error>(())
//! ```
//!
//! Each component is behind a feature of its name, and `full` has all. A component's public fields
//! are its [`Scope`](iac_core::Scope) and the handles of what it made. It dereferences to a type such
//! as `TableRef`, which has what also works on an object that exists already: see `Table::existing`.
//!
//! The tests apply the components to moto. None has run on AWS itself.

#![warn(unnameable_types)]
// Each feature uses only some of the shared parts.
#![cfg_attr(not(feature = "full"), allow(dead_code, unused_imports, unused_macros))]

#[macro_use]
mod base;
#[cfg(feature = "function")]
mod function;
#[cfg(feature = "role")]
mod iam;
#[cfg(feature = "network")]
mod network;
#[cfg(feature = "security")]
pub mod security;
#[cfg(feature = "service")]
mod service;
#[cfg(feature = "role")]
mod store;

pub use base::Architecture;
#[cfg(feature = "http-api")]
pub use function::http::{HttpApi, HttpApiRef, HttpRoute};
#[cfg(feature = "schedule")]
pub use function::schedule::{Schedule, ScheduleTrigger};
#[cfg(feature = "function")]
pub use function::{Function, FunctionBuilder, FunctionRef};
#[cfg(feature = "role")]
pub use iam::{
    Access, Condition, Grantee, Operator, Principal, Role, RoleRef, Statement, policy_document,
};
#[cfg(feature = "network")]
pub use network::{
    Connection, Firewall, FirewallRef, Nat, Network, NetworkBuilder, NetworkRef, Peer, Ports, Tier,
    ZoneNat, ZoneSubnet,
};
#[cfg(feature = "service")]
pub use service::{Balancer, Container, Service, ServiceBuilder, ServiceRef};
#[cfg(feature = "bucket")]
pub use store::bucket::{Bucket, BucketBuilder, BucketRef};
#[cfg(feature = "queue")]
pub use store::queue::{Queue, QueueBuilder, QueueRef};
#[cfg(feature = "secret")]
pub use store::secret::{Secret, SecretBuilder, SecretRef};
#[cfg(feature = "bucket")]
pub use store::state::{StateBucket, StateBucketRef};
#[cfg(feature = "table")]
pub use store::table::{Key, Table, TableBuilder, TableRef};
