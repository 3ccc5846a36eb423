//! Fills every type in `TYPES` from `samples.json`, and writes the stack in both formats.

use iac_core::prelude::*;
use serde_json::Value;

type Add = fn(&Scope, &str, &Value) -> iac_core::Result<()>;

fn add<T>(scope: &Scope, id: &str, sample: &Value) -> iac_core::Result<()>
where
    T: iac_core::Resource + iac_core::Value<Type = T, State: iac_core::Complete>,
{
    scope.add(id, iac_core::from_json::<T>(sample)?);
    Ok(())
}

include!("types.rs");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let samples: Value = serde_json::from_slice(&std::fs::read("samples.json")?)?;
    let app = App::new();
    let stack = app.stack("sweep");
    configure(&stack);
    for (kind, name, add) in TYPES {
        for (id, sample) in samples[kind][name].as_object().ok_or(*name)? {
            add(&stack, id, sample).map_err(|error| format!("{kind}.{name}: {error}"))?;
        }
    }
    std::fs::create_dir_all("hcl")?;
    std::fs::write("hcl/main.tf", stack.to_hcl()?)?;
    std::fs::write("sweep.json", stack.to_json()?)?;
    Ok(())
}
