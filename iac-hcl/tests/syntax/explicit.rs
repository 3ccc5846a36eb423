//! A tree as source that can be read in only one way: every operation in parentheses, and every
//! character that is not a letter escaped.

use iac_hcl::{Expr, Kind, Loop, Part};

pub fn source(expr: &Expr) -> String {
    let list = |items: &[Expr]| Vec::from_iter(items.iter().map(source)).join(", ");
    match &expr.kind {
        Kind::Null => "null".to_owned(),
        Kind::Bool(value) => value.to_string(),
        Kind::Number(text) | Kind::Name(text) => text.clone(),
        Kind::Text(text) => format!("\"{}\"", escaped(text)),
        Kind::Template(parts) => format!("\"{}${{\"\"}}\"", template(parts)),
        Kind::Tuple(items) => format!("[{}]", list(items)),
        Kind::Object(entries) => {
            let entry =
                |(key, value): &(Expr, Expr)| format!("({}) = {}", source(key), source(value));
            format!(
                "{{{}}}",
                Vec::from_iter(entries.iter().map(entry)).join(", ")
            )
        }
        Kind::Attribute(of, name) => format!("{}.{name}", operand(of)),
        Kind::Index(two) => format!("{}[{}]", operand(&two[0]), source(&two[1])),
        Kind::Splat(two) => format!(
            "[for item in {}[*] : {}]",
            operand(&two[0]),
            source(&two[1])
        ),
        Kind::Item => "item".to_owned(),
        Kind::Call {
            name,
            arguments,
            expands_last,
        } => {
            format!(
                "{name}({}{})",
                list(arguments),
                if *expands_last { "..." } else { "" }
            )
        }
        Kind::Unary(operator, of) => format!("{operator}{}", operand(of)),
        Kind::Binary(operator, two) => {
            format!("{} {operator} {}", operand(&two[0]), operand(&two[1]))
        }
        Kind::Conditional(three) => {
            let [condition, yes, no] = three.each_ref().map(operand);
            format!("{condition} ? {yes} : {no}")
        }
        Kind::For(it) => {
            let condition = it.condition.as_ref().map_or("true".to_owned(), source);
            let (head, value) = (head(&it.over), operand(&it.value));
            let dots = if it.is_grouped { "..." } else { "" };
            match &it.key {
                Some(key) => format!(
                    "{{{head} : {} => {value}{dots} if {condition}}}",
                    operand(key)
                ),
                None => format!("[{head} : {value} if {condition}]"),
            }
        }
    }
}

/// The engines find a reference by its first two names, which must stand together.
fn operand(expr: &Expr) -> String {
    match &expr.kind {
        Kind::Name(name) => name.clone(),
        _ => format!("({})", source(expr)),
    }
}

fn head(over: &Loop) -> String {
    let key = over.key.as_deref().unwrap_or("unused");
    format!("for {key}, {} in {}", over.value, operand(&over.collection))
}

fn template(parts: &[Part]) -> String {
    let part = |part: &Part| match part {
        Part::Text(text) => escaped(text),
        Part::Value(value) => format!("${{{}}}", source(value)),
        Part::If(condition, yes, no) => {
            format!(
                "%{{if {}}}{}%{{else}}{}%{{endif}}",
                source(condition),
                template(yes),
                template(no)
            )
        }
        Part::For(over, body) => format!("%{{{}}}{}%{{endfor}}", head(over), template(body)),
    };
    parts.iter().map(part).collect()
}

fn escaped(text: &str) -> String {
    let letter = |it: char| match it.is_ascii_alphanumeric() {
        true => it.to_string(),
        false => format!("\\U{:08x}", it as u32),
    };
    text.chars().map(letter).collect()
}
