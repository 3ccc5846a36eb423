//! An expression as Terraform source on one line. Two that differ never look the same.

use std::fmt::{self, Display, Formatter, Write};

use super::{Expr, Head};

/// Whether Terraform takes `text` for a name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && text
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it))
}

/// An expression in brackets, unless nothing after it could become a part of it.
struct Operand<'a>(&'a Expr);

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0.head {
            Head::Splat | Head::Unary(_) | Head::Binary(_) | Head::Conditional => {
                write!(f, "({})", self.0)
            }
            _ => self.0.fmt(f),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let parts = &self.parts;
        match &self.head {
            Head::Null => f.write_str("null"),
            Head::Bool(value) => value.fmt(f),
            Head::Number(text) | Head::Name(text) => f.write_str(text),
            Head::Text(_) => quoted(std::slice::from_ref(self), f),
            Head::Template => quoted(parts, f),
            Head::List => write!(f, "[{}]", joined(parts)),
            Head::Object if parts.is_empty() => f.write_str("{}"),
            Head::Object => {
                let pair = |(key, value): (&Self, &Self)| match key.as_text() {
                    Some(name) if is_name(name) && name != "for" => format!("{name} = {value}"),
                    Some(_) => format!("{key} = {value}"),
                    None => format!("({key}) = {value}"),
                };
                write!(f, "{{ {} }}", joined(self.pairs().map(pair)))
            }
            Head::Index => match parts[1].as_text().filter(|name| is_name(name)) {
                Some(name) => write!(f, "{}.{name}", Operand(&parts[0])),
                None => write!(f, "{}[{}]", Operand(&parts[0]), parts[1]),
            },
            Head::Splat => write!(f, "{}[*]{}", Operand(&parts[0]), parts[1]),
            Head::Item | Head::Absent => Ok(()),
            Head::Call { name, spreads } => write!(
                f,
                "{name}({}{})",
                joined(parts),
                if *spreads { "..." } else { "" }
            ),
            Head::Unary(symbol) => write!(f, "{symbol}{}", Operand(&parts[0])),
            Head::Binary(symbol) => {
                write!(f, "{} {symbol} {}", Operand(&parts[0]), Operand(&parts[1]))
            }
            Head::Conditional => write!(
                f,
                "{} ? {} : {}",
                Operand(&parts[0]),
                Operand(&parts[1]),
                Operand(&parts[2])
            ),
            Head::For(each) => {
                let names = joined(each.key.iter().chain([&each.value]));
                let (open, key, close) = match parts[1].head {
                    Head::Absent => ('[', String::new(), ']'),
                    _ => ('{', format!("{} => ", parts[1]), '}'),
                };
                write!(
                    f,
                    "{open}for {names} in {} : {key}{}",
                    Operand(&parts[0]),
                    parts[2]
                )?;
                f.write_str(if each.is_grouped { "..." } else { "" })?;
                if parts[3].head != Head::Absent {
                    write!(f, " if {}", parts[3])?;
                }
                f.write_char(close)
            }
        }
    }
}

fn joined(parts: impl IntoIterator<Item: Display>) -> String {
    Vec::from_iter(parts.into_iter().map(|part| part.to_string())).join(", ")
}

fn quoted(parts: &[Expr], f: &mut Formatter<'_>) -> fmt::Result {
    f.write_char('"')?;
    for part in parts {
        let Some(text) = part.as_text() else {
            write!(f, "${{{part}}}")?;
            continue;
        };
        let mut letters = text.chars().peekable();
        while let Some(letter) = letters.next() {
            match letter {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", letter.escape_default())?,
                '$' | '%' if !matches!(letters.peek(), None | Some('{')) => f.write_char(letter)?,
                _ if letter.is_control() || "$%".contains(letter) => {
                    write!(f, "\\u{:04x}", u32::from(letter))?
                }
                _ => f.write_char(letter)?,
            }
        }
    }
    f.write_char('"')
}
