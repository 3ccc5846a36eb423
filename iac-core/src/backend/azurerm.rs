//! Azure Blob Storage.

use iac_derive::Backend;

/// State in an Azure blob, locked by a lease on it.
#[derive(Backend, Clone, Default)]
#[tf(name = "azurerm")]
#[non_exhaustive]
pub struct Azurerm {
    /// The storage account.
    pub storage_account_name: String,
    /// The container in that account.
    pub container_name: String,
    /// The blob's name.
    pub key: String,
    /// The account's resource group.
    pub resource_group_name: Option<String>,
    /// The account's subscription.
    pub subscription_id: Option<String>,
    /// The tenant to sign in to.
    pub tenant_id: Option<String>,
    /// The Azure cloud, such as `public`, `china` or `usgovernment`.
    pub environment: Option<String>,
    /// Takes a snapshot of the blob before each change.
    pub snapshot: Option<bool>,
    /// Reaches the blob through Entra ID, not with the account's key.
    pub use_azuread_auth: Option<bool>,
    /// Signs in through the Azure CLI. Needs version 1.11 of either engine.
    pub use_cli: Option<bool>,
    /// Signs in with a managed identity.
    pub use_msi: Option<bool>,
    /// Signs in with an OpenID Connect token.
    pub use_oidc: Option<bool>,
    /// The account's key.
    #[tf(sensitive)]
    pub access_key: Option<String>,
    /// A shared access signature.
    #[tf(sensitive)]
    pub sas_token: Option<String>,
    /// The id of a service principal or a managed identity.
    pub client_id: Option<String>,
    /// The service principal's secret.
    #[tf(sensitive)]
    pub client_secret: Option<String>,
    /// A PFX file of the service principal.
    pub client_certificate_path: Option<String>,
    /// That file's password.
    #[tf(sensitive)]
    pub client_certificate_password: Option<String>,
    /// The OpenID Connect token.
    #[tf(sensitive)]
    pub oidc_token: Option<String>,
    /// A file that holds that token.
    pub oidc_token_file_path: Option<String>,
    /// Where to ask for that token.
    pub oidc_request_url: Option<String>,
    /// The bearer token for that request.
    #[tf(sensitive)]
    pub oidc_request_token: Option<String>,
}
