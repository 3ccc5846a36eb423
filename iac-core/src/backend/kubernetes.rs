//! A Kubernetes secret.

use iac_derive::{Backend, Block};

use crate::typed::Map;

/// State in a Kubernetes secret, locked by a lease.
#[derive(Backend, Clone, Default)]
#[tf(name = "kubernetes")]
#[non_exhaustive]
pub struct Kubernetes {
    /// The secret is called `tfstate-<workspace>-<suffix>`.
    pub secret_suffix: String,
    /// Its namespace. Without it, `default`.
    pub namespace: Option<String>,
    /// Labels for the secret and the lease.
    pub labels: Option<Map<String>>,
    /// Signs in as the pod that the engine runs in.
    pub in_cluster_config: Option<bool>,
    /// A kubeconfig file.
    pub config_path: Option<String>,
    /// Several kubeconfig files.
    pub config_paths: Option<Vec<String>>,
    /// The context to use from those.
    pub config_context: Option<String>,
    /// The cluster to use from those.
    pub config_context_cluster: Option<String>,
    /// The user to use from those.
    pub config_context_auth_info: Option<String>,
    /// The API server's URL.
    pub host: Option<String>,
    /// Trusts any server.
    pub insecure: Option<bool>,
    /// The certificates that the server's must chain to.
    pub cluster_ca_certificate: Option<String>,
    /// The client's certificate.
    pub client_certificate: Option<String>,
    /// That certificate's key.
    #[tf(sensitive)]
    pub client_key: Option<String>,
    /// A bearer token.
    #[tf(sensitive)]
    pub token: Option<String>,
    /// The user for basic authentication.
    #[tf(sensitive)]
    pub username: Option<String>,
    /// That user's password.
    #[tf(sensitive)]
    pub password: Option<String>,
    /// A program that prints credentials. Readers do not get it: the engines want it in different shapes.
    #[tf(block, list, sensitive)]
    pub exec: Option<KubernetesExec>,
}

/// The program that gives a [`Kubernetes`] backend its credentials.
#[derive(Block, Clone, Default)]
#[non_exhaustive]
pub struct KubernetesExec {
    /// The version of its answer, such as `client.authentication.k8s.io/v1`.
    pub api_version: String,
    /// The program.
    pub command: String,
    /// Its arguments.
    pub args: Option<Vec<String>>,
    /// Variables to add to its environment.
    #[tf(sensitive)]
    pub env: Option<Map<String>>,
}
