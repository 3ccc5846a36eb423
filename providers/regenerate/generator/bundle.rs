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
    Bundle {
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
            extend: |_| Ok(()),
        }
    }

    pub fn package(&self, schema: &[u8]) -> Result<Package> {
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
        let module = match self.name {
            // There is no binary to probe.
            "nomad" => generator.generate()?,
            name => {
                let (module, counts) = rules::generate(&generator, name)?;
                println!("iac-{name}: {counts}");
                module
            }
        };
        let description = format!(
            "Typed iac resources for {}, from the {} provider {version}",
            self.title, self.name
        );
        let mut package = Package::new(self.name, description, &module);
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
