//! Amazon S3, and services that speak its protocol.

use iac_derive::{Backend, Block};

use crate::typed::Map;

/// State in an S3 bucket. Set `use_lockfile`, or nothing locks it.
#[derive(Backend, Clone, Default)]
#[tf(name = "s3")]
#[non_exhaustive]
pub struct S3 {
    /// The bucket's name.
    pub bucket: String,
    /// The state's key in the default workspace.
    pub key: String,
    /// The bucket's region. Without it, `AWS_REGION`.
    pub region: Option<String>,
    /// Locks with an object beside the state. Needs version 1.10 of either engine.
    pub use_lockfile: Option<bool>,
    /// Locks with this DynamoDB table.
    pub dynamodb_table: Option<String>,
    /// Other workspaces are at `<prefix>/<workspace>/<key>`. Without it, `env:`.
    pub workspace_key_prefix: Option<String>,
    /// Asks S3 to encrypt the state.
    pub encrypt: Option<bool>,
    /// The ARN of the KMS key that S3 encrypts with.
    pub kms_key_id: Option<String>,
    /// Your own key for S3 to encrypt with, in base64.
    #[tf(sensitive)]
    pub sse_customer_key: Option<String>,
    /// The canned ACL of the state's object.
    pub acl: Option<String>,
    /// A profile in the shared configuration.
    pub profile: Option<String>,
    /// The shared configuration files.
    pub shared_config_files: Option<Vec<String>>,
    /// The shared credentials files.
    pub shared_credentials_files: Option<Vec<String>>,
    /// The id of an access key.
    #[tf(sensitive)]
    pub access_key: Option<String>,
    /// The secret of that access key.
    #[tf(sensitive)]
    pub secret_key: Option<String>,
    /// A session token.
    #[tf(sensitive)]
    pub token: Option<String>,
    /// A role to assume.
    #[tf(object)]
    pub assume_role: Option<S3AssumeRole>,
    /// A role to assume with an OpenID Connect token.
    #[tf(object)]
    pub assume_role_with_web_identity: Option<S3WebIdentity>,
    /// Refuses every other account.
    pub allowed_account_ids: Option<Vec<String>>,
    /// Refuses these accounts.
    pub forbidden_account_ids: Option<Vec<String>>,
    /// Addresses in place of Amazon's.
    #[tf(object)]
    pub endpoints: Option<S3Endpoints>,
    /// Puts the bucket in the URL's path, not in its host.
    pub use_path_style: Option<bool>,
    /// A file of root certificates.
    pub custom_ca_bundle: Option<String>,
    /// The proxy for HTTP.
    pub http_proxy: Option<String>,
    /// The proxy for HTTPS.
    pub https_proxy: Option<String>,
    /// How often a failed request is repeated.
    pub max_retries: Option<u32>,
    /// Does not check the credentials with STS.
    pub skip_credentials_validation: Option<bool>,
    /// Does not ask the EC2 metadata service for credentials.
    pub skip_metadata_api_check: Option<bool>,
    /// Takes a region that Amazon does not have.
    pub skip_region_validation: Option<bool>,
    /// Does not look the account's id up.
    pub skip_requesting_account_id: Option<bool>,
    /// Sends no checksum, for services that refuse one.
    pub skip_s3_checksum: Option<bool>,
}

/// The role that an [`S3`] backend assumes.
#[derive(Block, Clone, Default)]
#[non_exhaustive]
pub struct S3AssumeRole {
    /// The role's ARN.
    pub role_arn: String,
    /// The session's name.
    pub session_name: Option<String>,
    /// The id that the role's trust policy asks for.
    pub external_id: Option<String>,
    /// How long the session lasts, such as `1h`.
    pub duration: Option<String>,
    /// A policy in JSON that narrows the session.
    pub policy: Option<String>,
    /// Managed policies that narrow the session.
    pub policy_arns: Option<Vec<String>>,
    /// The session's tags.
    pub tags: Option<Map<String>>,
    /// The tags that later sessions inherit.
    pub transitive_tag_keys: Option<Vec<String>>,
}

/// The role that an [`S3`] backend assumes with an OpenID Connect token.
#[derive(Block, Clone, Default)]
#[non_exhaustive]
pub struct S3WebIdentity {
    /// The role's ARN.
    pub role_arn: String,
    /// The session's name.
    pub session_name: Option<String>,
    /// The token.
    #[tf(sensitive)]
    pub web_identity_token: Option<String>,
    /// A file that holds the token.
    pub web_identity_token_file: Option<String>,
    /// How long the session lasts, such as `1h`.
    pub duration: Option<String>,
    /// A policy in JSON that narrows the session.
    pub policy: Option<String>,
    /// Managed policies that narrow the session.
    pub policy_arns: Option<Vec<String>>,
}

/// The addresses that an [`S3`] backend calls.
#[derive(Block, Clone, Default)]
#[non_exhaustive]
pub struct S3Endpoints {
    /// That of S3.
    pub s3: Option<String>,
    /// That of DynamoDB.
    pub dynamodb: Option<String>,
    /// That of IAM.
    pub iam: Option<String>,
    /// That of STS.
    pub sts: Option<String>,
}
