//! Makes well-typed trees that cannot fail.

use fastrand::Rng;
use serde_json::json;

use super::tree::{Element, Operation, Tree, Type};

const ELEMENTS: [Element; 4] = [Element::Number, Element::Text, Element::Bool, Element::Item];
const TEXTS: &[&str] = &[
    "", "a", "b", "1", "true", "$", "${a}", "%{", "\"", "\\", "\n", "a\nb\n", "/a/", " ", "é",
    "for", "}",
];
const NUMBER: Type = Type::One(Element::Number);
const TEXT: Type = Type::One(Element::Text);
const BOOL: Type = Type::One(Element::Bool);
const ITEM: Type = Type::One(Element::Item);
const TEXT_LIST: Type = Type::List(Element::Text);

pub struct Generator {
    random: Rng,
    variables: Vec<Type>,
}

fn types() -> Vec<Type> {
    [Type::One, Type::List, Type::Map]
        .iter()
        .flat_map(|kind| ELEMENTS.map(kind))
        .collect()
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            variables: Vec::new(),
        }
    }

    /// Three literals of each type, which later trees can refer to.
    pub fn inputs(&mut self) -> Vec<(Type, Tree)> {
        let types: Vec<Type> = types().into_iter().flat_map(|ty| [ty; 3]).collect();
        let inputs = types.iter().map(|ty| (*ty, self.literal(*ty, 0))).collect();
        self.variables = types;
        inputs
    }

    pub fn any_tree(&mut self, depth: u8) -> Tree {
        let ty = self.pick(&types());
        self.tree(ty, depth)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn tree(&mut self, ty: Type, depth: u8) -> Tree {
        match (depth, self.random.u8(..10)) {
            (0, 0..6) | (_, 0) => self.variable(ty),
            (0, _) | (_, 1) => self.literal(ty, depth.saturating_sub(1)),
            (_, 2) => self.node(ty, Operation::Select, &[BOOL, ty, ty], depth - 1),
            (_, 3) if self.random.bool() => {
                self.node(ty, Operation::ThenOrElse, &[BOOL, ty, ty], depth - 1)
            }
            _ => match ty {
                Type::One(element) => self.one(element, depth - 1),
                Type::List(element) => self.list(element, depth - 1),
                Type::Map(element) => self.map(element, depth - 1),
            },
        }
    }

    fn node(&mut self, ty: Type, operation: Operation, operands: &[Type], depth: u8) -> Tree {
        let operands = operands.iter().map(|ty| self.tree(*ty, depth)).collect();
        Tree {
            ty,
            operation,
            operands,
        }
    }

    /// The last few of a type, so that loops use their own variables and those of outer loops.
    fn variable(&mut self, ty: Type) -> Tree {
        let fitting: Vec<usize> = (0..self.variables.len())
            .rev()
            .filter(|index| self.variables[*index] == ty)
            .take(3)
            .collect();
        if fitting.is_empty() {
            return self.literal(ty, 0);
        }
        let operation = Operation::Variable(self.pick(&fitting));
        self.node(ty, operation, &[], 0)
    }

    fn literal(&mut self, ty: Type, depth: u8) -> Tree {
        let count = self.random.usize(..4);
        let (operation, operands) = match ty {
            NUMBER => (Operation::Scalar(json!(self.random.i8(-9..10))), vec![]),
            TEXT => (Operation::Scalar(json!(self.pick(TEXTS))), vec![]),
            BOOL => (Operation::Scalar(json!(self.random.bool())), vec![]),
            ITEM => (
                Operation::Item,
                [TEXT, NUMBER, TEXT_LIST, TEXT][..3 + count % 2].to_vec(),
            ),
            Type::List(element) => (Operation::List, vec![Type::One(element); count]),
            Type::Map(element) => {
                let keys = self.random.choose_multiple(TEXTS.iter().copied(), count);
                (Operation::Map(keys), vec![Type::One(element); count])
            }
        };
        self.node(ty, operation, &operands, depth)
    }

    fn one(&mut self, element: Element, depth: u8) -> Tree {
        let ty = Type::One(element);
        let (other, any) = (self.pick(&ELEMENTS), self.pick(&types()));
        let (operation, operands) = match (element, self.random.u8(..9)) {
            (_, 0) | (Element::Item, 2..5) => (
                Operation::GetOr(self.random.usize(..3)),
                vec![Type::List(element), ty],
            ),
            (_, 1) | (Element::Item, _) => (Operation::Lookup, vec![Type::Map(element), TEXT, ty]),
            (Element::Number, 2) => (Operation::Negate, vec![ty]),
            (Element::Number, 3) => (
                Operation::Length,
                vec![self.pick(&[Type::List(other), Type::Map(other)])],
            ),
            (Element::Number, 4) => (Operation::Field("size"), vec![ITEM]),
            (Element::Number, 5) => {
                let operation = Operation::Arithmetic(self.pick(&['/', '%']));
                let divisor = Operation::Scalar(json!(self.pick(&[2, 4, -2])));
                let operands = vec![self.tree(ty, depth), self.node(ty, divisor, &[], 0)];
                return Tree {
                    ty,
                    operation,
                    operands,
                };
            }
            (Element::Number, _) => (
                Operation::Arithmetic(self.pick(&['+', '-', '*'])),
                vec![ty, ty],
            ),
            (Element::Text, 2) => (Operation::Replace, vec![ty; 3]),
            (Element::Text, 3) => (Operation::Join, vec![ty, TEXT_LIST]),
            (Element::Text, 4) => (Operation::Field("name"), vec![ITEM]),
            (Element::Text, 5) => (Operation::NoteOrElse, vec![ITEM, ty]),
            (Element::Text, _) => (
                Operation::Template,
                vec![self.pick(&[TEXT, NUMBER, BOOL]), self.pick(&[TEXT, NUMBER])],
            ),
            (Element::Bool, 2) => (Operation::And, vec![ty, ty]),
            (Element::Bool, 3) => (Operation::Or, vec![ty, ty]),
            (Element::Bool, 4) => (Operation::Not, vec![ty]),
            (Element::Bool, 5) => (Operation::Equals, vec![any, any]),
            (Element::Bool, 6) => (
                Operation::Contains,
                vec![Type::List(other), Type::One(other)],
            ),
            (Element::Bool, _) => (
                Operation::Compare(self.pick(&["<", "<=", ">", ">="])),
                vec![NUMBER, NUMBER],
            ),
        };
        self.node(ty, operation, &operands, depth)
    }

    fn list(&mut self, element: Element, depth: u8) -> Tree {
        let (ty, other) = (Type::List(element), self.pick(&ELEMENTS));
        let (operation, operands) = match (element, self.random.u8(..9)) {
            (_, 0) => (Operation::Concat, vec![ty, ty]),
            (_, 1) => (Operation::Reverse, vec![ty]),
            (_, 2) => (Operation::Values, vec![Type::Map(element)]),
            (_, 3 | 4) => return self.each(ty, Operation::Filter, ty, BOOL, depth),
            (Element::Text, 5) => (Operation::Unique, vec![ty]),
            (Element::Text, 6) => (Operation::Keys, vec![Type::Map(other)]),
            (Element::Text, 7) => (Operation::Field("tags"), vec![ITEM]),
            _ => {
                return self.each(
                    ty,
                    Operation::MapEach,
                    Type::List(other),
                    Type::One(element),
                    depth,
                );
            }
        };
        self.node(ty, operation, &operands, depth)
    }

    fn map(&mut self, element: Element, depth: u8) -> Tree {
        let (ty, other) = (Type::Map(element), self.pick(&ELEMENTS));
        match self.random.u8(..3) {
            0 => self.node(ty, Operation::Merge, &[ty, ty], depth),
            1 => self.each(ty, Operation::Filter, ty, BOOL, depth),
            _ => self.each(
                ty,
                Operation::MapEach,
                Type::Map(other),
                Type::One(element),
                depth,
            ),
        }
    }

    fn each(&mut self, ty: Type, operation: Operation, over: Type, body: Type, depth: u8) -> Tree {
        let collection = self.tree(over, depth);
        let outer = self.variables.len();
        match over {
            Type::Map(element) => self.variables.extend([TEXT, Type::One(element)]),
            Type::List(element) | Type::One(element) => self.variables.push(Type::One(element)),
        }
        let body = self.tree(body, depth);
        self.variables.truncate(outer);
        Tree {
            ty,
            operation,
            operands: vec![collection, body],
        }
    }
}
