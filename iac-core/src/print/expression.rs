//! Writes an expression in Terraform's own syntax, on one line. Both formats use it.

use std::fmt::Write;

use super::escape;
use crate::base::naming::is_name;
use crate::document::{Call, For, RawPart, Syntax};
use crate::model::term::Operator;

const CONDITIONAL: u8 = 0;
const UNARY: u8 = 7;
const POSTFIX: u8 = 8;

/// `syntax` as text.
pub fn inline(syntax: &Syntax) -> String {
    let mut out = String::new();
    write(syntax, &mut out);
    out
}

pub fn write(syntax: &Syntax, out: &mut String) {
    match syntax {
        Syntax::Null => out.push_str("null"),
        Syntax::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
        Syntax::Number(number) => drop(write!(out, "{number}")),
        Syntax::Text(_) | Syntax::Template(_) => {
            out.push('"');
            template(syntax, out, escape::hcl, interpolation);
            out.push('"');
        }
        Syntax::List(items) => {
            out.push('[');
            separated(items, out, item);
            out.push(']');
        }
        Syntax::Object(entries) => object(entries, out),
        Syntax::MarkedKey(key) => write(key, out),
        Syntax::Name(name) | Syntax::Keyword(name) => out.push_str(name),
        Syntax::Attribute(attribute) if is_name(&attribute.1) => {
            operand(&attribute.0, POSTFIX, out);
            out.push('.');
            out.push_str(&attribute.1);
        }
        Syntax::Attribute(attribute) => {
            index(&attribute.0, &Syntax::Text(attribute.1.clone()), out)
        }
        Syntax::Index(parts) => index(&parts[0], &parts[1], out),
        Syntax::Call(function) => call(function, out),
        Syntax::Unary(symbol, inner) => {
            out.push_str(symbol);
            operand(inner, POSTFIX, out);
        }
        Syntax::Binary(operator, parts) => {
            let (symbol, precedence) = describe(*operator);
            operand(&parts[0], precedence, out);
            out.extend([" ", symbol, " "]);
            operand(&parts[1], precedence + 1, out);
        }
        Syntax::Conditional(parts) => {
            for (part, after) in parts.iter().zip([" ? ", " : ", ""]) {
                operand(part, CONDITIONAL + 1, out);
                out.push_str(after);
            }
        }
        Syntax::For(each) => comprehension(each, out),
        Syntax::Raw(parts) => raw(parts, out),
    }
}

/// The inside of a string that holds the text or template `syntax`. `plain` writes its text and
/// `interpolated` its expressions.
pub fn template(
    syntax: &Syntax,
    out: &mut String,
    plain: fn(&str, &mut String),
    mut interpolated: impl FnMut(&Syntax, &mut String),
) {
    let parts = match syntax {
        Syntax::Template(parts) => parts,
        alone => std::slice::from_ref(alone),
    };
    let mut interpolate = |part: &Syntax, out: &mut String| {
        out.push_str("${");
        interpolated(part, out);
        out.push('}');
    };
    for (position, part) in parts.iter().enumerate() {
        match part {
            Syntax::Text(text) if position + 1 == parts.len() => escape::template(text, out, plain),
            Syntax::Text(text) => {
                let (text, dollars) = escape::split_dollars(text);
                escape::template(text, out, plain);
                if !dollars.is_empty() {
                    interpolate(&Syntax::text(dollars.to_owned()), out);
                }
            }
            _ => interpolate(part, out),
        }
    }
}

/// An object's key: bare where the engine reads that as text, and in brackets if it is computed.
pub fn key(key: &Syntax, out: &mut String) {
    match key {
        Syntax::MarkedKey(inner) => self::key(inner, out),
        Syntax::Text(text)
            if is_name(text) && !matches!(&**text, "for" | "null" | "true" | "false") =>
        {
            out.push_str(text)
        }
        Syntax::Text(_) | Syntax::Template(_) | Syntax::Keyword(_) => write(key, out),
        _ => bracketed(key, out),
    }
}

/// An expression among others. Raw source could hold a comma, so it gets brackets.
pub fn item(syntax: &Syntax, out: &mut String) {
    if matches!(syntax, Syntax::Raw(_)) {
        bracketed(syntax, out)
    } else {
        write(syntax, out)
    }
}

fn describe(operator: Operator) -> (&'static str, u8) {
    match operator {
        Operator::Or => ("||", 1),
        Operator::And => ("&&", 2),
        Operator::Equal => ("==", 3),
        Operator::NotEqual => ("!=", 3),
        Operator::Less => ("<", 4),
        Operator::AtMost => ("<=", 4),
        Operator::Greater => (">", 4),
        Operator::AtLeast => (">=", 4),
        Operator::Add => ("+", 5),
        Operator::Subtract => ("-", 5),
        Operator::Multiply => ("*", 6),
        Operator::Divide => ("/", 6),
        Operator::Remainder => ("%", 6),
    }
}

