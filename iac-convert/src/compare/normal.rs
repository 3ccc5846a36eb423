//! The rewrites of an expression that keep its value, and its type once the engine has converted it.
//!
//! - A loop's variables are numbered, and an unused key is dropped.
//! - An object's literal keys are sorted.
//! - Where the engine converts a value, a literal is converted now, and a call that does the same is dropped.
//! - There, an optional field that is null, or empty as its default is, is left out.
//! - `toset` of `toset` or `tolist` is one `toset`.

use crate::read::{Expr, Head, Loop};
use crate::types::{Struct, Type, functions};

/// Stands for `length(list) > 0 ? list : null`.
pub const UNLESS_EMPTY: &str = "unless_empty";

#[derive(Clone, Default)]
pub struct Scope {
    /// Names such as `item` or `rule.value`, innermost last.
    bound: Vec<(String, Meaning)>,
    depth: usize,
}

#[derive(Clone)]
enum Meaning {
    Variable(String),
    /// An expression of the scope around it.
    Value(Expr),
}

impl Scope {
    /// Inside a loop whose variables the source calls so, and what they are called now.
    pub fn looping(&self, key: &str, value: &str) -> (Self, Loop) {
        let (new_key, new_value) = (format!("${}k", self.depth), format!("${}", self.depth));
        let mut inner = Self {
            depth: self.depth + 1,
            ..self.clone()
        };
        inner
            .bound
            .push((key.to_owned(), Meaning::Variable(new_key.clone())));
        inner
            .bound
            .push((value.to_owned(), Meaning::Variable(new_value.clone())));
        (
            inner,
            Loop {
                key: Some(new_key),
                value: new_value,
                is_grouped: false,
            },
        )
    }

    pub fn with_value(&self, name: &str, value: &Expr) -> Self {
        let mut inner = self.clone();
        inner
            .bound
            .push((name.to_owned(), Meaning::Value(value.clone())));
        inner
    }

    /// `expr` for a place where the engine converts it to `wanted`.
    pub fn normal(&self, expr: &Expr, wanted: &Type) -> Expr {
        if let Some(meaning) = self.meaning(expr, wanted) {
            return meaning;
        }
        let parts = &expr.parts[..];
        let each = |types: &dyn Fn(usize) -> Type| {
            let parts = parts
                .iter()
                .enumerate()
                .map(|(at, it)| self.normal(it, &types(at)));
            expr.beside(expr.head.clone(), Vec::from_iter(parts))
        };
        let item = || match wanted {
            Type::List(item) | Type::Set(item) => Type::clone(item),
            _ => Type::Any,
        };
        match &expr.head {
            Head::Bool(_) | Head::Number(_) | Head::Text(_) => literal(expr, wanted),
            Head::Template => match Expr::template(each(&|_| Type::Any).parts, expr.line) {
                text if text.as_text().is_some() => literal(&text, wanted),
                template => template,
            },
            Head::List => each(&|_| item()),
            Head::Object => self.object(expr, wanted),
            Head::Index => {
                let key = self.normal(&parts[1], &Type::String);
                let key = if key.parts.is_empty() {
                    literal(&key, &Type::Number)
                } else {
                    key
                };
                expr.beside(Head::Index, [self.normal(&parts[0], &Type::Any), key])
            }
            Head::Unary("!") => each(&|_| Type::Bool),
            // Where the other operand decides, the engine drops an error of `tobool`, but not its own.
            Head::Binary("&&" | "||") => each(&|at| match parts[at].parts.is_empty() {
                true => Type::Bool,
                false => Type::Any,
            }),
            Head::Binary("==" | "!=") => each(&|_| Type::Any),
            Head::Unary(_) | Head::Binary(_) => each(&|_| Type::Number),
            Head::Conditional => match self
                .unless_empty(parts, wanted)
                .filter(|_| item() != Type::Any)
            {
                Some(list) => Expr::call(UNLESS_EMPTY, vec![self.normal(list, wanted)], expr.line),
                None => each(&|at| if at == 0 { Type::Bool } else { Type::Any }),
            },
            Head::For(names) => self.comprehension(names, expr, wanted),
            Head::Call { name, spreads } => match (&**name, parts, wanted) {
                (_, _, _) if *spreads => each(&|at| {
                    if at + 1 < parts.len() {
                        functions::parameter(name, at)
                    } else {
                        Type::Any
                    }
                }),
                ("tostring", [inner], Type::String)
                | ("tonumber", [inner], Type::Number)
                | ("tobool", [inner], Type::Bool)
                | ("toset", [inner], Type::Set(_))
                | ("tolist", [inner], Type::List(_) | Type::Set(_)) => self.normal(inner, wanted),
                ("toset", [inner], _) => expr.beside(
                    expr.head.clone(),
                    [unconverted(
                        self.normal(inner, &Type::Any),
                        &["toset", "tolist"],
                    )],
                ),
                ("concat", _, _)
                    if matches!(item(), Type::Struct(_))
                        && parts
                            .iter()
                            .all(|it| matches!(it.head, Head::List | Head::For(_))) =>
                {
                    joined(each(&|_| wanted.clone()).parts, expr.line)
                }
                _ => each(&|at| functions::parameter(name, at)),
            },
            Head::Null | Head::Name(_) | Head::Splat | Head::Item | Head::Absent => {
                each(&|_| Type::Any)
            }
        }
    }

