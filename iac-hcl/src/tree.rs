//! What a text says. Escapes, indentation and parentheses are worked in.

/// The bytes of the source that something was read from.
pub type Span = std::ops::Range<usize>;

/// A file, or the inside of a block.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// In the source's order. No two have one name.
    pub attributes: Vec<Attribute>,
    /// In the source's order.
    pub blocks: Vec<Block>,
    /// Those of a whole file, at any depth and with their markers. A block's body has none.
    pub comments: Vec<Span>,
}

/// `name = value`.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// Where its name starts.
    pub start: usize,
    /// Its value.
    pub value: Expr,
}

/// `kind "label" { .. }`.
#[derive(Clone, Debug)]
pub struct Block {
    /// Such as `resource`.
    pub kind: String,
    /// Whether they were quoted or not.
    pub labels: Vec<String>,
    /// What is between its braces.
    pub body: Body,
    /// From its kind to its closing brace.
    pub span: Span,
}

/// An expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: Kind,
    /// With the parentheses around it. That of a heredoc ends with the marker, before the line break.
    pub span: Span,
    pub(crate) height: usize,
}

/// The forms of an expression.
#[derive(Clone, Debug)]
pub enum Kind {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number without a sign, as it was written.
    Number(String),
    /// Literal text. So is a bare name as the key of an object.
    Text(String),
    /// Text with expressions in it. A lone `"${x}"` is no template but `x`, whose type it keeps.
    Template(Vec<Part>),
    /// `[a, b]`.
    Tuple(Vec<Expr>),
    /// `{ key = value }`. Of two equal keys, the later counts.
    Object(Vec<(Expr, Expr)>),
    /// A name, such as `var` or that of a loop's item.
    Name(String),
    /// `of.name`.
    Attribute(Box<Expr>, String),
    /// `of[key]`, or `of.0`.
    Index(Box<[Expr; 2]>),
    /// `of[*].name` or `of.*.name`: the collection, and what is taken of each [`Kind::Item`].
    Splat(Box<[Expr; 2]>),
    /// The current item of the nearest [`Kind::Splat`].
    Item,
    /// A call of a function.
    Call {
        /// Such as `min` or `provider::aws::arn_parse`.
        name: String,
        /// Its arguments.
        arguments: Vec<Expr>,
        /// The last one is followed by `...`.
        expands_last: bool,
    },
    /// `-` or `!`, and its operand.
    Unary(&'static str, Box<Expr>),
    /// An operator such as `+` or `&&`, and its operands.
    Binary(&'static str, Box<[Expr; 2]>),
    /// `condition ? yes : no`.
    Conditional(Box<[Expr; 3]>),
    /// `[for ..]` or `{for ..}`.
    For(Box<For>),
}

/// `for key, value in collection`.
#[derive(Clone, Debug)]
pub struct Loop {
    /// The name of the key or index.
    pub key: Option<String>,
    /// The name of the item.
    pub value: String,
    /// What it goes through.
    pub collection: Expr,
}

/// A collection that is made from another.
#[derive(Clone, Debug)]
pub struct For {
    /// Its head.
    pub over: Loop,
    /// The new key, if it makes an object.
    pub key: Option<Expr>,
    /// The new item.
    pub value: Expr,
    /// The items of one key are collected, by `...`.
    pub is_grouped: bool,
    /// What follows `if`.
    pub condition: Option<Expr>,
}

/// A piece of a template.
#[derive(Clone, Debug)]
pub enum Part {
    /// Literal text.
    Text(String),
    /// `${value}`.
    Value(Expr),
    /// `%{ if condition }`, and the parts before and after its `else`.
    If(Expr, Vec<Part>, Vec<Part>),
    /// `%{ for .. }`, and the parts that it repeats.
    For(Loop, Vec<Part>),
}

impl Body {
    /// The value of an attribute.
    pub fn get(&self, name: &str) -> Option<&Expr> {
        let mut attributes = self.attributes.iter();
        attributes.find(|it| it.name == name).map(|it| &it.value)
    }

    /// The blocks of one kind.
    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    /// The values of its attributes, and of those in its blocks at any depth.
    pub fn values(&self) -> Vec<&Expr> {
        let own = self.attributes.iter().map(|it| &it.value);
        own.chain(self.blocks.iter().flat_map(|it| it.body.values()))
            .collect()
    }
}

impl Expr {
    /// Its text, if it is a literal one.
    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// This expression and each one in it.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.kind.children());
            Some(next)
        })
    }
}

impl Kind {
    pub(crate) fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Null
            | Self::Bool(_)
            | Self::Number(_)
            | Self::Text(_)
            | Self::Name(_)
            | Self::Item => Vec::new(),
            Self::Template(parts) => parts.iter().flat_map(Part::children).collect(),
            Self::Tuple(items)
            | Self::Call {
                arguments: items, ..
            } => items.iter().collect(),
            Self::Object(entries) => entries
                .iter()
                .flat_map(|(key, value)| [key, value])
                .collect(),
            Self::Attribute(of, _) | Self::Unary(_, of) => vec![of],
            Self::Index(two) | Self::Splat(two) | Self::Binary(_, two) => two.iter().collect(),
            Self::Conditional(three) => three.iter().collect(),
            Self::For(it) => {
                let always = [&it.over.collection, &it.value].into_iter();
                always.chain(&it.key).chain(&it.condition).collect()
            }
        }
    }
}

impl Part {
    fn children(&self) -> Vec<&Expr> {
        let (own, parts, others): (_, &[_], &[_]) = match self {
            Self::Text(_) => return Vec::new(),
            Self::Value(value) => (value, &[], &[]),
            Self::If(condition, yes, no) => (condition, yes, no),
            Self::For(over, body) => (&over.collection, body, &[]),
        };
        let inner = parts.iter().chain(others).flat_map(Self::children);
        inner.chain([own]).collect()
    }
}
