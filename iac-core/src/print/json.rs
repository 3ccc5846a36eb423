//! Writes a document in Terraform's JSON syntax.

use std::fmt::Write;

use super::{MARK, Printed, escape, expression};
use crate::document::{Attribute, Block, Document, Item, Style, Syntax};

pub fn print(document: &Document) -> Printed {
    let mut json = Json {
        out: String::new(),
        scratch: String::new(),
        margin: "\n".to_owned(),
        depth: 0,
        line: 1,
        is_first: true,
        lines: Vec::new(),
    };
    json.open('{');
    json.key("//");
    json.string(MARK);
    let blocks: Vec<&Block> = document.blocks.iter().collect();
    for group in blocks.chunk_by(|a, b| a.kind == b.kind) {
        json.key(&group[0].kind);
        if &*group[0].kind == "locals" {
            json.open('{');
            for block in group {
                let first = json.line + 1;
                json.items(&block.body);
                json.lines.push((first, json.line));
            }
            json.close('}');
        } else {
            json.labelled(group, 0, true);
        }
    }
    json.close('}');
    json.out.push('\n');
    Printed {
        text: json.out,
        lines: json.lines,
    }
}

struct Json {
    out: String,
    /// For an expression on its way to being escaped.
    scratch: String,
    /// A line break and the deepest indentation so far.
    margin: String,
    depth: usize,
    line: u32,
    /// Nothing is in the innermost open bracket yet.
    is_first: bool,
    lines: Vec<(u32, u32)>,
}

impl Json {
    fn open(&mut self, bracket: char) {
        self.out.push(bracket);
        self.depth += 1;
        self.is_first = true;
    }

    fn close(&mut self, bracket: char) {
        self.depth -= 1;
        if !self.is_first {
            self.new_line();
        }
        self.out.push(bracket);
        self.is_first = false;
    }

    fn new_line(&mut self) {
        let length = 1 + 2 * self.depth;
        while self.margin.len() < length {
            self.margin.push(' ');
        }
        self.out.push_str(&self.margin[..length]);
        self.line += 1;
    }

    fn next(&mut self) {
        if !std::mem::take(&mut self.is_first) {
            self.out.push(',');
        }
        self.new_line();
    }

    fn key(&mut self, name: &str) {
        self.next();
        self.string(name);
        self.out.push_str(": ");
    }

    fn string(&mut self, text: &str) {
        self.out.push('"');
        escape::json(text, &mut self.out);
        self.out.push('"');
    }

    fn array<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.open('[');
        for item in items {
            self.next();
            write(self, item);
        }
        self.close(']');
    }

    /// Blocks of one kind, as an object for each label from `label` on. Equal labels are together.
    fn labelled(&mut self, blocks: &[&Block], label: usize, is_top: bool) {
        let body = |json: &mut Self, block: &&Block| {
            let first = json.line;
            json.open('{');
            json.items(&block.body);
            json.close('}');
            if is_top {
                json.lines.push((first, json.line));
            }
        };
        match blocks {
            [first, ..] if label < first.labels.len() => {
                self.open('{');
                for group in blocks.chunk_by(|a, b| a.labels.get(label) == b.labels.get(label)) {
                    self.key(group[0].labels.get(label).map_or("", |name| name));
                    self.labelled(group, label + 1, is_top);
                }
                self.close('}');
            }
            [only] => body(self, only),
            several => self.array(several, body),
        }
    }

    fn items(&mut self, items: &[Item]) {
        let mut blocks = Vec::new();
        for item in items {
            match item {
                Item::Attribute(attribute) => self.attribute(attribute),
                Item::Block(block) => blocks.push(&**block),
            }
        }
        // An object has each key once. Dynamic blocks go last: none comes before a plain block of its kind.
        blocks.sort_by_key(|block| &*block.kind == "dynamic");
        while let Some(&first) = blocks.first() {
            let mut group: Vec<&Block> = blocks
                .extract_if(.., |block| block.kind == first.kind)
                .collect();
            self.key(&first.kind);
            if &*first.kind == "provisioner" {
                // They run in order, whatever their labels.
                self.array(&group, |json, block| json.labelled(&[block], 0, false));
            } else {
                group.sort_by(|a, b| a.labels.cmp(&b.labels));
                self.labelled(&group, 0, false);
            }
        }
    }

    fn attribute(&mut self, attribute: &Attribute) {
        self.key(&attribute.name);
        self.value(&attribute.value, attribute.style);
    }

    fn value(&mut self, value: &Syntax, style: Style) {
        match value {
            Syntax::Null | Syntax::Bool(_) => expression::write(value, &mut self.out),
            Syntax::Number(number) => drop(write!(self.out, "{number}")),
            Syntax::List(items) => self.array(items, |json, item| json.value(item, style)),
            // The engine crashes on a JSON key that turns out to be secret, but not on one in an expression.
            Syntax::Object(entries) if style == Style::Template && has_marked_key(entries) => {
                self.leaf(value, style)
            }
            Syntax::Object(entries) => {
                self.open('{');
                for (key, value) in entries {
                    self.next();
                    self.leaf(key, style);
                    self.out.push_str(": ");
                    self.value(value, style);
                }
                self.close('}');
            }
            _ => self.leaf(value, style),
        }
    }

    /// Anything as one string.
    fn leaf(&mut self, value: &Syntax, style: Style) {
        let Self { out, scratch, .. } = self;
        let mut write_expression = |syntax: &Syntax, out: &mut String| {
            scratch.clear();
            expression::write(syntax, scratch);
            escape::json(scratch, out);
        };
        out.push('"');
        match (style, value) {
            (_, Syntax::Text(text)) if escape::is_inert(text) => out.push_str(text),
            (Style::Literal | Style::Bare, Syntax::Text(text)) => escape::json(text, out),
            (Style::Literal | Style::Bare, _) => write_expression(value, out),
            (Style::Template, _) if needs_quoting(value) => {
                out.push_str("${");
                write_expression(value, out);
                out.push('}');
            }
            (Style::Template, _) => {
                expression::template(value, out, escape::json, write_expression)
            }
        }
        out.push('"');
    }
}

fn has_marked_key(entries: &[(Syntax, Syntax)]) -> bool {
    let mut keys = entries.iter().map(|(key, _)| key);
    keys.any(|key| matches!(key, Syntax::MarkedKey(_)))
}

/// In a JSON string the engine drops a leading U+FEFF, and a lone carriage return switches
/// interpolation off. Inside `${" "}` both are escapes, and safe.
fn needs_quoting(value: &Syntax) -> bool {
    let is_unsafe = |part: &Syntax| {
        part.as_text()
            .is_some_and(|text| text.starts_with('\u{feff}') || text.contains('\r'))
    };
    match value {
        Syntax::Template(parts) => parts.iter().any(is_unsafe),
        _ => is_unsafe(value),
    }
}
