//! The differences that fail the proof.

use crate::{POD, SETTINGS, assert_refused, differences};

#[test]
fn each_difference_has_its_line() {
    for (old, new, expected) in [
        (
            "name: web",
            "name: db",
            r#"6: Pod b/a: `spec.containers[0].name` is "web", and "db" in the program"#,
        ),
        (
            "      args: [one, two]\n",
            "",
            "7: Pod b/a: the program lacks `spec.containers[0].args`",
        ),
        (
            "one, two",
            "one",
            "7: Pod b/a: the program lacks `spec.containers[0].args[1]`",
        ),
        (
            "one, two",
            "one, two, three",
            "7: Pod b/a: only the program has `spec.containers[0].args[2]`",
        ),
        (
            "spec:",
            "spec:\n  hostPID: true",
            "4: Pod b/a: only the program has `spec.hostPID`",
        ),
        (
            "0.5",
            "501m",
            r#"10: Pod b/a: `spec.containers[0].resources.limits.cpu` is 0.5, and "501m" in the program"#,
        ),
        (
            "{port: 80}",
            "{port: '80'}",
            r#"12: Pod b/a: `spec.containers[0].livenessProbe.tcpSocket.port` is 80, and "80" in the program"#,
        ),
        (
            "v1",
            "v2",
            "1: Pod b/a: `apiVersion` is v1, and v2 in the program",
        ),
        (POD, "", "1: Pod b/a: the program lacks it"),
        (
            POD,
            &format!("{POD}---\n{POD}"),
            "0: Pod b/a: only the program has it",
        ),
    ] {
        assert_eq!(differences(POD, &POD.replace(old, new)), [expected]);
    }
    assert_eq!(
        differences(POD, &POD.replace("one, two", "two, one")).len(),
        2
    );
}

#[test]
fn only_a_quantity_may_change_its_spelling() {
    let respelt = POD.replace("0.5", "500m").replace("1.5Gi", "1536Mi");
    assert_eq!(differences(POD, &respelt), [""; 0]);
    let data = |value| format!("{SETTINGS}data: {{size: {value}}}");
    assert_eq!(differences(&data("1.5Gi"), &data("1536Mi")).len(), 1);
}

#[test]
fn no_message_shows_a_secret() {
    let secret = |value| {
        format!(
            "{}stringData: {{key: {value}}}",
            SETTINGS.replace("ConfigMap", "Secret")
        )
    };
    let expected = "4: Secret b/a: `stringData.key` differs in the program";
    assert_eq!(differences(&secret("old"), &secret("new")), [expected]);
    assert_refused(
        &secret("1234"),
        "reads it as something else; put it in quotes",
    );
}
