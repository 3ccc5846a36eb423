//! Rust files, and what stands in them.

use std::collections::BTreeSet;

use super::{Code, Comment};

#[derive(Debug, Default)]
pub struct File {
    /// Whole `mod` lines.
    pub modules: BTreeSet<String>,
    /// What follows each `use`.
    pub imports: BTreeSet<String>,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub enum Item {
    Struct(Definition),
    Function(Function),
}

/// A public struct with public fields.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    pub name: String,
    /// Each without its `#[ ]`.
    pub attributes: Vec<String>,
    pub fields: Vec<FieldDefinition>,
}

#[derive(Clone, Debug, Default)]
pub struct FieldDefinition {
    pub comments: Vec<Comment>,
    /// One line.
    pub doc: Option<String>,
    /// What goes inside `#[tf( )]`: names, each with its value if it has one.
    pub options: Vec<(String, Option<Code>)>,
    pub name: String,
    pub ty: String,
}

#[derive(Debug, Default)]
pub struct Function {
    /// The lints that it allows.
    pub allowed: Vec<&'static str>,
    /// All before its body.
    pub signature: String,
    pub statements: Vec<Statement>,
    /// Its last expression.
    pub result: Option<String>,
}

#[derive(Debug, Default)]
pub struct Statement {
    pub comments: Vec<Comment>,
    /// What `let` calls its value.
    pub binding: Option<String>,
    /// Without any, it is only comments.
    pub code: Option<Code>,
    /// It belongs to the one before, so no blank line parts them.
    pub continues: bool,
}

impl Statement {
    pub fn new(binding: Option<String>, code: Code) -> Self {
        Self {
            binding,
            code: Some(code),
            ..Self::default()
        }
    }
}
