//! The providers that have a crate.

use iac_codegen::ProviderGenerator;

use crate::package::Package;
use crate::{Result, features, kubernetes};

const NOMAD_VERSION: &str = "2.5.2";

pub struct Bundle {
    pub name: &'static str,
    title: &'static str,
    /// The feature of a Terraform type.
    feature: fn(&str) -> Option<&'static str>,
    /// Adds what does not come from the provider's schema.
    extend: fn(&mut Package) -> Result<()>,
}

pub const BUNDLES: &[Bundle] = &[
    Bundle {
        feature: features::aws,
        ..Bundle::plain("aws", "AWS")
    },
    Bundle {
        feature: features::azurerm,
        ..Bundle::plain("azurerm", "Azure")
    },
    Bundle {
        feature: features::kubernetes,
        extend: kubernetes::add_api,
        ..Bundle::plain("kubernetes", "Kubernetes")
    },
    Bundle::plain("local", "local files"),
    Bundle::plain("nomad", "Nomad"),
    Bundle::plain("random", "random values"),
];

impl Bundle {
    const fn plain(name: &'static str, title: &'static str) -> Self {
        Self {
            name,
            title,
            feature: |_| None,
            extend: |_| Ok(()),
        }
    }

    pub fn package(&self, schema: &[u8]) -> Result<Package> {
        let version = match self.name {
            "nomad" => NOMAD_VERSION,
            name => iac_test_support::provider_version(name),
        };
        let module = ProviderGenerator::from_schema(schema)?
            .provider(self.name)
            .version(version)
            // They are the providers' texts, under the providers' licences.
            .descriptions(false)
            .features(self.feature)
            .generate()?;
        let description = format!(
            "Typed iac resources for {}, from the {} provider {version}",
            self.title, self.name
        );
        let mut package = Package::new(self.name, description, &module);
        (self.extend)(&mut package)?;
        Ok(package)
    }
}
