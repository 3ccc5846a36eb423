//! Input variables.

use super::edit::edit_record;
use crate::base::Placed;
use crate::model::meta::Condition;
use crate::model::term::Term;
use crate::typed::field::{Field, Ref, Type};
use crate::typed::value::{IntoExpr, IntoOptional, Value};

/// Defines a variable's or an output's handle, with what the two have in common.
macro_rules! declaration {
    ($(#[$docs:meta])* $name:ident) => {
        $(#[$docs])*
        pub struct $name<T> {
            cursor: crate::typed::expr::cursor::Cursor,
            ty: std::marker::PhantomData<fn() -> T>,
        }

        impl<T: Field> $name<T> {
            pub(crate) fn new(term: Term) -> Self {
                let schema = match T::shape().present() {
                    crate::schema::Shape::Struct(schema) => schema,
                    _ => &crate::schema::NO_FIELDS,
                };
                Self { cursor: crate::typed::expr::cursor::Cursor::new(term, schema), ty: std::marker::PhantomData }
            }

            pub(crate) fn declare(&self, change: impl FnOnce(&mut crate::model::store::Declaration)) -> &Self {
                use crate::model::store::What;
                super::edit::edit_record(&self.cursor, |record| {
                    if let What::Variable(declaration) | What::Output(declaration) = &mut record.what {
                        change(declaration);
                    }
                });
                self
            }

            /// A reference to its value.
            pub fn value(&self) -> Ref<T::Type> {
                T::Type::reference(self.cursor.term())
            }

            /// Says what it is for.
            #[track_caller]
            pub fn description(&self, text: impl AsRef<str>) -> &Self {
                let text = crate::base::Placed::here(text.as_ref().to_owned());
                self.declare(|declaration| declaration.description = Some(text))
            }

            /// Has the engine warn with `message` where it is given or read. Of outputs, only a
            /// module's can be. It needs OpenTofu 1.10 or Terraform 1.15.
            #[track_caller]
            pub fn deprecated(&self, message: impl AsRef<str>) -> &Self {
                let message = crate::base::Placed::here(message.as_ref().to_owned());
                self.declare(|declaration| declaration.deprecated = Some(message))
            }

            /// Hides its value in the engine's output. It is still in the state.
            pub fn sensitive(&self) -> &Self {
                self.declare(|declaration| declaration.sensitive = true)
            }

            /// Keeps its value out of plans and state. Of outputs, only a module's can be.
            pub fn ephemeral(&self) -> &Self {
                self.declare(|declaration| declaration.ephemeral = true)
            }
        }

        impl<T: Field> super::element::Element for $name<T> {
            type Of = T::Type;
            type Kind = crate::typed::kind::$name;

            fn __cursor(&self) -> &crate::typed::expr::cursor::Cursor {
                &self.cursor
            }
        }

        impl<T: Field> Value for $name<T> {
            type Type = T::Type;
            type State = crate::typed::value::Given;

            fn term(&self) -> Term {
                self.cursor.term()
            }
        }

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                Self { cursor: self.cursor.clone(), ty: std::marker::PhantomData }
            }
        }

        impl<T> std::fmt::Debug for $name<T> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "{}<{}>", stringify!($name), std::any::type_name::<T>())
            }
        }
    };
}

pub(super) use declaration;

declaration! {
    /// An input variable of the Rust type `T`.
    ///
    /// The engine checks what `T` says: its structure, the range of an integer and the variants of an
    /// enum. An `Option` needs no default, and a struct with a `sensitive` field is sensitive.
    Variable
}

impl<T: Field> Variable<T> {
    /// The value when none is given. It must be a literal; `None` is null.
    #[track_caller]
    pub fn default(&self, value: impl IntoOptional<T::Type>) -> &Self {
        let value = Placed::here(value.optional_term().unwrap_or_else(Term::null));
        self.declare(|declaration| declaration.default = Some(value))
    }

    /// Whether it can be null, as it can unless told. If not, a null that is given means the default.
    pub fn nullable(&self, nullable: bool) -> &Self {
        self.declare(|declaration| declaration.nullable = Some(nullable))
    }

    /// Refuses a value with `message` unless `condition` holds for it.
    #[track_caller]
    pub fn validate<C: IntoExpr<bool>>(
        &self,
        condition: impl FnOnce(Ref<T::Type>) -> C,
        message: impl IntoExpr<String>,
    ) -> &Self {
        let validation = Condition::new(condition(self.value()).term(), message.term());
        edit_record(&self.cursor, |record| {
            record.meta_mut().preconditions.push(validation)
        });
        self
    }
}
