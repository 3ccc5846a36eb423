//! What iac knows of the engine's built-in functions.
//!
//! A fact that several functions share is a column here. A function with a rule of its own, such as
//! `sensitive`, is matched by name in the stage that has the rule.

mod table;

pub use self::table::FUNCTIONS;

/// A function's signature, with types as Terraform writes them, and how it treats its arguments.
pub struct Function {
    /// Its name. Empty for a function that a provider defines.
    pub name: &'static str,
    /// The types of its fixed parameters.
    pub parameters: &'static [&'static str],
    /// The type of any further arguments, if it takes them.
    pub variadic: Option<&'static str>,
    /// The type of its result.
    pub result: &'static str,
    /// The first minor version in which it works as iac expects; 0 for any.
    pub(crate) since: u8,
    /// The items of its arguments go on to wherever its result goes.
    pub(crate) passes_items: bool,
    /// Its result has all the text of its arguments, unchanged.
    pub(crate) keeps_text: bool,
    /// An argument that fails does not make the call fail.
    pub(crate) catches_errors: bool,
    pub(crate) marks: MarkRule,
    pub(crate) shows: Shows,
    pub(crate) literals: Literals,
}

/// Where the engine puts the arguments' sensitive and ephemeral marks in the result.
#[derive(Clone, Copy)]
pub(crate) enum MarkRule {
    /// A mark on a whole argument is on the whole result, and any other may be anywhere in it.
    Blurred,
    /// Each stays on its part.
    Kept,
    /// The result is one item, with that item's marks.
    OfItem,
    /// Any may be somewhere in the result, and none is certain.
    Inside,
    /// The result has those of the collection, not those of its items.
    OfWhole,
    /// Those of the items go on the whole result.
    Raised,
}

/// How much of a secret argument someone can learn from the result.
#[derive(Clone, Copy)]
pub(crate) enum Shows {
    /// Any part of the result may show any part of an argument.
    Anything,
    /// The result does not give its arguments away, as with a hash.
    Nothing,
    /// The result has the arguments' parts under the same keys.
    Same,
    /// The result is a list of the arguments' items, in any order.
    Items,
    /// The result is one of the argument's items.
    OneItem,
}

/// Which literals in the arguments are secrets when the result is one.
#[derive(Clone, Copy)]
pub(crate) enum Literals {
    /// Those that are too long to be mere glue, such as `://`.
    Operands,
    /// Those in the part of each argument that is the secret part of the result.
    Same,
    /// All of them: the result is the argument in another spelling.
    Encoded,
    /// As for `Operands`, except the first argument. A file's name is no secret.
    AfterPath,
}

/// All that can be assumed of a function that a provider defines.
pub(crate) static UNKNOWN: Function = function("", &[], "any").variadic("any");

pub(crate) fn named(name: &str) -> &'static Function {
    let position = FUNCTIONS.binary_search_by(|function| function.name.cmp(name));
    debug_assert!(position.is_ok(), "`{name}` is not in the table");
    position.map_or(&UNKNOWN, |position| &FUNCTIONS[position])
}

const fn function(
    name: &'static str,
    parameters: &'static [&'static str],
    result: &'static str,
) -> Function {
    Function {
        name,
        parameters,
        variadic: None,
        result,
        since: 0,
        passes_items: false,
        keeps_text: false,
        catches_errors: false,
        marks: MarkRule::Blurred,
        shows: Shows::Anything,
        literals: Literals::Operands,
    }
}

impl Function {
    const fn variadic(mut self, each: &'static str) -> Self {
        self.variadic = Some(each);
        self
    }

    const fn since(self, since: u8) -> Self {
        Self { since, ..self }
    }

    const fn passes_items(mut self) -> Self {
        self.passes_items = true;
        self
    }

    const fn keeps_text(mut self) -> Self {
        self.keeps_text = true;
        self
    }

    const fn catches_errors(mut self) -> Self {
        self.catches_errors = true;
        self
    }

    const fn marks(self, marks: MarkRule) -> Self {
        Self { marks, ..self }
    }

    const fn shows(self, shows: Shows) -> Self {
        Self { shows, ..self }
    }

    const fn literals(self, literals: Literals) -> Self {
        Self { literals, ..self }
    }
}
