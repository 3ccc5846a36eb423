//! The providers that have a crate, and which cargo feature has which type. For iac's own crates.
//!
//! A feature is a service as its users know it. A type never moves to another feature, since that
//! would break those who use it.

mod aws;
mod azurerm;
mod google;
mod kubernetes;

/// Each line is a feature, a colon, and the beginnings of the type names that it takes, in whole
/// words and without the provider's prefix. A line with no colon takes the types that begin with
/// the feature's own name. The longest match wins. `-` is for types that are always compiled.
#[derive(Debug)]
struct Table(&'static str);

impl Table {
    fn rules(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.lines().flat_map(|line| {
            let (feature, starts) = match line.split_once(':') {
                Some((feature, starts)) => (Some(feature.trim()), starts),
                None => (None, line),
            };
            let starts = starts.split_whitespace();
            starts.map(move |start| (feature.unwrap_or(start), start))
        })
    }

    fn feature(&self, type_name: &str) -> Option<&'static str> {
        let (_, name) = type_name.split_once('_').unwrap_or(("", type_name));
        let begins = |start: &str| {
            let rest = name.strip_prefix(start);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        };
        let matches = self.rules().filter(|(_, start)| begins(start));
        Some(matches.max_by_key(|(_, start)| start.len())?.0)
    }
}

/// A provider of the `hashicorp` namespace that has the crate `iac-<name>`.
#[derive(Debug)]
pub struct Bundled {
    /// Such as `aws`.
    pub name: &'static str,
    /// The version that the crate is made from.
    pub version: &'static str,
    features: Option<Table>,
}

/// All of them.
pub const BUNDLED: &[Bundled] = &[
    Bundled::new("aws", "6.46.0", Some(aws::FEATURES)),
    Bundled::new("azurerm", "4.74.0", Some(azurerm::FEATURES)),
    Bundled::new("google", "7.33.0", Some(google::FEATURES)),
    Bundled::new("helm", "3.1.2", None),
    Bundled::new("kubernetes", "3.1.0", Some(kubernetes::FEATURES)),
    Bundled::new("local", "2.9.0", None),
    Bundled::new("nomad", "2.5.2", None),
    Bundled::new("null", "3.3.0", None),
    Bundled::new("random", "3.9.0", None),
    Bundled::new("time", "0.14.0", None),
    Bundled::new("tls", "4.3.0", None),
];

impl Bundled {
    const fn new(name: &'static str, version: &'static str, features: Option<Table>) -> Self {
        Self {
            name,
            version,
            features,
        }
    }

    /// The one that is called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        BUNDLED.iter().find(|it| it.name == name)
    }

    /// Whether a type has its place in the crate. A new service gets its feature on purpose.
    pub fn knows(&self, type_name: &str) -> bool {
        self.features
            .as_ref()
            .is_none_or(|it| it.feature(type_name).is_some())
    }

    /// The feature that a type needs, if any.
    pub fn feature(&self, type_name: &str) -> Option<&'static str> {
        self.features
            .as_ref()?
            .feature(type_name)
            .filter(|it| *it != "-")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn feature(type_name: &str) -> Option<&'static str> {
        Bundled::named(type_name.split('_').next()?)?.feature(type_name)
    }

    #[test]
    fn a_feature_is_a_service_as_its_users_know_it() {
        for name in ["vpc", "subnet", "security_group", "instance", "default_vpc"] {
            assert_eq!(feature(&format!("aws_{name}")), Some("ec2"));
        }
        assert_eq!(feature("aws_db_instance"), Some("rds"));
        assert_eq!(feature("aws_route53_zone"), Some("route53"));
        assert_eq!(feature("aws_cloudwatch_event_rule"), Some("eventbridge"));
        assert_eq!(feature("aws_caller_identity"), None);
        assert_eq!(feature("azurerm_virtual_network"), Some("network"));
        assert_eq!(feature("azurerm_resource_group"), None);
        assert_eq!(feature("google_container_cluster"), Some("gke"));
        assert_eq!(feature("google_project_iam_member"), Some("iam"));
        assert_eq!(feature("google_project_service"), None);
        assert_eq!(feature("kubernetes_service_v1"), Some("core"));
    }

    #[test]
    fn a_new_service_is_not_guessed() {
        assert!(!BUNDLED[0].knows("aws_brand_new") && BUNDLED[0].knows("aws_region"));
    }
}
