//! S3 buckets.

use iac_aws::s3_bucket_server_side_encryption_configuration::Rule;
use iac_aws::s3_bucket_server_side_encryption_configuration::rule::ApplyServerSideEncryptionByDefault;
use iac_aws::{
    S3Bucket, S3BucketHandle, S3BucketPolicy, S3BucketPolicyHandle, S3BucketPublicAccessBlock,
    S3BucketPublicAccessBlockHandle, S3BucketServerSideEncryptionConfiguration,
    S3BucketServerSideEncryptionConfigurationHandle, S3BucketVersioning, S3BucketVersioningHandle,
    data,
};
use iac_core::kind::Managed;
use iac_core::prelude::*;

use super::encryption::{DECRYPT, ENCRYPT, KmsKey};
use super::{Settings, store_reference, store_settings};
use crate::base::adoption::warn_of_overwriting;
use crate::base::mistake::reported;
use crate::base::{MAIN, Shared};
use crate::iam::{Access, Condition, Operator, Owner, Principal, Statement, policy_document};

/// A private, encrypted and versioned bucket that refuses calls without TLS.
#[derive(Clone, Debug)]
pub struct Bucket {
    /// Holds all that it made.
    pub scope: Scope,
    /// The bucket.
    pub bucket: S3BucketHandle,
    /// Blocks all four ways to make it public.
    pub public_access_block: S3BucketPublicAccessBlockHandle,
    /// Its default encryption.
    pub encryption: S3BucketServerSideEncryptionConfigurationHandle,
    /// Keeps what is overwritten or deleted, until a lifecycle rule of yours expires it.
    pub versioning: S3BucketVersioningHandle,
    /// Its policy. Add to it with [`add_to_policy`](Self::add_to_policy).
    pub policy: S3BucketPolicyHandle,
    statements: Shared<Vec<Statement>>,
    reference: BucketRef,
}

component!(Bucket => BucketRef);

impl Bucket {
    /// Starts one in `scope`.
    #[track_caller]
    pub fn builder(scope: &Scope, id: impl AsRef<str>) -> BucketBuilder {
        let settings = Settings::new(scope, id.as_ref());
        BucketBuilder { settings }
    }

    /// Looks up the bucket of this name.
    #[track_caller]
    pub fn existing(scope: &Scope, id: impl AsRef<str>, name: impl IntoExpr<String>) -> BucketRef {
        let scope = scope.scope(id);
        let bucket = scope.add(MAIN, data::S3Bucket::builder().bucket(name));
        BucketRef {
            scope,
            name: bucket.bucket(),
            arn: bucket.arn(),
            key: KmsKey::default(),
        }
    }

    /// Adds a statement to the bucket's own policy, as for another account or a service.
    #[track_caller]
    pub fn add_to_policy(&self, statement: Statement) -> &Self {
        reported(&self.scope, statement.check(Owner::Resource));
        let mut statements = self.statements.lock();
        statements.push(statement);
        self.policy.set_policy(policy_document(statements.clone()));
        self
    }
}

/// The settings of a [`Bucket`].
#[derive(Debug)]
#[must_use = "it makes nothing until `build` is called"]
pub struct BucketBuilder {
    settings: Settings,
}

impl BucketBuilder {
    store_settings!();

