//! A literal key or index that a loop over a literal collection does not have.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::base::At;
use crate::base::code::Code;
use crate::base::diagnostic::Diagnostic;
use crate::base::report::Report;
use crate::model::meta::Dependent;
use crate::model::store::{Record, Records, Repetition, Store, What};
use crate::model::term::{Form, Operator, Term, locate};

/// How many locals and loops are followed to find a literal. It also ends a cycle.
const MAX_STEPS: usize = 16;
const SHOWN_KEYS: usize = 10;

/// The instances of a loop.
enum Instances {
    /// Normalized, as the engine compares them.
    Keys(BTreeSet<String>),
    Count(u64),
}

pub(super) fn check(store: &Store, records: &Records, elements: &[usize], report: &mut Report) {
    if !records.index.has_loops {
        return;
    }
    let mut search = Search {
        store,
        records,
        loops: HashMap::new(),
        found: Vec::new(),
    };
    for &index in elements {
        search.element(index, &records.elements[index]);
        report.extend(
            search
                .found
                .drain(..)
                .map(|it| it.in_element(index, records.path(index))),
        );
    }
}

/// An override can replace a loop's collection, or the value that reads it.
fn may_be_overridden(records: &Records, record: &Record) -> bool {
    let stack = &records.stacks[records.scopes[record.scope].stack];
    !record.meta().overrides.is_empty() || !stack.overrides.is_empty()
}

impl Instances {
    /// `None` unless `record` is a loop whose instances the program spells out.
    fn of<'a>(records: &'a Records, store: &Store, mut record: &'a Record) -> Option<Self> {
        let repeat = record.repeat.as_ref()?;
        let mut over = &repeat.over;
        for _ in 0..MAX_STEPS {
            if may_be_overridden(records, record) {
                return None;
            }
            let Form::Element(element) = over.unconverted().form() else {
                return Self::literal(repeat.how, over.unconverted());
            };
            let other = store
                .owns(element)
                .then(|| &records.elements[element.index])?;
            over = match (&other.what, &other.repeat) {
                (What::Local, _) => &other.value,
                (_, Some(earlier)) if earlier.how == Repetition::Each => &earlier.over,
                _ => return None,
            };
            record = other;
        }
        None
    }

    fn literal(how: Repetition, over: &Term) -> Option<Self> {
        let key = |key: &Term| Some(key.as_text()?.nfc().collect());
        Some(match (how, over.form()) {
            (Repetition::Each, Form::List(items)) => {
                Self::Keys(items.iter().map(key).collect::<Option<_>>()?)
            }
            (Repetition::Each, Form::Object(entries)) => {
                Self::Keys(entries.iter().map(|it| key(&it.0)).collect::<Option<_>>()?)
            }
            (Repetition::Count, Form::Number(count)) => Self::Count(count.as_u64()?),
            (Repetition::If, Form::Bool(exists)) => Self::Count((*exists).into()),
            _ => return None,
        })
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Keys(keys) => keys.is_empty(),
            Self::Count(count) => *count == 0,
        }
    }

    /// `key` as it is written, if it is a literal that names no instance.
    fn lacks(&self, key: &Term) -> Option<String> {
        match (self, key.form()) {
            (Self::Keys(keys), Form::Text(key)) => {
                (!keys.contains(&key.nfc().collect::<String>())).then(|| format!("{key:?}"))
            }
            (Self::Count(count), Form::Number(index)) => index
                .as_u64()
                .is_none_or(|index| index >= *count)
                .then(|| index.to_string()),
            _ => None,
        }
    }

    fn remedy(&self) -> String {
        match self {
            _ if self.is_empty() => "it has none; `map` reads only those that exist".to_owned(),
            Self::Count(count) => format!("use an index below {count}"),
            Self::Keys(keys) => {
                let shown = keys.iter().take(SHOWN_KEYS).map(|key| format!("{key:?}"));
                let rest = (keys.len() > SHOWN_KEYS).then(|| "...".to_owned());
                let shown: Vec<_> = shown.chain(rest).collect();
                format!("use one of its keys: {}", shown.join(", "))
            }
        }
    }
}

struct Search<'a> {
    records: &'a Records,
    store: &'a Store,
    /// By element, as far as they were asked for.
    loops: HashMap<usize, Option<Instances>>,
    found: Vec<Diagnostic>,
}

impl Search<'_> {
    fn element(&mut self, index: usize, record: &Record) {
        if !may_be_overridden(self.records, record) {
            if let Some(repeat) = &record.repeat {
                self.value(&repeat.over, record.at);
            }
            // A loop without instances evaluates nothing.
            if record.repeat.is_none() || self.instances(index).is_some_and(|it| !it.is_empty()) {
                self.value(&record.value, record.at);
            }
        }

        // The engine accepts these, and one program may serve places that lack the instance.
        let meta = record.meta();
        for target in &meta.depends_on {
            if let Dependent::Element(term) = &target.value.0
                && let Some((other, Some(key))) = locate(term)
                && self.store.owns(other)
            {
                self.warn(other.index, key, target.at, "this cannot wait for it");
            }
        }
        for moved in &meta.moves {
            if let Some(key) = &moved.instance {
                self.warn(index, key, moved.at, "what is moved there is destroyed");
            }
        }
    }

    /// Looks only where the engine is sure to evaluate.
    fn value(&mut self, term: &Term, at: At) {
        match term.form() {
            Form::Index(parts) => {
                if let Form::Element(element) = parts[0].form()
                    && self.store.owns(element)
                    && let Some((message, remedy)) = self.missing(element.index, &parts[1])
                {
                    self.found.push(Diagnostic::error(
                        Code::InvalidReference,
                        at,
                        message,
                        remedy,
                    ));
                }
                parts.iter().for_each(|part| self.value(part, at));
            }
            Form::Struct(body) => {
                for (_, entry) in body.fields().filter(|(field, _)| !field.computed) {
                    self.value(&entry.value, entry.at.unwrap_or(at));
                }
            }
            Form::Binary(Operator::And | Operator::Or, _) | Form::Raw(_) => {}
            Form::Call(call) if call.function.catches_errors => {}
            Form::Choice { parts, .. } => self.value(&parts[0], at),
            Form::When(parts) => self.value(&parts[0], at),
            Form::Fallback { candidates, .. } => {
                candidates.iter().take(1).for_each(|it| self.value(it, at));
            }
            Form::For(each) => self.value(&each.collection, at),
            form => form.for_each_child(&mut |child| self.value(child, at)),
        }
    }

    fn warn(&mut self, element: usize, key: &Term, at: At, outcome: &str) {
        if let Some((message, remedy)) = self.missing(element, key) {
            let message = format!("{message}, so {outcome}");
            self.found.push(Diagnostic::warning(
                Code::MissingInstance,
                at,
                message,
                remedy,
            ));
        }
    }

    /// The message and the remedy, if `element` has no instance `key`.
    fn missing(&mut self, element: usize, key: &Term) -> Option<(String, String)> {
        let address = self.records.index.addresses.of(element);
        let instances = self.instances(element)?;
        let message = format!("`{address}` has no instance {}", instances.lacks(key)?);
        Some((message, instances.remedy()))
    }

    fn instances(&mut self, element: usize) -> Option<&Instances> {
        let record = Some(&self.records.elements[element]).filter(|it| !it.retired)?;
        let find = || Instances::of(self.records, self.store, record);
        self.loops.entry(element).or_insert_with(find).as_ref()
    }
}
