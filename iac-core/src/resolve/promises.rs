//! Refuses a reference ahead to an element that never came.

use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::model::store::Records;

pub(super) const REMEDY: &str = "add it to the same scope, with that id and type";

pub(super) fn broken(records: &Records, element: usize) -> String {
    let (address, at) = (
        records.index.addresses.of(element),
        records.elements[element].at,
    );
    format!("`{address}` was never added, though {at} refers to it ahead")
}

/// Reading such an element is reported where it is read. A change to it, such as `prevent_destroy`,
/// would otherwise be lost in silence.
pub(super) fn check_all(records: &Records, report: &mut Report) {
    let mut promised = Vec::from_iter(records.promised.values().flatten().copied());
    promised.sort_unstable();
    for element in promised {
        let record = &records.elements[element];
        if record.meta.is_some() || record.first_argument_line().is_some() {
            let error = Diagnostic::error(
                Code::InvalidReference,
                record.at,
                broken(records, element),
                REMEDY,
            );
            report.add(error.in_element(element, records.path(element)));
        }
    }
}
