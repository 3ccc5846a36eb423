//! DynamoDB tables.

use std::collections::BTreeMap;

use iac_aws::dynamodb_table::global_secondary_index::KeySchema;
use iac_aws::dynamodb_table::{Attribute, GlobalSecondaryIndex, ServerSideEncryption, Ttl};
use iac_aws::{DynamodbTable, DynamodbTableHandle, data};
use iac_core::prelude::*;

use super::encryption::{DECRYPT, KmsKey};
use super::{Settings, store_reference, store_settings};
use crate::base::mistake::refuse;
use crate::base::{MAIN, naming};
use crate::iam::{Access, Statement};

/// An attribute that a table or an index is keyed by.
#[derive(Clone, Debug)]
pub struct Key {
    name: String,
    kind: &'static str,
}

impl Key {
    /// One that holds text.
    pub fn text(name: impl Into<String>) -> Self {
        Self::new(name.into(), "S")
    }

    /// One that holds a number.
    pub fn number(name: impl Into<String>) -> Self {
        Self::new(name.into(), "N")
    }

    /// One that holds bytes.
    pub fn binary(name: impl Into<String>) -> Self {
        Self::new(name.into(), "B")
    }

    fn new(name: String, kind: &'static str) -> Self {
        Self { name, kind }
    }
}

/// A table that is billed by request. Unless it is disposable, it has point-in-time recovery and
/// AWS's own deletion protection.
#[derive(Clone, Debug)]
pub struct Table {
    /// Holds all that it made.
    pub scope: Scope,
    /// The table.
    pub table: DynamodbTableHandle,
    reference: TableRef,
}

component!(Table => TableRef);

impl Table {
    /// Starts one in `scope`.
    #[track_caller]
    pub fn builder(scope: &Scope, id: impl AsRef<str>, partition_key: Key) -> TableBuilder {
        let mut builder = TableBuilder {
            settings: Settings::new(scope, id.as_ref()),
            partition_key: partition_key.name.clone(),
            sort_key: None,
            attributes: BTreeMap::new(),
            indexes: BTreeMap::new(),
            expiry: None,
        };
        builder.declare(&partition_key, None);
        builder
    }

    /// Looks up the table of this name.
    #[track_caller]
    pub fn existing(scope: &Scope, id: impl AsRef<str>, name: impl IntoExpr<String>) -> TableRef {
        let scope = scope.scope(id);
        let table = scope.add(MAIN, data::DynamodbTable::builder().name(name));
        TableRef {
            scope,
            name: table.name(),
            arn: table.arn(),
            key: KmsKey::default(),
        }
    }
}

/// The settings of a [`Table`].
#[derive(Debug)]
#[must_use = "it makes nothing until `build` is called"]
pub struct TableBuilder {
    settings: Settings,
    partition_key: String,
    sort_key: Option<String>,
    /// The type of each key.
    attributes: BTreeMap<String, &'static str>,
    /// The partition key and the sort key of each.
    indexes: BTreeMap<String, (String, Option<String>)>,
    expiry: Option<String>,
}

impl TableBuilder {
    store_settings!();

    /// Orders the items of a partition.
    #[track_caller]
    pub fn sort_key(mut self, key: Key) -> Self {
        self.declare(&key, Some(&self.partition_key.clone()));
        self.sort_key = Some(key.name);
        self
    }

    /// Adds a global index that holds whole items.
    ///
    /// The provider does not notice when the last one is dropped, so delete that in AWS as well.
    #[track_caller]
    pub fn index(mut self, name: &str, partition_key: Key, sort_key: Option<Key>) -> Self {
        self.declare(&partition_key, None);
        if let Some(key) = &sort_key {
            self.declare(key, Some(&partition_key.name));
        }
        let is_legal = |it: char| it.is_ascii_alphanumeric() || "_-.".contains(it);
        let keys = (partition_key.name, sort_key.map(|it| it.name));
        if !(3..=255).contains(&name.len()) || !name.chars().all(is_legal) {
            let (message, remedy) = (
                format!("{name:?} cannot be the name of an index"),
                "use 3 to 255 letters, digits, `_`, `-` and `.`",
            );
            refuse(&self.settings.scope, message, remedy);
        } else if self.indexes.insert(name.to_owned(), keys).is_some() {
            let message = format!("the table has an index `{name}` already");
            refuse(&self.settings.scope, message, "give it another name");
        }
        self
    }

    /// Deletes an item some time after the Unix time in this attribute.
    ///
    /// AWS wants the attribute's name to end that too, so before you drop this call, deploy once
    /// with `table.table.ttl().set_enabled(false)`.
    pub fn expires_by(mut self, attribute: impl Into<String>) -> Self {
        self.expiry = Some(attribute.into());
        self
    }

