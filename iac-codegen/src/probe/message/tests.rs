//! The messages are those of aws 6.46, azurerm 4.74 and tls 4.3.

use super::*;

fn complaint(text: &str) -> (String, Complaint) {
    match read(&without_set_keys(text)) {
        Message::Value(path, complaint) => (path, complaint),
        other => panic!("{other:?} from {text}"),
    }
}

fn strings(values: &[&str]) -> Vec<String> {
    values.iter().map(|it| (*it).to_owned()).collect()
}

#[test]
fn each_library_states_its_rules() {
    let listed = |values: &[&str]| Complaint::OneOf(strings(values));
    let between = |min, max| Bounds::new(Some(min), Some(max));
    for (text, path, expected) in [
        (
            r#"expected engine to be one of ["valkey" "redis"], got "#,
            "engine",
            listed(&["redis", "valkey"]),
        ),
        (
            "expected spec.0.priority to be in the range (0 - 1000), got 1900001200",
            "spec.priority",
            Complaint::Range(between(0.0, 1000.0)),
        ),
        (
            "expected precision_recall_trade_off to be at most (1.000000), got 9606.500000",
            "precision_recall_trade_off",
            Complaint::Range(Bounds::new(None, Some(1.0))),
        ),
        (
            "expected length of analyzer_name to be in the range (1 - 255), got ",
            "analyzer_name",
            Complaint::Length(between(1.0, 255.0)),
        ),
        (
            "Attribute must be a whole number, got 8584.5",
            "",
            Complaint::Whole,
        ),
        (
            r#""credential_arn" (zq7x) is an invalid ARN: arn: invalid prefix"#,
            "credential_arn",
            Complaint::Format(Format::Arn),
        ),
        (
            r#""zq7x" is not a valid CIDR block: invalid CIDR address: zq7x"#,
            "",
            Complaint::Format(Format::Cidr),
        ),
        (
            "Attribute packet_size value must be between 56 and 8500, got: 1900013520",
            "packet_size",
            Complaint::Range(between(56.0, 8500.0)),
        ),
        (
            "The provided value does not match any valid values.\n\nPath: type\n\
             Given Value: zq6x\nValid Values: [AWS_SERVICE AWS_TAGS ]",
            "type",
            listed(&["AWS_SERVICE", "AWS_TAGS"]),
        ),
        (
            r#"Attribute allowed_uses[Value("zq1x")] value must be one of: ["any_extended" "cert_signing"], got: "zq1x""#,
            "allowed_uses",
            listed(&["any_extended", "cert_signing"]),
        ),
    ] {
        assert_eq!(complaint(text), (path.to_owned(), expected), "{text}");
    }
}

#[test]
fn a_providers_own_prose_is_no_rule() {
    for text in [
        "expected suspend to be one of '', 'true', or 'false', got 'zq4x'",
        r#""health_check.0.port" must be a valid port number (1-65536) or "traffic-port""#,
        "invalid value for artifact_store_uri (must be HTTPS or Amazon S3 URI)",
        "expected block_size to be divisible by 512, got: 1900005857",
        r#"cannot parse "target_resource_id" as a resource id: cannot parse Azure ID"#,
    ] {
        assert_eq!(complaint(text).1, Complaint::Other, "{text}");
    }
}

#[test]
fn combinations_name_their_members() {
    for (text, expected) in [
        (
            r#""configuration.0.internal_access": conflicts with configuration.0.unused_access"#,
            Message::Conflict(
                "configuration.internal_access".into(),
                "configuration.unused_access".into(),
            ),
        ),
        (
            r#"Attribute "content" cannot be specified when "verify_chain" is specified"#,
            Message::Conflict("verify_chain".into(), "content".into()),
        ),
        (
            r#""data": only one of `data,uri` can be specified, but `data,uri` were specified."#,
            Message::Group("data".into(), strings(&["data", "uri"])),
        ),
        (
            "2 attributes specified when one (and only one) of \
             [definition[0].content.<.content,definition[0].content.<.s3_location] is required",
            Message::Group(
                "definition.content".into(),
                strings(&["definition.content", "definition.s3_location"]),
            ),
        ),
        (
            r#""s3_key": all of `s3_bucket,s3_key` must be specified"#,
            Message::Needs("s3_key".into(), strings(&["s3_bucket", "s3_key"])),
        ),
    ] {
        assert_eq!(read(text), expected);
    }
}

#[test]
fn an_azure_id_has_the_kind_of_its_template() {
    let text = "parsing \"zq9x\": parsing the Subnet ID: the number of segments didn't match\n\n\
        Expected a Subnet ID that matched (containing 10 segments):\n\n\
        > /subscriptions/12345678-1234-9876-4563-123456789012/resourceGroups/example-resource-group\
        /providers/Microsoft.Network/virtualNetworks/virtualNetworksValue/subnets/subnetValue\n\n\
        However this value was provided (which was parsed into 0 segments):\n\n> zq9x\n";
    let (_, Complaint::Id(template)) = complaint(text) else {
        panic!("no template");
    };
    assert_eq!(template.kind, "Microsoft.Network/virtualNetworks/subnets");
}
