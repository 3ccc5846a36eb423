//! Writes a document as HCL, laid out as the engine's `fmt` would.

use super::{MARK, Printed, escape, expression};
use crate::document::{Block, Document, For, Item, Syntax};

/// A collection that would pass this column is spread over several lines.
const WIDTH: usize = 100;

pub fn print(document: &Document) -> Printed {
    let mut hcl = Hcl {
        out: format!("# {MARK}\n"),
    };
    let mut spans = Vec::new();
    for group in document
        .blocks
        .chunk_by(|a, b| &*a.kind == "locals" && a.kind == b.kind)
    {
        hcl.out.push('\n');
        let start = hcl.out.len();
        if &*group[0].kind == "locals" {
            hcl.out.push_str("locals {\n");
            let rows: Vec<Row> = group
                .iter()
                .flat_map(|block| &block.body)
                .filter_map(|item| Row::of(item, 1))
                .collect();
            let mut ends = hcl.rows(&rows, 1).into_iter();
            let mut from = start + "locals {\n".len();
            for block in group {
                let to = ends.by_ref().take(block.body.len()).last().unwrap_or(from);
                spans.push((std::mem::replace(&mut from, to), to));
            }
            hcl.out.push_str("}\n");
        } else {
            hcl.block(&group[0], 0);
            spans.push((start, hcl.out.len()));
        }
    }
    Printed {
        lines: lines(&hcl.out, &spans),
        text: hcl.out,
    }
}

/// The first and last line of each span of whole lines.
fn lines(text: &str, spans: &[(usize, usize)]) -> Vec<(u32, u32)> {
    let (mut offset, mut line) = (0, 1);
    let mut line_at = |next: usize| {
        line += text[std::mem::replace(&mut offset, next)..next]
            .bytes()
            .fold(0, |count, byte| count + u32::from(byte == b'\n'));
        line
    };
    spans
        .iter()
        .map(|&(start, end)| (line_at(start), line_at(end) - 1))
        .collect()
}

struct Hcl {
    out: String,
}

/// `name = value`, in a block or an object.
struct Row {
    name: String,
    value: String,
}

impl Row {
    fn of(item: &Item, depth: usize) -> Option<Self> {
        match item {
            Item::Attribute(attribute) => Some(Self::new(
                attribute.name.to_string(),
                &attribute.value,
                depth,
            )),
            Item::Block(_) => None,
        }
    }

    fn new(name: String, value: &Syntax, depth: usize) -> Self {
        let mut text = Hcl { out: String::new() };
        match heredoc(value, depth) {
            Some(heredoc) => text.out = heredoc,
            None => text.value(
                value,
                depth,
                WIDTH.saturating_sub(depth * 2 + name.len() + 3),
            ),
        }
        Self {
            name,
            value: text.out,
        }
    }

    /// `fmt` aligns neighbouring rows, but not one that leaves a bracket open.
    fn is_aligned(&self) -> bool {
        self.value.starts_with("<<") || !self.value.contains('\n')
    }

    /// `fmt` counts what a reader sees as one character, up to the first `=`. Keys for which that
    /// is not their length are not aligned here.
    fn width(&self) -> Option<usize> {
        (self.is_aligned() && self.name.is_ascii() && !self.name.contains(" = "))
            .then_some(self.name.len())
    }
}

impl Hcl {
    fn indent(&mut self, depth: usize) {
        self.out.extend(std::iter::repeat_n("  ", depth));
    }

    fn block(&mut self, block: &Block, depth: usize) {
        self.indent(depth);
        self.out.push_str(&block.kind);
        for label in &block.labels {
            self.out.push_str(" \"");
            escape::template(label, &mut self.out, escape::hcl);
            self.out.push('"');
        }
        if block.body.is_empty() {
            return self.out.push_str(" {}\n");
        }
        self.out.push_str(" {\n");
        let rows: Vec<Row> = block
            .body
            .iter()
            .filter_map(|item| Row::of(item, depth + 1))
            .collect();
        self.rows(&rows, depth + 1);
        for (position, inner) in block.body.iter().filter_map(Item::as_block).enumerate() {
            if position > 0 || !rows.is_empty() {
                self.out.push('\n');
            }
            self.block(inner, depth + 1);
        }
        self.indent(depth);
        self.out.push_str("}\n");
    }

    /// Returns where each row ends.
    fn rows(&mut self, rows: &[Row], depth: usize) -> Vec<usize> {
        let mut ends = Vec::new();
        let mut previous: Option<&Row> = None;
        for run in rows.chunk_by(|a, b| a.width().is_some() && b.width().is_some()) {
            // An empty line keeps `fmt` from aligning what was not aligned here.
            if previous.is_some_and(Row::is_aligned) && run[0].is_aligned() {
                self.out.push('\n');
            }
            let width = run.iter().filter_map(Row::width).max().unwrap_or(0);
            for row in run {
                self.indent(depth);
                self.out.push_str(&row.name);
                self.out.extend(std::iter::repeat_n(
                    ' ',
                    width.saturating_sub(row.name.len()),
                ));
                self.out.extend([" = ", &row.value, "\n"]);
                ends.push(self.out.len());
            }
            previous = run.last();
        }
        ends
    }

    /// A value that starts on the current line, with `room` columns left on it.
    fn value(&mut self, value: &Syntax, depth: usize, room: usize) {
        let start = self.out.len();
        if !is_tall(value) {
            match value {
                Syntax::Raw(_) if !expression::inline(value).contains('\n') => {
                    expression::write(value, &mut self.out)
                }
                _ => expression::item(value, &mut self.out),
            }
            if self.out.len() - start <= room || !can_spread(value) {
                return;
            }
            self.out.truncate(start);
        }
        self.spread(value, depth);
    }

