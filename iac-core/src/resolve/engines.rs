//! Features that one engine lacks, or that the two got in different versions.

use super::since::Feature;
use super::value::Resolver;
use crate::base::code::Code;

impl Resolver<'_> {
    /// Notes that the current line uses `feature`, and reports it if no engine can then run the stack.
    pub fn needs(&mut self, feature: Feature) {
        let known = &self.stack().facts.features;
        if known.iter().any(|it| it.0.name == feature.name) {
            return;
        }
        let excludes = |other: &Feature| {
            other.opentofu.and(feature.opentofu).is_none()
                && other.terraform.and(feature.terraform).is_none()
        };
        if let Some((other, at)) = known.iter().find(|it| excludes(&it.0)).copied() {
            let [own, others] = [feature, other].map(|it| match it.opentofu {
                Some(_) => "OpenTofu",
                None => "Terraform",
            });
            let message = format!(
                "only {own} has {}, and only {others} has {}, used at {at}",
                feature.name, other.name
            );
            self.error(
                Code::InvalidSetting,
                message,
                "use the features of one engine in a stack",
            );
        }
        let minors = feature.opentofu.into_iter().chain(feature.terraform);
        self.needs_engine(minors.min().unwrap_or_default());
        let at = self.place.at;
        self.stack().facts.features.push((feature, at));
    }
}
