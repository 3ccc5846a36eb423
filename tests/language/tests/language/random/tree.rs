//! The trees. They know nothing of iac.

use serde_json::Value as Json;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    Number,
    Text,
    Bool,
    /// `{ name, size, note, tags }`, where `note` may be null.
    Item,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    One(Element),
    List(Element),
    Map(Element),
}

#[derive(Debug)]
pub struct Tree {
    pub ty: Type,
    pub operation: Operation,
    pub operands: Vec<Tree>,
}

/// In a loop, the second operand has one more variable for a list and two more for a map.
#[derive(Debug)]
pub enum Operation {
    Scalar(Json),
    /// An input or a loop's variable, counted from the first input.
    Variable(usize),
    List,
    Map(Vec<&'static str>),
    /// Name, size, tags, and perhaps a note.
    Item,
    Arithmetic(char),
    Negate,
    Compare(&'static str),
    And,
    Or,
    Not,
    Equals,
    Contains,
    Length,
    Template,
    Replace,
    Join,
    Field(&'static str),
    NoteOrElse,
    Select,
    ThenOrElse,
    GetOr(usize),
    Lookup,
    MapEach,
    Filter,
    Concat,
    Reverse,
    Unique,
    Keys,
    Values,
    Merge,
}
