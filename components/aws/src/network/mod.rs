//! Networks, and the rules for traffic in them.

mod builder;
mod firewall;
mod identity;
mod layout;
mod peer;
mod reference;
mod vpc;

pub use self::builder::NetworkBuilder;
pub use self::firewall::{Connection, Firewall, FirewallRef};
pub use self::layout::Tier;
pub(crate) use self::peer::{ANYWHERE, End, HTTPS, sealed};
pub use self::peer::{Peer, Ports};
pub use self::reference::NetworkRef;
pub use self::vpc::{Nat, Network, ZoneNat, ZoneSubnet};