    fn spread(&mut self, value: &Syntax, depth: usize) {
        match value {
            Syntax::Object(entries) => {
                let row = |(key, value): &(Syntax, Syntax)| {
                    let mut name = String::new();
                    expression::key(key, &mut name);
                    Row::new(name, value, depth + 1)
                };
                self.out.push_str("{\n");
                self.rows(&entries.iter().map(row).collect::<Vec<_>>(), depth + 1);
                self.indent(depth);
                self.out.push('}');
            }
            Syntax::List(items) => self.items("[", items, "]", depth),
            Syntax::Call(call) => {
                self.out.push_str(&call.name);
                match &call.arguments[..] {
                    [only] => {
                        self.out.push('(');
                        self.spread(only, depth);
                        self.out.push(')');
                    }
                    several => self.items("(", several, ")", depth),
                }
            }
            Syntax::For(each) => self.comprehension(each, depth),
            _ => expression::item(value, &mut self.out),
        }
    }

    fn comprehension(&mut self, each: &For, depth: usize) {
        self.out
            .push_str(if each.key.is_some() { "{\n" } else { "[\n" });
        self.indent(depth + 1);
        let head = self.out.len();
        expression::comprehension_head(each, &mut self.out);
        self.continue_head(head, depth + 1);
        if let Some(key) = &each.key {
            let head = self.out.len();
            expression::item(key, &mut self.out);
            self.out.push_str(" =>");
            self.continue_head(head, depth + 1);
        }
        let start = self.out.len();
        self.nested(&each.value, depth + 1);
        if each.key.is_some() {
            expression::bracket_minus(start, &mut self.out);
        }
        self.out.push_str(if each.grouped { "...\n" } else { "\n" });
        if let Some(condition) = &each.condition {
            self.indent(depth + 1);
            expression::filter(condition, &mut self.out);
            self.out.push('\n');
        }
        self.indent(depth);
        self.out.push(if each.key.is_some() { '}' } else { ']' });
    }

    /// Starts a new line after a long head, or one with an `=` that `fmt` would align the value to.
    fn continue_head(&mut self, start: usize, depth: usize) {
        if self.out.len() - start > WIDTH / 2 || self.out[start..].contains(" = ") {
            self.out.push('\n');
            self.indent(depth);
        } else {
            self.out.push(' ');
        }
    }

    fn items(&mut self, open: &str, items: &[Syntax], close: &str, depth: usize) {
        self.out.extend([open, "\n"]);
        for item in items {
            self.indent(depth + 1);
            self.nested(item, depth + 1);
            self.out.push_str(",\n");
        }
        self.indent(depth);
        self.out.push_str(close);
    }

    fn nested(&mut self, value: &Syntax, depth: usize) {
        match value {
            Syntax::Raw(_) => expression::item(value, &mut self.out),
            _ => self.value(value, depth, WIDTH.saturating_sub(depth * 2 + 1)),
        }
    }
}

fn can_spread(value: &Syntax) -> bool {
    match value {
        Syntax::Object(entries) => !entries.is_empty(),
        Syntax::List(items) => !items.is_empty(),
        Syntax::Call(call) if call.spread => false,
        Syntax::Call(call) => call.arguments.len() > 1 || call.arguments.iter().any(can_spread),
        Syntax::For(_) => true,
        _ => false,
    }
}

/// Whether a person would spread it however short it is: it is, or holds, an object with entries.
fn is_tall(value: &Syntax) -> bool {
    match value {
        Syntax::Object(entries) => !entries.is_empty(),
        Syntax::List(items) => items.iter().any(is_tall),
        Syntax::Call(call) => {
            !call.spread && call.arguments.len() == 1 && is_tall(&call.arguments[0])
        }
        Syntax::For(each) => is_tall(&each.value),
        _ => false,
    }
}

/// Text of several whole lines as a heredoc, where that is sure to read back the same.
fn heredoc(value: &Syntax, depth: usize) -> Option<String> {
    let parts = match value {
        Syntax::Template(parts) => parts,
        alone => std::slice::from_ref(alone),
    };
    let is_plain = |letter: char| {
        letter == '\n'
            || letter == ' '
            || letter.is_ascii_graphic()
            || (letter.is_alphabetic() && !escape::is_hidden(letter))
    };
    let is_safe = |part: &Syntax| match part {
        Syntax::Text(text) => text.chars().all(is_plain),
        _ => !expression::inline(part).contains('\n'),
    };
    if !parts.last()?.as_text()?.ends_with('\n') || !parts.iter().all(is_safe) {
        return None;
    }
    let mut text = String::new();
    expression::template(
        value,
        &mut text,
        |text, out| out.push_str(text),
        expression::interpolation,
    );
    // The engine strips the least indentation of the lines, and leaves blank ones as they are.
    let is_flush = text
        .lines()
        .any(|line| line.starts_with(|first: char| first.is_ascii_graphic()));
    let is_odd = |line: &str| {
        line.trim() == "EOT"
            || (line.trim().is_empty() && !line.is_empty())
            || !line.trim_start().is_char_boundary(1) && !line.is_empty()
    };
    if text.lines().count() < 2 || !is_flush || text.lines().any(is_odd) {
        return None;
    }
    let indent = "  ".repeat(depth);
    let lines = text.lines().map(|line| {
        if line.is_empty() {
            "\n".to_owned()
        } else {
            format!("{indent}  {line}\n")
        }
    });
    Some(format!("<<-EOT\n{}{indent}EOT", lines.collect::<String>()))
}
