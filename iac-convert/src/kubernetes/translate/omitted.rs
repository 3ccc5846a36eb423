//! Values that the server takes and does not store. The provider fails an apply over one, unless it
//! is among the `computed_fields`.

use crate::kubernetes::types::{Member, Shape};
use crate::kubernetes::value::{Form, Value};

/// The common fields in which Go cannot tell `false` or 0 from unset. OpenAPI does not say which
/// they are, and taking all would hide drift in those such as `privileged`.
const WITHOUT_ZERO: [&str; 17] = [
    "deprecated",
    "globalDefault",
    "hostIPC",
    "hostNetwork",
    "hostPID",
    "hostPort",
    "initialDelaySeconds",
    "insecureSkipTLSVerify",
    "minReadySeconds",
    "nodePort",
    "paused",
    "preserveUnknownFields",
    "publishNotReadyAddresses",
    "readOnly",
    "stdin",
    "stdinOnce",
    "tty",
];

/// For a field of a built-in kind. A custom resource is stored as it is sent.
pub fn may_be_omitted(member: &Member, value: &Value) -> bool {
    match (&value.form, &member.shape) {
        (_, Shape::List(_) | Shape::Map(_)) => value.children().next().is_none(),
        (Form::Text(text), Shape::String) => text.is_empty() && !member.is_required,
        (Form::Bool(false) | Form::Integer { value: 0, .. }, _) => {
            WITHOUT_ZERO.contains(&&*member.name)
        }
        _ => false,
    }
}
