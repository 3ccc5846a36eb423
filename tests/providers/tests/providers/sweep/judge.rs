//! Who says whether a configuration has the right structure.

use std::fs;
use std::path::Path;

use iac_hcl::Body;
use iac_test_support::{Engine, Runner};
use serde_json::Value;

use super::sample::entries;
use super::{KINDS, TOO_SLOW, UNVALIDATED};

/// What the engine and the plugin SDKs say of an unknown or missing argument or block, or of a
/// wrong type. Anything else is about a made-up value.
const STRUCTURAL: &[&str] = &[
    "Unsupported ",
    "Missing required argument",
    "Missing Configuration for Required Attribute",
    "Insufficient ",
    "Too many ",
    "Duplicate ",
    "Incorrect attribute value type",
    "Invalid or unknown key",
    "Invalid resource type",
    "Invalid data source",
    "Invalid ephemeral resource",
    "Value for unconfigurable attribute",
    "Invalid Configuration for Read-Only Attribute",
];

/// Rules that no schema shows.
const EXCUSED: &[&str] = &[
    // aws_default_subnet wants an argument that it does not have.
    "all of `customer_owned_ipv4_pool,map_customer_owned_ip_on_launch,outpost_arn`",
    // Read-only keys of object attributes, in azurerm_automation_runbook and _virtual_network.
    "a value for \"job_schedule.0.job_schedule_id\"",
    "a value for \"subnet.0.id\"",
];

/// Proves that validation got as far as the schemas, and that its complaints are noticed here.
const CANARY: &str = "no_such_argument";

pub fn by_provider(provider: &str, schema: &Value, folder: &Path) {
    let hcl = fs::read_to_string(folder.join("main.tf")).unwrap();
    split(&hcl, schema, folder);
    let (_, resource) = hcl.split_once("\nresource ").unwrap();
    let resource = resource.split(' ').next().unwrap();
    let canary = format!("resource {resource} \"canary\" {{\n  {CANARY} = 1\n}}\n");
    fs::write(folder.join("canary.tf"), canary).unwrap();

    let runner = Runner::new(Engine::Tofu, folder, &[provider]);
    let report = runner.init().raw(&["validate", "-json"]).json();
    let diagnostics = report["diagnostics"].as_array().unwrap();
    let text = |d: &Value, key: &str| d[key].as_str().unwrap_or_default().to_owned();
    let (mut faults, mut canary_seen) = (Vec::new(), false);
    for diagnostic in diagnostics.iter().filter(|d| d["severity"] == "error") {
        let (summary, detail) = (text(diagnostic, "summary"), text(diagnostic, "detail"));
        // A provider that crashed has not judged the types that came after.
        let crashed = summary.starts_with("Plugin ") || summary == "Request cancelled";
        let structural = STRUCTURAL.iter().any(|start| summary.starts_with(start));
        if !crashed && (!structural || EXCUSED.iter().any(|text| detail.contains(text))) {
            continue;
        }
        if diagnostic["range"]["filename"] == "canary.tf" {
            canary_seen |= detail.contains(CANARY);
        } else {
            let place = text(&diagnostic["snippet"], "context");
            let code = text(&diagnostic["snippet"], "code");
            faults.push(format!("{place}: {}: {summary}: {detail}", code.trim()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(canary_seen, "the planted mistake was not reported");
}

/// One file a block, since the engine parses a whole file again for each complaint about it.
fn split(hcl: &str, schema: &Value, folder: &Path) {
    fs::remove_file(folder.join("main.tf")).unwrap();
    let too_slow = format!("resource {TOO_SLOW:?} {UNVALIDATED:?} ");
    for (number, block) in hcl.split_inclusive("\n}\n").enumerate() {
        if block.trim_start().starts_with(&too_slow) {
            assert_eq!(by_schema(schema, block), 1);
        } else {
            fs::write(folder.join(format!("{number}.tf")), block).unwrap();
        }
    }
}

/// Checks each provider, resource and data source in `hcl`, and counts all but the providers.
pub fn by_schema(schema: &Value, hcl: &str) -> usize {
    let body = iac_hcl::parse_body(hcl).unwrap();
    for block in body.blocks_of("provider") {
        conforms(&block.body, &schema["provider"]["block"], "provider");
    }
    let mut count = 0;
    for (kind, key, _) in KINDS {
        for block in body.blocks_of(kind) {
            let name = block.labels[0].as_str();
            conforms(&block.body, &schema[key][name]["block"], name);
            count += 1;
        }
    }
    count
}

fn conforms(body: &Body, schema: &Value, path: &str) {
    assert!(schema.is_object(), "{path} is not a block");
    for attribute in &body.attributes {
        let name = attribute.name.as_str();
        let known = &schema["attributes"][name];
        let settable = known["required"] == true || known["optional"] == true;
        assert!(settable, "{path}.{name} is not an argument");
    }
    for (name, attribute) in entries(&schema["attributes"]) {
        let missing = attribute["required"] == true && body.get(name).is_none();
        assert!(!missing, "{path}.{name} is missing");
    }
    for block in &body.blocks {
        let name = block.kind.as_str();
        let nested = &schema["block_types"][name]["block"];
        conforms(&block.body, nested, &format!("{path}.{name}"));
    }
    for (name, nested) in entries(&schema["block_types"]) {
        let bound = |key: &str| nested[key].as_u64().filter(|&n| n > 0);
        let allowed = bound("min_items").unwrap_or(0)..=bound("max_items").unwrap_or(u64::MAX);
        let count = body.blocks_of(name).count() as u64;
        assert!(allowed.contains(&count), "{path} has {count} of {name}");
    }
}
