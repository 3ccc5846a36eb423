//! Expressions: on one line where they fit, and else a part a line.

use super::literal;
use crate::model::{Bracket, Code, Comment, Link};

const WIDTH: usize = 100;

#[derive(Default)]
pub struct Printer {
    pub out: String,
    depth: usize,
    /// It writes one line, and gives up past this length.
    limit: Option<usize>,
    in_document: bool,
    /// rustfmt indents the lines of a macro that it cannot parse, and those of its strings too.
    in_foreign_syntax: bool,
}

impl Printer {
    pub fn at(depth: usize) -> Self {
        Self {
            out: "    ".repeat(depth),
            depth,
            ..Self::default()
        }
    }

    pub fn new_line(&mut self) {
        self.out.push('\n');
        self.out.push_str(&"    ".repeat(self.depth));
    }

    pub fn comments(&mut self, comments: &[Comment]) {
        for line in comments.iter().flat_map(|it| literal::comment(it)) {
            self.out.push_str(&line);
            self.new_line();
        }
    }

    /// A field's `#[tf(..)]`.
    pub fn options(&mut self, options: &[(String, Option<Code>)]) {
        self.out.push_str("#[tf(");
        for (position, (name, value)) in options.iter().enumerate() {
            self.out
                .extend([if position > 0 { ", " } else { "" }, name]);
            if let Some(value) = value {
                self.out.push_str(" = ");
                self.code(value);
            }
        }
        self.out.push_str(")]");
    }

    pub fn code(&mut self, code: &Code) {
        match self.limit {
            Some(limit) if self.out.len() > limit => {}
            Some(_) => self.parts(code),
            None => match self.on_one_line(|printer| printer.parts(code)) {
                Some(line) => self.out.push_str(&line),
                None => self.parts(code),
            },
        }
    }

    fn on_one_line(&self, write: impl FnOnce(&mut Self)) -> Option<String> {
        let column = self.out.len() - self.out.rfind('\n').map_or(0, |at| at + 1);
        // Some closing brackets will follow.
        let room = WIDTH.saturating_sub(column + 2);
        let mut trial = Self {
            limit: Some(room),
            in_document: self.in_document,
            in_foreign_syntax: self.in_foreign_syntax,
            ..Self::default()
        };
        write(&mut trial);
        (trial.out.len() <= room && !trial.out.contains('\n')).then_some(trial.out)
    }

    fn parts(&mut self, code: &Code) {
        let is_literal = matches!(
            code,
            Code::Null | Code::Group(..) | Code::Pair(_) | Code::Commented(..) | Code::Document(_)
        );
        let outer = (self.in_document, self.in_foreign_syntax);
        self.in_foreign_syntax |= matches!(
            code,
            Code::Document(_) | Code::Group(Bracket::Map | Bracket::List, _)
        );
        self.in_document &= is_literal;
        match code {
            Code::Atom(text) | Code::Binding(text) => self.out.push_str(text),
            Code::Text(text) if self.in_foreign_syntax => self.out.push_str(&format!("{text:?}")),
            Code::Text(text) => self.out.push_str(&literal::string(text)),
            Code::Null if self.in_document => self.out.push_str("null"),
            Code::Null => self.out.push_str("Expr::null()"),
            Code::Call(function, arguments) => self.call(function, arguments),
            Code::Chain(start, links) => self.chain(start, links),
            Code::Group(bracket, items) => self.group(*bracket, items),
            Code::Pair(parts) => {
                self.code(&parts[0]);
                self.out
                    .push_str(if self.in_document { ": " } else { " => " });
                self.code(&parts[1]);
            }
            Code::Document(inner) if self.in_document => self.code(inner),
            Code::Document(inner) => {
                self.out.push_str("value!(");
                self.in_document = true;
                self.code(inner);
                self.out.push(')');
            }
            Code::Closure(parameters, body) => self.closure(parameters, body),
            Code::Prefix(symbol, inner) => {
                self.out.push_str(symbol);
                self.operand(
                    inner,
                    matches!(**inner, Code::Binary(..) | Code::Prefix("-", _)),
                );
            }
            Code::Binary(symbol, parts) => {
                let level = |symbol: &str| u8::from(!matches!(symbol, "+" | "-"));
                let binds_below =
                    |part: &Code, needed| matches!(part, Code::Binary(it, _) if level(it) < needed);
                self.operand(&parts[0], binds_below(&parts[0], level(symbol)));
                self.out.extend([" ", symbol, " "]);
                self.operand(&parts[1], binds_below(&parts[1], level(symbol) + 1));
            }
            Code::Commented(comments, inner) => {
                self.comments(comments);
                self.code(inner);
            }
        }
        (self.in_document, self.in_foreign_syntax) = outer;
    }

