//! Ranges of addresses.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// A CIDR block, without the host bits that its text may have had.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cidr {
    /// 32 or 128.
    pub bits: u32,
    pub first: u128,
    pub prefix: u32,
}

impl Cidr {
    /// As the engine and the providers do, this reads `010` in an IPv4 address as ten.
    pub fn parse(text: &str) -> Option<Self> {
        let (address, prefix) = text.split_once('/')?;
        let digits = |it: &str| it.parse::<u32>().ok().filter(|_| !it.starts_with('+'));
        let (bits, address) = match address.parse::<Ipv6Addr>() {
            Ok(address) => (128, address.to_bits()),
            Err(_) => {
                let octets = address.split('.').map(|it| u8::try_from(digits(it)?).ok());
                let octets: [u8; 4] = octets.collect::<Option<Vec<_>>>()?.try_into().ok()?;
                (32, u32::from_be_bytes(octets).into())
            }
        };
        let prefix = digits(prefix).filter(|prefix| *prefix <= bits)?;
        let first = address & !ones(bits - prefix);
        Some(Self {
            bits,
            first,
            prefix,
        })
    }

    /// The number of its last address, if its first is 0.
    pub fn span(self) -> u128 {
        ones(self.bits - self.prefix)
    }

    pub fn last(self) -> u128 {
        self.first + self.span()
    }

    pub fn contains(self, other: Self) -> bool {
        self.bits == other.bits && self.first <= other.first && other.last() <= self.last()
    }

    /// An address of the same family, as text.
    pub fn address(self, number: u128) -> IpAddr {
        match u32::try_from(number) {
            Ok(number) if self.bits == 32 => Ipv4Addr::from_bits(number).into(),
            _ => Ipv6Addr::from_bits(number).into(),
        }
    }
}

impl fmt::Display for Cidr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.address(self.first), self.prefix)
    }
}

/// The number whose lowest `count` bits are set.
pub(super) fn ones(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}
