//! Containers on Fargate, behind a load balancer.

mod balancer;
mod container;
mod made;
mod reference;
mod size;

pub use self::balancer::Balancer;
pub use self::container::Container;
pub use self::made::{Service, ServiceBuilder};
pub use self::reference::ServiceRef;
