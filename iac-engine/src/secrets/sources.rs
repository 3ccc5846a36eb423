//! The secrets that are known before the engine runs. Plans and states teach their own.

use std::{env, fs};

use crate::Project;
use crate::process::variables::Given;

/// How the names of the environment variables end that providers and backends take credentials from.
const CREDENTIALS: [&str; 10] = [
    "SECRET",
    "PASSWORD",
    "PASSPHRASE",
    "TOKEN",
    "SECRET_KEY",
    "ACCESS_KEY",
    "API_KEY",
    "PRIVATE_KEY",
    "KEY_DATA",
    "GOOGLE_CREDENTIALS",
];
/// A shorter value is more likely a switch or a placeholder.
const SHORTEST_CREDENTIAL: usize = 8;

impl Project {
    /// A configuration that cannot be read now is reported when the engine needs it.
    pub(crate) fn learn_literal_secrets(&self) {
        for entry in self.manifest.stacks.iter().chain(&self.manifest.modules) {
            let file = entry.folder(self.root()).join(&entry.file);
            let literals = entry.literal_secrets(&fs::read_to_string(file).unwrap_or_default());
            literals.iter().for_each(|it| self.secrets.learn_text(it));
        }
    }

    pub(crate) fn learn_given_secrets(self) -> Self {
        for stack in self.all_stacks() {
            let (declared, values) = (stack.entry.variables.iter(), stack.variables_at_hand());
            for variable in declared.filter(|variable| variable.sensitive || variable.ephemeral) {
                let inherited = self.env_var(&format!("TF_VAR_{}", variable.name));
                let inherited = inherited.map(Given::Text);
                for given in inherited.iter().chain(values.get(&variable.name)) {
                    self.secrets.learn(&given.strings());
                }
            }
        }
        for (name, value) in env::vars_os().chain(self.env.iter().cloned()) {
            if let (Some(name), Some(value)) = (name.to_str(), value.to_str())
                && is_credential(name)
                && value.len() >= SHORTEST_CREDENTIAL
            {
                self.secrets.learn_text(value);
            }
        }
        self
    }
}

/// Whether an environment variable or a setting of this name holds a credential.
pub(crate) fn is_credential(name: &str) -> bool {
    let name = name.to_uppercase();
    name.starts_with("TF_TOKEN_") || CREDENTIALS.iter().any(|ending| name.ends_with(ending))
}
