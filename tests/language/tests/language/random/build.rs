//! A tree as an iac expression. Each operation is called with its operands' real types.

use iac_core::prelude::*;

use super::tree::{Operation, Tree, Type};

#[derive(Block)]
pub struct Item {
    name: String,
    size: Number,
    note: Option<String>,
    tags: Vec<String>,
}

/// Evaluates `$body` with `$name` as the Rust type of an element.
macro_rules! with_element {
    ($element:expr, $name:ident => $body:expr) => {
        match $element {
            $crate::random::tree::Element::Number => {
                type $name = Number;
                $body
            }
            $crate::random::tree::Element::Text => {
                type $name = String;
                $body
            }
            $crate::random::tree::Element::Bool => {
                type $name = bool;
                $body
            }
            $crate::random::tree::Element::Item => {
                type $name = Item;
                $body
            }
        }
    };
}

/// Evaluates `$body` with `$name` as the Rust type of a value.
macro_rules! with_type {
    ($ty:expr, $name:ident => $body:expr) => {
        match $ty {
            Type::One(element) => $crate::random::build::with_element!(element, $name => $body),
            Type::List(element) => $crate::random::build::with_element!(element, E => { type $name = Vec<E>; $body }),
            Type::Map(element) => $crate::random::build::with_element!(element, E => { type $name = Map<E>; $body }),
        }
    };
}

pub(super) use {with_element, with_type};

#[derive(Default)]
pub struct Builder {
    pub variables: Vec<Expr<Any>>,
}

fn any(value: impl IntoExpr<Any>) -> Expr<Any> {
    value.into_expr()
}

impl Builder {
    pub fn build(&mut self, tree: &Tree) -> Expr<Any> {
        if matches!(tree.operation, Operation::MapEach | Operation::Filter) {
            return self.each(tree);
        }
        let operands: Vec<Expr<Any>> = tree
            .operands
            .iter()
            .map(|operand| self.build(operand))
            .collect();
        let number = |position: usize| operands[position].cast::<Number>();
        let text = |position: usize| operands[position].cast::<String>();
        let condition = |position: usize| operands[position].cast::<bool>();
        let list = |position: usize| operands[position].cast::<Vec<Any>>();
        let map = |position: usize| operands[position].cast::<Map<Any>>();
        let texts = |position: usize| operands[position].cast::<Vec<String>>();
        let item = || operands[0].cast::<Item>();
        let first = tree.operands.first().map_or(tree.ty, |first| first.ty);
        let (Type::One(element) | Type::List(element) | Type::Map(element)) = first;
        match &tree.operation {
            Operation::Scalar(value) => any(value),
            Operation::Variable(index) => self.variables[*index].clone(),
            Operation::List => any(&operands),
            Operation::Map(keys) => any(keys.iter().zip(&operands).collect::<Vec<_>>()),
            Operation::Item => {
                let note = operands.get(3).map(Expr::cast::<String>);
                any(Item::builder()
                    .name(text(0))
                    .size(number(1))
                    .tags(texts(2))
                    .note(note))
            }
            Operation::Arithmetic('+') => any(number(0) + number(1)),
            Operation::Arithmetic('-') => any(number(0) - number(1)),
            Operation::Arithmetic('*') => any(number(0) * number(1)),
            Operation::Arithmetic('/') => any(number(0) / number(1)),
            Operation::Arithmetic(_) => any(number(0) % number(1)),
            Operation::Negate => any(-number(0)),
            Operation::Compare("<") => any(number(0).less_than(number(1))),
            Operation::Compare("<=") => any(number(0).at_most(number(1))),
            Operation::Compare(">") => any(number(0).greater_than(number(1))),
            Operation::Compare(_) => any(number(0).at_least(number(1))),
            Operation::And => any(condition(0).and(condition(1))),
            Operation::Or => any(condition(0).or(condition(1))),
            Operation::Not => any(!condition(0)),
            Operation::Equals => {
                with_type!(first, T => any(operands[0].cast::<T>().equals(operands[1].cast::<T>())))
            }
            Operation::Contains => {
                with_element!(element, T => any(func::contains(operands[0].cast::<Vec<T>>(), operands[1].cast::<T>())))
            }
            Operation::Length => any(func::length(&operands[0])),
            Operation::Template => any(template!("{}{}", operands[0], operands[1])),
            Operation::Replace => any(func::replace(text(0), text(1), text(2))),
            Operation::Join => any(func::join(text(0), texts(1))),
            Operation::Field("name") => any(item().name()),
            Operation::Field("size") => any(item().size()),
            Operation::Field(_) => any(item().tags()),
            Operation::NoteOrElse => any(item().note().or_else(text(1))),
            Operation::Select => {
                with_type!(tree.ty, T => any(condition(0).select(operands[1].cast::<T>(), operands[2].cast::<T>())))
            }
            Operation::ThenOrElse => {
                with_type!(tree.ty, T => any(condition(0).then(operands[1].cast::<T>()).or_else(operands[2].cast::<T>())))
            }
            Operation::GetOr(index) => func::r#try((list(0).get(index), &operands[1])),
            Operation::Lookup => {
                with_element!(element, T => any(func::lookup(operands[0].cast::<Map<T>>(), text(1), operands[2].cast::<T>())))
            }
            Operation::Concat => {
                with_element!(element, T => any(func::concat((operands[0].cast::<Vec<T>>(), operands[1].cast::<Vec<T>>()))))
            }
            Operation::Reverse => any(func::reverse(list(0))),
            Operation::Unique => any(func::tolist(func::toset(texts(0)))),
            Operation::Keys => any(func::keys(map(0))),
            Operation::Values => any(func::values(map(0))),
            Operation::Merge => any(func::merge((map(0), map(1)))),
            Operation::MapEach | Operation::Filter => unreachable!(),
        }
    }

    fn each(&mut self, tree: &Tree) -> Expr<Any> {
        let collection = self.build(&tree.operands[0]);
        let (list, map) = (collection.cast::<Vec<Any>>(), collection.cast::<Map<Any>>());
        let body = |own: &[Expr<Any>]| {
            Self {
                variables: [&self.variables, own].concat(),
            }
            .build(&tree.operands[1])
        };
        match (&tree.operation, tree.ty) {
            (Operation::Filter, Type::Map(_)) => {
                any(map.filter(|key, value| body(&[any(key), value]).cast::<bool>()))
            }
            (Operation::Filter, _) => any(list.filter(|item| body(&[item]).cast::<bool>())),
            (_, Type::Map(_)) => any(map.map(|key, value| body(&[any(key), value]))),
            _ => any(list.map(|item| body(&[item]))),
        }
    }
}
