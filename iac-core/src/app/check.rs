//! `check` blocks.

use super::edit::edit_record;
use super::scope::{Scope, instance};
use crate::model::meta::Condition;
use crate::model::term::{Form, Term};
use crate::schema::NO_FIELDS;
use crate::typed::derived::{Block, Resource};
use crate::typed::expr::cursor::Cursor;
use crate::typed::kind;
use crate::typed::value::{Complete, IntoExpr, Value};

/// Assertions that the engine tests at each plan and apply. One that fails is a warning.
#[derive(Clone)]
pub struct Check {
    scope: Scope,
    cursor: Cursor,
}

impl Check {
    pub(crate) fn new(scope: Scope, term: Term) -> Self {
        Self {
            scope,
            cursor: Cursor::new(term, &NO_FIELDS),
        }
    }

    /// Adds an assertion.
    #[track_caller]
    pub fn assert(&self, condition: impl IntoExpr<bool>, message: impl IntoExpr<String>) -> &Self {
        let assertion = Condition::new(condition.term(), message.term());
        edit_record(&self.cursor, |record| {
            record.meta_mut().preconditions.push(assertion)
        });
        self
    }

    /// Adds the check's own data source. Only its assertions can read it, and a failure to read it
    /// is a warning too.
    #[track_caller]
    pub fn data<V>(&self, id: impl AsRef<str>, value: V) -> <V::Type as Block>::Handle
    where
        V: Value<Type: Resource<Kind = kind::Data>, State: Complete>,
    {
        let data = self
            .scope
            .insert_resource::<V::Type>(id.as_ref(), value.term(), None);
        if let Form::Element(check) = self.cursor.as_term().form() {
            edit_record(&Cursor::new(data.clone(), &NO_FIELDS), |record| {
                record.meta_mut().check = Some(check.index)
            });
        }
        instance::<V::Type>(data)
    }
}

impl std::fmt::Debug for Check {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Check")
    }
}
