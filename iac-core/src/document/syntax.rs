//! Terraform's expressions, with every name decided.

use super::Str;
use crate::base::Number;
use crate::model::term::Operator;

#[derive(Clone)]
pub(crate) enum Syntax {
    Null,
    Bool(bool),
    Number(Number),
    Text(Str),
    /// At least two parts; no two neighbours are both text.
    Template(Vec<Syntax>),
    List(Vec<Syntax>),
    Object(Vec<(Syntax, Syntax)>),
    /// An object's key that may be sensitive or ephemeral to the engine.
    MarkedKey(Box<Syntax>),
    /// An address or a variable.
    Name(Str),
    /// A word that stands for itself, even as an object's key: a type, a provider, `all`.
    Keyword(Str),
    Attribute(Box<(Syntax, Str)>),
    Index(Box<[Syntax; 2]>),
    Call(Box<Call>),
    Unary(&'static str, Box<Syntax>),
    Binary(Operator, Box<[Syntax; 2]>),
    Conditional(Box<[Syntax; 3]>),
    For(Box<For>),
    Raw(Vec<RawPart>),
}

#[derive(Clone)]
pub(crate) struct Call {
    pub name: Str,
    pub arguments: Vec<Syntax>,
    pub spread: bool,
}

#[derive(Clone)]
pub(crate) struct For {
    pub key_name: Option<Str>,
    pub value_name: Str,
    pub collection: Syntax,
    pub key: Option<Syntax>,
    pub value: Syntax,
    pub condition: Option<Syntax>,
    pub grouped: bool,
}

#[derive(Clone)]
pub(crate) enum RawPart {
    Code(Str),
    Hole(Syntax),
}

impl Syntax {
    pub fn text(text: impl Into<Str>) -> Self {
        Self::Text(text.into())
    }

    pub fn name(name: impl Into<Str>) -> Self {
        Self::Name(name.into())
    }

    pub fn keyword(word: impl Into<Str>) -> Self {
        Self::Keyword(word.into())
    }

    pub fn number(number: i64) -> Self {
        Self::Number(number.into())
    }

    pub fn call(name: impl Into<Str>, arguments: impl Into<Vec<Self>>) -> Self {
        Self::Call(Box::new(Call {
            name: name.into(),
            arguments: arguments.into(),
            spread: false,
        }))
    }

    pub fn object(entries: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Object(
            entries
                .into_iter()
                .map(|(key, value)| (Self::text(key), value))
                .collect(),
        )
    }

    /// Text from parts. One interpolation alone would keep its own type, so it is converted.
    pub fn template(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut joined: Vec<Self> = Vec::new();
        let mut push = |part: Self| match (joined.last_mut(), part) {
            (Some(Self::Text(last)), Self::Text(text)) => *last = [&**last, &*text].concat().into(),
            (_, part) => joined.push(part),
        };
        for part in parts {
            match part {
                Self::Template(inner) => inner.into_iter().for_each(&mut push),
                part => push(part),
            }
        }
        match <[Self; 1]>::try_from(joined) {
            Ok([text @ Self::Text(_)]) => text,
            Ok(alone) => Self::call("tostring", alone),
            Err(parts) => Self::Template(parts),
        }
    }

    pub fn attribute(self, name: impl Into<Str>) -> Self {
        Self::Attribute(Box::new((self, name.into())))
    }

    pub fn index(self, key: Self) -> Self {
        Self::Index(Box::new([self, key]))
    }

    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new([self, right]))
    }

    pub fn negated(self) -> Self {
        Self::Unary("!", Box::new(self))
    }

    pub fn choose(self, yes: Self, no: Self) -> Self {
        Self::Conditional(Box::new([self, yes, no]))
    }

    /// `[for item in self : value]`, or with `keyed`, `{ for key, item in self : key => value }`.
    /// Nothing of a user's may be in `value`, whose variables are `key` and `item`.
    pub fn each(self, keyed: bool, value: Self, condition: Option<Self>) -> Self {
        let is_key = matches!(&value, Self::Name(name) if &**name == "key");
        let key_name = (keyed || is_key || condition.is_some()).then(|| "key".into());
        let key = keyed.then(|| Self::name("key"));
        Self::For(Box::new(For {
            key_name,
            value_name: "item".into(),
            collection: self,
            key,
            value,
            condition,
            grouped: false,
        }))
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Whether it is a name with only attributes after it.
    pub fn is_reference(&self) -> bool {
        match self {
            Self::Attribute(attribute) => attribute.0.is_reference(),
            other => matches!(other, Self::Name(_)),
        }
    }

    pub fn for_each_child(&self, visit: &mut impl FnMut(&Self)) {
        match self {
            Self::Null | Self::Bool(_) | Self::Number(_) | Self::Text(_) => {}
            Self::Name(_) | Self::Keyword(_) => {}
            Self::Template(parts) | Self::List(parts) => parts.iter().for_each(visit),
            Self::Object(entries) => entries.iter().flat_map(|it| [&it.0, &it.1]).for_each(visit),
            Self::MarkedKey(inner) | Self::Unary(_, inner) => visit(inner),
            Self::Attribute(attribute) => visit(&attribute.0),
            Self::Index(parts) | Self::Binary(_, parts) => parts.iter().for_each(visit),
            Self::Call(call) => call.arguments.iter().for_each(visit),
            Self::Conditional(parts) => parts.iter().for_each(visit),
            Self::For(each) => {
                let always = [&each.collection, &each.value].into_iter();
                always
                    .chain(&each.key)
                    .chain(&each.condition)
                    .for_each(visit);
            }
            Self::Raw(parts) => parts.iter().for_each(|part| {
                if let RawPart::Hole(hole) = part {
                    visit(hole);
                }
            }),
        }
    }

    /// Whether it is a literal through and through.
    pub fn is_constant(&self) -> bool {
        self.all_leaves(&|leaf| {
            matches!(
                leaf,
                Self::Null | Self::Bool(_) | Self::Number(_) | Self::Text(_)
            )
        })
    }

    /// Whether `test` holds for everything in it that is not a list or an object.
    pub fn all_leaves(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::List(items) => items.iter().all(|item| item.all_leaves(test)),
            Self::Object(entries) => entries
                .iter()
                .all(|(key, value)| key.all_leaves(test) && value.all_leaves(test)),
            Self::MarkedKey(key) => key.all_leaves(test),
            leaf => test(leaf),
        }
    }
}
