//! What a schema becomes.

use std::process::Command;

use iac_codegen::ProviderGenerator;
use serde_json::json;

use crate::{ODD, assert_has, odd};

#[test]
fn every_nesting_has_its_type() {
    let fields = [
        "#[tf(required, object)] pub many: Vec<Many>",
        "#[tf(object)] pub one: Option<One>",
        "#[tf(object)] pub distinct: Option<Set<Distinct>>",
        "#[tf(object)] pub by_name: Option<Map<ByName>>",
        "#[tf(computed, object)] pub found: Vec<Found>",
        "#[tf(object)] pub grid: Option<Vec<Vec<Grid>>>",
        "pub pair: Option<Any>",
        "pub anything: Option<Any>",
        "#[tf(sensitive, write_only)] pub token: Option<String>",
        "#[tf(block)] pub single: Option<Single>",
        "#[tf(block)] pub group: Option<Group>",
        "#[tf(required, block, list)] pub first: First",
        "#[tf(block, set)] pub only: Option<Only>",
        "#[tf(required, block, min_items = 2, max_items = 3)] pub ordered: Vec<Ordered>",
        "#[tf(block, set)] pub unordered: Vec<Unordered>",
        "#[tf(block)] pub labelled: Map<Labelled>",
        "#[tf(computed)] pub id: String",
    ];
    let files = odd().generate().unwrap();
    assert_has(&files, "nesting.rs", &fields);
    assert_has(&files, "data/image.rs", &["pub id: Option<String>"]);
}

#[test]
fn equal_shapes_share_a_struct_and_keep_their_names() {
    let files = odd().generate().unwrap();
    let items = [
        "pub use self::{Left as Right, LeftBuilder as RightBuilder, LeftHandle as RightHandle};",
        "pub use left as right;",
    ];
    assert_has(&files, "paths.rs", &items);
    assert_has(&files, "paths.rs", &["pub struct AB ", "pub struct B "]);
}

/// A provider whose resources each have the chains of blocks that are given for it.
fn with_blocks(resources: &[(&str, &str)]) -> ProviderGenerator {
    let resources = resources.iter().map(|(name, paths)| {
        let mut resource = json!({});
        for path in paths.split(' ') {
            let innermost = path.split('.').fold(&mut resource, |outer, name| {
                let block = &mut outer["block"]["block_types"][name];
                block["nesting_mode"] = json!("single");
                block
            });
            innermost["block"]["attributes"]["create"] =
                json!({ "type": "string", "optional": true });
        }
        (format!("odd_{name}"), resource)
    });
    let provider = json!({ "resource_schemas": resources.collect::<serde_json::Map<_, _>>() });
    let schema =
        json!({ "format_version": "1.0", "provider_schemas": { "example/odd": provider } });
    ProviderGenerator::from_schema(schema.to_string().as_bytes()).unwrap()
}

#[test]
fn types_share_a_block_of_the_same_name_and_shape() {
    let resources = [("a", "rule.port"), ("b", "rule.port"), ("c", "law.door")];
    let files = with_blocks(&resources).generate().unwrap();
    let shared = [
        "pub use super::a::{Rule, RuleBuilder, RuleHandle};",
        "pub use super::a::rule;",
    ];
    assert_has(&files, "b.rs", &shared);
    assert_has(&files, "c.rs", &["pub struct Law ", "pub struct Door "]);

    let alone = with_blocks(&resources).types(["odd_b"]).generate().unwrap();
    assert_has(&alone, "b.rs", &["pub struct Rule ", "pub struct Port "]);
}

#[test]
fn a_shared_block_has_names_for_four_levels_wherever_it_is() {
    let resources = [("a", "w.x.y.rule.to.port"), ("b", "rule.to.port")];
    let files = with_blocks(&resources).generate().unwrap();
    let named = [
        "pub struct Rule ",
        "pub mod rule {",
        "pub mod to {",
        "{Port, PortBuilder,",
    ];
    assert_has(&files, "b.rs", &named);
}

