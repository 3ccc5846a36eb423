//! Constructors and views of terms.

use std::sync::Arc;

use super::{Body, Call, For, Form, Key, Loop, NULL, Operator, Term, token};
use crate::base::Number;

impl Term {
    pub(crate) fn null() -> Self {
        NULL.clone()
    }

    pub(crate) fn bool(value: bool) -> Self {
        Self::new(Form::Bool(value))
    }

    pub(crate) fn number(number: impl Into<Number>) -> Self {
        let number = number.into();
        if number.is_finite() {
            Self::new(Form::Number(number))
        } else {
            Self::invalid(
                "a number is NaN or infinite",
                "Terraform has no such numbers; check the arithmetic that made it",
            )
        }
    }

    /// A user's string, with any tokens in it turned back into expressions.
    pub(crate) fn string(text: &str) -> Self {
        token::expand(text, token::Alone::IsText).unwrap_or_else(|| Self::text(text))
    }

    /// A string in a value of any type, where a token that stands alone keeps its own type.
    pub(crate) fn untyped_string(text: &str) -> Self {
        token::expand(text, token::Alone::KeepsType).unwrap_or_else(|| Self::text(text))
    }

    /// Text that is known to hold no token.
    pub(crate) fn text(text: &str) -> Self {
        Self::new(Form::Text(text.into()))
    }

