//! Which addresses each subnet gets. They follow from its zone's letter and its tier alone, so no
//! change to the other subnets moves it.

use std::ops::RangeInclusive;

use ipnet::Ipv4Net;

use crate::base::mistake::Mistake;

/// The prefix lengths that AWS takes, of a VPC and of a subnet.
pub(super) const PREFIXES: RangeInclusive<u8> = 16..=28;
/// 32 subnets, which is enough for the zones `a` to `j`.
const DEFAULT_BITS: u8 = 5;

/// How far a subnet's traffic can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Tier {
    /// To and from the internet.
    Public,
    /// Out to the internet, through a NAT gateway.
    Private,
    /// Only within the network.
    Isolated,
}

impl Tier {
    pub(super) const ALL: [Self; 3] = [Self::Public, Self::Private, Self::Isolated];

    pub(crate) fn word(self) -> &'static str {
        ["public", "private", "isolated"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Zone {
    pub letter: char,
    /// Its whole name, if the user gave that.
    pub name: Option<String>,
}

impl Zone {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        match text.as_bytes() {
            [letter @ b'a'..=b'z'] | [.., b'0'..=b'9', letter @ b'a'..=b'z'] => Ok(Self {
                letter: char::from(*letter),
                name: (text.len() > 1).then(|| text.to_owned()),
            }),
            _ => Err((
                format!("{text:?} is not a zone"),
                "give its letter, such as `a`, or its name, such as `eu-west-1a`",
            )),
        }
    }
}

/// A range of addresses, as AWS takes it.
pub(super) fn parse_range(text: &str) -> Result<Ipv4Net, Mistake> {
    match text.parse::<Ipv4Net>() {
        Ok(range) if range == range.trunc() => Ok(range),
        Ok(range) => Err((
            format!(
                "{range} does not start where its range does, at {}",
                range.trunc()
            ),
            "give the range's first address",
        )),
        Err(_) => Err((
            format!("{text:?} is not a range of IPv4 addresses"),
            "write it as in `10.0.0.0/16`",
        )),
    }
}

pub(super) fn parse_network(text: &str) -> Result<Ipv4Net, Mistake> {
    let range = parse_range(text)?;
    match PREFIXES.contains(&range.prefix_len()) {
        true => Ok(range),
        false => Err((
            format!("a network cannot be {range}"),
            "AWS takes /16 to /28",
        )),
    }
}

pub(super) fn default_prefix(network: Ipv4Net) -> u8 {
    (network.prefix_len() + DEFAULT_BITS).min(*PREFIXES.end())
}

pub(super) fn subnet(
    network: Ipv4Net,
    prefix: u8,
    zone: char,
    tier: Tier,
) -> Result<Ipv4Net, Mistake> {
    let position = (zone as usize - 'a' as usize) * Tier::ALL.len() + tier as usize;
    let all = network.subnets(prefix).into_iter().flatten();
    all.clone().nth(position).ok_or_else(|| {
        let message = format!(
            "too many subnets for {network}: it holds {} of /{prefix}, and the {} one of zone {zone} is number {}",
            all.count(),
            tier.word(),
            position + 1
        );
        let remedy = "each zone from `a` on has room for three subnets, whether it is used or not; \
            take a larger range, a longer `subnet_prefix` or an earlier zone";
        (message, remedy)
    })
}