#[test]
fn equal_blocks_of_one_type_stay_one_struct_beside_shared_ones() {
    let resources = [
        ("a", "rule.port"),
        ("b", "rule.port zone.door"),
        ("c", "door rule.port"),
    ];
    let files = with_blocks(&resources).generate().unwrap();
    assert_has(
        &files,
        "b.rs",
        &["super::super::a::rule::{", "Port as Door,"],
    );
    assert_has(
        &files,
        "c.rs",
        &["pub struct Door ", "pub use super::{Door as Port,"],
    );
}

#[test]
fn no_type_needs_another_types_feature() {
    let resources = [
        ("a", "rule"),
        ("b", "rule"),
        ("c", "timeouts"),
        ("d", "timeouts"),
    ];
    let feature = |name: &str| {
        Some(if matches!(name, "odd_a" | "odd_c") {
            "one"
        } else {
            "two"
        })
    };
    let files = with_blocks(&resources)
        .features(feature)
        .generate()
        .unwrap();
    assert_has(&files, "b.rs", &["pub struct Rule "]);
    assert_has(&files, "mod.rs", &["; mod timeouts;"]);
    for file in ["c.rs", "d.rs"] {
        assert_has(
            &files,
            file,
            &["pub use super::timeouts::create::{Timeouts,"],
        );
    }
}

#[test]
fn a_new_type_renames_no_other() {
    let older = ODD.replace("\"odd_image\"", "\"odd_photo\"");
    let older = older.replace("\"image\"", "\"photo\"");
    let older = ProviderGenerator::from_schema(older.as_bytes()).unwrap();
    for files in [older.generate().unwrap(), odd().generate().unwrap()] {
        assert_has(&files, "mod.rs", &["pub use image_builder::{ImageBuilder,"]);
        assert_has(
            &files,
            "names.rs",
            &["image_builder: Option<ImageBuilder_>"],
        );
    }
}

#[test]
fn a_subset_has_only_what_was_chosen() {
    let paths = |types: &[&str]| {
        let files = odd().types(types.iter().copied()).generate().unwrap();
        let paths = files.iter().map(|(path, _)| path);
        let always = ["mod.rs", "provider.rs", "func.rs", "data/mod.rs"];
        let paths: Vec<_> = paths.filter(|path| !always.contains(path)).collect();
        paths.join(" ")
    };
    assert_eq!(paths(&["odd_image"]), "data/image.rs image.rs");
    assert_eq!(paths(&["data.odd_image"]), "data/image.rs");
    assert_eq!(paths(&["resource.odd_im*"]), "image.rs image_builder.rs");
    assert_eq!(
        odd()
            .types(["odd_imgae"])
            .generate()
            .unwrap_err()
            .to_string(),
        "example/odd has no type `odd_imgae`; the nearest is `odd_image`"
    );
}

#[test]
fn descriptions_can_be_left_out() {
    assert_has(&odd().generate().unwrap(), "type.rs", &["An old type."]);
    let bare = odd().descriptions(false).generate().unwrap();
    for (path, text) in bare.iter() {
        assert!(!text.contains("An old") && !text.contains("Déjà"), "{path}");
    }
}

#[test]
fn a_version_becomes_a_constraint_and_a_link() {
    for (version, constraint, page) in [
        ("6.46.0", "~> 6.46", "6.46.0"),
        ("0.14.1", "~> 0.14.1", "0.14.1"),
        (">= 2", ">= 2", "latest"),
    ] {
        let files = odd().version(version).generate().unwrap();
        assert_has(
            &files,
            "provider.rs",
            &[&format!("version = {constraint:?}")],
        );
        let link = format!("/example/odd/{page}/docs/data-sources/image)");
        assert_has(&files, "data/image.rs", &[&link]);
    }
}

#[test]
fn rustfmt_changes_nothing_at_any_length_of_name() {
    let folder = tempfile::tempdir().unwrap();
    let mut rustfmt = Command::new("rustfmt");
    rustfmt.args(["--edition", "2024", "--check"]);
    for length in 0..40 {
        let long = format!("image{}", "s".repeat(length));
        let schema = ODD.replace("image", &long).replace("grid", &long);
        let generator = ProviderGenerator::from_schema(schema.as_bytes()).unwrap();
        let path = folder.path().join(long);
        generator.generate().unwrap().write_to(&path).unwrap();
        rustfmt.arg(path.join("mod.rs"));
    }
    let output = rustfmt.output().unwrap();
    let differences = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{differences}");
}
