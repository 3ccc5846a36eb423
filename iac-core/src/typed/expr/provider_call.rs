//! Calls of provider-defined functions.

use std::sync::Arc;

use crate::model::term::{Call, Form, Term};
use crate::typed::derived::Provider;
use crate::typed::field::{Field, Ref, Type};
use crate::typed::value::{IntoExpr, Variadic, converted};

/// A call of a function that a provider defines. The provider joins the stack's requirements.
///
/// ```
/// use iac_core::{ProviderCall, prelude::*};
///
/// #[derive(Provider)]
/// #[tf(source = "hashicorp/local")]
/// struct Local {}
///
/// fn direxists(path: impl IntoExpr<String>) -> Expr<bool> {
///     ProviderCall::new::<Local>("direxists").arg::<String>(path).returns::<bool>()
/// }
/// ```
#[must_use]
pub struct ProviderCall(Call);

impl ProviderCall {
    /// Starts a call of `P`'s function `name`.
    pub fn new<P: Provider>(name: &'static str) -> Self {
        Self(Call::of_provider(P::INFO, name))
    }

    /// Adds an argument of type `T`.
    pub fn arg<T>(mut self, value: impl IntoExpr<T>) -> Self {
        self.0.arguments.push(converted(&value));
        self
    }

    /// Adds the arguments of a variadic parameter, which is the last.
    pub fn spread<T>(mut self, values: impl Variadic<T>) -> Self {
        self.0.push_variadic(values.list_term());
        self
    }

    /// The call's result, as a `T`.
    pub fn returns<T: Field>(self) -> Ref<T::Type> {
        T::Type::reference(Term::new(Form::Call(Arc::new(self.0))))
    }
}

impl std::fmt::Debug for ProviderCall {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_tuple("ProviderCall")
            .field(&self.0.name)
            .finish()
    }
}
