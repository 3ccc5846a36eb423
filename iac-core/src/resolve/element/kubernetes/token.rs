//! The volume that the API server adds to a pod for its service account's token.
//!
//! The provider fixes the number of a pod's volumes at plan, even if they are computed. The server
//! adds none to a pod that has the volume already, and still decides whether to mount it.

use super::parts;
use crate::document::Syntax;

const NAME_PREFIX: &str = "kube-api-access-";
const MOUNT_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

/// The written volumes of a pod, if the server may add one to them.
pub(super) fn incomplete_volumes(pod: &mut Syntax) -> Option<&mut Vec<Syntax>> {
    let is_token = |text: &str| text.starts_with(NAME_PREFIX) || text == MOUNT_PATH;
    let has_own = !pod.all_leaves(&|leaf| !leaf.as_text().is_some_and(is_token));
    if has_own || is_mounted(pod) == Some(false) {
        return None;
    }
    match parts::at(pod, &["spec", "volumes"])? {
        Syntax::List(volumes) => Some(volumes),
        _ => None,
    }
}

/// What the pod itself says. If it says nothing, its service account decides.
pub(super) fn is_mounted(pod: &mut Syntax) -> Option<bool> {
    match parts::at(pod, &["spec", "automountServiceAccountToken"])? {
        Syntax::Bool(value) => Some(*value),
        _ => None,
    }
}

/// As the server would write it.
pub(super) fn volume() -> Syntax {
    let texts = |entries: [(&'static str, &'static str); 2]| {
        Syntax::object(entries.map(|(key, text)| (key, Syntax::text(text))))
    };
    let token = [
        ("expirationSeconds", Syntax::number(3607)),
        ("path", Syntax::text("token")),
    ];
    let certificate = texts([("key", "ca.crt"), ("path", "ca.crt")]);
    let authority = [
        ("name", Syntax::text("kube-root-ca.crt")),
        ("items", Syntax::List(vec![certificate])),
    ];
    let field = texts([("apiVersion", "v1"), ("fieldPath", "metadata.namespace")]);
    let namespace = Syntax::object([("fieldRef", field), ("path", Syntax::text("namespace"))]);
    let sources = [
        ("serviceAccountToken", Syntax::object(token)),
        ("configMap", Syntax::object(authority)),
        (
            "downwardAPI",
            Syntax::object([("items", Syntax::List(vec![namespace]))]),
        ),
    ];
    let sources = Syntax::List(sources.map(|it| Syntax::object([it])).into());
    Syntax::object([
        ("name", Syntax::text(format!("{NAME_PREFIX}iac"))),
        ("projected", Syntax::object([("sources", sources)])),
    ])
}
