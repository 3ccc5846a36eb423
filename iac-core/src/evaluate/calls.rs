//! The value of a function call.

use std::mem::take;

use super::functions::{self, Refusal};
use super::{Data, Evaluator, Failure, MAX_LENGTH, Outcome, Outline, Unknown};
use crate::model::term::{Call, Form, Term};

impl Evaluator<'_> {
    /// `try` and `can`.
    pub(super) fn attempt(&mut self, call: &Call) -> Outcome {
        let outer = self.has_failed;
        let mut first = None;
        for argument in &call.arguments {
            self.has_failed = false;
            let value = self.value(argument);
            if !take(&mut self.has_failed) {
                first = Some(value);
                break;
            }
        }
        self.has_failed = outer;
        let is_known = |it: &Data| it.has_at_most(MAX_LENGTH) && it.first_unknown().is_none();
        match first {
            _ if call.spread => Err(self.engine_only()),
            // What is unknown may yet fail.
            Some(value) if !is_known(&value) => Err(self.engine_only()),
            first if call.name == "can" => Ok(Data::Bool(first.is_some())),
            first => first.ok_or_else(|| self.failure("a `try` whose every argument fails")),
        }
    }

    pub(super) fn call(&mut self, call: &Call) -> Outcome {
        let name = call.name;
        match (name, &call.arguments[..]) {
            _ if call.provider.is_some() => return Err(self.not_worked_out(name)),
            // A manifest keeps a literal set in the order given.
            ("toset" | "tolist", [list]) if list.as_items().is_some() && self.is_in_manifest() => {
                return self.outcome(list);
            }
            ("sensitive" | "nonsensitive", [value]) => {
                self.saw_secret |= name == "sensitive";
                let value = self.value(value);
                return self.known(value);
            }
            ("tostring", [text]) => {
                let text = self.value(text);
                let text = self.known(text)?;
                return self.apply(name, vec![text]);
            }
            ("file" | "templatefile", [path, ..]) => {
                if let Form::ProjectPath(path) = path.form() {
                    let file = Outline::File(path.as_ref().into(), name != "file");
                    return Err(self.not_worked_out(name).derived(Some(file)));
                }
            }
            _ => {}
        }
        let mut arguments = Vec::new();
        for argument in &call.arguments {
            let value = self.value(argument);
            arguments.push(self.known(value).map_err(|it| functions::after(name, it))?);
        }
        if call.spread {
            let last = arguments.pop().unwrap_or(Data::Null);
            arguments.extend_from_slice(last.items().ok_or_else(|| self.engine_only())?);
        }
        // Lists, unlike tuples, are converted to one type, and a value does not say which it is.
        let is_tuple = |it: &Term| matches!(it.form(), Form::List(_) | Form::For(_));
        if name == "concat"
            && !call.arguments.iter().any(is_tuple)
            && functions::differ_in_type(&arguments)
        {
            return Err(self.not_worked_out(name));
        }
        self.apply(name, arguments)
    }

    fn apply(&mut self, name: &'static str, arguments: Vec<Data>) -> Outcome {
        let result = match functions::call(name, &arguments) {
            Ok(result) => result,
            Err(Refusal::Unsure) => return Err(self.not_worked_out(name)),
            Err(Refusal::Waits(cause)) => return Err(cause.blaming(self.at)),
            Err(Refusal::Fails(why, remedy)) => {
                let what = format!("a call of `{name}` that fails: {why}");
                return Err(self.unknown(what).failing(Failure::Call(name, remedy)));
            }
        };
        let length = result
            .as_str()
            .map(str::len)
            .or(result.items().map(<[_]>::len));
        // Making a long value is work, too.
        self.steps_left = (self.steps_left).map(|it| it.saturating_sub(length.unwrap_or(0) / 64));
        match length.is_some_and(|it| it > MAX_LENGTH) {
            true => Err(self.too_long()),
            false => self.known(result),
        }
    }

    fn not_worked_out(&self, function: &str) -> Unknown {
        self.unknown(format!(
            "a call of `{function}`, which only the engine can evaluate"
        ))
    }
}