    /// Adds the bucket.
    #[track_caller]
    pub fn build(self) -> Bucket {
        let (settings, scope) = (&self.settings, &self.settings.scope);
        let bucket = S3Bucket::builder()
            .bucket(&settings.name)
            .bucket_prefix(settings.prefix())
            .force_destroy(settings.is_disposable);
        let bucket = scope.add(MAIN, bucket);
        bucket.ignore_changes(|it| it.bucket_prefix());
        settings.guard(&bucket);

        let block = S3BucketPublicAccessBlock::builder()
            .bucket(bucket.id())
            .block_public_acls(true)
            .block_public_policy(true)
            .ignore_public_acls(true)
            .restrict_public_buckets(true);
        let public_access_block = scope.add(MAIN, block);
        let versioning = S3BucketVersioning::builder()
            .bucket(bucket.id())
            .versioning_configuration(|it| it.status("Enabled"));

        let without_tls = Statement::deny(["s3:*"])
            .by(Principal::anyone())
            .on(bucket.arn())
            .on(template!("{}/*", bucket.arn()))
            .when(Condition::new(
                "aws:SecureTransport",
                Operator::Bool,
                ["false"],
            ));
        let policy = S3BucketPolicy::builder()
            .bucket(bucket.id())
            .policy(policy_document([without_tls.clone()]));
        let policy = scope.add(MAIN, policy);
        // S3 refuses to change the two at once.
        policy.depends_on(&public_access_block);
        let statements = Shared::<Vec<_>>::default();
        statements.lock().push(without_tls);

        let encryption = self.encrypt(&bucket);
        let versioning = scope.add(MAIN, versioning);
        self.guard_part(&bucket, &policy, "policy");
        self.guard_part(&bucket, &encryption, "default encryption");
        self.guard_part(&bucket, &public_access_block, "block on public access");
        self.guard_part(&bucket, &versioning, "versioning");
        Bucket {
            reference: BucketRef {
                scope: scope.clone(),
                name: bucket.bucket(),
                arn: bucket.arn(),
                key: settings.key.clone(),
            },
            versioning,
            encryption,
            scope: scope.clone(),
            bucket,
            public_access_block,
            policy,
            statements,
        }
    }

    /// A part that goes while the bucket stays leaves the data open or unversioned.
    #[track_caller]
    fn guard_part(
        &self,
        bucket: &S3BucketHandle,
        part: &impl Element<Kind = Managed>,
        what: &'static str,
    ) {
        self.settings.protect(part);
        warn_of_overwriting(&self.settings.scope, bucket.node(), part.node(), what, None);
    }

    #[track_caller]
    fn encrypt(&self, bucket: &S3BucketHandle) -> S3BucketServerSideEncryptionConfigurationHandle {
        let key = &self.settings.key.arn;
        let default = ApplyServerSideEncryptionByDefault::builder()
            .sse_algorithm(if key.is_some() { "aws:kms" } else { "AES256" })
            .kms_master_key_id(key);
        let rule = Rule::builder()
            .bucket_key_enabled(key.is_some())
            .put_apply_server_side_encryption_by_default(default);
        let encryption = S3BucketServerSideEncryptionConfiguration::builder().bucket(bucket.id());
        self.settings.scope.add(MAIN, encryption.put_rule([rule]))
    }
}

/// A bucket that the program made, or one that [exists](Bucket::existing). `bind` passes its name.
#[derive(Clone, Debug)]
pub struct BucketRef {
    scope: Scope,
    name: Expr<String>,
    arn: Expr<String>,
    key: KmsKey,
}

impl BucketRef {
    store_reference!(grant_read read, grant_write write, grant_read_write read_write);

    /// Its name.
    pub fn name(&self) -> Expr<String> {
        self.name.clone()
    }

    /// Listing the objects and getting them.
    pub fn read(&self) -> Access {
        let list = Statement::allow(["s3:ListBucket"]).on(&self.arn);
        let get = self.on_objects(&["s3:GetObject"]);
        let key = self.key.allow("s3", DECRYPT);
        Access::new(&self.name, [list, get].into_iter().chain(key))
    }

    /// Putting objects, also in parts, and deleting them. Their earlier versions stay.
    pub fn write(&self) -> Access {
        let change = self.on_objects(&[
            "s3:AbortMultipartUpload",
            "s3:DeleteObject",
            "s3:ListMultipartUploadParts",
            "s3:PutObject",
        ]);
        let key = self.key.allow("s3", ENCRYPT);
        Access::new(&self.name, [change].into_iter().chain(key))
    }

    /// Both.
    pub fn read_write(&self) -> Access {
        self.read().and(self.write())
    }

    fn on_objects(&self, actions: &[&str]) -> Statement {
        Statement::allow(actions.iter().copied()).on(template!("{}/*", self.arn))
    }
}
