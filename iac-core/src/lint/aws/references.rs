//! Which kind of object an argument takes, and by which of its names.
//!
//! Lists of every allowed target raise false alarms, so a reference is wrong only if both its kind
//! and the argument's are in these tables.

use crate::schema::{FieldSchema, TextFormat};

/// One of the ways to name an object.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Id,
    Arn,
    Name,
}

/// What an argument takes. `None` is any.
#[derive(Clone, Copy)]
pub(in crate::lint) struct Wanted(Option<&'static str>, Option<Form>);

/// For the argument at the end of `trail` in a resource of the type `owner`.
pub(in crate::lint) fn wanted(
    owner: &str,
    trail: &[&str],
    argument: &FieldSchema,
) -> Option<Wanted> {
    let owner = owner
        .strip_prefix("aws_")
        .map(|it| if trail.len() == 1 { it } else { "" })?;
    let (kind, form) = match (argument.name, owner) {
        ("vpc_id" | "peer_vpc_id", _) => ("aws_vpc", Form::Id),
        ("subnet_id" | "subnet_ids" | "subnets" | "vpc_zone_identifier", _) => {
            ("aws_subnet", Form::Id)
        }
        (
            "security_group_id"
            | "security_group_ids"
            | "vpc_security_group_ids"
            | "referenced_security_group_id",
            _,
        ) => ("aws_security_group", Form::Id),
        ("security_groups" | "source_security_group_id", _) => {
            return Some(Wanted(Some("aws_security_group"), None));
        }
        ("route_table_id" | "route_table_ids", _) => ("aws_route_table", Form::Id),
        ("internet_gateway_id", _) => ("aws_internet_gateway", Form::Id),
        ("nat_gateway_id", _) => ("aws_nat_gateway", Form::Id),
        ("allocation_id", _) => ("aws_eip", Form::Id),
        ("network_interface_id", _) => ("aws_network_interface", Form::Id),
        ("role", "lambda_function")
        | (
            "role_arn" | "execution_role_arn" | "task_role_arn" | "service_role_arn"
            | "node_role_arn",
            _,
        ) => ("aws_iam_role", Form::Arn),
        ("role", "iam_role_policy" | "iam_role_policy_attachment" | "iam_instance_profile")
        | ("roles", "iam_policy_attachment") => ("aws_iam_role", Form::Name),
        ("user", "iam_access_key" | "iam_user_policy" | "iam_user_policy_attachment") => {
            ("aws_iam_user", Form::Name)
        }
        ("iam_instance_profile", "instance") => ("aws_iam_instance_profile", Form::Name),
        (
            "policy_arn",
            "iam_role_policy_attachment" | "iam_user_policy_attachment" | "iam_policy_attachment",
        ) => ("aws_iam_policy", Form::Arn),
        ("load_balancer_arn", _) => ("aws_lb", Form::Arn),
        ("target_group_arn" | "target_group_arns", _) => ("aws_lb_target_group", Form::Arn),
        ("listener_arn", _) => ("aws_lb_listener", Form::Arn),
        ("topic_arn", _) => ("aws_sns_topic", Form::Arn),
        ("queue_url", _) => ("aws_sqs_queue", Form::Id),
        ("bucket", _) if owner.starts_with("s3_bucket_") || owner == "s3_object" => {
            ("aws_s3_bucket", Form::Name)
        }
        _ => {
            let rules = argument
                .rules()
                .filter(|it| it.also.iter().all(String::is_empty));
            return matches!(rules?.format?, TextFormat::Arn)
                .then_some(Wanted(None, Some(Form::Arn)));
        }
    };
    Some(Wanted(Some(kind), Some(form)))
}

/// The kind of object that a type is, and what its `id` holds.
fn kind_of(type_name: &'static str) -> Option<(&'static str, Form)> {
    let kind = match type_name {
        "aws_default_vpc" => "aws_vpc",
        "aws_default_subnet" => "aws_subnet",
        "aws_default_security_group" => "aws_security_group",
        "aws_default_route_table" => "aws_route_table",
        "aws_alb" => "aws_lb",
        "aws_alb_listener" => "aws_lb_listener",
        "aws_alb_target_group" => "aws_lb_target_group",
        other => other,
    };
    let id = match kind.strip_prefix("aws_")? {
        "eip" | "instance" | "internet_gateway" | "nat_gateway" | "network_acl"
        | "network_interface" | "route_table" | "security_group" | "sqs_queue" | "subnet"
        | "vpc" => Form::Id,
        "cloudwatch_log_group"
        | "dynamodb_table"
        | "iam_instance_profile"
        | "iam_role"
        | "iam_user"
        | "lambda_function"
        | "s3_bucket" => Form::Name,
        "iam_policy"
        | "lb"
        | "lb_listener"
        | "lb_target_group"
        | "secretsmanager_secret"
        | "sns_topic" => Form::Arn,
        _ => return None,
    };
    Some((kind, id))
}

impl Wanted {
    /// What is needed and what to do, if that `attribute` of such a resource will not do.
    pub fn complaint(self, type_name: &'static str, attribute: &str) -> Option<(String, String)> {
        let (kind, id) = kind_of(type_name)?;
        let form = match attribute {
            "id" => id,
            "arn" => Form::Arn,
            "name" | "bucket" | "function_name" => Form::Name,
            _ => return None,
        };
        let Self(wanted_kind, wanted_form) = self;
        if wanted_kind.is_none_or(|it| it == kind) && wanted_form.is_none_or(|it| it == form) {
            return None;
        }
        let (noun, getter) = match wanted_form.unwrap_or(Form::Id) {
            Form::Id => ("id", "id"),
            Form::Arn => ("ARN", "arn"),
            Form::Name if wanted_kind == Some("aws_s3_bucket") => ("name", "bucket"),
            Form::Name => ("name", "name"),
        };
        Some(match wanted_kind {
            Some(wanted) if wanted != kind => (
                format!("the {noun} of an `{wanted}`"),
                format!("pass the `{getter}()` of an `{wanted}`"),
            ),
            _ => (
                format!("the {noun} of an `{kind}`"),
                format!("pass its `{getter}()`"),
            ),
        })
    }
}
