//! PostgreSQL.

use iac_derive::Backend;

/// State in a PostgreSQL table, locked by an advisory lock. Each stack needs its own schema.
#[derive(Backend, Clone, Default)]
#[tf(name = "pg")]
#[non_exhaustive]
pub struct Pg {
    /// A URL or `key=value` pairs. Without it, `PG_CONN_STR`. Readers get it without its password.
    pub conn_str: Option<String>,
    /// The schema. Without it, `terraform_remote_state`.
    pub schema_name: Option<String>,
    /// The schema exists already.
    pub skip_schema_creation: Option<bool>,
    /// The table exists already.
    pub skip_table_creation: Option<bool>,
    /// The index exists already.
    pub skip_index_creation: Option<bool>,
}