    pub(crate) fn template(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut joined = Vec::new();
        let mut text = String::new();
        let mut push = |part: &Self| match part.form() {
            Form::Text(literal) => text.push_str(literal),
            Form::Number(number) => text.push_str(&number.to_string()),
            Form::Bool(value) => text.push_str(if *value { "true" } else { "false" }),
            form => {
                if !text.is_empty() {
                    joined.push(Self::text(&std::mem::take(&mut text)));
                }
                joined.push(match form {
                    Form::Null => Self::invalid(
                        "null cannot be part of text",
                        "give it a fallback with `or_else`",
                    ),
                    _ => part.clone(),
                });
            }
        };
        for part in parts {
            match part.form() {
                Form::Template(inner) => inner.iter().for_each(&mut push),
                _ => push(&part),
            }
        }
        if joined.is_empty() {
            return Self::text(&text);
        }
        if !text.is_empty() {
            joined.push(Self::text(&text));
        }
        Self::new(Form::Template(joined.into()))
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Form::List(Arc::new(items.into_iter().collect())))
    }

    pub(crate) fn object(entries: impl IntoIterator<Item = (Self, Self)>) -> Self {
        Self::new(Form::Object(entries.into_iter().collect()))
    }

    /// An object from a map whose own order changes from run to run.
    pub(crate) fn sorted_object(entries: impl IntoIterator<Item = (Self, Self)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_cached_key(|(key, _)| key.fingerprint());
        Self::object(entries)
    }

    /// A set from one whose own order changes from run to run.
    pub(crate) fn sorted_set(items: impl IntoIterator<Item = Self>) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        items.sort_by_cached_key(Self::fingerprint);
        Self::list(items).into_set()
    }

    /// Text that orders terms the same way on every run.
    fn fingerprint(&self) -> String {
        let mut text = match self.form() {
            Form::Text(text) | Form::ProjectPath(text) => return text.to_string(),
            Form::Number(number) => return format!("{:>40}", number.to_string()),
            Form::Bool(value) => return value.to_string(),
            Form::Element(element) => return format!("\u{10FFFF}{:010}", element.index),
            Form::Attribute(attribute) => attribute.1.name().to_owned(),
            Form::Call(call) => call.name.to_owned(),
            Form::Global(name) | Form::Unary(name, _) => (*name).to_owned(),
            Form::Binary(operator, _) => (*operator as u8).to_string(),
            Form::Struct(body) => body
                .entries
                .iter()
                .map(|entry| format!("{},", entry.index))
                .collect(),
            _ => String::new(),
        };
        self.form()
            .for_each_child(&mut |child| text.extend(["\0", &child.fingerprint()]));
        text
    }

    pub(crate) fn structure(body: Body) -> Self {
        Self::new(Form::Struct(Arc::new(body)))
    }

    pub(crate) fn call(name: &'static str, arguments: impl Into<Vec<Self>>) -> Self {
        Self::new(Form::Call(Arc::new(Call::built_in(name, arguments.into()))))
    }

    pub(crate) fn attribute(self, key: Key) -> Self {
        Self::new(Form::Attribute(Arc::new((self, key))))
    }

    pub(crate) fn index(self, key: Self) -> Self {
        Self::new(Form::Index(Arc::new([self, key])))
    }

    pub(crate) fn binary(self, operator: Operator, right: Self) -> Self {
        Self::new(Form::Binary(operator, Arc::new([self, right])))
    }

    pub(crate) fn not_null(self) -> Self {
        self.binary(Operator::NotEqual, Self::null())
    }

    pub(crate) fn choose(self, yes: Self, no: Self) -> Self {
        Self::new(Form::Choice {
            parts: Arc::new([self, yes, no]),
            exact: false,
        })
    }

    pub(crate) fn when(self, value: Self) -> Self {
        Self::new(Form::When(Arc::new([self, value])))
    }

    /// A `for` over this collection. `fill` gets one that yields each value unchanged.
    pub(crate) fn comprehension(self, fill: impl FnOnce(&mut For)) -> Self {
        let variables = Loop::new(self.origin());
        let value = variables.value();
        let mut each = For {
            variables,
            collection: self,
            key: None,
            value,
            condition: None,
            grouped: false,
            is_splat: false,
        };
        fill(&mut each);
        Self::new(Form::For(Arc::new(each)))
    }

    pub(crate) fn into_set(self) -> Self {
        match (self.as_call("toset"), self.as_call("tolist")) {
            (Some(_), _) => self,
            (_, Some([inner])) => inner.clone().into_set(),
            _ if self.is_null() => self,
            _ => Self::call("toset", [self]),
        }
    }

    /// This set as a list.
    pub(crate) fn into_list(self) -> Self {
        if self.is_null() {
            self
        } else {
            Self::call("tolist", [self])
        }
    }

    /// This list, or this set as a list, when only the term can tell which it is.
    pub(super) fn listed(self) -> Self {
        if self.as_call("toset").is_some() {
            self.into_list()
        } else {
            self
        }
    }

    /// A list of this value, which is empty when the value is null.
    pub(crate) fn zero_or_one(self) -> Self {
        match self.form() {
            Form::Null => Self::list([]),
            Form::Struct(_) | Form::Object(_) | Form::Element(_) => Self::list([self]),
            Form::Single { of, in_set: false } => Self::clone(of),
            Form::Single { of, in_set: true } => Self::clone(of).into_list(),
            Form::When(parts) => parts[0]
                .clone()
                .choose(parts[1].clone().zero_or_one(), Self::list([])),
            _ => Self::list([self])
                .comprehension(|each| each.condition = Some(each.value.clone().not_null())),
        }
    }

    /// A literal relative path as one under the project's root. Anything else is left alone.
    pub(crate) fn rebased(self) -> Self {
        let is_relative =
            |path: &str| !path.starts_with(['/', '\\', '~']) && path.get(1..2) != Some(":");
        match self.as_text() {
            Some(path) if is_relative(path) => {
                Self::new(Form::ProjectPath(path.trim_start_matches("./").into()))
            }
            _ => self,
        }
    }

    /// Whether `test` holds for this term or for any in it.
    pub(crate) fn has_part(&self, test: &impl Fn(&Form) -> bool) -> bool {
        let mut found = test(self.form());
        self.form()
            .for_each_child(&mut |child| found = found || child.has_part(test));
        found
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.form(), Form::Null)
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
        match self.form() {
            Form::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The field or the entry `name` of a literal struct or object.
    pub(crate) fn written_part(&self, name: &str) -> Option<&Self> {
        match self.form() {
            Form::Struct(body) => body.named(name),
            Form::Object(entries) => {
                let entry = entries.iter().find(|it| it.0.as_text() == Some(name));
                entry.map(|it| &it.1)
            }
            _ => None,
        }
    }

    /// The arguments, if this calls the built-in function `name`.
    pub(crate) fn as_call(&self, name: &str) -> Option<&[Self]> {
        match self.form() {
            Form::Call(call) if call.name == name && call.provider.is_none() && !call.spread => {
                Some(&call.arguments)
            }
            _ => None,
        }
    }

    /// This collection without the conversions between list and set around it.
    pub(crate) fn unconverted(&self) -> &Self {
        match self.as_call("toset").or_else(|| self.as_call("tolist")) {
            Some([inner]) => inner.unconverted(),
            _ => self,
        }
    }

    /// The items of a literal list or set.
    pub(crate) fn as_items(&self) -> Option<&[Self]> {
        match self.unconverted().form() {
            Form::List(items) => Some(items),
            _ => None,
        }
    }
}
