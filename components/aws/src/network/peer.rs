//! The two ends of a connection, and its ports.

use std::ops::RangeInclusive;

use iac_aws::SecurityGroupHandle;
use iac_core::prelude::*;

use super::FirewallRef;
use super::identity::Identity;
use super::layout::parse_range;
use crate::base::mistake::reported;

pub(crate) const ANYWHERE: &str = "0.0.0.0/0";
pub(crate) const HTTPS: u16 = 443;

/// The ports of a connection. A number or a range of numbers stands for TCP.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ports {
    pub(super) protocol: &'static str,
    pub(super) numbers: RangeInclusive<u16>,
}

impl Ports {
    /// The same ports for UDP.
    pub fn udp(ports: impl Into<Self>) -> Self {
        Self {
            protocol: "udp",
            ..ports.into()
        }
    }

    pub(crate) fn has_tcp(&self, port: u16) -> bool {
        self.protocol == "tcp" && self.numbers.contains(&port)
    }

    /// As they are in an address.
    pub(super) fn id(&self) -> String {
        let (first, last) = self.numbers.clone().into_inner();
        let protocol = if self.protocol == "udp" { "udp" } else { "" };
        match first == last {
            true => format!("{protocol}{first}"),
            false => format!("{protocol}{first}-{last}"),
        }
    }
}

impl From<u16> for Ports {
    fn from(port: u16) -> Self {
        (port..=port).into()
    }
}

impl From<RangeInclusive<u16>> for Ports {
    fn from(numbers: RangeInclusive<u16>) -> Self {
        Self {
            protocol: "tcp",
            numbers,
        }
    }
}

/// The other end of a connection: a `Service`, a `Function` in a network, a [`Firewall`](crate::Firewall),
/// the handle of a security group, or a range such as `"10.0.0.0/16"`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an end of a connection",
    note = "pass a `Service`, a `Function`, a `Firewall`, a security group's handle, or a range as text"
)]
pub trait Peer: sealed::Ends {}

impl<P: sealed::Ends + ?Sized> Peer for P {}

#[allow(unnameable_types, reason = "only this crate's types are peers")]
pub(crate) mod sealed {
    use super::{FirewallRef, Ports, Scope};

    #[derive(Clone, Debug)]
    pub enum End {
        Group(FirewallRef),
        Range(String),
    }

    /// Each gives `None` once it has reported, in `scope`, why it is no such end.
    pub trait Ends {
        #[track_caller]
        fn as_source(&self, scope: &Scope) -> Option<End>;

        #[track_caller]
        fn as_destination(&self, scope: &Scope, _: &Ports) -> Option<End> {
            self.as_source(scope)
        }
    }
}

pub(crate) use self::sealed::End;

impl sealed::Ends for str {
    fn as_source(&self, scope: &Scope) -> Option<End> {
        reported(scope, parse_range(self)).map(|it| End::Range(it.to_string()))
    }
}

impl sealed::Ends for String {
    fn as_source(&self, scope: &Scope) -> Option<End> {
        self.as_str().as_source(scope)
    }
}

impl sealed::Ends for SecurityGroupHandle {
    fn as_source(&self, scope: &Scope) -> Option<End> {
        let group = FirewallRef::new(scope.clone(), Identity::Element(self.node()), self.id());
        Some(End::Group(group))
    }
}
