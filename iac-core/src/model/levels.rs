//! Which warnings are silenced, and which are errors.

use std::collections::HashMap;

use super::settings;
use super::store::Records;
use crate::base::Placed;
use crate::base::diagnostic::Diagnostic;
use crate::base::manifest::DENY_WARNINGS_VARIABLE;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Level {
    Allow,
    Warn,
    Deny,
}

/// A level for one code.
pub(crate) type Setting = Placed<(String, Level)>;

/// What the program has set, on elements and by the paths of scopes.
pub(crate) struct Levels {
    elements: HashMap<usize, (String, Vec<Setting>)>,
    scopes: HashMap<String, Vec<Setting>>,
    default: Level,
}

impl Levels {
    pub fn of(records: &Records) -> Self {
        let is_asked =
            settings::variable(DENY_WARNINGS_VARIABLE).is_some_and(|it| it.as_os_str() != "0");
        let elements = records.live_elements();
        let scopes = records.scopes.iter().enumerate();
        Self {
            elements: elements
                .filter(|(_, record)| !record.meta().levels.is_empty())
                .map(|(index, record)| (index, (records.path(index), record.meta().levels.clone())))
                .collect(),
            scopes: scopes
                .filter(|(_, scope)| !scope.levels.is_empty() && !scope.retired)
                .map(|(index, scope)| (records.scope_path(index), scope.levels.clone()))
                .collect(),
            default: match records.denies_warnings || is_asked {
                true => Level::Deny,
                false => Level::Warn,
            },
        }
    }

    /// The innermost setting counts, and within one scope the last.
    pub fn level(&self, warning: &Diagnostic) -> Level {
        let path = warning.path();
        let outward = std::iter::successors(Some(path), |it| Some(it.rsplit_once('/')?.0));
        let scopes = outward.filter_map(|scope| self.scopes.get(scope));
        let own = warning.element().and_then(|it| self.elements.get(&it));
        let mut settings = (own.map(|it| &it.1).into_iter().chain(scopes))
            .flat_map(|settings| settings.iter().rev());
        let found = settings.find(|setting| setting.value.0 == warning.code());
        found.map_or(self.default, |setting| setting.value.1)
    }

    /// Every setting with its path, in no order.
    pub fn settings(&self) -> impl Iterator<Item = (&String, &Setting)> {
        let elements = self.elements.values().map(|(path, all)| (path, all));
        let all = elements.chain(&self.scopes);
        all.flat_map(|(path, settings)| settings.iter().map(move |setting| (path, setting)))
    }
}
