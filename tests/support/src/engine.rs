//! The pinned engines and providers.

use std::ffi::OsString;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::install::{cached, install};

/// The providers in the `hashicorp` namespace that tests can use, with their versions.
pub const PROVIDERS: &[(&str, &str)] = &[
    ("aws", "6.46.0"),
    ("azurerm", "4.74.0"),
    ("google", "7.33.0"),
    ("helm", "3.1.2"),
    ("kubernetes", "3.1.0"),
    ("local", "2.9.0"),
    ("null", "3.3.0"),
    ("random", "3.9.0"),
    ("time", "0.14.0"),
    ("tls", "4.3.0"),
];

/// Keeps the engine and its providers from calling anything by themselves.
const OFFLINE: &[(&str, &str)] = &[
    ("CHECKPOINT_DISABLE", "1"),
    ("AWS_EC2_METADATA_DISABLED", "true"),
    ("ARM_PROVIDER_ENHANCED_VALIDATION", "false"),
    ("ARM_USE_MSI", "false"),
    ("ARM_USE_CLI", "false"),
];

/// The pinned version of one of [`PROVIDERS`].
pub fn provider_version(name: &str) -> &'static str {
    match PROVIDERS.iter().find(|(known, _)| *known == name) {
        Some((_, version)) => version,
        None => panic!("the provider `{name}` is not pinned in iac_test_support::PROVIDERS"),
    }
}

/// Which program evaluates a configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// OpenTofu.
    Tofu,
    /// Terraform.
    Terraform,
}

impl Engine {
    /// Both engines.
    pub const ALL: [Self; 2] = [Self::Tofu, Self::Terraform];

    /// The engine's executable, installed if need be. `IAC_TEST_TOFU` and `IAC_TEST_TERRAFORM` name
    /// other versions.
    pub fn binary(self) -> PathBuf {
        let (name, variable, pinned) = match self {
            Self::Tofu => ("opentofu", "IAC_TEST_TOFU", "1.11.5"),
            Self::Terraform => ("terraform", "IAC_TEST_TERRAFORM", "1.15.5"),
        };
        let version = std::env::var(variable).unwrap_or_else(|_| pinned.to_owned());
        let package = &format!("{name}={version}");
        install(&[package]).join("bin").join(self.to_string())
    }

    /// The environment in which the engine finds these providers, such as `["local"]`, and no
    /// others. It reaches no registry.
    pub fn env(self, providers: &[&str]) -> Vec<(String, OsString)> {
        let offline = OFFLINE.iter().map(|&(k, v)| (k.to_owned(), v.into()));
        let config = ("TF_CLI_CONFIG_FILE".to_owned(), mirror(providers).into());
        offline.chain([config]).collect()
    }

    /// The executable with [`Engine::env`] set.
    pub fn command(self, providers: &[&str]) -> Command {
        let mut command = Command::new(self.binary());
        command.envs(self.env(providers));
        command
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tofu => "tofu",
            Self::Terraform => "terraform",
        })
    }
}

/// The CLI configuration of a mirror. Each set of providers has its own, so that a test cannot
/// depend on what another one installed.
fn mirror(providers: &[&str]) -> PathBuf {
    let mut pins: Vec<_> = providers
        .iter()
        .map(|&name| (name, provider_version(name)))
        .collect();
    pins.sort_unstable();
    pins.dedup();
    let prefixes: Vec<_> = pins
        .iter()
        .map(|(name, version)| install(&[&format!("terraform-provider-{name}={version}")]))
        .collect();
    let name = pins
        .iter()
        .fold("providers".to_owned(), |all, (name, version)| {
            format!("{all}+{name}-{version}")
        });
    let folder = cached(&name, |folder| {
        let plugins = folder.join("plugins");
        fs::create_dir_all(&plugins).expect("create the mirror");
        for ((name, version), prefix) in pins.iter().zip(&prefixes) {
            link_provider(prefix, &plugins, &format!("{name}/{version}"))
                .unwrap_or_else(|error| panic!("cannot mirror {name}: {error}"));
        }
        let config = format!(
            "provider_installation {{\n  filesystem_mirror {{\n    path = {plugins:?}\n  }}\n}}\n"
        );
        fs::write(folder.join("cli.tfrc"), config).expect("write the mirror's configuration");
    });
    folder.join("cli.tfrc")
}

/// The engines follow a link only at the platform's level, and each has its own default host.
/// Under the namespace `example`, a provider is one that has no bundled crate.
fn link_provider(prefix: &Path, plugins: &Path, release: &str) -> std::io::Result<()> {
    let installed = prefix
        .join("plugins/registry.terraform.io/hashicorp")
        .join(release);
    let hosts = ["registry.terraform.io", "registry.opentofu.org"].map(|it| plugins.join(it));
    for namespace in hosts
        .iter()
        .flat_map(|it| [it.join("hashicorp"), it.join("example")])
    {
        let mirrored = namespace.join(release);
        fs::create_dir_all(&mirrored)?;
        for platform in fs::read_dir(&installed)? {
            let platform = platform?;
            std::os::unix::fs::symlink(platform.path(), mirrored.join(platform.file_name()))?;
        }
    }
    Ok(())
}
