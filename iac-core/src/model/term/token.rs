//! Tokens: expressions carried through plain strings.
//!
//! A token is `~^<random>-_./<number>/._-<random>^~`. The random parts are drawn once a process, so
//! no text that a user wrote can be one. They have letters of both cases, and the separators are the
//! characters that programs split on and replace, so that a token that was edited is noticed.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use super::Term;
use crate::model::store::lock;

/// How many characters of either end still give a cut token away.
const END: usize = 6;
/// How many characters of a random part do, once the punctuation is gone.
const RANDOM: usize = 10;

/// What a token's expression can do inside text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    String,
    Printable,
    Compound,
}

/// What a string that is exactly one token means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Alone {
    IsText,
    KeepsType,
}

/// The expression that a token stands for.
type Issued = (Term, Class);

struct Marks {
    head: String,
    tail: String,
    /// Lower-case pieces of the two.
    traces: [String; 4],
}

static MARKS: OnceLock<Marks> = OnceLock::new();
static NEXT: AtomicU64 = AtomicU64::new(0);
static ISSUED: Mutex<BTreeMap<u64, Issued>> = Mutex::new(BTreeMap::new());

impl Marks {
    fn new() -> Self {
        let random = |seed: u8| -> String {
            let mut bits = RandomState::new().hash_one(seed);
            let letters = (0..RANDOM).map(|position| {
                let letter = (bits % 26) as u8;
                bits /= 26;
                char::from(letter + if position % 2 == 0 { b'a' } else { b'A' })
            });
            letters.collect()
        };
        let (first, second) = (random(0), random(1));
        let (head, tail) = (format!("~^{first}-_./"), format!("/._-{second}^~"));
        let traces =
            [&head[..END], &first, &second, &tail[tail.len() - END..]].map(str::to_ascii_lowercase);
        Self { head, tail, traces }
    }

    fn is_traced_in(&self, text: &str) -> bool {
        text.len() >= END && {
            let text = text.to_ascii_lowercase();
            self.traces.iter().any(|trace| text.contains(trace))
        }
    }
}

/// A token for `term`. It is forgotten with the app that `term` refers to, if there is one.
pub(crate) fn issue(term: &Term, class: Class) -> String {
    let marks = MARKS.get_or_init(Marks::new);
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    lock(&ISSUED).insert(number, (term.clone(), class));
    if let Some(store) = term.origin().and_then(|store| store.upgrade()) {
        store.own_token(number);
    }
    // Padded, so that sorting tokens gives the order in which they were made.
    format!("{}{number:010}{}", marks.head, marks.tail)
}

pub(crate) fn forget(numbers: &[u64]) {
    let mut issued = lock(&ISSUED);
    numbers
        .iter()
        .for_each(|number| drop(issued.remove(number)));
}

/// Whether `text` holds a token, whole or damaged.
pub(crate) fn is_in(text: &str) -> bool {
    MARKS.get().is_some_and(|marks| marks.is_traced_in(text))
}

/// The expression that `text` stands for, or `None` if it is plain text.
pub(crate) fn expand(text: &str, alone: Alone) -> Option<Term> {
    let marks = MARKS.get().filter(|marks| marks.is_traced_in(text))?;
    Some(
        split(text, marks)
            .and_then(|(texts, found)| join(&texts, found, alone))
            .unwrap_or_else(|invalid| invalid),
    )
}

/// The texts around the tokens, and the tokens' expressions.
fn split<'a>(text: &'a str, marks: &Marks) -> Result<(Vec<&'a str>, Vec<Issued>), Term> {
    let damaged = || {
        Term::invalid(
            "a token was cut, edited or changed case",
            "a token must pass through a string unchanged; use `func::substr`, `func::upper` and their kin on the expression",
        )
    };
    let mut pieces = text.split(&marks.head);
    let mut texts: Vec<&str> = pieces.next().into_iter().collect();
    let mut found = Vec::new();
    for piece in pieces {
        let (digits, after) = piece
            .split_once(&marks.tail)
            .filter(|(digits, _)| digits.len() == 10)
            .ok_or_else(damaged)?;
        let number: u64 = digits.parse().map_err(|_| damaged())?;
        found.push(lock(&ISSUED).get(&number).cloned().ok_or_else(|| {
            Term::invalid(
                "a token belongs to another app, which is gone",
                "make the token from an element of this app",
            )
        })?);
        texts.push(after);
    }
    if texts.iter().any(|text| marks.is_traced_in(text)) {
        return Err(damaged());
    }
    Ok((texts, found))
}

fn join(texts: &[&str], found: Vec<Issued>, alone: Alone) -> Result<Term, Term> {
    if let (["", ""], [(term, class)]) = (texts, &found[..])
        && (alone == Alone::KeepsType || *class == Class::String)
    {
        return Ok(term.clone());
    }
    if is_json(texts) {
        return Err(Term::invalid(
            "a token is inside JSON text, where a quote in its value would break the document",
            "pass the value itself: `func::jsonencode(Expr::from_serialize(&value))`",
        ));
    }
    if found.iter().any(|(_, class)| *class == Class::Compound) {
        return Err(Term::invalid(
            "the token of a collection or struct is used as text",
            "make text of it first, with `func::join` or `func::jsonencode`",
        ));
    }
    let mut parts = vec![Term::text(texts[0])];
    for ((term, _), text) in found.into_iter().zip(&texts[1..]) {
        parts.extend([term, Term::text(text)]);
    }
    Ok(Term::template(parts))
}

/// Whether the text is a JSON document with a string in it. `[token]` alone is more likely IPv6.
fn is_json(texts: &[&str]) -> bool {
    let opening = texts[0].trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']);
    opening.starts_with(['{', '[', '"']) && {
        let filled = texts.join("0");
        filled.contains('"')
            && serde_json::from_str::<serde::de::IgnoredAny>(filled.trim_start_matches('\u{feff}'))
                .is_ok()
    }
}
