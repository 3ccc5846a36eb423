//! `list[*].part`.

use super::Resolver;
use crate::base::naming::is_name;
use crate::document::{RawPart, Syntax};
use crate::print::inline;

impl Resolver<'_> {
    /// `part`, which starts from the variable `item`, of each item in `collection`.
    pub(super) fn splat(&mut self, collection: Syntax, item: &str, part: Syntax) -> Syntax {
        let mut parts = vec![RawPart::Hole(collection), RawPart::Code("[*]".into())];
        match steps(part, item) {
            Some(steps) => parts.extend(steps),
            None => {
                return self.error(
                    "the closure of `splat` must return its item, or a part of it",
                    "use `map` to work anything else out",
                );
            }
        }
        Syntax::Raw(parts)
    }
}

/// The source that follows `item` in `part`.
fn steps(part: Syntax, item: &str) -> Option<Vec<RawPart>> {
    let indexed = |key: Syntax| {
        let text = inline(&key);
        let mut words = text.split(|it: char| !it.is_alphanumeric() && !"_.\"".contains(it));
        let reads_item = words.any(|word| word.split('.').next() == Some(item));
        let (open, close) = (RawPart::Code("[".into()), RawPart::Code("]".into()));
        (key.is_constant() || !reads_item).then(|| vec![open, RawPart::Hole(key), close])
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
        Syntax::Raw(mut parts) if matches!(parts.get(1), Some(RawPart::Code(it)) if &**it == "[*]") => {
            match parts.remove(0) {
                RawPart::Hole(base) => (base, parts),
                RawPart::Code(_) => return None,
            }
        }
        _ => return None,
    };
    let mut all = steps(base, item)?;
    all.extend(last);
    Some(all)
}
