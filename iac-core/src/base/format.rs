//! The two syntaxes of a configuration.

/// The syntax of the written configuration. Both mean the same to the engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `main.tf.json`.
    #[default]
    Json,
    /// `main.tf`.
    Hcl,
}
