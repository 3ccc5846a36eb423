//! The schemas of the pinned providers.

use std::fs;

use crate::install::cached;
use crate::{Engine, Runner, provider_version};

/// What `tofu providers schema -json` prints for one of [`PROVIDERS`](crate::PROVIDERS).
pub fn provider_schema(name: &str) -> Vec<u8> {
    provider_schema_by(Engine::Tofu, name)
}

/// The same from either engine.
pub fn provider_schema_by(engine: Engine, name: &str) -> Vec<u8> {
    let version = provider_version(name);
    let folder = cached(&format!("schema-{engine}-{name}-{version}"), |folder| {
        let config = serde_json::json!({
            "terraform": { "required_providers": { name: { "source": format!("hashicorp/{name}") } } }
        });
        fs::create_dir_all(folder).expect("create a folder for the schema");
        fs::write(folder.join("main.tf.json"), config.to_string()).expect("write a configuration");
        let runner = Runner::new(engine, folder, &[name]);
        let schema = runner.init().raw(&["providers", "schema", "-json"]);
        fs::write(folder.join("schema.json"), schema.success().stdout).expect("keep the schema");
    });
    fs::read(folder.join("schema.json")).expect("read the schema")
}
