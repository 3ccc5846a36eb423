//! The form in which a check is stated.

use super::subject::Subject;

/// What one code stands for.
pub(super) struct Check {
    pub code: &'static str,
    pub remedy: &'static str,
    pub probes: &'static [Probe],
}

/// One way to meet a check's fault.
pub(super) struct Probe {
    pub places: &'static [Place],
    pub test: Test,
}

/// A type, with `data.` before that of a data source, and the argument to blame.
pub(super) type Place = (&'static str, &'static str);

/// Gives the cause if the fault is certain. It quotes no value, since any may be a secret.
pub(super) type Test = fn(&Subject) -> Option<String>;

impl Check {
    pub fn places(&self) -> impl Iterator<Item = (&'static str, &'static str, Test)> {
        let probes = self.probes.iter();
        probes.flat_map(|probe| probe.places.iter().map(|it| (it.0, it.1, probe.test)))
    }
}

/// The result of a [`Test`] whose cause is always the same.
pub(super) fn when(is_faulty: bool, cause: &str) -> Option<String> {
    is_faulty.then(|| cause.to_owned())
}
