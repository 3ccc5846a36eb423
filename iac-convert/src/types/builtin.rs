//! iac-core's own structs. In each list of fields, `!` marks a required one, `=` one that is only read.

use std::rc::Rc;

use super::functions::spelt;
use super::{Field, Struct, Type};

/// The name of a struct that the program itself declares for `terraform_remote_state`.
pub const REMOTE_STATE: &str = "TerraformRemoteState";

const CONNECTION: &str = "!host port:number user password timeout script_path";
const SSH: &str = "private_key certificate agent:bool agent_identity host_key target_platform bastion_host \
    bastion_host_key bastion_port:number bastion_user bastion_password bastion_private_key bastion_certificate \
    proxy_scheme proxy_host proxy_port:number proxy_user_name proxy_user_password";

/// Each backend's struct and its commonest fields. `option` sets the others.
const BACKENDS: &[(&str, &str, &str)] = &[
    ("local", "Local", "path workspace_dir"),
    (
        "s3",
        "S3",
        "!bucket !key region use_lockfile:bool dynamodb_table workspace_key_prefix encrypt:bool kms_key_id acl profile",
    ),
    (
        "azurerm",
        "Azurerm",
        "!storage_account_name !container_name !key resource_group_name",
    ),
    ("gcs", "Gcs", "!bucket prefix"),
    ("consul", "Consul", "!path address"),
    ("kubernetes", "Kubernetes", "!secret_suffix namespace"),
    ("http", "Http", "!address"),
    ("pg", "Pg", "schema_name"),
    ("cloud", "Cloud", "organization hostname"),
];

fn structure(path: &str, fields: &str) -> Struct {
    let field = |text: &str| {
        let (name, ty) = text.split_once(':').unwrap_or((text, "string"));
        Field {
            is_required: name.starts_with('!'),
            is_computed: name.starts_with('='),
            ..Field::new(name.trim_start_matches(['!', '=']), spelt(ty))
        }
    };
    Struct {
        path: Some(path.to_owned()).filter(|it| !it.is_empty()),
        ..Struct::of(fields.split_whitespace().map(field).collect())
    }
}

fn with_block(mut outer: Struct, name: &str, inner: Struct) -> Struct {
    let field = Field::new(name, Type::Struct(Rc::new(inner)));
    outer.fields.push(Field {
        is_block: true,
        is_nested: true,
        ..field
    });
    outer
}

pub fn resource(kind: &str, name: &str) -> Option<Struct> {
    match (kind, name) {
        ("resource", "terraform_data") => Some(structure(
            "TerraformData",
            "input:any triggers_replace:any =output:any =id",
        )),
        ("data", "terraform_remote_state") => Some(Struct {
            import: Some(format!("crate::{REMOTE_STATE}")),
            ..structure(
                REMOTE_STATE,
                "!backend config:any defaults:any workspace =outputs:untyped",
            )
        }),
        _ => None,
    }
}

/// By its `type`.
pub fn connection(kind: &str) -> Option<Struct> {
    match kind {
        "ssh" => Some(structure(
            "provisioner::Ssh",
            &format!("{CONNECTION} {SSH}"),
        )),
        "winrm" => Some(structure(
            "provisioner::WinRm",
            &format!("{CONNECTION} https:bool insecure:bool use_ntlm:bool cacert"),
        )),
        _ => None,
    }
}

/// Without `when`, `on_failure` and its connection.
pub fn provisioner(kind: &str) -> Option<Struct> {
    Some(match kind {
        "local-exec" => structure(
            "provisioner::LocalExec",
            "!command working_dir interpreter:list:string environment:map:string quiet:bool",
        ),
        "remote-exec" => structure(
            "provisioner::RemoteExec",
            "inline:list:string script scripts:list:string",
        ),
        "file" => structure("provisioner::File", "source content !destination"),
        _ => return None,
    })
}

pub fn backend(kind: &str) -> Option<Struct> {
    let (_, name, fields) = BACKENDS.iter().find(|row| row.0 == kind)?;
    let own = structure(&format!("backend::{name}"), fields);
    Some(match kind {
        "cloud" => with_block(
            own,
            "workspaces",
            structure("", "name tags:list:string project"),
        ),
        _ => own,
    })
}
