//! Ports that a security group opens to the whole internet.

use std::ops::RangeInclusive;

use iac_core::Known;

use super::probe::{Check, Place, Probe, when};
use super::subject::{Questions, Subject};

pub(super) const CHECKS: &[Check] = &[
    Check {
        code: "open-admin-port",
        remedy: "allow only your own address ranges, or connect through Session Manager",
        probes: &[Probe {
            places: INGRESS,
            test: |it| open_service(it, ADMIN_PORTS),
        }],
    },
    Check {
        code: "open-database-port",
        remedy: "allow only the security groups of its clients",
        probes: &[Probe {
            places: INGRESS,
            test: |it| open_service(it, DATABASE_PORTS),
        }],
    },
    Check {
        code: "open-all-ports",
        remedy: "open only the ports that serve the public",
        probes: &[Probe {
            places: INGRESS,
            test: |it| {
                let is_open = openings(it).iter().any(|it| matches!(it, Opening::All));
                when(is_open, "every port is open to the whole internet")
            },
        }],
    },
];

const INGRESS: &[Place] = &[
    ("aws_default_security_group", "ingress"),
    ("aws_security_group", "ingress"),
    ("aws_security_group_rule", "cidr_blocks"),
    ("aws_security_group_rule", "ipv6_cidr_blocks"),
    ("aws_vpc_security_group_ingress_rule", "cidr_ipv4"),
    ("aws_vpc_security_group_ingress_rule", "cidr_ipv6"),
];

const ADMIN_PORTS: &[(i64, &str)] = &[
    (22, "SSH"),
    (23, "Telnet"),
    (445, "SMB"),
    (2375, "Docker"),
    (2376, "Docker"),
    (3389, "RDP"),
    (5900, "VNC"),
    (5985, "WinRM"),
    (5986, "WinRM"),
    (10250, "kubelet"),
];

const DATABASE_PORTS: &[(i64, &str)] = &[
    (1433, "SQL Server"),
    (1521, "Oracle"),
    (2049, "NFS"),
    (2379, "etcd"),
    (3306, "MySQL"),
    (5432, "PostgreSQL"),
    (5439, "Redshift"),
    (6379, "Redis"),
    (8182, "Neptune"),
    (9042, "Cassandra"),
    (9200, "Elasticsearch"),
    (11211, "Memcached"),
    (27017, "MongoDB"),
];

enum Opening {
    All,
    Tcp(RangeInclusive<i64>),
}

fn open_service(subject: &Subject, services: &[(i64, &str)]) -> Option<String> {
    let openings = openings(subject);
    let is_open = |port| {
        let mut openings = openings.iter();
        openings.any(|it| matches!(it, Opening::Tcp(ports) if ports.contains(port)))
    };
    let (port, name) = services.iter().find(|it| is_open(&it.0))?;
    Some(format!(
        "port {port} ({name}) is open to the whole internet"
    ))
}

fn openings(subject: &Subject) -> Vec<Opening> {
    if subject.argument == "ingress" {
        let is_public = |rule: &&Known| {
            rule.get("cidr_blocks").has_whole_internet()
                || rule.get("ipv6_cidr_blocks").has_whole_internet()
        };
        let rules = subject.value.items();
        let public = rules.iter().filter(is_public);
        return public
            .filter_map(|rule| opening(|name| rule.get(name)))
            .collect();
    }
    // Only `aws_security_group_rule` has a direction.
    let direction = subject.get("type");
    let is_public = (direction.is_unset() || direction.is_one_of(&["ingress"]))
        && subject.value.has_whole_internet();
    Vec::from_iter(opening(|name| subject.get(name)).filter(|_| is_public))
}

fn opening(rule: impl Fn(&str) -> Known) -> Option<Opening> {
    let protocol = rule("protocol")
        .text()
        .or_else(|| rule("ip_protocol").text())?;
    let port = |name| rule(name).number()?.as_i64();
    match (
        protocol.to_lowercase().as_str(),
        port("from_port"),
        port("to_port"),
    ) {
        ("-1" | "all", ..) | ("tcp" | "6" | "udp" | "17", Some(..=1), Some(65535..)) => {
            Some(Opening::All)
        }
        ("tcp" | "6", Some(from), Some(to)) => Some(Opening::Tcp(from..=to)),
        _ => None,
    }
}
