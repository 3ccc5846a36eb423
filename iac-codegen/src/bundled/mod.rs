//! Which cargo feature has which type.
//!
//! A feature is a service as its users know it. A type never moves to another feature, since that
//! would break those who use it.

mod aws;
mod azurerm;
mod kubernetes;

/// Each line is a feature, a colon, and the beginnings of the type names that it takes, in whole
/// words and without the provider's prefix. A line with no colon takes the types that begin with
/// the feature's own name. The longest match wins. `-` is for types that are always compiled.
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

    /// Panics on a type that no line takes, so that a new service gets its feature on purpose.
    fn feature(&self, type_name: &str) -> Option<&'static str> {
        let (_, name) = type_name.split_once('_').unwrap_or(("", type_name));
        let begins = |start: &str| {
            let rest = name.strip_prefix(start);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        };
        let matches = self.rules().filter(|(_, start)| begins(start));
        match matches.max_by_key(|(_, start)| start.len()) {
            Some(("-", _)) => None,
            Some((feature, _)) => Some(feature),
            None => panic!("`{type_name}` has no feature; add it in {}", file!()),
        }
    }
}

pub fn aws(type_name: &str) -> Option<&'static str> {
    aws::FEATURES.feature(type_name)
}

pub fn azurerm(type_name: &str) -> Option<&'static str> {
    azurerm::FEATURES.feature(type_name)
}

pub fn kubernetes(type_name: &str) -> Option<&'static str> {
    kubernetes::FEATURES.feature(type_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_is_a_service_as_its_users_know_it() {
        for name in ["vpc", "subnet", "security_group", "instance", "default_vpc"] {
            assert_eq!(aws(&format!("aws_{name}")), Some("ec2"));
        }
        assert_eq!(aws("aws_db_instance"), Some("rds"));
        assert_eq!(aws("aws_route53_zone"), Some("route53"));
        assert_eq!(aws("aws_cloudwatch_event_rule"), Some("eventbridge"));
        assert_eq!(aws("aws_caller_identity"), None);
        assert_eq!(azurerm("azurerm_virtual_network"), Some("network"));
        assert_eq!(azurerm("azurerm_resource_group"), None);
        assert_eq!(kubernetes("kubernetes_service_v1"), Some("core"));
    }

    #[test]
    #[should_panic(expected = "`aws_brand_new` has no feature")]
    fn a_new_service_is_not_guessed() {
        aws("aws_brand_new");
    }
}
