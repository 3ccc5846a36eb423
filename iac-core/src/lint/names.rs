//! Two resources with a name that the cloud gives to one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::Linter;
use crate::base::code::Code;
use crate::evaluate::Data;
use crate::model::store::What;
use crate::model::term::{Form, locate};
use crate::schema::NodeKind;

/// The first element with each name.
pub(super) type Names = HashMap<Name, usize>;

/// Stacks and providers may each have an account of their own, which only the credentials tell.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Name {
    stack: usize,
    alias: Option<usize>,
    type_name: &'static str,
    region: Option<Arc<str>>,
    name: Arc<str>,
}

/// The argument that names such a resource in its account and region.
fn naming_argument(type_name: &str) -> Option<&'static str> {
    Some(match type_name {
        "aws_cloudwatch_metric_alarm" => "alarm_name",
        "aws_db_instance" => "identifier",
        "aws_key_pair" => "key_name",
        "aws_lambda_function" => "function_name",
        "aws_rds_cluster" => "cluster_identifier",
        "aws_s3_bucket" => "bucket",
        "aws_cloudwatch_log_group"
        | "aws_db_subnet_group"
        | "aws_dynamodb_table"
        | "aws_ecr_repository"
        | "aws_ecs_cluster"
        | "aws_eks_cluster"
        | "aws_iam_group"
        | "aws_iam_instance_profile"
        | "aws_iam_policy"
        | "aws_iam_role"
        | "aws_iam_user"
        | "aws_kinesis_stream"
        | "aws_kms_alias"
        | "aws_lb"
        | "aws_lb_target_group"
        | "aws_secretsmanager_secret"
        | "aws_sfn_state_machine"
        | "aws_sns_topic"
        | "aws_sqs_queue"
        | "aws_ssm_parameter"
        | "azurerm_container_registry"
        | "azurerm_key_vault"
        | "azurerm_resource_group"
        | "azurerm_storage_account" => "name",
        _ => return None,
    })
}

impl Linter<'_> {
    pub(super) fn physical_name(&mut self) {
        let Some((argument, name)) = self.name() else {
            return;
        };
        let first = match self.names.entry(name) {
            Entry::Vacant(free) => {
                free.insert(self.element);
                return;
            }
            Entry::Occupied(taken) => *taken.get(),
        };
        let (other, remedy) = match first == self.element {
            true => (
                "another instance of the loop".to_owned(),
                "put the loop's key in the name",
            ),
            false => {
                let at = self.records.elements[first].argument_line(argument);
                (
                    format!("`{}`, named at {at}", self.records.path(first)),
                    "give one of them another name, or keep one",
                )
            }
        };
        let message = format!("in `{argument}`: this is also the name of {other}");
        self.warn(
            Code::DuplicateName,
            self.record().argument_line(argument),
            message,
            remedy,
        );
    }

    fn name(&mut self) -> Option<(&'static str, Name)> {
        let (record, type_name) = (self.record(), self.type_name());
        let argument = naming_argument(type_name)
            .filter(|_| self.is_sure && record.kind() == NodeKind::Resource)?;
        let Form::Struct(body) = record.value.form() else {
            return None;
        };
        if [argument, "region", "provider", "count", "for_each"]
            .iter()
            .any(|it| self.is_overridden(it))
        {
            return None;
        }
        let mut given = |name: &str| {
            let entry = body.fields().find(|(field, _)| field.name == name);
            match entry.map(|(_, entry)| self.ask(&entry.value).data) {
                Some(Data::Text(text)) if !text.is_empty() => Some(Some(text)),
                None | Some(Data::Null) => Some(None),
                _ => None,
            }
        };
        let (name, region) = (given(argument)??, given("region")?);
        let (stack, alias) = (self.records.stack_of(self.element), self.alias());
        Some((
            argument,
            Name {
                stack,
                alias,
                type_name,
                region,
                name,
            },
        ))
    }

    /// The provider with an alias that the current element uses, if any.
    fn alias(&self) -> Option<usize> {
        let (records, record) = (self.records, self.record());
        let own = record.meta().providers.last().map(|it| &it.value.1);
        let scopes = records.ancestors(record.scope);
        let inherited = scopes.flat_map(|it| records.scopes[it].providers.iter().rev());
        let mut chosen = own.into_iter().chain(inherited.map(|it| &it.value));
        chosen.find_map(|term| {
            let (element, _) = locate(term).filter(|it| self.store.owns(it.0))?;
            match records.elements[element.index].what {
                What::Provider { info, aliased, .. } if info.is(record.resource()?.provider?) => {
                    Some(aliased.then_some(element.index))
                }
                _ => None,
            }
        })?
    }
}
