//! Marks a secret in an argument where the engine would not know it for one.
//!
//! The mark goes on the argument and not on the secret's source, so that loops, exports and all else
//! that prints nothing stay as they are deployed.

use super::secrecy::{Level, Secrecy};
use super::trace::may_be_null;
use crate::document::Syntax;
use crate::model::functions;
use crate::model::term::{Form, Operator, Term};
use crate::resolve::{Mode, Resolver};
use crate::schema::{FieldSchema, NodeKind, Schema};

/// Where the current value goes.
#[derive(Clone, Copy)]
pub(in crate::resolve) enum Sink {
    /// Nowhere that the engine prints, or into an expression that is judged as a whole.
    Unseen,
    /// To a place for this struct or for a collection of them, which has its own sensitive fields.
    Typed(&'static Schema),
    /// To any other place that the engine prints.
    Open,
}

impl Sink {
    /// Where a `field` of the struct `owner` goes, if that goes here.
    pub fn of_field(self, owner: &Schema, field: &FieldSchema) -> Self {
        match self {
            Self::Typed(_) if field.write_only || (field.sensitive && owner.is_bundled) => {
                Self::Unseen
            }
            Self::Typed(_) => field.shape().schema().map_or(Self::Open, Self::Typed),
            other => other,
        }
    }

    /// Whether `term` is judged as a whole. Otherwise its parts go on to this place, or it is plain.
    pub fn ends_at(self, term: &Term) -> bool {
        !matches!(self, Self::Unseen)
            && match term.form() {
                Form::Call(call) => !call.function.passes_items,
                Form::Template(_)
                | Form::Element(_)
                | Form::This(_)
                | Form::Binding(..)
                | Form::Attribute(_)
                | Form::Index(_)
                | Form::Single { .. }
                | Form::Payload(_)
                | Form::Unary(..)
                | Form::Binary(..)
                | Form::Raw(_) => true,
                _ => false,
            }
    }
}

impl Resolver<'_> {
    /// Whether a plan or an apply may print the arguments that are being written.
    pub(in crate::resolve) fn prints_arguments(&self) -> bool {
        let kind = self
            .place
            .element
            .map(|it| self.records.elements[it].kind());
        matches!(self.place.mode, Mode::Argument | Mode::Value)
            && matches!(
                kind,
                Some(NodeKind::Resource | NodeKind::Data | NodeKind::Module)
            )
    }

    pub(in crate::resolve) fn going_to<R>(
        &mut self,
        sink: Sink,
        work: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let outer = std::mem::replace(&mut self.place.sink, sink);
        let result = work(self);
        self.place.sink = outer;
        result
    }

    /// `term`, marked if it would show a secret.
    pub(in crate::resolve) fn hidden(&mut self, term: &Term) -> Syntax {
        let syntax = self.going_to(Sink::Unseen, |resolver| resolver.expression(term));
        let secrecy = self.secrecy(term);
        self.hide(syntax, &secrecy)
    }

    /// A map's key, which is printed wherever its value is.
    pub(in crate::resolve) fn key(&mut self, key: &Term) -> Syntax {
        let syntax = self.value(key);
        if matches!(self.place.sink, Sink::Unseen) || key.as_text().is_some() {
            return syntax;
        }
        let secrecy = Secrecy::of(self.secrecy(key).any());
        self.hide(syntax, &secrecy)
    }

    /// A field of a literal struct that goes to the current place.
    pub(in crate::resolve) fn hidden_field(
        &mut self,
        owner: &Schema,
        field: &FieldSchema,
        value: &Term,
    ) -> Syntax {
        // No provider knows the fields of a struct that goes where any value may.
        let is_unknown = field.sensitive && matches!(self.place.sink, Sink::Open);
        let sink = match is_unknown {
            true => Sink::Unseen,
            false => self.place.sink.of_field(owner, field),
        };
        let syntax = self.going_to(sink, |resolver| resolver.field_value(field, value));
        if !is_unknown || value.is_null() || self.secrecy(value).whole == Level::Marked {
            return syntax;
        }
        let secrecy = Secrecy::of(Level::Unmarked).optional_if(may_be_null(field, value));
        self.hide(syntax, &secrecy)
    }

    fn hide(&mut self, value: Syntax, secrecy: &Secrecy) -> Syntax {
        let level = match self.place.sink {
            Sink::Typed(schema) => secrecy.outside(Some(schema)),
            _ => secrecy.any(),
        };
        if level < Level::Doubtful {
            return value;
        }
        let element = self.place.element;
        let is_whole = secrecy.whole == level;
        // A module may loop over what is only partly secret, which a mark on all of it would forbid.
        if !is_whole
            && element.is_some_and(|it| self.records.elements[it].kind() == NodeKind::Module)
        {
            return value;
        }
        self.marks_added += 1;
        let argument = self.place.trail.first().copied();
        self.hidden_arguments.extend(element.zip(argument));

        let marked = Syntax::call("sensitive", [value.clone()]);
        let needs_none = if is_whole && secrecy.is_optional {
            value.clone().binary(Operator::Equal, Syntax::Null)
        } else if !is_whole && level == Level::Doubtful {
            self.needs_engine(functions::named("issensitive").since);
            is_marked_or_empty(&value)
        } else {
            return marked;
        };
        // `? :` would give its result the marks of both branches.
        let position = needs_none.choose(Syntax::number(0), Syntax::number(1));
        Syntax::List(vec![value, marked]).index(position)
    }
}

/// Asks the engine whether the provider marked any part of `value`, or it has none.
fn is_marked_or_empty(value: &Syntax) -> Syntax {
    let of_value = |function| Syntax::call(function, [value.clone()]);
    let size = Syntax::call("try", [of_value("length"), Syntax::number(0)]);
    Syntax::call("issensitive", [of_value("jsonencode")]).binary(
        Operator::Or,
        size.binary(Operator::Equal, Syntax::number(0)),
    )
}
