//! Which parts of a value hold a secret, and whether the engine knows.
//!
//! A mark that is added needlessly changes a deployed resource. So this follows each key and index,
//! where the `marks` stage may say too much.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::document::Str;
use crate::schema::Schema;

/// Past this many nodes a value forgets which part is which, so long chains stay cheap.
const MAX_WEIGHT: usize = 512;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    #[default]
    Public,
    /// A secret that the engine hides.
    Marked,
    /// A secret that the engine hides if the provider or the module says so too.
    Doubtful,
    /// A secret that the engine would print.
    Unmarked,
}

#[derive(Clone, Default)]
pub struct Secrecy {
    /// Of the value itself.
    pub whole: Level,
    /// The value itself may be null, and then has nothing to hide.
    pub is_optional: bool,
    /// Of a map's keys.
    pub keys: Level,
    /// Of the sensitive fields of this struct, which the value is or is a collection of.
    pub typed: Option<(&'static Schema, Level)>,
    parts: Option<Rc<Parts>>,
}

struct Parts {
    /// By key, or by a list's index.
    named: BTreeMap<Str, Secrecy>,
    /// Of each part, whatever its name.
    each: Secrecy,
    is_list: bool,
    any: Level,
    weight: usize,
}

impl Level {
    fn forgotten(self) -> Self {
        match self {
            Self::Public => self,
            _ => Self::Unmarked,
        }
    }
}

impl Secrecy {
    pub fn of(whole: Level) -> Self {
        Self {
            whole,
            ..Self::default()
        }
    }

    pub fn of_type(schema: &'static Schema, level: Level) -> Self {
        Self {
            typed: Some((schema, level)),
            ..Self::default()
        }
    }

    /// A list or a map that has the `named` parts, and any number like `each`.
    pub fn of_parts(mut named: BTreeMap<Str, Self>, each: Self, is_list: bool) -> Self {
        named.retain(|_, part| !part.is_public());
        let all = || named.values().chain([&each]);
        let any = all().map(Self::any).max().unwrap_or_default();
        let weight = |part: &Self| 1 + part.parts.as_ref().map_or(0, |parts| parts.weight);
        let weight = all().map(weight).sum();
        if any == Level::Public {
            return Self::default();
        }
        if weight > MAX_WEIGHT {
            let each = match named.is_empty() {
                true => Self::of(any),
                false => named.into_values().fold(each, Self::or),
            };
            return Self::of_parts(BTreeMap::new(), each, is_list);
        }
        let parts = Parts {
            named,
            each,
            is_list,
            any,
            weight,
        };
        Self {
            parts: Some(Rc::new(parts)),
            ..Self::default()
        }
    }

    pub fn optional_if(self, is_optional: bool) -> Self {
        Self {
            is_optional,
            ..self
        }
    }

    pub fn with_keys(self, keys: Level) -> Self {
        Self { keys, ..self }
    }

    /// A list, or else a map, of values like this.
    pub fn collected(self, is_list: bool) -> Self {
        Self::of_parts(BTreeMap::new(), self, is_list)
    }

    /// The highest level anywhere in it.
    pub fn any(&self) -> Level {
        let typed = self.typed.map(|(_, level)| level).unwrap_or_default();
        let parts = self.parts.as_ref().map(|parts| parts.any);
        (self.whole.max(self.keys).max(typed)).max(parts.unwrap_or_default())
    }

    pub fn is_public(&self) -> bool {
        self.any() == Level::Public
    }

    /// The highest level outside the sensitive fields of `schema`, whose place the value goes to.
    pub fn outside(&self, schema: Option<&'static Schema>) -> Level {
        let Some(schema) = schema else {
            return self.any();
        };
        let typed = self.typed.filter(|(own, _)| !own.is(schema));
        let mut level = (self.whole.max(self.keys)).max(typed.map_or(Level::Public, |it| it.1));
        if let Some(parts) = &self.parts {
            level = level.max(parts.each.outside(Some(schema)));
            for (name, part) in &parts.named {
                level = level.max(match schema.named(name) {
                    Some(field) if field.sensitive || field.write_only => continue,
                    Some(field) => part.outside(field.shape().schema()),
                    None => part.outside(Some(schema)),
                });
            }
        }
        level
    }

    /// A value that is this one or `other`.
    pub fn or(self, other: Self) -> Self {
        let merged = match (self.parts, other.parts) {
            (Some(own), Some(theirs)) if !Rc::ptr_eq(&own, &theirs) => {
                let mut named = own.named.clone();
                for (name, part) in &theirs.named {
                    let known = named.remove(name).unwrap_or_default();
                    named.insert(name.clone(), known.or(part.clone()));
                }
                let each = own.each.clone().or(theirs.each.clone());
                Self::of_parts(named, each, own.is_list).parts
            }
            (own, theirs) => own.or(theirs),
        };
        let types = [self.typed, other.typed].into_iter().flatten();
        Self {
            whole: self.whole.max(other.whole),
            is_optional: self.is_optional || other.is_optional,
            keys: self.keys.max(other.keys),
            typed: types.max_by_key(|(_, level)| *level),
            parts: merged,
        }
    }

    /// The part at `name`, or with none, any part. Its type is left as it is.
    pub fn part(&self, name: Option<&str>) -> Self {
        let inherited = Self {
            whole: self.whole,
            typed: self.typed,
            ..Self::default()
        };
        let Some(parts) = &self.parts else {
            return inherited;
        };
        let inherited = inherited.or(parts.each.clone());
        match name {
            Some(name) => inherited.or(parts.named.get(name).cloned().unwrap_or_default()),
            None => parts.named.values().cloned().fold(inherited, Self::or),
        }
    }

    /// A list of its parts, in any order.
    pub fn listed(&self) -> Self {
        Self::of(self.whole).or(self.part(None).collected(true))
    }

    /// What `flatten` makes of it.
    pub fn flattened(&self) -> Self {
        let mut item = self.part(None);
        while item.parts.as_ref().is_some_and(|parts| parts.is_list) {
            item = item.part(None);
        }
        Self::of(self.whole).or(item.collected(true))
    }

    /// A copy that the engine made without the marks.
    pub fn forgotten(&self) -> Self {
        let parts = self.parts.as_ref().and_then(|parts| {
            let named = parts.named.iter();
            let named = named.map(|(name, part)| (name.clone(), part.forgotten()));
            Self::of_parts(named.collect(), parts.each.forgotten(), parts.is_list).parts
        });
        Self {
            whole: self.whole.forgotten(),
            is_optional: self.is_optional,
            keys: self.keys.forgotten(),
            typed: self.typed.map(|(schema, _)| (schema, Level::Unmarked)),
            parts,
        }
    }
}