    fn meaning(&self, expr: &Expr, wanted: &Type) -> Option<Expr> {
        let name = expr.dotted().filter(|_| !self.bound.is_empty())?;
        let root = name.split('.').next();
        let position = self
            .bound
            .iter()
            .rposition(|(own, _)| *own == name || Some(&**own) == root)?;
        match &self.bound[position] {
            (own, _) if *own != name => None,
            (_, Meaning::Variable(new)) => Some(expr.beside(Head::Name(new.clone()), [])),
            (_, Meaning::Value(value)) => Some(
                Self {
                    bound: self.bound[..position].to_vec(),
                    depth: self.depth,
                }
                .normal(value, wanted),
            ),
        }
    }

    fn object(&self, object: &Expr, wanted: &Type) -> Expr {
        let pair = |(key, value): (&Expr, &Expr)| {
            let key = self.normal(key, &Type::String);
            let ty = match wanted {
                Type::Map(item) => item,
                Type::Struct(structure) => key
                    .as_text()
                    .and_then(|it| structure.field(it))
                    .map_or(&Type::Any, |it| &it.ty),
                _ => &Type::Any,
            };
            [key, self.normal(value, ty)]
        };
        let structure = if let Type::Struct(structure) = wanted {
            Some(&**structure)
        } else {
            None
        };
        sorted_object(object.pairs().map(pair).collect(), structure, object.line)
    }

    fn comprehension(&self, names: &Loop, expr: &Expr, wanted: &Type) -> Expr {
        let (inner, new) = self.looping(names.key.as_deref().unwrap_or_default(), &names.value);
        let makes_map = expr.parts[1].head != Head::Absent;
        let item = wanted
            .item()
            .filter(|_| !names.is_grouped && makes_map == matches!(wanted, Type::Map(_)));
        let parts = [
            self.normal(&expr.parts[0], &Type::Any),
            inner.normal(&expr.parts[1], &Type::String),
            inner.normal(&expr.parts[2], item.unwrap_or(&Type::Any)),
            inner.normal(&expr.parts[3], &Type::Bool),
        ];
        comprehension(
            Loop {
                is_grouped: names.is_grouped,
                ..new
            },
            parts,
            expr.line,
        )
    }

    fn unless_empty<'a>(&self, parts: &'a [Expr], wanted: &Type) -> Option<&'a Expr> {
        let [
            test,
            list,
            Expr {
                head: Head::Null, ..
            },
        ] = parts
        else {
            return None;
        };
        let measured = test.parts.first()?.as_call("length")?.first()?;
        let shown = |it| self.normal(it, wanted).to_string();
        (test.head == Head::Binary(">")
            && test.parts[1].is_number("0")
            && shown(measured) == shown(list))
        .then_some(list)
    }
}

fn literal(expr: &Expr, wanted: &Type) -> Expr {
    let head = match wanted {
        Type::String => expr.as_printed().map(Head::Text),
        Type::Number => expr.as_number().map(|it| Head::Number(it.to_owned())),
        Type::Bool => expr.as_bool().map(Head::Bool),
        _ => None,
    };
    expr.beside(head.unwrap_or_else(|| expr.head.clone()), [])
}

/// Without the calls of `functions` around it.
pub fn unconverted(mut expr: Expr, functions: &[&str]) -> Expr {
    while functions
        .iter()
        .any(|name| expr.as_call(name).is_some_and(|it| it.len() == 1))
    {
        expr = expr.parts.remove(0);
    }
    expr
}

pub fn comprehension(mut names: Loop, parts: [Expr; 4], line: usize) -> Expr {
    names.key = names
        .key
        .filter(|key| parts[1..].iter().any(|it| it.mentions(key)));
    Expr::new(Head::For(names), parts.into(), line)
}

pub fn sorted_object(mut pairs: Vec<[Expr; 2]>, structure: Option<&Struct>, line: usize) -> Expr {
    // Of two keys that turn out equal, the later counts.
    if pairs.iter().all(|[key, _]| key.as_text().is_some()) {
        pairs.sort_by(|a, b| a[0].as_text().cmp(&b[0].as_text()));
        pairs.retain(|[key, value]| {
            let field = structure
                .zip(key.as_text())
                .and_then(|(structure, name)| structure.field(name));
            let is_empty =
                matches!(value.head, Head::List | Head::Object) && value.parts.is_empty();
            field.is_none_or(|it| {
                it.is_required
                    || !(value.head == Head::Null || (is_empty && it.is_empty_when_unset))
            })
        });
    }
    Expr::new(Head::Object, pairs.into_iter().flatten().collect(), line)
}

/// Lists one after the other, with neighbouring literals as one.
pub fn joined(lists: Vec<Expr>, line: usize) -> Expr {
    let mut parts: Vec<Expr> = Vec::new();
    for list in lists {
        match parts.last_mut() {
            Some(last) if last.head == Head::List && list.head == Head::List => {
                last.parts.extend(list.parts)
            }
            _ => parts.push(list),
        }
    }
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        Expr::call("concat", parts, line)
    }
}
