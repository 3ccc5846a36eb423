//! Writing harms nothing that was not generated from the same input.

use std::fs;

use iac_codegen::ModuleGenerator;

use crate::odd;

#[test]
fn a_file_in_the_way_stops_everything() {
    let folder = tempfile::tempdir().unwrap();
    let mine = folder.path().join("type.rs");
    fs::write(&mine, "// mine").unwrap();
    let error = odd().generate().unwrap().write_to(&folder).unwrap_err();
    assert!(error.to_string().contains("type.rs was not generated"));
    assert_eq!(fs::read_to_string(mine).unwrap(), "// mine");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn only_stale_files_of_the_same_input_are_removed() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path| folder.path().join(path);
    odd().generate().unwrap().write_to(&folder).unwrap();
    let module = ModuleGenerator::from_folder("tests/terraform/fixtures/network").unwrap();
    module.generate().unwrap().write_to(at("network")).unwrap();
    fs::write(at("mine.rs"), "").unwrap();
    let modified = || fs::metadata(at("paths.rs")).unwrap().modified().unwrap();
    let before = modified();

    let fewer = odd().types(["odd_paths"]).generate().unwrap();
    assert!(
        fewer
            .differences(&folder)
            .unwrap()
            .contains(&at("names.rs"))
    );
    fewer.write_to(&folder).unwrap();
    assert!(fewer.differences(&folder).unwrap().is_empty());
    assert!(!at("names.rs").exists() && !at("data/image.rs").exists());
    assert!(at("mine.rs").exists() && at("network/mod.rs").exists());
    assert_eq!(modified(), before);
}