/// `syntax`, in brackets unless it binds at least as tightly as `needed`.
fn operand(syntax: &Syntax, needed: u8, out: &mut String) {
    let precedence = match syntax {
        Syntax::Raw(_) | Syntax::Conditional(_) => CONDITIONAL,
        Syntax::Binary(operator, _) => describe(*operator).1,
        Syntax::Unary(..) => UNARY,
        Syntax::Number(number) if number.is_negative() => UNARY,
        _ => POSTFIX,
    };
    if precedence < needed {
        bracketed(syntax, out)
    } else {
        write(syntax, out)
    }
}

fn bracketed(syntax: &Syntax, out: &mut String) {
    out.push('(');
    write(syntax, out);
    out.push(')');
}

fn separated<T>(items: &[T], out: &mut String, write: impl Fn(&T, &mut String)) {
    for (position, item) in items.iter().enumerate() {
        if position > 0 {
            out.push_str(", ");
        }
        write(item, out);
    }
}

fn object(entries: &[(Syntax, Syntax)], out: &mut String) {
    if entries.is_empty() {
        return out.push_str("{}");
    }
    out.push_str("{ ");
    separated(entries, out, |(name, value), out| {
        key(name, out);
        out.push_str(" = ");
        item(value, out);
    });
    out.push_str(" }");
}

fn index(collection: &Syntax, key: &Syntax, out: &mut String) {
    operand(collection, POSTFIX, out);
    out.push('[');
    item(key, out);
    out.push(']');
}

fn call(call: &Call, out: &mut String) {
    out.extend([&call.name, "("]);
    separated(&call.arguments, out, item);
    out.push_str(if call.spread { "...)" } else { ")" });
}

/// `for key, item in collection :`
pub fn comprehension_head(each: &For, out: &mut String) {
    out.push_str("for ");
    if let Some(name) = &each.key_name {
        out.extend([name, ", "]);
    }
    out.extend([&each.value_name, " in"]);
    let start = out.len();
    operand(&each.collection, CONDITIONAL + 1, out);
    // `fmt` takes a bracket after the word for a call.
    if !out[start..].starts_with('(') {
        out.insert(start, ' ');
    }
    out.push_str(" :");
}

/// `if condition`. `fmt` takes a bracket after the word for a call or an index.
pub fn filter(condition: &Syntax, out: &mut String) {
    out.push_str("if");
    let start = out.len();
    item(condition, out);
    bracket_minus(start, out);
    if !out[start..].starts_with(['(', '[']) {
        out.insert(start, ' ');
    }
}

/// The inside of `${ }`, where `fmt` wants a space between braces.
pub fn interpolation(syntax: &Syntax, out: &mut String) {
    let start = out.len();
    write(syntax, out);
    bracket_minus(start, out);
    if out[start..].starts_with('{') {
        out.insert(start, ' ');
    }
    if out.ends_with('}') {
        out.push(' ');
    }
}

/// Brackets what follows `start` if it begins with a minus, which `fmt` would read as a subtraction.
pub fn bracket_minus(start: usize, out: &mut String) {
    if out[start..].starts_with('-') {
        out.insert(start, '(');
        out.push(')');
    }
}

fn comprehension(each: &For, out: &mut String) {
    out.push_str(if each.key.is_some() { "{ " } else { "[" });
    comprehension_head(each, out);
    out.push(' ');
    if let Some(key) = &each.key {
        item(key, out);
        out.push_str(" => ");
    }
    let start = out.len();
    item(&each.value, out);
    if each.key.is_some() {
        bracket_minus(start, out);
    }
    if each.grouped {
        out.push_str("...");
    }
    if let Some(condition) = &each.condition {
        out.push(' ');
        filter(condition, out);
    }
    out.push_str(if each.key.is_some() { " }" } else { "]" });
}

fn raw(parts: &[RawPart], out: &mut String) {
    let mut may_end_in_comment = false;
    for part in parts {
        match part {
            RawPart::Code(source) => {
                may_end_in_comment |= ["#", "//", "<<"]
                    .iter()
                    .any(|opener| source.contains(opener));
                out.push_str(source);
            }
            RawPart::Hole(hole) => operand(hole, POSTFIX, out),
        }
    }
    // A comment or a heredoc would swallow the bracket that follows.
    if may_end_in_comment {
        out.push('\n');
    }
}
