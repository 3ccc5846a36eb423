//! Changes inside an attribute's value.

use super::Outcome;
use crate::document::Syntax;
use crate::model::path::Step;
use crate::model::term::Operator;

/// The engine is given a computed value again for each step into it.
const MAX_COMPUTED_STEPS: usize = 8;

/// Puts `new` at `steps` inside `target`, or removes what is there.
pub fn set(target: &mut Syntax, steps: &[Step], new: Option<Syntax>) -> Outcome {
    let [step, rest @ ..] = steps else {
        *target = new.unwrap_or(Syntax::Null);
        return Ok(());
    };
    match (&mut *target, step) {
        (Syntax::Null, _) if new.is_none() => Ok(()),
        (Syntax::Null, _) => {
            *target = match step {
                Step::Index(_) => Syntax::List(Vec::new()),
                _ => Syntax::Object(Vec::new()),
            };
            set(target, steps, new)
        }
        (Syntax::List(items), Step::Index(index)) => set_item(items, *index, rest, new),
        (Syntax::Object(entries), Step::Name(key) | Step::Key(key)) => {
            set_entry(entries, key, rest, new)
        }
        (Syntax::List(_), _) => Err("a list takes an index, not a key".into()),
        (Syntax::Object(_), _) => Err("a map takes a key, not an index".into()),
        (
            Syntax::Bool(_)
            | Syntax::Number(_)
            | Syntax::Text(_)
            | Syntax::Template(_)
            | Syntax::Keyword(_),
            _,
        ) => Err("the value there has no parts".into()),
        (Syntax::Call(call), _) if &*call.name == "toset" => {
            Err("the engine decides the order of a set; replace the whole set".into())
        }
        _ if steps.len() > MAX_COMPUTED_STEPS => Err(format!(
            "it goes more than {MAX_COMPUTED_STEPS} steps into an expression"
        )),
        _ => {
            *target = changed(std::mem::replace(target, Syntax::Null), steps, new);
            Ok(())
        }
    }
}

fn set_item(items: &mut Vec<Syntax>, index: usize, rest: &[Step], new: Option<Syntax>) -> Outcome {
    if index == items.len() && new.is_some() {
        items.push(Syntax::Null);
    }
    let count = items.len();
    match items.get_mut(index) {
        None => Err(format!(
            "the list has {count} items, so none is at index {index}"
        )),
        Some(_) if rest.is_empty() && new.is_none() => {
            items.remove(index);
            Ok(())
        }
        Some(item) => set(item, rest, new),
    }
}

fn set_entry(
    entries: &mut Vec<(Syntax, Syntax)>,
    key: &str,
    rest: &[Step],
    new: Option<Syntax>,
) -> Outcome {
    let is_key = |other: &Syntax| matches!(other, Syntax::Text(other) | Syntax::Keyword(other) if **other == *key);
    match entries.iter().position(|(other, _)| is_key(other)) {
        Some(position) if rest.is_empty() && new.is_none() => drop(entries.remove(position)),
        Some(position) => set(&mut entries[position].1, rest, new)?,
        None if new.is_none() => {}
        None => {
            let mut value = Syntax::Null;
            set(&mut value, rest, new)?;
            entries.push((Syntax::text(key.to_owned()), value));
        }
    }
    Ok(())
}

/// An expression for the value of `computed` with the change made by the engine.
fn changed(computed: Syntax, steps: &[Step], new: Option<Syntax>) -> Syntax {
    let [step, rest @ ..] = steps else {
        return new.unwrap_or(Syntax::Null);
    };
    let removes = rest.is_empty() && new.is_none();
    let nothing = || Syntax::Object(Vec::new());
    match step {
        Step::Name(key) | Step::Key(key) if removes => {
            let is_other =
                Syntax::name("key").binary(Operator::NotEqual, Syntax::text(key.clone()));
            // `merge` takes a null, and `for` does not.
            Syntax::call("merge", [nothing(), computed]).each(
                true,
                Syntax::name("item"),
                Some(is_other),
            )
        }
        Step::Name(key) | Step::Key(key) => {
            let key = Syntax::text(key.clone());
            let old = Syntax::call("try", [computed.clone().index(key.clone()), nothing()]);
            Syntax::call(
                "merge",
                [
                    computed,
                    Syntax::Object(vec![(key, changed(old, rest, new))]),
                ],
            )
        }
        Step::Index(index) => {
            let position = Syntax::Number((*index).into());
            let side = |operator| {
                let is_on_side = Syntax::name("key").binary(operator, position.clone());
                computed
                    .clone()
                    .each(false, Syntax::name("item"), Some(is_on_side))
            };
            let item = (!removes).then(|| {
                Syntax::List(vec![changed(
                    computed.clone().index(position.clone()),
                    rest,
                    new,
                )])
            });
            let parts = [
                Some(side(Operator::Less)),
                item,
                Some(side(Operator::Greater)),
            ];
            Syntax::call("concat", parts.into_iter().flatten().collect::<Vec<_>>())
        }
    }
}
