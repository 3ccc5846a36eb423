//! What rustc will conclude of two types, from iac-core's `Fits`, `Mix` and `Nested`.

use super::Type;

/// The type of a choice, if a `given` stands for a `wanted` as it is.
pub fn common(given: &Type, wanted: &Type) -> Option<Type> {
    Some(match (given, wanted) {
        (Type::Untyped, _) | (_, Type::Any) => wanted.clone(),
        (_, Type::Untyped) => given.clone(),
        (Type::List(given), Type::List(wanted)) => common(given, wanted)?.list(),
        (Type::Set(given), Type::Set(wanted)) => common(given, wanted)?.set(),
        (Type::Map(given), Type::Map(wanted)) => common(given, wanted)?.map(),
        _ if given == wanted => given.clone(),
        _ => return None,
    })
}

pub fn fits(given: &Type, wanted: &Type) -> bool {
    common(given, wanted).is_some()
}

/// The type of a choice, if `given` is a list where a set is `wanted` or the reverse. iac converts those.
pub fn converted(given: &Type, wanted: &Type) -> Option<Type> {
    match (given, wanted) {
        (Type::List(given), Type::Set(wanted)) => Some(common(given, wanted)?.set()),
        (Type::Set(given), Type::List(wanted)) => Some(common(given, wanted)?.list()),
        _ => None,
    }
}

/// The item type of a list of these. Two different structs cannot be in one.
pub fn mix<'a>(items: impl IntoIterator<Item = &'a Type>) -> Option<Type> {
    items
        .into_iter()
        .try_fold(Type::Untyped, |all, next| mix_two(&all, next))
}

fn mix_two(one: &Type, other: &Type) -> Option<Type> {
    Some(match (one, other) {
        (Type::Untyped, known) | (known, Type::Untyped) => known.clone(),
        (Type::List(one), Type::List(other)) => mix_two(one, other)?.list(),
        (Type::Set(one), Type::Set(other)) => mix_two(one, other)?.set(),
        (Type::Map(one), Type::Map(other)) => mix_two(one, other)?.map(),
        _ if one == other => one.clone(),
        (Type::Struct(_), Type::Struct(_)) => return None,
        _ => Type::Any,
    })
}

pub fn is_scalar(ty: &Type) -> bool {
    matches!(ty, Type::String | Type::Number | Type::Bool)
}

pub fn is_unknown(ty: &Type) -> bool {
    matches!(ty, Type::Any | Type::Untyped)
}

/// Whether `select` and `or_else` write a plain `? :` for it.
pub fn is_easy_to_unify(ty: &Type) -> bool {
    is_scalar(ty.item().unwrap_or(ty))
}

/// Whether code can spell it.
pub fn is_nameable(ty: &Type) -> bool {
    ty.structure().is_none_or(|it| it.path.is_some())
}

/// The type of the items, where a list or a set is wanted.
pub fn sequence_item(ty: &Type) -> Option<Type> {
    match ty {
        Type::List(item) | Type::Set(item) => Some(Type::clone(item)),
        _ => is_unknown(ty).then(|| ty.clone()),
    }
}

/// The type of the values, where a map is wanted.
pub fn mapping_item(ty: &Type) -> Option<Type> {
    match ty {
        Type::Map(item) => Some(Type::clone(item)),
        Type::Struct(_) => Some(Type::Any),
        _ => is_unknown(ty).then(|| ty.clone()),
    }
}

/// The types of a loop's key and item.
pub fn entry_types(ty: &Type) -> Option<(Type, Type)> {
    let key = match ty {
        Type::List(_) => Type::Number,
        Type::Map(_) | Type::Struct(_) => Type::String,
        other => sequence_item(other)?,
    };
    Some((key, sequence_item(ty).or_else(|| mapping_item(ty))?))
}

/// What is left inside all lists and sets.
pub fn leaf(ty: &Type) -> &Type {
    match ty {
        Type::List(item) | Type::Set(item) => leaf(item),
        other => other,
    }
}

/// The same collections, with `Any` for a struct that code cannot name.
pub fn nameable(ty: &Type) -> Type {
    match ty {
        Type::List(item) => nameable(item).list(),
        Type::Set(item) => nameable(item).set(),
        Type::Map(item) => nameable(item).map(),
        Type::Struct(it) if it.path.is_none() => Type::Any,
        other => other.clone(),
    }
}
