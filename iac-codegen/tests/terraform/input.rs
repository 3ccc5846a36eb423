//! Schema files as people save them.

use iac_codegen::ProviderGenerator;

use crate::{ODD, odd, utf16};

fn error(bytes: &[u8]) -> String {
    let files = ProviderGenerator::from_schema(bytes).and_then(|odd| odd.generate());
    files.unwrap_err().to_string()
}

#[test]
fn every_encoding_reads_the_same() {
    let clean = odd().generate().unwrap();
    let windows = format!("\u{feff}{}", ODD.replace('\n', "\r\n"));
    for bytes in [
        windows.clone().into_bytes(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(ODD, u16::to_le_bytes),
    ] {
        let generator = ProviderGenerator::from_schema(&bytes).unwrap();
        assert!(generator.generate().unwrap() == clean);
    }
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    for whole in [ODD.as_bytes(), &utf16(ODD, u16::to_le_bytes)] {
        for end in (2..whole.len() - 4).step_by(97) {
            let error = error(&whole[..end]);
            assert!(error.contains("truncated"), "at {end}: {error}");
        }
    }
}

#[test]
fn a_wrong_file_is_named_for_what_it_is() {
    let newer = ODD.replace("\"1.0\"", "\"2.0\"");
    let unknown_type = ODD.replace("\"dynamic\"", "\"quantum\"");
    let unknown_mode = ODD.replace("\"group\"", "\"heap\"");
    for (bytes, cause) in [
        (&b""[..], "the schema is empty"),
        (b"Error: Inconsistent dependency lock file", "not JSON"),
        (br#"{"format_version":"1.0"}"#, "run `tofu init`"),
        (br#"{"version":4,"resources":[]}"#, "no `provider_schemas`"),
        (b"[1]", "not the output of `tofu providers schema -json`"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"{\n\"caf\xe9\": 1}", "line 2 is neither UTF-8 nor UTF-16"),
        (newer.as_bytes(), "format version 2.0"),
        (
            unknown_type.as_bytes(),
            "odd_nesting: anything: \"quantum\"",
        ),
        (unknown_mode.as_bytes(), "unknown variant `heap`"),
    ] {
        let error = error(bytes);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn one_of_several_providers_must_be_chosen() {
    let schema = br#"{"provider_schemas": {
        "registry.terraform.io/hashicorp/google-beta": {"resource_schemas": {"google_project": {}}},
        "registry.example.com/team/dns": {}
    }}"#;
    assert!(error(schema).contains("registry.example.com/team/dns, hashicorp/google-beta"));
    let choose = |name| {
        let generator = ProviderGenerator::from_schema(schema).unwrap();
        generator.provider(name).generate()
    };
    let google = choose("hashicorp/google-beta").unwrap();
    crate::assert_has(&google, "project.rs", &["pub struct Project {}"]);
    let private = [r#"source = "registry.example.com/team/dns""#];
    crate::assert_has(&choose("dns").unwrap(), "provider.rs", &private);
    assert!(choose("beta").unwrap_err().to_string().contains("`beta`"));
}
