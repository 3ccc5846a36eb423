//! What the Kubernetes provider and the API server say, with what to do about it in Rust.

use crate::process::protocol::RawDiagnostic;

/// How the provider begins to say that the cluster does not serve a kind.
pub(crate) const UNKNOWN_KIND: &str = "API did not recognize GroupVersionKind";

/// The first whose words are all there counts.
const REMEDIES: [(&[&str], &str); 5] = [
    (
        &["Cannot create resource that already exists"],
        "to take it over, call `.adopt()` on its handle, or on the `Yaml` that it is from",
    ),
    (
        &["There was a field manager conflict"],
        "another tool has set this field. To take it back, call `.field_manager(|m| m.force_conflicts(true))`\n\
         on the object's handle, or `.adopt()` on its `Yaml`. To leave it to that tool, do not set it",
    ),
    (
        &["is invalid: ", "field is immutable"],
        "the object cannot be changed so. Pass --replace with its address, or give it another name",
    ),
    (
        &["rollingUpdate: Forbidden"],
        "the cluster keeps the `rollingUpdate` that it filled in. Deploy once with all its fields written out,\n\
         and then change the type",
    ),
    (
        &["inconsistent result after apply", "kubernetes_manifest."],
        "the cluster stored something else than the provider expected. After an update, deploy again.\n\
         If the error stays, another tool or the server owns that field: remove it with `kubectl edit`,\n\
         or accept it with `computed_fields`",
    ),
];

impl RawDiagnostic {
    pub fn kubernetes_remedy(&self) -> Option<&'static str> {
        let fits = |signs: &[&str]| signs.iter().all(|sign| self.mentions(sign));
        REMEDIES.iter().find(|it| fits(it.0)).map(|it| it.1)
    }
}
