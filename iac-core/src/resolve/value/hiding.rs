//! Marks a secret in an argument where the engine would not know it for one.
//!
//! The mark goes on the argument and not on the secret's source, so that loops, exports and all else
//! that prints nothing stay as they are deployed.

use super::Resolver;
use crate::document::Syntax;
use crate::model::functions;
use crate::model::store::What;
use crate::model::term::{Form, Operator, Term};
use crate::resolve::place::{Mode, Sink};
use crate::resolve::secrets::secrecy::{Level, Secrecy};
use crate::resolve::secrets::settings::is_secret_name;
use crate::resolve::secrets::trace::may_be_null;
use crate::schema::{FieldSchema, NodeKind, Schema};

impl Resolver<'_> {
    pub(super) fn secrecy(&mut self, term: &Term) -> Secrecy {
        self.traces
            .secrecy(self.store, self.records, &self.place, term)
    }

    /// Notes the literals that `value` is made of, so that a tool can mask them.
    pub fn note_secret(&mut self, value: &Term) {
        self.literal_secrets
            .note(self.store, self.records, &self.place, value);
    }

    /// Notes the literals of `value` if `field` takes a secret.
    pub fn note_if_secret(&mut self, field: &FieldSchema, value: &Term) {
        // Providers often leave their credentials unmarked. A plain literal is found as it is written.
        let is_credential = |element: usize| {
            matches!(self.records.elements[element].what, What::Provider { .. })
                && field.shape().is_scalar()
                && !matches!(value.form(), Form::Text(_) | Form::Number(_))
                && is_secret_name(field.name)
        };
        if field.sensitive || field.write_only || self.place.element.is_some_and(is_credential) {
            self.note_secret(value);
        }
    }

    /// Whether a plan or an apply may print the arguments that are being written.
    pub fn prints_arguments(&self) -> bool {
        let kind = self
            .place
            .element
            .map(|it| self.records.elements[it].kind());
        matches!(self.place.mode, Mode::Argument | Mode::Value)
            && matches!(
                kind,
                Some(NodeKind::Resource | NodeKind::Data | NodeKind::Module | NodeKind::Action)
            )
    }

    pub fn going_to<R>(&mut self, sink: Sink, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.place.sink, sink);
        let result = work(self);
        self.place.sink = outer;
        result
    }

    /// `term`, marked if it would show a secret.
    pub fn hidden(&mut self, term: &Term) -> Syntax {
        let syntax = self.going_to(Sink::Unseen, |resolver| resolver.expression(term));
        let secrecy = self.secrecy(term);
        self.hide(syntax, &secrecy)
    }

    /// A map's key, which is printed wherever its value is.
    pub fn key(&mut self, key: &Term) -> Syntax {
        let syntax = self.value(key);
        if matches!(self.place.sink, Sink::Unseen) || key.as_text().is_some() {
            return syntax;
        }
        let secrecy = Secrecy::of(self.secrecy(key).any());
        self.hide(syntax, &secrecy)
    }

    /// A field of a literal struct that goes to the current place.
    pub fn hidden_field(&mut self, owner: &Schema, field: &FieldSchema, value: &Term) -> Syntax {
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
        if self.records.stacks[self.place.stack].is_verbatim {
            return value;
        }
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
