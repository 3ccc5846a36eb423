//! Operators, and what they work on.

use super::{Cursor, Result};
use crate::{Expr, Kind};

/// With how tightly each binds. One that starts as another does comes first.
const OPERATORS: [(&str, u8); 13] = [
    ("||", 1),
    ("&&", 2),
    ("==", 3),
    ("!=", 3),
    ("<=", 4),
    (">=", 4),
    ("<", 4),
    (">", 4),
    ("+", 5),
    ("-", 5),
    ("*", 6),
    ("/", 6),
    ("%", 6),
];

impl Cursor<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        let first = self.operation(0)?;
        match self.take("?") {
            true => self.deeper(|it| it.conditional(first)),
            false => Ok(first),
        }
    }

    fn conditional(&mut self, condition: Expr) -> Result<Expr> {
        let (start, yes) = (condition.span.start, self.expression()?);
        self.expect(":")?;
        let no = self.expression()?;
        self.finish(start, Kind::Conditional(Box::new([condition, yes, no])))
    }

    /// Takes the operators that bind more tightly than `floor`.
    fn operation(&mut self, floor: u8) -> Result<Expr> {
        let first = self.term().and_then(|term| self.steps(term));
        first.and_then(|first| self.operators(first, floor))
    }

    fn operators(&mut self, mut left: Expr, floor: u8) -> Result<Expr> {
        while let Some((operator, strength)) = self.take_operator(floor) {
            let (start, right) = (left.span.start, self.deeper(|it| it.operation(strength))?);
            left = self.finish(start, Kind::Binary(operator, Box::new([left, right])))?;
        }
        Ok(left)
    }

    fn take_operator(&mut self, floor: u8) -> Option<(&'static str, u8)> {
        let ahead = Some(self.ahead()).filter(|it| !it.starts_with("/*"))?;
        let found = OPERATORS
            .into_iter()
            .find(|(symbol, _)| ahead.starts_with(symbol));
        found.filter(|(symbol, strength)| *strength > floor && self.take(symbol))
    }

    fn term(&mut self) -> Result<Expr> {
        let start = self.start();
        match self.ahead().as_bytes() {
            [b'(', ..] => self.nested(false, Self::parenthesized),
            [b'[', ..] => self.nested(false, Self::tuple),
            [b'{', ..] => self.object(),
            [b'"', ..] => self.quoted(),
            [b'<', b'<', ..] => self.heredoc(),
            [b'-' | b'!', ..] => self.deeper(Self::unary),
            [b'0'..=b'9', ..] => self.number(),
            _ => self.named(start),
        }
    }

    fn parenthesized(&mut self) -> Result<Expr> {
        let start = self.start();
        self.expect("(")?;
        let mut inner = self.expression()?;
        self.expect(")")?;
        inner.span = start..self.at;
        Ok(inner)
    }

    fn unary(&mut self) -> Result<Expr> {
        let start = self.start();
        let operator = if self.advance(1) == "-" { "-" } else { "!" };
        let operand = self.operation(u8::MAX)?;
        self.finish(start, Kind::Unary(operator, Box::new(operand)))
    }

    fn number(&mut self) -> Result<Expr> {
        let start = self.start();
        let text = self.advance(number_length(self.ahead()));
        if text.parse::<f64>().is_err() {
            return Err(self.error_at(start, "this is not a number"));
        }
        self.finish(start, Kind::Number(text.to_owned()))
    }

    fn named(&mut self, start: usize) -> Result<Expr> {
        let name = self.take_name().ok_or_else(|| self.expected("a value"))?;
        let ahead = self.ahead();
        if ahead.starts_with('(') || ahead.starts_with("::") {
            return self.call(start, name);
        }
        let kind = match name {
            "null" => Kind::Null,
            "true" | "false" => Kind::Bool(name == "true"),
            _ => Kind::Name(name.to_owned()),
        };
        self.finish(start, kind)
    }

    fn call(&mut self, start: usize, first: &str) -> Result<Expr> {
        let mut name = first.to_owned();
        while self.take("::") {
            name = format!("{name}::{}", self.name()?);
        }
        self.expect("(")?;
        let (arguments, expands_last) = self.nested(false, Self::arguments)?;
        self.finish(
            start,
            Kind::Call {
                name,
                arguments,
                expands_last,
            },
        )
    }

    fn arguments(&mut self) -> Result<(Vec<Expr>, bool)> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            arguments.push(self.expression()?);
            if self.take("...") {
                return self.expect(")").map(|()| (arguments, true));
            } else if !self.take(",") && !self.ahead().starts_with(')') {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok((arguments, false))
    }

    /// The attributes, indices and splats that follow `of`.
    fn steps(&mut self, mut of: Expr) -> Result<Expr> {
        loop {
            of = if self.take_dot() {
                match self.take("*") {
                    true => self.splat(of, Self::dotted_steps)?,
                    false => self.dotted_step(of)?,
                }
            } else if self.take("[") {
                self.bracketed_step(of)?
            } else {
                return Ok(of);
            };
        }
    }

    fn take_dot(&mut self) -> bool {
        !self.ahead().starts_with("...") && self.take(".")
    }

    fn bracketed_step(&mut self, of: Expr) -> Result<Expr> {
        if self.take("*") {
            self.expect("]")?;
            return self.splat(of, Self::steps);
        }
        let key = self.nested(false, |inside| {
            let key = inside.expression()?;
            inside.expect("]").map(|()| key)
        })?;
        self.finish(of.span.start, Kind::Index(Box::new([of, key])))
    }

    /// All that `.*` applies to each item. An index in brackets is of the result.
    fn dotted_steps(&mut self, mut of: Expr) -> Result<Expr> {
        while self.take_dot() {
            of = self.dotted_step(of)?;
        }
        Ok(of)
    }

    fn dotted_step(&mut self, of: Expr) -> Result<Expr> {
        let (start, length) = (of.span.start, number_length(self.ahead()));
        if length == 0 {
            let name = self.name()?;
            return self.finish(start, Kind::Attribute(Box::new(of), name));
        } else if self.ahead()[..length].contains('.') {
            return Err(self.error_at(
                self.at,
                "two indices in a row need brackets, as in `[0][1]`",
            ));
        }
        let index = self.number()?;
        self.finish(start, Kind::Index(Box::new([of, index])))
    }

    fn splat(&mut self, of: Expr, steps: fn(&mut Self, Expr) -> Result<Expr>) -> Result<Expr> {
        let item = self.finish(self.at, Kind::Item)?;
        let each = self.deeper(|it| steps(it, item))?;
        self.finish(of.span.start, Kind::Splat(Box::new([of, each])))
    }
}

/// The engines take any run of digits, points and exponents for one number, or for a wrong one.
fn number_length(text: &str) -> usize {
    let (mut rest, mut length) = (text.as_bytes(), 0);
    loop {
        rest = match rest {
            [b'0'..=b'9', after @ ..] => after,
            _ if length == 0 => return 0,
            [b'e' | b'E', b'0'..=b'9', after @ ..]
            | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', after @ ..] => after,
            [b'.', after @ ..] => {
                rest = after;
                continue;
            }
            _ => return length,
        };
        length = text.len() - rest.len();
    }
}
