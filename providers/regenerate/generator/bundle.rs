//! The providers that have a crate.

use iac_codegen::ProviderGenerator;
use iac_codegen::bundled::Bundled;

use crate::package::Package;
use crate::{Result, kubernetes, rules};

pub struct Bundle {
    pub name: &'static str,
    title: &'static str,
    /// Adds what does not come from the provider's schema.
    extend: fn(&mut Package) -> Result<()>,
}

pub const BUNDLES: &[Bundle] = &[
    Bundle::plain("aws", "AWS"),
    Bundle::plain("azurerm", "Azure"),
    Bundle::plain("google", "Google Cloud"),
    Bundle::plain("helm", "Helm"),
    Bundle {
        extend: kubernetes::add_api,
        ..Bundle::plain("kubernetes", "Kubernetes")
    },
    Bundle::plain("local", "local files"),
    Bundle::plain("nomad", "Nomad"),
    Bundle::plain("null", "provisioners and triggers"),
    Bundle::plain("random", "random values"),
    Bundle::plain("time", "times and delays"),
    Bundle::plain("tls", "keys and certificates"),
];

impl Bundle {
    const fn plain(name: &'static str, title: &'static str) -> Self {
        Self {
            name,
            title,
            extend: |_| Ok(()),
        }
    }

    pub fn package(&self, schema: &[u8], keeps_rules: bool) -> Result<Package> {
        let version = Bundled::named(self.name)
            .ok_or("it is not among iac-codegen's bundled")?
            .version;
        if self.name != "nomad" && version != iac_test_support::provider_version(self.name) {
            return Err("iac-codegen and the tests pin different versions of it".into());
        }
        let generator = ProviderGenerator::from_schema(schema)?
            .provider(self.name)
            .version(version)
            // They are the providers' texts, under the providers' licences.
            .descriptions(false)
            .features(feature);
        let rules = match self.name {
            // There is no binary to probe.
            "nomad" => None,
            name if keeps_rules => Some(rules::stored(name)?),
            name => Some(rules::learn(&generator, name)?),
        };
        let module = match &rules {
            Some(rules) => generator.generate_with_learnt(rules)?,
            None => generator.generate()?,
        };
        let description = format!(
            "Typed iac resources for {}, from the {} provider {version}",
            self.title, self.name
        );
        let mut package = Package::new(self.name, description, &module);
        if let Some(rules) = rules {
            package.insert_beside(&rules::path(self.name), &rules);
        }
        (self.extend)(&mut package)?;
        Ok(package)
    }
}

fn feature(type_name: &str) -> Option<&'static str> {
    let bundled = Bundled::named(type_name.split('_').next()?)?;
    assert!(
        bundled.knows(type_name),
        "`{type_name}` has no feature; add it in iac-codegen/src/bundled"
    );
    bundled.feature(type_name)
}
