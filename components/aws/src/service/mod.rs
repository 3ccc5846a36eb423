//! Containers on Fargate, behind a load balancer.

mod balancer;
mod builder;
mod container;
mod made;
mod reference;
mod size;

pub use self::balancer::Balancer;
pub use self::builder::ServiceBuilder;
pub use self::container::Container;
pub use self::made::Service;
pub use self::reference::ServiceRef;