    fn operand(&mut self, code: &Code, needs_brackets: bool) {
        self.out.extend(needs_brackets.then_some('('));
        self.code(code);
        self.out.extend(needs_brackets.then_some(')'));
    }

    fn closure(&mut self, parameters: &str, body: &Code) {
        self.out.extend(["|", parameters, "| "]);
        if self.limit.is_some() || !matches!(body, Code::Chain(..) | Code::Binary(..)) {
            return self.code(body);
        }
        self.out.push('{');
        self.indented(|printer| {
            printer.new_line();
            printer.code(body);
        });
        self.new_line();
        self.out.push('}');
    }

    fn chain(&mut self, start: &Code, links: &[Link]) {
        self.operand(start, matches!(start, Code::Binary(..) | Code::Prefix(..)));
        // Getters stay with what they read, and one last call with both.
        let is_getter = |link: &&Link| link.arguments.is_empty() && link.comments.is_empty();
        let getters = links.iter().take_while(is_getter).count();
        let is_joined = links.len() <= getters + 1 || self.limit.is_some();
        let depth = self.depth;
        for (position, link) in links.iter().enumerate() {
            let follows_name = position == 0 && matches!(start, Code::Atom(it) if it.len() <= 4);
            if !link.comments.is_empty() || !(is_joined || position < getters || follows_name) {
                self.depth = depth + 1;
                self.new_line();
            }
            self.comments(&link.comments);
            self.out.push('.');
            let call = |it: &mut Self| it.call(&link.method, &link.arguments);
            match self
                .limit
                .is_none()
                .then(|| self.on_one_line(call))
                .flatten()
            {
                Some(line) => self.out.push_str(&line),
                None => self.call(&link.method, &link.arguments),
            }
        }
        self.depth = depth;
    }

    fn call(&mut self, function: &str, arguments: &[Code]) {
        self.out.push_str(function);
        let can_overflow = |last: &Code| match last {
            Code::Closure(..) | Code::Group(..) | Code::Document(_) => true,
            Code::Call(..) | Code::Text(_) => arguments.len() == 1,
            _ => false,
        };
        let overflowing = arguments
            .split_last()
            .filter(|(last, _)| self.limit.is_none() && can_overflow(last));
        let started = overflowing.and_then(|(last, first)| {
            Some((
                last,
                self.on_one_line(|it| {
                    it.items("(", first, if first.is_empty() { "" } else { ", " })
                })?,
            ))
        });
        match started {
            Some((last, start)) => {
                self.out.push_str(&start);
                self.code(last);
                self.out.push(')');
            }
            None => self.items("(", arguments, ")"),
        }
    }

    fn group(&mut self, bracket: Bracket, items: &[Code]) {
        let is_spaced = self.limit.is_some() && !items.is_empty();
        let (open, close) = match bracket {
            Bracket::Tuple if items.len() == 1 && self.limit.is_some() => ("(", ",)"),
            Bracket::Tuple => ("(", ")"),
            Bracket::List if !self.in_document => ("list![", "]"),
            Bracket::Array | Bracket::List => ("[", "]"),
            Bracket::Map => {
                self.out
                    .push_str(if self.in_document { "" } else { "map! " });
                if is_spaced { ("{ ", " }") } else { ("{", "}") }
            }
        };
        self.items(open, items, close);
    }

    fn items(&mut self, open: &str, items: &[Code], close: &str) {
        self.out.push_str(open);
        if let Some(limit) = self.limit {
            for (position, item) in items.iter().enumerate() {
                if self.out.len() > limit {
                    break;
                }
                self.out.push_str(if position > 0 { ", " } else { "" });
                self.code(item);
            }
        } else if !items.is_empty() {
            self.indented(|printer| {
                for item in items {
                    printer.new_line();
                    printer.code(item);
                    printer.out.push(',');
                }
            });
            self.new_line();
        }
        self.out.push_str(close);
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }
}
