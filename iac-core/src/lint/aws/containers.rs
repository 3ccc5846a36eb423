//! ECS container definitions. The provider drops the keys that it does not know, without a word.

use super::{Place, one_or_more};
use crate::evaluate::Data;
use crate::lint::Linter;

const CONTAINER: &str = "command cpu credentialSpecs dependsOn disableNetworking dnsSearchDomains dnsServers \
    dockerLabels dockerSecurityOptions entryPoint environment environmentFiles essential extraHosts \
    firelensConfiguration healthCheck hostname image interactive links linuxParameters logConfiguration memory \
    memoryReservation mountPoints name portMappings privileged pseudoTerminal readonlyRootFilesystem \
    repositoryCredentials resourceRequirements restartPolicy secrets startTimeout stopTimeout systemControls \
    ulimits user versionConsistency volumesFrom workingDirectory";

/// The keys of the objects directly inside a container.
const PARTS: &[(&str, &str)] = &[
    ("dependsOn", "condition containerName"),
    ("environment", "name value"),
    ("environmentFiles", "type value"),
    ("extraHosts", "hostname ipAddress"),
    ("firelensConfiguration", "options type"),
    (
        "healthCheck",
        "command interval retries startPeriod timeout",
    ),
    (
        "linuxParameters",
        "capabilities devices initProcessEnabled maxSwap sharedMemorySize swappiness tmpfs",
    ),
    ("logConfiguration", "logDriver options secretOptions"),
    ("mountPoints", "containerPath readOnly sourceVolume"),
    (
        "portMappings",
        "appProtocol containerPort containerPortRange hostPort name protocol",
    ),
    ("repositoryCredentials", "credentialsParameter"),
    ("resourceRequirements", "type value"),
    (
        "restartPolicy",
        "enabled ignoredExitCodes restartAttemptPeriod",
    ),
    ("secrets", "name valueFrom"),
    ("systemControls", "namespace value"),
    ("ulimits", "hardLimit name softLimit"),
    ("volumesFrom", "readOnly sourceContainer"),
];

impl Linter<'_> {
    pub(super) fn containers(&mut self, document: &Data, place: Place) {
        let is_same = str::eq_ignore_ascii_case;
        for container in document.items().unwrap_or_default() {
            self.keys(container, CONTAINER, "a container", is_same, place);
            for (key, value) in container.entries().into_iter().flatten() {
                if let Some((name, known)) = PARTS.iter().find(|it| is_same(it.0, key)) {
                    for part in one_or_more(value) {
                        self.keys(
                            part,
                            known,
                            &format!("a container's `{name}`"),
                            is_same,
                            place,
                        );
                    }
                }
            }
        }
    }
}
