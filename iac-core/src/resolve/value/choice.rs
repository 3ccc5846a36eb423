//! Conditionals that leave the chosen value as it is.
//!
//! `? :` converts both branches to one type. That turns a number into a string where the types
//! are open, and fails on literal collections whose items hold nulls or further collections.

use super::Resolver;
use crate::base::code::Code;
use crate::document::{For, Syntax};
use crate::model::store::What;
use crate::model::term::{Form, MAX_DEPTH, Operator, Term};
use crate::schema::NodeKind;

impl Resolver<'_> {
    pub fn choice(&mut self, [condition, yes, no]: &[Term; 3], exact: bool) -> Syntax {
        let exact = exact && !(self.has_declared_type(yes) && self.has_declared_type(no));
        let exact = exact || self.has_own_type(yes) || self.has_own_type(no);
        let (condition, marks) = (self.condition(condition), self.marks_added);
        let (yes, no) = (self.expression(yes), self.expression(no));
        self.select_since(marks, condition, [yes, no], exact)
    }

    pub fn when(&mut self, [condition, value]: &[Term; 2]) -> Syntax {
        let (condition, marks) = (self.condition(condition), self.marks_added);
        let value = self.expression(value);
        self.select_since(marks, condition, [value, Syntax::Null], false)
    }

    /// `? :` would also give its result a mark that was added to the branch that is not taken.
    fn select_since(
        &self,
        marks: usize,
        condition: Syntax,
        [yes, no]: [Syntax; 2],
        exact: bool,
    ) -> Syntax {
        match self.marks_added > marks {
            true => select_exactly(condition, yes, no),
            false => select(condition, yes, no, exact),
        }
    }

    pub fn condition(&mut self, condition: &Term) -> Syntax {
        if condition.is_null() {
            return self.error(
                Code::InvalidValue,
                "a condition is null",
                "compare it with `equals(true)`, or give it a fallback with `or_else`",
            );
        }
        self.value(condition)
    }

    pub fn fallback(&mut self, candidates: &[Term], exact: bool) -> Syntax {
        if candidates.len() > usize::from(MAX_DEPTH) {
            return self.expression(&Term::too_deep());
        }
        for candidate in candidates.iter().rev().skip(1) {
            self.check_null_test(candidate);
        }
        let exact = exact && !candidates.iter().all(|term| self.has_declared_type(term));
        let exact = exact || candidates.iter().any(|term| self.has_own_type(term));
        let marks = self.marks_added;
        let resolved: Vec<Syntax> = candidates
            .iter()
            .map(|candidate| self.expression(candidate))
            .collect();
        let chain = resolved.into_iter().rev().reduce(|later, first| {
            let is_set = first.clone().binary(Operator::NotEqual, Syntax::Null);
            self.select_since(marks, is_set, [first, later], exact)
        });
        chain.unwrap_or(Syntax::Null)
    }

    /// Whether a variable's constraint or a provider's schema gives `term` a fixed type, or it is
    /// empty and takes on any. `? :` does no harm between two such values.
    pub fn has_declared_type(&self, term: &Term) -> bool {
        let what = |term: &Term| match term.form() {
            Form::Element(element)
                if self.store.owns(element) && !self.is_foreign(element.index) =>
            {
                Some(&self.records.elements[element.index].what)
            }
            _ => None,
        };
        let has_schema = |term: &Term| matches!(what(term), Some(What::Resource(info, _)) if info.kind != NodeKind::Module);
        match term.form() {
            Form::List(items) => items.is_empty(),
            Form::Object(entries) => entries.is_empty(),
            Form::Element(_) => {
                matches!(what(term), Some(What::Variable(variable)) if !variable.shape.is_dynamic())
            }
            Form::Attribute(attribute) => {
                let (base, key) = &**attribute;
                key.field().is_some_and(|field| !field.shape().is_dynamic())
                    && (has_schema(base) || self.has_declared_type(base))
            }
            _ => false,
        }
    }
}

/// `yes` or `no`. With `exact` neither is converted, and still only the one taken can fail.
pub fn select(condition: Syntax, yes: Syntax, no: Syntax, exact: bool) -> Syntax {
    let is_null = |branch: &Syntax| matches!(branch, Syntax::Null);
    if !exact || is_null(&yes) || is_null(&no) {
        return condition.choose(yes, no);
    }
    select_exactly(condition, yes, no)
}

fn select_exactly(condition: Syntax, yes: Syntax, no: Syntax) -> Syntax {
    let cannot_fail = |branch: &Syntax| {
        branch.all_leaves(&|leaf| leaf.is_constant() || matches!(leaf, Syntax::Name(_)))
    };
    let always = |branch| Syntax::List(vec![branch]);
    let lists = match (cannot_fail(&yes), cannot_fail(&no)) {
        (true, true) => {
            let position = condition.choose(Syntax::number(0), Syntax::number(1));
            return Syntax::List(vec![yes, no]).index(position);
        }
        (false, true) => [only_if(condition, yes), always(no)],
        (true, false) => [only_if(condition.negated(), no), always(yes)],
        (false, false) => [
            only_if(condition.clone(), yes),
            only_if(condition.negated(), no),
        ],
    };
    Syntax::call("concat", lists).index(Syntax::number(0))
}

/// A list of `value`, or an empty one without evaluating it.
fn only_if(condition: Syntax, value: Syntax) -> Syntax {
    Syntax::For(Box::new(For {
        key_name: None,
        value_name: "_".into(),
        collection: Syntax::List(vec![Syntax::number(1)]),
        key: None,
        value,
        condition: Some(condition),
        grouped: false,
    }))
}