    /// `partition_key` is given if `key` sorts its partitions.
    #[track_caller]
    fn declare(&mut self, Key { name, kind }: &Key, partition_key: Option<&String>) {
        let (problem, remedy) = if name.is_empty() {
            ("has no name", "name the attribute")
        } else if partition_key == Some(name) {
            ("is the partition key too", "sort by another attribute")
        } else if self.attributes.entry(name.clone()).or_insert(kind) != kind {
            (
                "has two types",
                "give it the same type in the table and in each index",
            )
        } else {
            return;
        };
        refuse(
            &self.settings.scope,
            format!("the key {name:?} {problem}"),
            remedy,
        );
    }

    /// Adds the table.
    #[track_caller]
    pub fn build(self) -> Table {
        let (settings, scope) = (&self.settings, &self.settings.scope);
        let attribute = |(name, kind)| Attribute::builder().name(name).r#type(kind);
        let key = |name: &String, kind| KeySchema::builder().attribute_name(name).key_type(kind);
        let indexes = self.indexes.iter().map(|(name, (partition, sort))| {
            let keys = [
                Some(key(partition, "HASH")),
                sort.as_ref().map(|it| key(it, "RANGE")),
            ];
            let index = GlobalSecondaryIndex::builder().name(name);
            (index.projection_type("ALL"))
                .put_key_schema(Vec::from_iter(keys.into_iter().flatten()))
        });
        // Both are written even when they are off, as the provider leaves alone a block that is dropped.
        let expiry = Ttl::builder().enabled(self.expiry.is_some());
        let encryption = ServerSideEncryption::builder().enabled(settings.key.arn.is_some());
        let table = DynamodbTable::builder()
            .name(settings.name.clone().unwrap_or_else(|| naming::name(scope)))
            .billing_mode("PAY_PER_REQUEST")
            .hash_key(&self.partition_key)
            .range_key(&self.sort_key)
            .put_attribute(Vec::from_iter(self.attributes.iter().map(attribute)))
            .put_global_secondary_index(Vec::from_iter(indexes))
            .put_ttl(expiry.attribute_name(&self.expiry))
            .put_server_side_encryption(encryption.kms_key_arn(&settings.key.arn))
            .point_in_time_recovery(|it| it.enabled(!settings.is_disposable))
            .deletion_protection_enabled(!settings.is_disposable);
        let table = scope.add(MAIN, table);
        if settings.name.is_none() {
            table.ignore_changes(|it| it.name());
        }
        settings.guard(&table);
        Table {
            reference: TableRef {
                scope: scope.clone(),
                name: table.name(),
                arn: table.arn(),
                key: settings.key.clone(),
            },
            scope: scope.clone(),
            table,
        }
    }
}

/// A table that the program made, or one that [exists](Table::existing). `bind` passes its name.
#[derive(Clone, Debug)]
pub struct TableRef {
    scope: Scope,
    name: Expr<String>,
    arn: Expr<String>,
    key: KmsKey,
}

impl TableRef {
    store_reference!(grant_read read, grant_write write, grant_read_write read_write);

    /// Its name.
    pub fn name(&self) -> Expr<String> {
        self.name.clone()
    }

    /// Getting, querying and scanning items, also through any index that it has or gets.
    pub fn read(&self) -> Access {
        let items = Statement::allow([
            "dynamodb:BatchGetItem",
            "dynamodb:ConditionCheckItem",
            "dynamodb:DescribeTable",
            "dynamodb:GetItem",
        ]);
        let search = Statement::allow(["dynamodb:Query", "dynamodb:Scan"])
            .on(&self.arn)
            .on(template!("{}/index/*", self.arn));
        self.access([items.on(&self.arn), search])
    }

    /// Putting, updating and deleting items.
    pub fn write(&self) -> Access {
        let change = Statement::allow([
            "dynamodb:BatchWriteItem",
            "dynamodb:DeleteItem",
            "dynamodb:PutItem",
            "dynamodb:UpdateItem",
        ]);
        self.access([change.on(&self.arn)])
    }

    /// Both.
    pub fn read_write(&self) -> Access {
        self.read().and(self.write())
    }

    /// DynamoDB decrypts the table's key as the caller, to write too.
    fn access(&self, statements: impl IntoIterator<Item = Statement>) -> Access {
        let key = self.key.allow("dynamodb", DECRYPT);
        Access::new(&self.name, statements.into_iter().chain(key))
    }
}
