//! A struct whose fields are input variables.

use super::scope::Scope;
use crate::base::Placed;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::model::meta::Condition;
use crate::model::store::{Declaration, What};
use crate::model::term::{Body, Term};
use crate::schema::{FieldSchema, Shape};
use crate::typed::derived::Block;
use crate::typed::field::Type;
use crate::typed::registry::schema_of;
use crate::typed::value::{IntoExpr, Value};

impl Scope {
    /// Declares a variable for each field of `T`, which derives [`Variables`](crate::Variables).
    /// The getters of the result refer to them.
    #[track_caller]
    pub fn variables<T: Block>(&self) -> T::Handle {
        let mut body = Body::new(schema_of::<T>());
        body.is_bundle = true;
        for (index, field) in body.schema.indexed() {
            let what = What::Variable(declaration(field));
            body.set(
                index,
                Some(self.insert(field.name, what, Term::null(), None)),
                None,
            );
        }
        T::reference(Term::structure(body))
    }

    /// Refuses a value of `variable`, such as one of [`variables`](Self::variables), with `message`
    /// unless `condition` holds.
    #[track_caller]
    pub fn validate(
        &self,
        variable: impl Value,
        condition: impl IntoExpr<bool>,
        message: impl IntoExpr<String>,
    ) {
        let validation = Condition::new(condition.term(), message.term());
        let element = self.app.store.element_of(&variable.term());
        let mut records = self.app.store.lock();
        match element.map(|index| &mut records.elements[index]) {
            Some(record) if matches!(record.what, What::Variable(_)) => {
                record.meta_mut().preconditions.push(validation);
            }
            _ => {
                let message = "only a whole variable can be validated";
                let remedy = "name the variable that this is part of, or use a `precondition`";
                let error =
                    Diagnostic::error(Code::InvalidDeclaration, validation.at, message, remedy);
                let error = error.in_path(records.scope_path(self.index));
                records.problems.push(error);
            }
        }
    }
}

#[track_caller]
fn declaration(field: &FieldSchema) -> Box<Declaration> {
    let (stated, at) = (&field.stated, std::panic::Location::caller());
    let shape = match field.shape().present() {
        Shape::List(item) if field.set => Shape::Set(item),
        _ => field.shape(),
    };
    let default = match field.shape() {
        _ if stated.default.is_some() || field.required => Term::default_of(field),
        Shape::List(_) | Shape::Set(_) => Some(Term::list([])),
        Shape::Map(_) => Some(Term::object([])),
        Shape::Optional(_) if stated.nullable != Some(false) => Some(Term::null()),
        _ => None,
    };
    let description = stated.description.map(str::to_owned);
    Box::new(Declaration {
        constraint: stated.constraint,
        default: default.map(|value| Placed { value, at }),
        description: description.map(|value| Placed { value, at }),
        nullable: stated.nullable,
        sensitive: field.sensitive,
        ephemeral: stated.ephemeral,
        ..*Declaration::new(shape)
    })
}
