//! `list[*].part`.

use crate::base::naming::is_name;
use crate::document::{For, RawPart, Syntax};
use crate::print::inline;

/// The loop as a splat. What that syntax cannot say stays a loop, over `collection[*]`.
pub(super) fn of(mut each: For) -> Syntax {
    let mut parts = vec![RawPart::Hole(each.collection), RawPart::Code("[*]".into())];
    let steps = match each.key_name {
        None => nested_steps(each.value.clone(), &each.value_name),
        Some(_) => None,
    };
    match steps {
        Some(steps) => {
            parts.extend(steps);
            Syntax::Raw(parts)
        }
        None => {
            each.collection = Syntax::Raw(parts);
            Syntax::For(Box::new(each))
        }
    }
}

/// An inner splat takes in every step after it, so it can only come last.
fn nested_steps(part: Syntax, item: &str) -> Option<Vec<RawPart>> {
    let Syntax::Raw(parts) = part else {
        return steps(part, item);
    };
    let [RawPart::Hole(base), inner @ ..] = &parts[..] else {
        return None;
    };
    let is_splat = matches!(inner, [RawPart::Code(first), ..] if &**first == "[*]");
    let is_apart = inner.iter().all(|part| match part {
        RawPart::Hole(key) => !reads(key, item),
        RawPart::Code(_) => true,
    });
    let mut all = steps(base.clone(), item).filter(|_| is_splat && is_apart)?;
    all.extend_from_slice(inner);
    Some(all)
}

/// Whether `key` may read the variable `item`, which a splat has no name for.
fn reads(key: &Syntax, item: &str) -> bool {
    let text = inline(key);
    let mut words = text.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it));
    !key.is_constant() && words.any(|word| word.split('.').next() == Some(item))
}

/// The source that follows `item` in `part`.
fn steps(part: Syntax, item: &str) -> Option<Vec<RawPart>> {
    let indexed = |key: Syntax| {
        let (open, close) = (RawPart::Code("[".into()), RawPart::Code("]".into()));
        (!reads(&key, item)).then(|| vec![open, RawPart::Hole(key), close])
    };
    let (base, last) = match part {
        Syntax::Name(name) => return (&*name == item).then(Vec::new),
        Syntax::Attribute(attribute) => match *attribute {
            (base, name) if is_name(&name) => {
                (base, vec![RawPart::Code(format!(".{}", &*name).into())])
            }
            (base, name) => (base, indexed(Syntax::Text(name))?),
        },
        Syntax::Index(parts) => {
            let [base, key] = *parts;
            (base, indexed(key)?)
        }
        _ => return None,
    };
    let mut all = steps(base, item)?;
    all.extend(last);
    Some(all)
}
