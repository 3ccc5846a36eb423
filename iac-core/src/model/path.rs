//! Paths as Terraform writes them: `rule[0].port`, `tags["a.b"]`, `module.db.aws_vpc.main`.

use crate::base::naming::is_name;

/// A path makes one level of nesting for each step.
const MAX_STEPS: usize = 64;

#[derive(Clone, PartialEq)]
pub(crate) enum Step {
    Name(String),
    Key(String),
    Index(usize),
}

impl Step {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Name(text) | Self::Key(text) => Some(text),
            Self::Index(_) => None,
        }
    }
}

/// The steps of `path`, the first of which is a name, or what is wrong with it.
pub(crate) fn parse(path: &str) -> Result<Vec<Step>, String> {
    if crate::model::term::token::is_in(path) {
        return Err("it holds a token, but must be known now".into());
    }
    let mut steps = Vec::new();
    let mut rest = path;
    while !rest.is_empty() || steps.is_empty() {
        if steps.len() == MAX_STEPS {
            return Err(format!("it has more than {MAX_STEPS} steps"));
        }
        let (step, after) = match rest.strip_prefix('[') {
            Some(inside) if !steps.is_empty() => bracketed(inside)?,
            _ => {
                let start = if steps.is_empty() {
                    Some(rest)
                } else {
                    rest.strip_prefix('.')
                };
                let start = start.ok_or("a `.` or `[` must follow a `]`")?;
                let (name, after) = start.split_at(start.find(['.', '[']).unwrap_or(start.len()));
                if !is_name(name) {
                    return Err(format!(
                        "{name:?} is not a name; write an index as `[0]` and any other key as `[\"key\"]`"
                    ));
                }
                (Step::Name(name.to_owned()), after)
            }
        };
        steps.push(step);
        rest = after;
    }
    Ok(steps)
}

fn bracketed(inside: &str) -> Result<(Step, &str), String> {
    const EXPECTED: &str = "brackets hold a number or a quoted key";
    if inside.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(inside).into_iter::<String>();
        let key = strings.next().and_then(Result::ok).ok_or(EXPECTED)?;
        Ok((
            Step::Key(key),
            inside[strings.byte_offset()..]
                .strip_prefix(']')
                .ok_or(EXPECTED)?,
        ))
    } else {
        let (digits, after) = inside.split_once(']').ok_or(EXPECTED)?;
        Ok((Step::Index(digits.parse().map_err(|_| EXPECTED)?), after))
    }
}
