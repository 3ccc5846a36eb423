//! `cidrsubnet` and its kin.

use super::Refusal;
use crate::evaluate::Data;
use crate::evaluate::network::{Cidr, ones};

/// The engine takes no more at once, to be the same on every platform.
const MAX_NEW_BITS: u32 = 32;
const WIDEN: &str = "use a larger block, or fewer new bits";

pub(super) fn call(name: &str, arguments: &[Data]) -> Result<Data, Refusal> {
    let [Data::Text(text), numbers @ ..] = arguments else {
        return Err(Refusal::Unsure);
    };
    let numbers: Option<Vec<i64>> = numbers.iter().map(Data::whole).collect();
    // The engine has ways of its own with IPv4 inside IPv6, and `cidrcontains` with bare addresses.
    let is_mapped = |it: Cidr| it.bits == 128 && it.first >> 48 == 0;
    let (numbers, block) = match (numbers, Cidr::parse(text)) {
        (Some(numbers), Some(block)) if !is_mapped(block) => (numbers, block),
        (Some(_), None) if !text.contains(':') => {
            return Err(Refusal::Fails(
                "its first argument is not a CIDR block".into(),
                "write it as `10.0.0.0/16`",
            ));
        }
        _ => return Err(Refusal::Unsure),
    };
    match (name, &numbers[..]) {
        ("cidrsubnet", &[new_bits, number]) => {
            Ok(subnet(block, new_bits, number)?.to_string().into())
        }
        ("cidrsubnets", sizes) => subnets(block, sizes),
        ("cidrhost", &[number]) => host(block, number),
        ("cidrnetmask", []) if block.bits == 32 => {
            Ok(block.address(ones(32) - block.span()).to_string().into())
        }
        _ => Err(Refusal::Unsure),
    }
}

/// The first part of `block` whose prefix is longer by `new_bits`.
fn narrowed(block: Cidr, new_bits: i64) -> Result<Cidr, Refusal> {
    let new_bits = u32::try_from(new_bits)
        .ok()
        .filter(|it| *it <= MAX_NEW_BITS);
    let prefix = block.prefix + new_bits.ok_or(Refusal::Unsure)?;
    if prefix > block.bits {
        let why = format!("a /{} has no part as small as a /{prefix}", block.prefix);
        return Err(Refusal::Fails(why, WIDEN));
    }
    Ok(Cidr { prefix, ..block })
}

fn subnet(block: Cidr, new_bits: i64, number: i64) -> Result<Cidr, Refusal> {
    let (part, number) = (
        narrowed(block, new_bits)?,
        u128::try_from(number).map_err(|_| Refusal::Unsure)?,
    );
    let last = ones(part.prefix - block.prefix);
    if number > last {
        let why = format!(
            "{new_bits} new bits number the subnets from 0 to {last}, and this is {number}"
        );
        return Err(Refusal::Fails(why, "use a lower number, or more new bits"));
    }
    let first = block.first + number * (part.span() + 1);
    Ok(Cidr { first, ..part })
}

fn subnets(block: Cidr, sizes: &[i64]) -> Result<Data, Refusal> {
    let (mut parts, mut free) = (Vec::new(), Some(block.first));
    for &new_bits in sizes {
        let part = narrowed(block, new_bits).and_then(|it| {
            if new_bits > 0 {
                Ok(it)
            } else {
                Err(Refusal::Unsure)
            }
        })?;
        let first = free.and_then(|it| it.checked_next_multiple_of(part.span() + 1));
        let Some(first) = first.filter(|it| *it <= block.last()) else {
            let why = format!(
                "a /{} has no room left for subnet {}",
                block.prefix,
                parts.len() + 1
            );
            return Err(Refusal::Fails(
                why,
                "use a larger block, or more new bits for smaller subnets",
            ));
        };
        let part = Cidr { first, ..part };
        free = part.last().checked_add(1);
        parts.push(Data::from(part.to_string()));
    }
    Ok(Data::list(parts))
}

/// A negative number counts from the end.
fn host(block: Cidr, number: i64) -> Result<Data, Refusal> {
    let offset = match u128::try_from(number) {
        Ok(number) => Some(number).filter(|it| *it <= block.span()),
        Err(_) => block
            .span()
            .checked_sub(u128::from(number.unsigned_abs()) - 1),
    };
    let why = || format!("a /{} has no host number {number}", block.prefix);
    let offset =
        offset.ok_or_else(|| Refusal::Fails(why(), "use a lower number, or a larger block"))?;
    Ok(block.address(block.first + offset).to_string().into())
}
